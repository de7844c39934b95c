import type { Dispatcher, ReportEvent, StackFrame } from "../dispatch/types.js";
import type { Kind, Notice, Reason, SanitizeOptions, Severity } from "../types.js";
import type { Feedback as Controls } from "../ui/card.js";

/** What the app knows about the moment. All of it is sanitized. */
export interface ReportContext {
  sessionId?: string;
  userId?: string;
  operation?: string;
  metadata?: Record<string, unknown>;
}

/** An error, as it is stored and sent. */
export interface Report {
  type: "report";
  /** A UUID that every resend keeps. */
  id: string;
  /** When it first happened, in ISO 8601. */
  time: string;
  source: string;
  kind: Kind;
  reason?: Reason;
  severity: Severity;
  /** What the user was told. */
  message: string;
  /** The error's own words. */
  details?: string;
  code?: string;
  status?: number;
  requestId?: string;
  msgId?: string;
  /** How many equal errors there were since their last report. In what a user sends: how many there were in all. */
  count: number;
  /** Equal for one fault, whoever meets it. Every new report has one, but a stored one may not. */
  fingerprint?: string;
  context: ReportContext;
  /** Innermost first. */
  stack: StackFrame[];
  /** More of the text that `details` come from. This and the fields below are only in what a user sends or downloads. */
  excerpt?: string;
  conversationId?: string;
  /** Its address, without the query and the fragment. */
  page?: string;
  /** The user agent. */
  browser?: string;
  /** Of softland. */
  version?: string;
}

/** One occurrence of an error. The same object always gives the same report id. */
export type Occurrence = ReportEvent | Notice | Error;

export interface SendOptions {
  conversationId?: string | number;
}

export interface FeedbackInput {
  conversationId: string | number;
  /** The message or event that is rated. */
  eventId: string | number;
  /** A whole number from 1 to 5. */
  rating: number;
  reason?: string;
}

/** A rating, as it is stored and sent. */
export interface Feedback {
  type: "feedback";
  id: string;
  time: string;
  conversationId: string;
  eventId: string;
  rating: number;
  reason?: string;
  context: ReportContext;
}

/** `sent`: the server has accepted it. `saved`: it waits in the outbox. `failed`: it is not being tried. */
export type UploadState = "saved" | "sent" | "failed";

/** `sending`: its first try is under way. `waiting`: as `saved`, but only in memory, so it is lost with the page. */
export type SendStatus = UploadState | "sending" | "waiting";

export type Watcher = (status: SendStatus, item: Report | Feedback) => void;

/** Times are in milliseconds since 1970. */
export interface OutboxRecord {
  item: Report | Feedback;
  state: UploadState;
  collectedAt: number;
  updatedAt: number;
  uploadedAt?: number;
  /** Uploads that the server accepted or refused. An outage is neither. */
  attempts: number;
  lastError?: string;
}

export interface OutboxContents {
  /** Oldest first. */
  records: OutboxRecord[];
  /** How many were given up before they were sent: for room, for age, or because they were damaged. */
  dropped: number;
  /** `memory` means that some of this would not outlive the page. */
  storage: "indexeddb" | "memory";
}

/**
 * Uploads a batch, all of one type. A `Response` is judged by its status, and any other result means accepted.
 * Throwing means that the server was not reached.
 */
export type Transport = (items: (Report | Feedback)[], signal: AbortSignal) => unknown;

export interface ReporterOptions extends SanitizeOptions {
  /** Without one, nothing is sent anywhere. */
  transport?: Transport;
  /** A function is asked for each report and each rating. */
  context?: ReportContext | (() => ReportContext | undefined);
  /** The most records in one upload. The default is 20. */
  batchSize?: number;
  /** How long a record waits for its batch to fill. The default is 0; with `Infinity`, only what a user asks for goes. */
  batchWaitMs?: number;
  /** The IndexedDB database's name, or false for memory. The default is "softland". */
  database?: string | false;
  /** The default is 1,000. */
  maxRecords?: number;
  /** The default is 5 MiB. */
  maxBytes?: number;
  /** The default is 30 days. */
  maxAgeMs?: number;
}

/** No promise that it returns rejects. */
export interface Reporter {
  /** Reports what the dispatcher handles, until the result is called. `uncaught` adds what nothing caught. */
  attach(dispatcher: Dispatcher, options?: { uncaught?: boolean }): () => void;
  /** Tries each waiting record once, now, unless the server has asked for a pause. */
  flush(): Promise<void>;
  /** Sends this occurrence's report now, as when a user asks for it. If that fails, it goes later by itself. */
  send(event: Occurrence, options?: SendOptions): Promise<UploadState>;
  /** The report to show or to download: what `send` would send, but without internals if the user is a customer. */
  preview(event: Occurrence, options?: SendOptions): Promise<Report>;
  /** Sends a rating now, or else later. It replaces an earlier one of the same event. */
  feedback(input: FeedbackInput): Promise<UploadState>;
  /** Follows a report that is sent by hand, or an event's latest rating, until the result is called. */
  watch(subject: Occurrence | Pick<FeedbackInput, "conversationId" | "eventId">, listener: Watcher): () => void;
  /** Each rated event of a conversation, with its latest rating. */
  feedbackOf(conversationId: string | number): Promise<(Feedback & { state: UploadState })[]>;
  outbox(): Promise<OutboxContents>;
  /** Gives failed records, or the one with this id, a new set of attempts, and tries them now. */
  resend(id?: string): Promise<void>;
  /** Empties the outbox, as at a sign-out. */
  clear(): Promise<void>;
  /** Detaches, and stops its timers and listeners. What is stored stays. */
  close(): void;
  /** @internal For `mountNotices`. */
  createControls(reporter: Reporter, conversationId: unknown): Controls;
}
