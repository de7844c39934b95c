import { textOf } from "../flatten.js";
import { COUNT, TEXT, checkOptions, checkValue, having } from "../options.js";
import { withPolicies } from "./policies.js";

/** Past this many keys, the memory store forgets the one that was seen longest ago. */
const DEFAULT_MAX_KEYS = 10_000;

export interface Rate {
  limit: number;
  periodMs: number;
}

/** What a store answers. */
export interface RateCount {
  allowed: boolean;
  /** One for each rate, in order, after this request. */
  windows: { count: number; resetAt: number }[];
}

export interface RateLimitStore {
  /** In one atomic step: starts anew each window of `key` that has ended, then counts the request in all or none. */
  take(key: string, rates: readonly Rate[], now: number): RateCount | PromiseLike<RateCount>;
}

export interface RateLimiterOptions {
  /** Where the counts live. The default is this process's memory. */
  store?: RateLimitStore;
  /** How many keys the memory store holds. The default is 10,000. */
  maxKeys?: number;
}

/** Describes the window with the least room. */
export interface RateLimitResult {
  allowed: boolean;
  limit: number;
  remaining: number;
  /** In milliseconds since 1970. */
  resetAt: number;
  /** 0 if the request is allowed. */
  retryAfterMs: number;
}

export interface RateLimiter {
  take(key?: string): Promise<RateLimitResult>;
}

/** There are none if WebAssembly is blocked. */
export function parseRates(rate: string): Rate[] {
  checkValue("rate", rate, TEXT);
  const numbers = withPolicies<ArrayLike<number>>(
    (policies) => policies.parseRates(rate),
    () => [],
  );
  return Array.from({ length: numbers.length / 2 }, (_, at) => ({
    limit: numbers[2 * at] as number,
    periodMs: numbers[2 * at + 1] as number,
  }));
}

function toNumbers(rates: readonly Rate[], windows: RateCount["windows"] | undefined): Float64Array {
  const numbers = new Float64Array(4 * rates.length);
  rates.forEach(({ limit, periodMs }, at) =>
    numbers.set([limit, periodMs, windows?.[at]?.count ?? 0, windows?.[at]?.resetAt ?? 0], 4 * at),
  );
  return numbers;
}

/** @internal A store's whole logic. `earlier` is the `windows` of the key's last answer. */
export function countRequest(
  earlier: RateCount["windows"] | undefined,
  rates: readonly Rate[],
  now: number,
): RateCount {
  const numbers = toNumbers(rates, earlier);
  const allowed = withPolicies(
    (policies) => policies.admit(numbers, now),
    () => true,
  );
  const windows = rates.map((_, at) => ({
    count: numbers[4 * at + 2] as number,
    resetAt: numbers[4 * at + 3] as number,
  }));
  return { allowed, windows };
}

function memoryStore(maxKeys: number): RateLimitStore {
  const keys = new Map<string, RateCount["windows"]>();
  return {
    take(key, rates, now) {
      const counted = countRequest(keys.get(key), rates, now);
      // A refusal counts as a sighting too, so the busiest callers are the last to be forgotten.
      keys.delete(key);
      keys.set(key, counted.windows);
      if (keys.size > maxKeys) keys.delete(keys.keys().next().value as string);
      return counted;
    },
  };
}

/** Counts requests for each key in fixed windows, such as "10/second; 100/minute". */
export function rateLimiter(rate: string, options: RateLimiterOptions = {}): RateLimiter {
  const rates = parseRates(rate);
  checkOptions(options, { store: having("take", "an object with a take method"), maxKeys: COUNT });
  const store = options.store ?? memoryStore(options.maxKeys ?? DEFAULT_MAX_KEYS);
  return {
    async take(key) {
      const now = Date.now();
      const { allowed, windows } = await store.take(textOf(key), rates, now);
      const [limit = Infinity, remaining = Infinity, resetAt = now] = withPolicies<Iterable<number>>(
        (policies) => policies.tightestWindow(toNumbers(rates, windows)),
        () => [],
      );
      return { allowed, limit, remaining, resetAt, retryAfterMs: allowed ? 0 : Math.max(resetAt - now, 0) };
    },
  };
}
