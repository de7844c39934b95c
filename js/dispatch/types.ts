import type { StackFrame } from "../reading/types.js";
import type { Action, Catalogue, Channel, ExplainOptions, Kind, Notice, RunState } from "../types.js";

export type { StackFrame };

export interface DispatcherOptions extends ExplainOptions {
  /** Called when a step limit pauses the run, so that the app can tell its server. */
  onMaxSteps?: (notice: Notice) => void;
}

/** What the app knows about an error. All of it is sanitized. */
export interface ErrorContext {
  /** Where the error came from. The default is "unknown". */
  source?: string;
  metadata?: Record<string, unknown>;
  /** The chat message that the error belongs to. */
  msgId?: string;
  /** When the request began, by `performance.now()`. A 401 for one from before the latest sign-in opens no dialog. */
  startedAt?: number | undefined;
}

export interface DispatchOptions extends ErrorContext {
  /** The frame is from a history: it can give a chat notice, and does nothing else. */
  replay?: boolean;
}

/** A notice in the app's own words. They are shown as they are, so they must hold nothing secret. */
export interface OwnWords {
  message: string;
  /** The default is the kind's. Without a kind there is none. */
  title?: string;
  /** Sets the severity, and the defaults of the rest. The default is "unknown", with no action. */
  kind?: Kind;
  action?: Action;
  channel?: Channel;
}

/** Comes with each notice that is to be shown. */
export interface Delivery {
  /** Notices that merge share an id, so a view can update in place. */
  id: number;
  msgId?: string;
}

/** A notice with its context, sanitized and ready for telemetry. */
export interface ReportEvent extends Notice {
  source: string;
  metadata: Record<string, unknown>;
  msgId?: string;
  /** Innermost first. */
  stack: StackFrame[];
  /** Up to 2,000 characters of the text that `details` is cut from, if it was cut. */
  excerpt?: string;
  /** Its user is a customer, who must not see `details`, `excerpt`, `code` or `stack`. */
  audience?: "customer";
}

export interface StateChange {
  previous: RunState;
  /** While `retry` waits out a rate limit: the attempt that failed. */
  attempt?: number;
  /** While a rate limit lasts: when the next try is due, in milliseconds since 1970. */
  nextTryAt?: number;
}

export interface DispatcherEvents {
  "session-expired": (notice: Notice, delivery: Delivery) => void;
  toast: (notice: Notice, delivery: Delivery) => void;
  chat: (notice: Notice, delivery: Delivery) => void;
  state: (state: RunState, change: StateChange) => void;
  report: (report: ReportEvent) => void;
  /** The problems of this kind are over. */
  resolved: (kind: Kind) => void;
  /** This notice is to leave the screen, for whatever reason. */
  removed: (delivery: Delivery) => void;
}

/** A WebSocket, from a browser or from `ws`, or an EventSource. */
export interface EventSocket {
  addEventListener(type: "message" | "close" | "error", listener: (event: unknown) => void): void;
  removeEventListener(type: "message" | "close" | "error", listener: (event: unknown) => void): void;
}

export interface SocketIoClient {
  onAny(listener: (...args: unknown[]) => void): unknown;
  offAny(listener: (...args: unknown[]) => void): unknown;
  on(event: "connect" | "connect_error" | "disconnect", listener: (cause: unknown) => void): unknown;
  off(event: "connect" | "connect_error" | "disconnect", listener: (cause: unknown) => void): unknown;
}

export type Socket = EventSocket | SocketIoClient;

/** Gives what to dispatch of a message: one frame, a list of them, or undefined for none. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The app knows its own protocol.
export type Select = (data: any) => unknown;

export interface ListenOptions {
  /** For errors inside an envelope. It gets a message's data, or a Socket.IO event's first argument. */
  select?: Select;
}

export interface Dispatcher {
  /** Routes a frame: text, bytes, an object, a close event or a thrown error. Null means that it is no error. */
  dispatch(frame: unknown, options?: DispatchOptions): Notice | null;
  /** Dispatches all that a WebSocket, an EventSource or a Socket.IO client receives, until the result is called. */
  listen(socket: Socket, options?: ListenOptions): () => void;
  /** Shows the app's own words, or a notice, as they are. */
  show(words: OwnWords | Notice, context?: ErrorContext): Notice;
  showErrorToast(error: unknown, context?: ErrorContext): Notice;
  showChatError(error: unknown, context?: ErrorContext): Notice;
  /** The notice for an error, with no event and no report. */
  explain(error: unknown): Notice;
  /** Reports an error without showing it. */
  trackError(error: unknown, context?: ErrorContext): Notice;
  /** Says that a problem is over, such as `session_expired` after a sign-in. Its next notice is a new one. */
  resolve(kind: Kind): void;
  /** Takes away the notices that match all that is given, or else every one. */
  clear(filter?: { channel?: Channel; kind?: Kind; msgId?: string }): void;
  /** Runs one task at a time as `running`. What it throws is shown, sets the state, and is rethrown. */
  run<Result>(task: () => Result | PromiseLike<Result>): Promise<Result>;
  /** Listens until the result is called. A listener that throws does not stop the others. */
  on<Event extends keyof DispatcherEvents>(event: Event, listener: DispatcherEvents[Event]): () => void;
  readonly state: RunState;
  setState(state: RunState): void;
  readonly locale: Catalogue | undefined;
  /** Words notices from this catalogue, those on screen too. */
  setLocale(locale: Catalogue | undefined): void;
}
