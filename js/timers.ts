/** `setTimeout` takes a longer delay for none at all. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export type Cancel = () => void;

export function after(ms: number, act: () => void): Cancel {
  let timer: ReturnType<typeof setTimeout>;
  const wait = (left: number): void => {
    timer = left > MAX_TIMER_MS ? setTimeout(wait, MAX_TIMER_MS, left - MAX_TIMER_MS) : setTimeout(act, left);
  };
  wait(ms);
  return () => clearTimeout(timer);
}

/** `work`, or the signal's reason as soon as it aborts, even if the work ignores it. A result too late goes to `drop`. */
export function abortable<Result>(
  work: Result | PromiseLike<Result>,
  signal: AbortSignal | undefined,
  drop?: (result: Result) => void,
): Result | PromiseLike<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort);
    Promise.resolve(work).then(
      (result) => {
        signal.removeEventListener("abort", abort);
        if (signal.aborted) drop?.(result);
        else resolve(result);
      },
      (error: unknown) => {
        signal.removeEventListener("abort", abort);
        reject(error);
      },
    );
  });
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  let cancel: Cancel | undefined;
  try {
    await abortable(new Promise<void>((resolve) => (cancel = after(ms, resolve))), signal);
  } finally {
    cancel?.();
  }
}

/** The promise's result, or undefined if it has none within `limitMs`. */
export async function within<Result>(limitMs: number, promise: Promise<Result>): Promise<Result | undefined> {
  let cancel: Cancel | undefined;
  try {
    return await Promise.race([
      promise,
      new Promise<undefined>((resolve) => (cancel = after(limitMs, () => resolve(undefined)))),
    ]);
  } finally {
    cancel?.();
  }
}
