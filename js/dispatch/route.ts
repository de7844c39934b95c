// Asks the engine about one error: its notice, its channel, the run's next state, and its context made safe.
import type { Instance } from "../engine/instance.js";
import { withEngine, type Settings } from "../engine/settings.js";
import { fallbackNotice } from "../fallback.js";
import { TOO_LARGE, flatten, isError, safely, textOf } from "../flatten.js";
import { isRecord } from "../options.js";
import type { Channel, Notice, RunState } from "../types.js";
import type { ErrorContext, OwnWords, StackFrame } from "./types.js";

const MAX_STACK_LENGTH = 1 << 16;

/** An `ErrorContext` as plain text, with its metadata flattened. */
type Context = Record<keyof ErrorContext, string>;

/** @internal */
export interface Occurrence {
  /** How it came: from a connection, out of a task, from a history, or with the channel that the app asked for. */
  via: "frame" | "task" | "replay" | Channel;
  /** The frame's text, or the flattened error. */
  text: string;
  /** Has the engine read `text`, and returns its length there. A frame has been read already. */
  read(instance: Instance): number;
  /** For its stack. */
  error?: unknown;
  /** In place of an error. */
  words?: OwnWords;
  context?: Context;
  /** Keeps its toast until the problem is over. */
  holder?: object;
}

/** @internal */
export interface Routed {
  /** The run's next state. */
  state: RunState;
  notice: Notice;
  /** With the kind, what `adviceFor` needs to word the notice again. "unread" if the engine could not run. */
  topic?: string;
  /** Just after another error, this one says nothing new. */
  isRedundant: boolean;
  msgId?: string;
  source: string;
  metadata: Record<string, unknown>;
  stack: StackFrame[];
  /** More of the text that `details` is cut from. */
  excerpt?: string;
}

/** @internal An occurrence of a flattened value that is known to be an error. */
export function flattened(via: Occurrence["via"], text: string, error?: unknown): Occurrence {
  return { via, text, error, read: (instance) => instance.readError(text) };
}

/** @internal The app's getters may call the engine, so this is taken before a frame is read, and must be cheap. */
export function contextOf(context: ErrorContext | undefined): Context {
  const field = (name: keyof ErrorContext): unknown => safely(() => context?.[name]);
  const metadata = field("metadata") ?? undefined;
  return {
    source: textOf(field("source")),
    msgId: textOf(field("msgId")),
    metadata: metadata === undefined ? "{}" : flatten(metadata) || `"${TOO_LARGE}"`,
  };
}

const jsonOf = ({ metadata, ...texts }: Context): string => `{"metadata":${metadata},${JSON.stringify(texts).slice(1)}`;

/** @internal */
export function route(occurrence: Occurrence, state: RunState, settings: Settings): Routed {
  const { via, error, words, context } = occurrence;
  const stack = safely(() => (isError(error) ? error.stack?.slice(0, MAX_STACK_LENGTH) : undefined));
  const call = JSON.stringify({ via, state, words, stack });
  return withEngine<Routed>(
    settings,
    (engine, instance) => {
      const routed = engine.route(instance.input, occurrence.read(instance), call, context ? jsonOf(context) : "{}");
      const metadata: unknown = JSON.parse(routed.metadata);
      return {
        ...routed,
        source: routed.source || (via === "task" ? via : "unknown"),
        metadata: isRecord(metadata) ? metadata : { value: metadata },
      };
    },
    () => withoutEngine(occurrence, state, settings),
  );
}

function withoutEngine({ via, text, words }: Occurrence, state: RunState, settings: Settings): Routed {
  const notice = { ...fallbackNotice(settings, text), ...words };
  if (via === "chat" || via === "none" || via === "replay") notice.channel = via === "chat" ? via : "none";
  const afterTask = notice.kind === "cancelled" ? "stopped" : "error";
  const topic = words ? "apps_own" : "unread";
  return {
    state: via === "task" ? afterTask : state,
    notice,
    topic,
    isRedundant: false,
    source: "unknown",
    metadata: {},
    stack: [],
  };
}
