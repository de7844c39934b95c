import type { Notice } from "../types.js";
import { discard } from "./failure.js";
import { abortable, after } from "../timers.js";

/** What a function learns about the attempt that it is making. */
export interface Attempt {
  /** From 1. */
  readonly attempt: number;
  /** Aborts with the caller's signal, or when the attempt's time is up. */
  readonly signal: AbortSignal;
  /** Why the attempt before this one failed. */
  readonly lastNotice: Notice | undefined;
}

export type Task<Result> = (attempt: Attempt) => Result | PromiseLike<Result>;

class LazyAttempt implements Attempt {
  #signal: AbortSignal | undefined;

  constructor(
    readonly attempt: number,
    readonly lastNotice: Notice | undefined,
    signal: AbortSignal | undefined,
  ) {
    this.#signal = signal;
  }

  // Making a signal costs more than all the rest of a call that succeeds.
  get signal(): AbortSignal {
    return (this.#signal ??= new AbortController().signal);
  }
}

/** Runs one attempt. It ends when the signal aborts or the time is up, whether or not the task takes notice. */
export function runAttempt<Result>(
  task: Task<Result>,
  attempt: number,
  lastNotice: Notice | undefined,
  signal: AbortSignal | undefined,
  limitMs = Infinity,
): Result | PromiseLike<Result> {
  if (limitMs !== Infinity)
    return withLimit(limitMs, signal, (limited) => runAttempt(task, attempt, lastNotice, limited));
  signal?.throwIfAborted();
  return abortable(task(new LazyAttempt(attempt, lastNotice, signal)), signal, discard);
}

/** The limit ends with the work, but the caller's signal goes on, so that it can still abort a response's body. */
async function withLimit<Result>(
  limitMs: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Result | PromiseLike<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const cancel = after(limitMs, () => limit.abort(new DOMException("The attempt timed out.", "TimeoutError")));
  try {
    return await work(signal ? AbortSignal.any([signal, limit.signal]) : limit.signal);
  } finally {
    cancel();
  }
}
