import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher } from "../dispatch/types.js";
import { BUNDLED } from "../engine/engine.js";
import { flatten } from "../flatten.js";
import { FUNCTION, checkValue } from "../options.js";
import { noticeOf } from "../reading/read.js";
import type { Settings } from "../settings.js";
import type { ExplainOptions, Kind } from "../types.js";
import { discard, failureOf, isFailedResponse } from "./failure.js";
import { cleanErrorResult, isErrorResult } from "./mcp-result.js";
import { DISPATCHER, optionsChecker } from "./shapes.js";

/** A tool's failure as plain, sanitized data, for the model to read and the history to keep. */
export interface ToolFailure {
  isError: true;
  kind: Kind;
  /** What went wrong, in the error's own words where it has any. */
  error: string;
  retryable: boolean;
  retryAfterMs?: number;
}

export interface CatchToolOptions extends ExplainOptions {
  /** Shows each failure in the chat, and reports it. The run's state stays as it is. */
  dispatcher?: Dispatcher;
}

const checkToolOptions = /* @__PURE__ */ optionsChecker(() => ({ dispatcher: DISPATCHER }));

/**
 * Wraps a tool so that it returns its failure. Only a cancel, or an interrupt for the user's input, is rethrown. A
 * result with `isError: true`, as MCP has, keeps its shape and is sanitized.
 */
export function catchTool<This, Args extends unknown[], Result>(
  tool: (this: This, ...args: Args) => Result | PromiseLike<Result>,
  options: CatchToolOptions = {},
): (this: This, ...args: Args) => Promise<Result | ToolFailure> {
  checkValue("tool", tool, FUNCTION);
  const checked = checkToolOptions(options, BUNDLED);
  // The model needs the error's sanitized words, even beside a dispatcher that has no engine.
  const currentSettings = (): Settings => ({ ...checked(), loader: BUNDLED });

  async function describe(cause: unknown): Promise<ToolFailure> {
    const settings = currentSettings();
    const failure = await failureOf(cause, settings);
    if (failure.notice.kind === "cancelled") throw cause;
    discard(cause);
    // Framed as a tool's result, a 401 is not about the user's session.
    const frame = `{"isError":true,"error":${failure.flattened || "true"}}`;
    const { kind, details, title } = noticeOf(frame, settings);
    const { retryable, retryAfterMs } = failure.notice;
    if (options.dispatcher) controlsOf(options.dispatcher).route(frame, settings, "tool");
    return { isError: true, kind, error: details ?? title, retryable, ...(retryAfterMs ? { retryAfterMs } : {}) };
  }

  function clean(result: Result & object): Result {
    const settings = currentSettings();
    if (options.dispatcher)
      controlsOf(options.dispatcher).route(flatten(result) || '{"isError":true}', settings, "tool");
    return cleanErrorResult(result, settings) as Result;
  }

  return async function (...args) {
    try {
      const result = await tool.apply(this, args);
      if (isErrorResult(result)) return clean(result);
      return isFailedResponse(result) ? describe(result) : result;
    } catch (error) {
      return describe(error);
    }
  };
}
