// The three ways to have an engine: not at all, at once, and on demand.
import { within } from "../timers.js";
import type { Engine, EngineLoader } from "./types.js";

/** How long an error waits for the engine. */
const MAX_WAIT_MS = 1000;

/** Where there is no `requestIdleCallback`, as in Safari, the load starts after this long. With it, at the latest. */
const IDLE_MS = 2000;

/** After a failed load, errors do not start another for this long. */
const RETRY_MS = 5000;

/** `() => import("softland/engine")` */
export type ImportEngine = () => PromiseLike<{ default: Engine }>;

/** @internal */
export const NO_ENGINE: EngineLoader = { current: () => undefined, wait: () => undefined, loaded: () => undefined };

/** @internal */
export function atOnce(engine: Engine): EngineLoader {
  return { ...NO_ENGINE, current: () => (engine.isAvailable() ? engine : undefined) };
}

function whenIdle(act: () => void): void {
  if (typeof requestIdleCallback === "function") requestIdleCallback(act, { timeout: IDLE_MS });
  // A server has no idle time, and the timer would keep its process alive.
  else if (typeof document === "object") setTimeout(act, IDLE_MS);
}

/** @internal `accept` may throw to refuse the engine, as for a bad option. */
export function onDemand(importEngine: ImportEngine, accept?: (engine: Engine) => void): EngineLoader {
  let loader: EngineLoader | undefined;
  let loading: Promise<void> | undefined;
  /** Shared by all who wait for one load, so that a load that hangs costs one second in all. */
  let waiting: Promise<void> | undefined;
  /** A load that has taken over a second, so errors no longer wait for it. */
  let overdue: Promise<void> | undefined;
  let failedAt = -Infinity;

  async function load(): Promise<void> {
    let engine: Engine;
    try {
      engine = (await importEngine()).default;
    } catch {
      failedAt = performance.now();
      return globalThis.addEventListener?.("online", start, { once: true });
    }
    try {
      await engine.compile();
      accept?.(engine);
      loader = atOnce(engine);
    } catch (error) {
      // Too late to throw at set-up. Without the engine, no text of an error is shown.
      console.error(error);
      loader = NO_ENGINE;
    }
  }

  function start(): void {
    if (loader || loading) return;
    loading = load().then(() => (loading = waiting = undefined));
  }

  function loaded(): Promise<void> | undefined {
    if (performance.now() - failedAt >= RETRY_MS) start();
    return loading;
  }

  whenIdle(start);
  return {
    current: () => loader?.current(),
    loaded,
    wait() {
      const load = loaded();
      if (!load || load === overdue) return undefined;
      return (waiting ??= within(MAX_WAIT_MS, load).then(() => void (overdue = load)));
    },
  };
}
