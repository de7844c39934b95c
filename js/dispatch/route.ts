// Where one error goes, and what it does to the run. `src/dispatch/route.rs` has the same rules for frames, and
// `tests/cases/dispatch.json` holds both to them.
import type { Diagnosis } from "../reading/types.js";
import type { Channel, Notice, RunState } from "../types.js";

/** @internal How an error came. */
export interface Course {
  /** From a connection, out of a task that is now over, from a history, or from the app's own call. */
  via: "frame" | "task" | "replay" | "app";
  /** Where the app asked for it. */
  channel?: Channel | undefined;
  /** The state that the frame itself gives. */
  announced?: RunState | undefined;
}

/** A subagent's step limit ends only its own step. */
const pausesRun = ({ notice, isSubagents }: Diagnosis): boolean => notice.kind === "max_steps" && !isSubagents;

function afterFailure(error: Diagnosis): RunState {
  const { kind } = error.notice;
  if (pausesRun(error)) return "paused";
  if (kind === "cancelled") return error.isInterrupt ? "awaiting_user_input" : "stopped";
  // The task has ended, so the run cannot go on by itself, but nothing is broken.
  return kind === "tool" || kind === "tool_not_found" ? "awaiting_user_input" : "error";
}

function afterFrame(error: Diagnosis, announced: RunState | undefined, current: RunState): RunState {
  const { kind } = error.notice;
  const isActive = current === "loading" || current === "running" || current === "rate_limited";
  if (pausesRun(error)) return "paused";
  if (announced) return announced;
  // A failed tool, tool server or socket does not end the run.
  if (kind === "tool" || kind === "tool_not_found" || kind === "mcp" || error.sparesTheRun) return current;
  if (kind === "rate_limit" && !error.hasStoppedRetrying) return "rate_limited";
  return isActive || (error.isInConversation && kind !== "cancelled") ? afterFailure(error) : current;
}

/** @internal */
export function nextState(error: Diagnosis, { via, channel, announced }: Course, current: RunState): RunState {
  if (via === "frame") return afterFrame(error, announced, current);
  if (via === "task") return afterFailure(error);
  return via === "app" && pausesRun(error) && (channel ?? error.notice.channel) !== "none" ? "paused" : current;
}

/** @internal The notice in its channel, with only an action that can apply. */
export function placed({ notice, isSubagents }: Diagnosis, { via, channel }: Course): Notice {
  const { action, ...rest } = notice;
  const isMovable = notice.channel === "toast" || notice.channel === "chat";
  // The app cannot move the session dialog or a hidden notice to another channel.
  if (channel === "none" || (channel && isMovable)) rest.channel = channel;
  if (via === "replay" && notice.channel !== "chat") rest.channel = "none";
  const isOver = via === "replay" && (action === "retry" || action === "resume" || action === "rephrase");
  return !action || isOver || (isSubagents && action === "resume") ? rest : { ...rest, action };
}

/**
 * @internal Whether this only says again that the run has failed, if it comes just after an error. Servers follow an
 * error with a bare `error` state, or with the finish reason `error`.
 */
export function isRedundant(
  { notice, hasMessage, isInConversation }: Diagnosis,
  { via }: Course,
  current: RunState,
): boolean {
  const isVague = notice.kind === "unknown" || notice.kind === "server_error";
  const isBare = isVague && !hasMessage && !notice.status && !notice.requestId;
  const hasFailed = current === "error" || current === "paused" || current === "rate_limited";
  return via === "frame" && isBare && hasFailed && isInConversation === true;
}
