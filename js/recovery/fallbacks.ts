import { callApp } from "../dispatch/events.js";
import { BUNDLED } from "../engine/engine.js";
import { FUNCTION, checkValue } from "../options.js";
import type { ExplainOptions, Notice } from "../types.js";
import { runAttempt, type Task } from "./attempt.js";
import { discard, failureOf, isFailedResponse } from "./failure.js";
import { SIGNAL, optionsChecker } from "./shapes.js";
import { abortable } from "../timers.js";

export interface FallbackOptions extends ExplainOptions {
  signal?: AbortSignal | undefined;
  /** Called before each move to the next alternative, with the number of the one that failed, from 1. */
  onFallback?: (notice: Notice, progress: { attempt: number }) => void;
}

const checkFallbackOptions = /* @__PURE__ */ optionsChecker(() => ({ signal: SIGNAL, onFallback: FUNCTION }));

/** It declares its own verdict, as a problem does, since the causes may disagree: one that can pass makes the chain worth another try. */
function allFailed(causes: unknown[], notices: Notice[]): Error {
  const { kind, reason, retryable, retryAfterMs } = notices.find((it) => it.retryable) ?? (notices.at(-1) as Notice);
  return Object.assign(new AggregateError(causes, "softland: every alternative failed"), {
    code: "all_failed",
    type: `urn:softland:${kind}`,
    reason,
    retryable,
    retryAfterMs,
    notices,
  });
}

/**
 * The result of the first alternative that succeeds. If none does, it throws an `AggregateError` whose `errors` are
 * what each threw, or its failed `Response`. A cancel stops the chain, and is rethrown.
 */
export async function withFallbacks<Result>(
  alternatives: readonly Task<Result>[],
  options: FallbackOptions = {},
): Promise<Result> {
  checkValue("alternatives", alternatives, [
    (value) => Array.isArray(value) && value.length > 0 && value.every(FUNCTION[0]),
    "a list of at least one function",
  ]);
  const settings = checkFallbackOptions(options, BUNDLED);
  const { signal, onFallback } = options;
  const causes: unknown[] = [];
  const notices: Notice[] = [];

  try {
    for (const alternative of alternatives) {
      const last = notices.at(-1);
      if (last) callApp(onFallback, last, { attempt: causes.length });
      try {
        const result = await runAttempt(alternative, causes.length + 1, last, signal);
        if (!isFailedResponse(result)) {
          causes.forEach(discard);
          return result;
        }
        causes.push(result);
      } catch (error) {
        causes.push(error);
      }
      const { notice } = await abortable(failureOf(causes.at(-1), settings()), signal);
      if (notice.kind === "cancelled") throw causes.pop();
      notices.push(notice);
    }
  } catch (cancel) {
    causes.forEach(discard);
    throw cancel;
  }
  throw allFailed(causes, notices);
}
