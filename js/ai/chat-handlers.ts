// The client's side of the AI SDK: what `useChat` reports, as notices and as the run's state.
import { controlsOf } from "../dispatch/controls.js";
import { callApp } from "../dispatch/events.js";
import type { Dispatcher } from "../dispatch/types.js";
import { FUNCTION, checkOptions, isRecord } from "../options.js";
import { remember } from "./recent.js";

/** The event that `useChat` gives its `onFinish`. For the SDK's own types, annotate your callback with them. */
export interface ChatFinish {
  message: Message;
  messages: Message[];
  isAbort: boolean;
  isDisconnect: boolean;
  isError: boolean;
  finishReason?: string | undefined;
}

interface Message {
  id: string;
  role: string;
  parts: Part[];
}

interface Part {
  type: string;
  state?: string | undefined;
  toolCallId?: string;
  errorText?: string | undefined;
  output?: unknown;
}

export interface ChatHandlers<Finish extends ChatFinish = ChatFinish> {
  onError: (error: Error) => void;
  onFinish: (finish: Finish) => void;
}

const SOURCE = "useChat";

/** The finish reasons of a failed answer, each with the code that means the same. */
const FAILED_FINISHES: Record<string, string> = {
  "content-filter": "content_filter",
  interrupted: "stream_interrupted",
  error: "server_error",
};

/** The failed tool calls that each dispatcher has had. The handlers are made anew at each render, so cannot hold them. */
const knownFailures = /* @__PURE__ */ new WeakMap<Dispatcher, Set<string>>();

/** The SDK makes a bare error of a stream's error part, which hides that the failure was the server's. */
function causeOf(error: Error): unknown {
  const isBare = error.name === "Error" && !error.cause && Object.keys(error).length === 0;
  return isBare ? { type: "error", errorText: error.message } : error;
}

/** As a frame, if the part is a tool call that threw, or that returned a failure as MCP and `catchTool` do. */
function toolFailureOf({ state, toolCallId, errorText, output }: Part): unknown {
  if (state === "output-error") return { type: "tool-output-error", toolCallId, errorText };
  return isRecord(output) && output.isError === true ? output : undefined;
}

/** A message that goes on in a later request brings its earlier parts along. */
function newToolFailures(dispatcher: Dispatcher, { id, parts }: Message): unknown[] {
  const known = knownFailures.get(dispatcher) ?? new Set();
  knownFailures.set(dispatcher, known);
  return parts.flatMap((part, at) => {
    const failure = toolFailureOf(part);
    // Some providers number their calls from the start in each step.
    return failure && remember(known, `${id} ${at} ${part.toolCallId}`) ? [failure] : [];
  });
}

function failedFinishOf({ message, finishReason }: ChatFinish): string | undefined {
  // A timeout, the SDK's or a host's, closes the stream cleanly: before a step has any output, or in the middle of it.
  const { parts } = message;
  const last = parts.at(-1);
  const lastStep = parts.slice(parts.findLastIndex(({ type }) => type === "step-start") + 1);
  const isUnfinished = !last || last.type === "step-start" || last.state?.endsWith("streaming");
  // "other" is what the SDK says of a provider's stream that closed with no finish.
  const isCut =
    (isUnfinished && (finishReason ?? "other") === "other") ||
    // A call that is for the client to run comes with the finish reason "tool-calls".
    (!finishReason && lastStep.some(({ state }) => state === "input-available"));
  return FAILED_FINISHES[isCut ? "interrupted" : (finishReason ?? "stop")];
}

function fail(dispatcher: Dispatcher, cause: unknown, msgId?: string): void {
  controlsOf(dispatcher).fail(cause, { source: SOURCE, msgId, channel: "chat" });
}

function endTurn(dispatcher: Dispatcher, finish: ChatFinish): void {
  const { message, isAbort, isError } = finish;
  const failures = newToolFailures(dispatcher, message);
  if (isAbort) return dispatcher.setState("stopped");
  if (!isError) dispatcher.setState("running");
  for (const failure of failures) dispatcher.dispatch(failure, { source: SOURCE, msgId: message.id });
  if (isError) return;
  const code = failedFinishOf(finish);
  if (code) return fail(dispatcher, { code }, message.id);
  const asks = message.parts.some((part) => part.state === "approval-requested");
  dispatcher.setState(asks ? "awaiting_user_confirmation" : "finished");
}

/** To spread into `useChat`: shows its errors, failed tools and failed finishes. `own` handlers are called after that. */
export function chatHandlers<Finish extends ChatFinish = ChatFinish>(
  dispatcher: Dispatcher,
  own: Partial<ChatHandlers<Finish>> = {},
): ChatHandlers {
  controlsOf(dispatcher);
  checkOptions(own, { onError: FUNCTION, onFinish: FUNCTION });
  return {
    onError(error) {
      // The SDK does not say when a turn begins, so the dispatcher learns of it at its end.
      dispatcher.setState("running");
      fail(dispatcher, causeOf(error));
      callApp(own.onError, error);
    },
    onFinish(finish) {
      endTurn(dispatcher, finish);
      callApp(own.onFinish, finish as Finish);
    },
  };
}
