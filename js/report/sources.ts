// The attached dispatchers: where reports come from, whose options decide what is hidden, and whose engine hides it.
import { strictest } from "../combine.js";
import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher, ReportEvent } from "../dispatch/types.js";
import { NO_ENGINE, onDemand, type ImportEngine } from "../engine/loader.js";
import { BOOLEAN, checkOptions } from "../options.js";
import { optionsIn, type Settings } from "../settings.js";
import { within } from "../timers.js";
import { UNCAUGHT_SOURCES } from "./transports.js";
import type { Reporter } from "./types.js";

/** After this, a record is kept without its texts. Until then it would be lost with the page. */
const MAX_ENGINE_WAIT_MS = 5000;

/** A bundler gives it a chunk of its own. */
const importEngine: ImportEngine = () => import("../engine/index.js");

export interface Sources extends Pick<Reporter, "attach"> {
  /** They hide whatever the reporter's own would, or those of any dispatcher that was attached. */
  settings(): Settings;
  /** Starts to load the engine. If the dispatchers do without one, so does the reporter, unless a user has typed text. */
  loadEngine(hasTypedText?: boolean): void;
  /** Calls `act` at once, or after the load that is under way. Calls keep their order. */
  afterLoad<Result>(act: () => Result | Promise<Result>): Promise<Result>;
  detachAll(): void;
}

/** Listens where there is such a thing as a global event, until the result is called. */
export function onGlobal(type: string, listener: (event: Event) => void): () => void {
  globalThis.addEventListener?.(type, listener);
  return () => globalThis.removeEventListener?.(type, listener);
}

function trackUncaught(dispatcher: Dispatcher): (() => void)[] {
  return Object.entries(UNCAUGHT_SOURCES).map(([type, source]) =>
    onGlobal(type, (event) => {
      // A script from another origin gives only a message.
      const { error, reason, message } = event as ErrorEvent & PromiseRejectionEvent;
      dispatcher.trackError(error ?? reason ?? message, { source });
    }),
  );
}

export function createSources(own: Settings, onReport: (event: ReportEvent) => void): Sources {
  const attached = new Set<() => void>();
  const known = new WeakSet<Dispatcher>();
  let settings = own;
  let loading: Promise<void> | undefined;

  return {
    attach(dispatcher, options = {}) {
      const controls = controlsOf(dispatcher);
      checkOptions(options, { uncaught: BOOLEAN });
      if (!known.has(dispatcher)) {
        known.add(dispatcher);
        // The dispatcher shortens an error's text, and could cut a secret that it does not know in two.
        controls.hide({ ...optionsIn(own.json), patterns: own.patterns });
        settings = strictest([settings, controls.settings()]);
      }
      const stops = [dispatcher.on("report", onReport), ...(options.uncaught ? trackUncaught(dispatcher) : [])];
      const detach = (): void => {
        for (const stop of stops) stop();
        attached.delete(detach);
      };
      attached.add(detach);
      return detach;
    },
    settings: () => settings,
    loadEngine(hasTypedText) {
      if (settings.loader === NO_ENGINE && (hasTypedText || attached.size === 0)) {
        settings = { ...settings, loader: onDemand(importEngine, (engine) => engine.check(settings)) };
      }
      const load = settings.loader.loaded();
      if (load) loading ??= within(MAX_ENGINE_WAIT_MS, load).then(() => (loading = undefined));
    },
    afterLoad: async (act) => (loading ? loading.then(act) : act()),
    detachAll() {
      for (const detach of attached) detach();
    },
  };
}
