import { COUNT, checkOptions, codedError, optionError } from "../options.js";
import { withPolicies } from "./policies.js";
import { parseRates } from "./rate-limiter.js";
import { POSITIVE, QUEUE_LENGTH, SIGNAL } from "./shapes.js";
import { abortable, after, type Cancel } from "../timers.js";

/** Past this many waiting calls, a new one is refused. */
const DEFAULT_MAX_QUEUE = 1000;

export interface TokenBucketOptions {
  /** How many tokens can be saved up. The default is the rate's count. */
  burst?: number;
  /** How many calls can wait. The default is 1,000. */
  maxQueue?: number;
}

export interface TokenBucket {
  /** Resolves once `tokens` (1 by default) are there. Calls are served in order. */
  take(options?: { tokens?: number; signal?: AbortSignal }): Promise<void>;
}

interface Waiter {
  tokens: number;
  signal: AbortSignal | undefined;
  admit(): void;
}

/** Spaces calls out to a rate, such as "60/minute", so that they wait here and are not refused there. */
export function tokenBucket(rate: string, options: TokenBucketOptions = {}): TokenBucket {
  const [{ limit, periodMs } = { limit: Infinity, periodMs: 1 }, ...others] = parseRates(rate);
  if (others.length > 0) throw optionError("rate", "must be a single rate");
  checkOptions(options, { burst: COUNT, maxQueue: QUEUE_LENGTH });
  const { burst = limit, maxQueue = DEFAULT_MAX_QUEUE } = options;
  const numbers = Float64Array.of(limit, periodMs, burst, burst, 0);
  const queue = new Set<Waiter>();
  let cancelTimer: Cancel | undefined;

  function serve(): void {
    cancelTimer?.();
    for (const waiter of queue) {
      if (waiter.signal?.aborted) continue;
      const waitMs = withPolicies(
        (policies) => policies.takeTokens(numbers, waiter.tokens, performance.now()),
        () => 0,
      );
      if (waitMs > 0) {
        cancelTimer = after(Math.ceil(waitMs), serve);
        return;
      }
      queue.delete(waiter);
      waiter.admit();
    }
  }

  return {
    async take(request = {}) {
      checkOptions(request, { tokens: POSITIVE, signal: SIGNAL });
      const { tokens = 1, signal } = request;
      if (tokens > burst) throw optionError("tokens", "must be at most the burst");
      signal?.throwIfAborted();
      const waiter: Waiter = { tokens, signal, admit: () => undefined };
      const turn = new Promise<void>((resolve) => (waiter.admit = resolve));
      queue.add(waiter);
      serve();
      try {
        if (queue.size > maxQueue) throw codedError("rate_limited", "too many calls are waiting");
        await abortable(turn, signal);
      } finally {
        if (queue.delete(waiter)) serve();
      }
    },
  };
}
