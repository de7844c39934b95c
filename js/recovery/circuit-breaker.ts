import { callApp } from "../dispatch/dispatcher.js";
import { COUNT, DURATION, FUNCTION, checkValue, codedError } from "../options.js";
import type { ExplainOptions, Kind } from "../types.js";
import { failureOf, isFailedResponse } from "./failure.js";
import { withPolicies } from "./policies.js";
import { optionsChecker } from "./shapes.js";

export type CircuitState = "closed" | "open" | "half_open";

/** By the number that the policy gives them. */
const STATES = ["closed", "open", "half_open"] as const;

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
  const settings = checkBreakerOptions(options);
  const { threshold = 5, cooldownMs = 30_000, onState } = options;
  const numbers = Float64Array.of(threshold, cooldownMs, 0, 0, 0);
  const [CIRCUIT, NEXT_PROBE_AT] = [2, 4];
  let state: CircuitState = "closed";

  function announce(): void {
    const previous = state;
    state = STATES[numbers[CIRCUIT] as 0 | 1 | 2];
    if (state !== previous) callApp(onState, state);
  }

  function admit(): void {
    const now = performance.now();
    const isAdmitted = withPolicies(
      (policies) => policies.admitCall(numbers, now),
      () => true,
    );
    if (isAdmitted) return announce();
    // Nobody knows when a probe under way will end.
    const wait = state === "open" && { retryAfterMs: Math.ceil((numbers[NEXT_PROBE_AT] as number) - now) };
    throw Object.assign(codedError("circuit_open", "the circuit breaker is open"), wait);
  }

  function record(isProbe: boolean, failure?: Kind): void {
    withPolicies(
      (policies) => policies.recordCall(numbers, isProbe, failure, performance.now()),
      () => undefined,
    );
    announce();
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
