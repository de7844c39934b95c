// The three ways to have an engine: not at all, at once, and on demand.
import { within } from "../timers.js";
import type { Engine, EngineLoader } from "./types.js";

/** How long an error waits for the engine. */
const MAX_WAIT_MS = 1000;

/** Where there is no `requestIdleCallback`, as in Safari, the load starts after this long. With it, at the latest. */
const IDLE_MS = 2000;

/** `() => import("softland/engine")` */
export type ImportEngine = () => PromiseLike<{ default: Engine }>;

/** @internal */
export const NO_ENGINE: EngineLoader = { current: () => undefined, wait: () => undefined };

/** @internal */
export function atOnce(engine: Engine): EngineLoader {
  return { current: () => (engine.isAvailable() ? engine : undefined), wait: () => undefined };
}

function whenIdle(act: () => void): void {
  if (typeof requestIdleCallback === "function") requestIdleCallback(act, { timeout: IDLE_MS });
  // A server has no idle time, and the timer would keep its process alive.
  else if (typeof document === "object") setTimeout(act, IDLE_MS);
}

/** @internal `accept` may throw to refuse the engine, as for a bad option. */
export function onDemand(importEngine: ImportEngine, accept?: (engine: Engine) => void): EngineLoader {
  let loaded = NO_ENGINE;
  let phase: "idle" | "loading" | "failed" | "over" = "idle";
  /** Shared by all who wait, so that a load that hangs costs one second in all. */
  let waiting: Promise<void> | undefined;
  let loading: Promise<void> | undefined;

  async function load(): Promise<void> {
    phase = "loading";
    let engine: Engine;
    try {
      engine = (await importEngine()).default;
    } catch {
      phase = "failed";
      loading = waiting = undefined;
      return globalThis.addEventListener?.("online", start, { once: true });
    }
    try {
      await engine.compile();
      accept?.(engine);
      loaded = atOnce(engine);
    } catch (error) {
      console.error(error);
    }
    phase = "over";
  }

  function start(): void {
    if (phase === "idle" || phase === "failed") loading = load();
  }

  let isOverdue = false;
  whenIdle(start);
  return {
    current: () => loaded.current(),
    wait() {
      start();
      if (phase !== "loading" || !loading || isOverdue) return undefined;
      return (waiting ??= within(MAX_WAIT_MS, loading).then(() => void (isOverdue = phase === "loading")));
    },
  };
}
