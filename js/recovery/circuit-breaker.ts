import { callApp } from "../dispatch/events.js";
import { BUNDLED } from "../engine/engine.js";
import { COUNT, DURATION, FUNCTION, checkValue, codedError } from "../options.js";
import { abortable, after } from "../timers.js";
import type { ExplainOptions, Kind } from "../types.js";
import { failureOf, isFailedResponse } from "./failure.js";
import { probeWaits } from "./probe.js";
import { optionsChecker } from "./shapes.js";

export type CircuitState = "closed" | "open" | "half_open";

/** The kinds in which the service is at fault rather than the request. */
const FAULTS: readonly Kind[] = ["timeout", "network", "unavailable", "server_error", "runtime"];

export interface CircuitBreakerOptions extends ExplainOptions {
  /** How many faults of the service in a row open the circuit. The default is 5. */
  threshold?: number;
  /** How long it stays open before a probe. The default is 30,000. */
  cooldownMs?: number;
  onState?: (state: CircuitState) => void;
}

export interface CircuitBreaker {
  /** Calls `fn` and passes on its outcome, or throws a `circuit_open` error without calling it. */
  run<Result>(fn: () => Result | PromiseLike<Result>): Promise<Result>;
  readonly state: CircuitState;
}

const checkBreakerOptions = /* @__PURE__ */ optionsChecker(() => ({
  threshold: COUNT,
  cooldownMs: DURATION,
  onState: FUNCTION,
}));

/** Stops calling a service that keeps failing, and lets one probe through after each cooldown. */
export function circuitBreaker(options: CircuitBreakerOptions = {}): CircuitBreaker {
  const settings = checkBreakerOptions(options, BUNDLED);
  const { threshold = 5, cooldownMs = 30_000, onState } = options;
  const waiters = new Set<() => void>();
  let state: CircuitState = "closed";
  let faultsInARow = 0;
  let nextProbeAt = 0;

  function enter(next: CircuitState): void {
    nextProbeAt = performance.now() + cooldownMs;
    if (next !== state) callApp(onState, (state = next));
  }

  /** Throws unless the call may go. A probe that never ends is followed by another after the cooldown. */
  function admit(): void {
    if (state === "closed") return;
    const now = performance.now();
    // A clock that steps back must not stretch the cooldown.
    nextProbeAt = Math.min(nextProbeAt, now + cooldownMs);
    if (now >= nextProbeAt) return enter("half_open");
    const refusal = codedError("circuit_open", "the circuit breaker is open");
    // Nobody knows when a probe under way will end, so that refusal names no wait.
    if (state === "open") Object.assign(refusal, { retryAfterMs: Math.ceil(nextProbeAt - now) });
    else probeWaits.set(refusal, untilProbeEnds);
    throw refusal;
  }

  async function untilProbeEnds(limitMs: number, signal: AbortSignal | undefined): Promise<void> {
    if (state !== "half_open") return;
    let wake!: () => void;
    const woken = new Promise<void>((resolve) => waiters.add((wake = resolve)));
    const cancel = after(Math.max(Math.min(limitMs, nextProbeAt - performance.now()), 0), wake);
    try {
      await abortable(woken, signal);
    } finally {
      cancel();
      waiters.delete(wake);
    }
  }

  function record(isProbe: boolean, failure?: Kind): void {
    // Ignore the outcome of a call that began before the circuit opened.
    if (state !== "closed" && !isProbe) return;
    if (failure === "cancelled" || failure === "unknown") {
      // These say nothing about the service, so the next call probes.
      nextProbeAt = performance.now();
    } else if (failure && FAULTS.includes(failure)) {
      if (++faultsInARow >= threshold) enter("open");
    } else {
      // Even a refusal shows that the service is up.
      faultsInARow = 0;
      enter("closed");
    }
    for (const wake of waiters) wake();
  }

  return {
    async run(fn) {
      checkValue("fn", fn, FUNCTION);
      admit();
      const isProbe = state === "half_open";
      try {
        const result = await fn();
        record(isProbe, isFailedResponse(result) ? (await failureOf(result, settings())).notice.kind : undefined);
        return result;
      } catch (error) {
        record(isProbe, (await failureOf(error, settings())).notice.kind);
        throw error;
      }
    },

    get state() {
      return state;
    },
  };
}
