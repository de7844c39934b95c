// Makes reports and feedback from what the app hands over.
import type { ReportEvent, StackFrame } from "../dispatch/types.js";
import { UNAVAILABLE, safely, textOf } from "../flatten.js";
import { isRecord } from "../options.js";
import type { Settings } from "../settings.js";
import { VERSION } from "../version.js";
import { wordsFor } from "../wording.js";
import { MAX_PROSE_LENGTH, assemble, ours, type Cleaner, type Safe } from "./cleaner.js";
import { fingerprint } from "./fingerprint.js";
import type { Entry } from "./format.js";
import type { Feedback, FeedbackInput, Report, ReportContext, SendOptions } from "./types.js";

/** PostHog and Sentry read no more. */
const MAX_FRAMES = 50;
const MAX_ADDRESS_LENGTH = 1024;

/** An item on its way into the outbox. */
export type Draft = Pick<Entry, "item" | "fingerprint" | "conversation">;

/** What the reporter knows of one occurrence. The draft may come later, if it must wait for the engine. */
export interface OccurrenceState {
  id: string;
  context: ReportContext | undefined;
  draft?: Draft;
  isCounted?: boolean;
}

/** A copy that is safe to read, whatever its getters do. */
const fieldsOf = <Value>(value: Value): Partial<NonNullable<Value>> => safely(() => ({ ...value })) ?? {};

const whole = (value: unknown): number | undefined => (Number.isSafeInteger(value) ? (value as number) : undefined);

/** Version 4. `crypto.randomUUID` is missing on pages without HTTPS. */
export function uuid(): string {
  const random = crypto.getRandomValues(new Uint8Array(36));
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit, at: number) => {
    const nibble = (random[at] as number) & 15;
    return (digit === "x" ? nibble : 8 | (nibble & 3)).toString(16);
  });
}

const stamp = (id = uuid()): { id: Safe<string>; time: Safe<string> } => ({
  id: ours(id),
  time: ours(new Date().toISOString()),
});

/** A new draft for more of the same error. */
export const repeatOf = ({ item, fingerprint }: Draft): Draft => ({ item: { ...item, ...stamp() }, fingerprint });

/** Wraps what is no object. A spread string would become single characters, which the sanitizer cannot judge. */
function metadataOf(value: unknown): object {
  return value === undefined || value === null || safely(() => isRecord(value)) ? fieldsOf(value) : { value };
}

function contextOf(clean: Cleaner, context: ReportContext | undefined, more?: unknown): Safe<ReportContext> {
  const { sessionId, userId, operation, metadata } = fieldsOf(context);
  const merged = { ...metadataOf(metadata), ...metadataOf(more) };
  const data: unknown = Object.keys(merged).length > 0 ? clean.data(merged) : undefined;
  return assemble<ReportContext>({
    sessionId: clean.optional(sessionId),
    userId: clean.optional(userId),
    operation: clean.optional(operation),
    // Data that was too large has become a placeholder.
    metadata: (typeof data === "string" ? { value: data } : data) as Safe<Record<string, unknown>> | undefined,
  });
}

function frameOf(clean: Cleaner, frame: StackFrame): Safe<StackFrame> {
  return assemble<StackFrame>({
    function: clean.text(frame.function),
    script: clean.text(frame.script, MAX_ADDRESS_LENGTH),
    line: whole(frame.line) ?? 0,
    column: whole(frame.column) ?? 0,
  });
}

/** Equal for one fault in every session and deployment: without the frames, and without words that hold a digit. */
function groupOf({ source, kind, reason, code, status, details }: Omit<Report, "fingerprint">): Safe<string> {
  const words = details?.match(/[\p{L}\p{N}]+/gu)?.filter((word) => !/\d/.test(word));
  return ours(fingerprint(source, kind, reason, code, status, words));
}

/** A dispatcher's event is sanitized already, but the app may have changed it or made it up. */
export function draftReport(
  clean: Cleaner,
  settings: Settings,
  state: OccurrenceState,
  given: Partial<ReportEvent>,
): Draft {
  const event = fieldsOf(given);
  const frames = safely(() => Array.from(event.stack?.slice(0, MAX_FRAMES) ?? []).filter(Boolean));
  const kind = (clean.id(event.kind) ?? "unknown") as Safe<Report["kind"]>;
  const reason = clean.id(event.reason) as Safe<Report["reason"]> | undefined;
  const usualMessage = (): string => wordsFor({ kind, topic: reason }, undefined, settings).message ?? UNAVAILABLE;
  const report = assemble<Omit<Report, "fingerprint">>({
    type: ours("report"),
    ...stamp(state.id),
    source: clean.id(event.source) ?? ours("unknown"),
    kind,
    reason,
    severity: (clean.id(event.severity) ?? "medium") as Safe<Report["severity"]>,
    message: clean.optional(event.message, MAX_PROSE_LENGTH) ?? ours(usualMessage()),
    details: clean.optional(event.details, MAX_PROSE_LENGTH),
    code: clean.id(event.code),
    status: whole(event.status),
    requestId: clean.id(event.requestId),
    msgId: clean.id(event.msgId),
    count: 1,
    context: contextOf(clean, state.context, event.metadata),
    stack: (frames ?? []).map((frame) => frameOf(clean, fieldsOf(frame) as StackFrame)),
  });
  // Request ids and metadata differ from one repeat to the next, so they do not count.
  const { source, details, code, status, msgId, stack } = report;
  const { sessionId, userId, operation } = report.context;
  return {
    item: { ...report, fingerprint: groupOf(report) },
    fingerprint: fingerprint(source, kind, details, code, status, msgId, stack[0], sessionId, userId, operation),
  };
}

/** Adds what support needs of a report that a user sends or downloads. No other report holds it. */
export function forSupport(
  clean: Cleaner,
  draft: Draft,
  event: Partial<ReportEvent>,
  options: SendOptions | undefined,
): Draft {
  const { count, excerpt } = fieldsOf(event);
  const more = assemble<Pick<Report, "count" | "excerpt" | "conversationId" | "page" | "browser" | "version">>({
    count: Math.max(whole(count) ?? 1, 1),
    excerpt: clean.optional(excerpt, MAX_PROSE_LENGTH),
    conversationId: clean.id(fieldsOf(options).conversationId),
    // Without the query and the fragment, where sign-ins and invitations put their codes.
    page: clean.optional(globalThis.location?.href.replace(/[?#].*/, ""), MAX_ADDRESS_LENGTH),
    browser: globalThis.navigator && ours(navigator.userAgent),
    version: ours(VERSION),
  });
  return { ...draft, item: { ...draft.item, ...more } };
}

/** What a customer may see of a report: enough for support to find it, and nothing of the cause. */
export function forCustomer(report: Report): Report {
  const { type, id, time, kind, severity, message, requestId, msgId, count, fingerprint } = report;
  const { conversationId, page, browser, version } = report;
  const shown = { type, id, time, kind, severity, message, requestId, msgId, count, fingerprint };
  return { ...shown, source: "unknown", context: {}, stack: [], conversationId, page, browser, version };
}

/** From the id as it was given: two ids that the sanitizer hides would otherwise be the same conversation. */
export function conversationKey(conversationId: unknown): string {
  return fingerprint(textOf(conversationId));
}

/** Equal for the ratings of one event. */
export function ratingKey({ conversationId, eventId }: Partial<FeedbackInput>): string {
  return fingerprint(conversationKey(conversationId), textOf(eventId));
}

/** Undefined if the rating or an id is missing or wrong. */
export function draftFeedback(
  clean: Cleaner,
  { conversationId, eventId, rating = 0, reason }: Partial<FeedbackInput>,
  context: ReportContext | undefined,
): Draft | undefined {
  if (![1, 2, 3, 4, 5].includes(rating) || !textOf(conversationId) || !textOf(eventId)) return undefined;
  const words = textOf(reason).trim();
  const item = assemble<Feedback>({
    type: ours("feedback"),
    ...stamp(),
    conversationId: clean.id(conversationId) ?? ours(UNAVAILABLE),
    eventId: clean.id(eventId) ?? ours(UNAVAILABLE),
    rating,
    reason: words ? clean.text(words, MAX_PROSE_LENGTH) : undefined,
    context: contextOf(clean, context),
  });
  return { item, conversation: conversationKey(conversationId), fingerprint: ratingKey({ conversationId, eventId }) };
}
