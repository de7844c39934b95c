// What reading an error gives, with the engine or without it.
import type { Action, Kind, Notice, Reason, RunState } from "../types.js";

/** A frame of the page's own code. */
export interface StackFrame {
  function: string;
  /** Without its query string. */
  script: string;
  line: number;
  column: number;
}

/** @internal What an error means. */
export interface Verdict {
  kind: Kind;
  reason?: Reason | undefined;
  /** The default is the reason's, or else the kind's. */
  retryable?: boolean | undefined;
  action?: Action | undefined;
}

/** @internal All that is known of an error. Every text in it is safe. */
export interface Diagnosis {
  /** Its title and message are still empty, unless they come from the error itself. */
  notice: Notice;
  /** The beginning of its keys in a catalogue, if they are finer than the kind's. */
  topic?: string | undefined;
  /** The key of an app's own error, and the names and values that fill its words. */
  ownCode?: string | undefined;
  params?: [name: string, value: string][] | undefined;
  /** For the operator's reports, whoever reads the notice. `excerpt` has more of the text that `details` is cut from. */
  internals?: { details?: string; code?: string; excerpt?: string };
  /** The chat message that the error names. */
  msgId?: string | undefined;
  hasMessage?: boolean;
  isInConversation?: boolean;
  /** A tool failed, a socket closed, or the protocol says that the run goes on. */
  sparesTheRun?: boolean;
  /** The agent has given up on a rate limit. */
  hasStoppedRetrying?: boolean;
  /** A subagent has failed, and its parent goes on. */
  isSubagents?: boolean;
  /** A graph has stopped to ask a person. */
  isInterrupt?: boolean;
  /** It was read without the engine, which could tell more. */
  needsEngine?: boolean;
}

/** @internal What a frame holds. */
export interface Finding {
  /** Its first error. */
  error?: Diagnosis | undefined;
  /** The last state that it announces. */
  state?: RunState | undefined;
}

/** @internal Where an error happened. */
export type Scope = "app" | "conversation" | "tool";
