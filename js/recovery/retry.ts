import { callApp } from "../dispatch/events.js";
import type { Dispatcher } from "../dispatch/types.js";
import type { EngineLoader } from "../engine/types.js";
import { textOf } from "../flatten.js";
import { FUNCTION, isRecord, optionError, type Shapes } from "../options.js";
import { isResponse } from "../response.js";
import type { ExplainOptions, Kind, Notice } from "../types.js";
import { KINDS } from "../vocabulary.js";
import { runAttempt, type Task } from "./attempt.js";
import { DEFAULT_MAX_WAIT_MS, backoffShapes, nextWaitMs, type BackoffOptions } from "./backoff.js";
import { abortOf, discard, failureOf, isFailedResponse, wordsOfResponse, type Failure } from "./failure.js";
import { mayRunTwice } from "./idempotency.js";
import { follow, type Follower } from "./follower.js";
import { probeWaits } from "./probe.js";
import { DISPATCHER, POSITIVE, SIGNAL, optionsChecker, type CurrentSettings } from "./shapes.js";
import { abortable, sleep } from "../timers.js";

/** Running totals of the calls that were given this object. */
export interface RetryStats {
  attempts: number;
  successes: number;
  /** Failed attempts that were to be tried again. */
  retries: Partial<Record<Kind, number>>;
  /** Calls that ended in failure. */
  giveUps: Partial<Record<Kind, number>>;
}

export interface RetryOptions extends BackoffOptions, ExplainOptions {
  /** Kinds and parts of messages, or a test. The default is whatever is `retryable`. A cancel is never retried. */
  retryOn?: readonly (Kind | (string & {}))[] | ((notice: Notice, error: unknown) => boolean | PromiseLike<boolean>);
  signal?: AbortSignal | undefined;
  /** An attempt that takes longer is aborted, and fails as a `timeout`. */
  attemptTimeoutMs?: number;
  /** For all attempts and waits together. */
  budgetMs?: number;
  /** Called before each wait, with the attempt that failed. */
  onRetry?: (notice: Notice, progress: { attempt: number; waitMs: number }) => void;
  /** Its state follows the attempts, and it shows the last failure. */
  dispatcher?: Dispatcher;
  /** The result of `retryStats`, to count in. */
  stats?: RetryStats;
}

const isWords = (value: unknown): boolean => typeof value === "string" && value !== "";

export const retryShapes = (): Shapes<Omit<RetryOptions, keyof ExplainOptions>> => ({
  ...backoffShapes(),
  retryOn: [
    (value) => typeof value === "function" || (Array.isArray(value) && value.every(isWords)),
    "a function, or a list of kinds and parts of messages",
  ],
  signal: SIGNAL,
  attemptTimeoutMs: POSITIVE,
  budgetMs: POSITIVE,
  onRetry: FUNCTION,
  dispatcher: DISPATCHER,
  stats: [(value) => isRecord(value) && isRecord(value.retries) && isRecord(value.giveUps), "the result of retryStats"],
});

const checkRetryOptions = /* @__PURE__ */ optionsChecker(retryShapes);

/** Counters for the `stats` option. They are plain data, to read at any time. */
export function retryStats(): RetryStats {
  return { attempts: 0, successes: 0, retries: {}, giveUps: {} };
}

function count(counts: RetryStats["retries"] | undefined, { kind }: Notice): void {
  if (counts) counts[kind] = (counts[kind] ?? 0) + 1;
}

async function isWanted({ cause, flattened, notice }: Failure, retryOn: RetryOptions["retryOn"]): Promise<boolean> {
  if (!retryOn || notice.kind === "cancelled") return notice.retryable && !mayRunTwice(cause, notice);
  try {
    if (typeof retryOn === "function") return await retryOn(notice, cause);
    const message = (isResponse(cause) ? wordsOfResponse(flattened) : textOf(cause)).toLowerCase();
    return retryOn.some((entry) =>
      KINDS.includes(entry as Kind) ? entry === notice.kind : message.includes(entry.toLowerCase()),
    );
  } catch (fault) {
    // The caller is to get the call's own error, not its predicate's.
    console.error(fault);
    return false;
  }
}

/** Where one call of `retry` stands. */
interface Call {
  attempt: number;
  lastNotice?: Notice;
  readonly deadline: number;
  readonly options: RetryOptions;
  readonly settings: CurrentSettings;
  readonly follower: Follower | undefined;
  /** Until when it waits for a breaker's probes, from the first such wait. */
  probeDeadline?: number;
}

/** Being refused while a breaker's probe is under way says nothing of the service, so it uses up no attempt. */
function waitForProbe({ cause, notice }: Failure, call: Call): Promise<void> | undefined {
  const { maxAttempts, maxWaitMs = DEFAULT_MAX_WAIT_MS, signal, stats } = call.options;
  const wait = probeWaits.get(cause as object);
  if (!wait || maxAttempts === 1) return undefined;
  const now = performance.now();
  const leftMs = Math.min((call.probeDeadline ??= now + maxWaitMs), call.deadline) - now;
  if (leftMs <= 0) return undefined;
  count(stats?.retries, notice);
  return wait(leftMs, signal);
}

function backOff({ cause, notice }: Failure, call: Call): Promise<void> | undefined {
  const { options, attempt } = call;
  const waitMs = nextWaitMs(options, attempt, notice.retryAfterMs, call.deadline - performance.now());
  if (waitMs === undefined) return undefined;
  discard(cause);
  count(options.stats?.retries, notice);
  call.follower?.waits(notice.kind === "rate_limit" ? { attempt, nextTryAt: Date.now() + waitMs } : undefined);
  callApp(options.onRetry, notice, { attempt, waitMs });
  call.attempt++;
  call.lastNotice = notice;
  return sleep(waitMs, options.signal);
}

function giveUp({ cause, flattened, notice }: Failure, { options, follower }: Call): void {
  count(options.stats?.giveUps, notice);
  follower?.fails(cause, flattened);
}

/** Waits until the next attempt is due, or gives up and says false. */
async function recover(cause: unknown, call: Call): Promise<boolean> {
  const { signal, retryOn } = call.options;
  try {
    const failure = await abortable(failureOf(cause, call.settings()), signal);
    // The attempt left before the user signed in again, so the next one has the new credentials.
    const isOutdated = failure.notice.kind === "session_expired" && call.follower?.isOutdated();
    const wait =
      (isOutdated || (await abortable(isWanted(failure, retryOn), signal))) &&
      (waitForProbe(failure, call) ?? backOff(failure, call));
    if (wait) await wait;
    else giveUp(failure, call);
    return Boolean(wait);
  } catch (reason) {
    discard(cause);
    if (signal?.aborted) giveUp(abortOf(signal, call.settings()), call);
    throw reason;
  }
}

/** @internal `retry`, once its options are checked. */
export async function retryChecked<Result>(
  task: Task<Result>,
  options: RetryOptions,
  settings: CurrentSettings,
  follower: Follower | undefined,
): Promise<Result> {
  const { signal, attemptTimeoutMs = Infinity, budgetMs, stats } = options;
  const deadline = budgetMs ? performance.now() + budgetMs : Infinity;
  // Made at the first failure, so that a success does not pay for it.
  let call: Call | undefined;

  for (;;) {
    let outcome: unknown;
    let hasThrown = false;
    const limitMs = budgetMs
      ? Math.min(attemptTimeoutMs, Math.ceil(Math.max(deadline - performance.now(), 0)))
      : attemptTimeoutMs;
    if (stats && !signal?.aborted) stats.attempts++;
    follower?.tries();
    try {
      outcome = await runAttempt(task, call?.attempt ?? 1, call?.lastNotice, signal, limitMs);
    } catch (error) {
      outcome = error;
      hasThrown = true;
    }
    if (!hasThrown && !isFailedResponse(outcome)) {
      if (stats) stats.successes++;
      follower?.succeeds(outcome);
      return outcome as Result;
    }
    call ??= { attempt: 1, deadline, options, settings, follower };
    if (await recover(outcome, call)) continue;
    if (hasThrown) throw outcome;
    return outcome as Result;
  }
}

/** @internal `loader` reads the errors if there is no dispatcher. */
export function retryWith<Result>(loader: EngineLoader, fn: Task<Result>, options: RetryOptions): Promise<Result> {
  // Not async, since a second promise would add much to the cost of a call that succeeds.
  try {
    if (typeof fn !== "function") throw optionError("fn", "must be a function");
    const settings = checkRetryOptions(options, loader);
    return retryChecked(fn, options, settings, follow(options.dispatcher, settings, "retry", fn));
  } catch (error) {
    return Promise.reject(error);
  }
}
