import { BOOLEAN, COUNT, DURATION, oneOf, type Shapes } from "../options.js";
import { withPolicies } from "./policies.js";

/** The defaults are those of `retry`; those of `connect` are in brackets. */
export interface BackoffOptions {
  /** Counts the first attempt too. The default is 3 (20). */
  maxAttempts?: number;
  /** The default is "exponential". */
  backoff?: "fixed" | "linear" | "exponential";
  /** The first delay. The default is 100 (500). */
  delayMs?: number;
  /** What each exponential delay is multiplied by. The default is 2. */
  factor?: number;
  /** The default is 5,000 (30,000). */
  maxDelayMs?: number;
  /** Whether each delay is shortened at random, by up to half. The default is true. */
  jitter?: boolean;
  /** A server that asks for a longer wait ends the attempts. The default is 60,000. */
  maxWaitMs?: number;
}

export const backoffShapes = (): Shapes<BackoffOptions> => ({
  maxAttempts: COUNT,
  backoff: oneOf("fixed", "linear", "exponential"),
  delayMs: [(value) => Number.isFinite(value) && (value as number) >= 0, "a finite number from 0 up"],
  factor: [(value) => typeof value === "number" && value >= 1, "a number from 1 up"],
  maxDelayMs: DURATION,
  jitter: BOOLEAN,
  maxWaitMs: DURATION,
});

/** How long to wait after failed attempt number `attempt`, or undefined to give up. */
export function nextWaitMs(
  of: "request" | "socket",
  { maxAttempts, backoff = "exponential", delayMs, factor, maxDelayMs, jitter, maxWaitMs }: BackoffOptions,
  attempt: number,
  serverWaitMs = NaN,
  budgetLeftMs = Infinity,
): number | undefined {
  const numbers = Float64Array.from([maxAttempts, delayMs, factor, maxDelayMs, jitter, maxWaitMs], Number);
  const waitMs = withPolicies(
    (policies) =>
      policies.waitMs(of === "socket", numbers, backoff, attempt, serverWaitMs, budgetLeftMs, Math.random()),
    () => NaN,
  );
  return Number.isNaN(waitMs) ? undefined : waitMs;
}
