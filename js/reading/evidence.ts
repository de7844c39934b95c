// Gathers what an error's structure says, for the reading without the engine. Nothing here is safe to show.
import { safely } from "../flatten.js";
import { nameIn } from "../names.js";
import { isRecord } from "../options.js";
import { ACTIONS, KINDS, REASONS } from "../vocabulary.js";
import type { Words } from "../wording.js";
import type { Verdict } from "./types.js";

/** Bounds the work on one error. */
const MAX_PARTS = 128;
const MAX_TEXT_LENGTH = 64 << 10;

/** The fields that hold more of an error. Others may quote a user or a model, and are never read. */
const NESTED =
  /^(errors?|last_?error|error_?(text|message)|message|detail|reason|cause|body|response(_?body)?|data|extensions|extras|payload|json)$/i;

const CODES = /^((error_?)?code|type|name|kind|(finish|stop)_?reason)$/i;
const STATUSES = /^(status|(status|error)_?code|code)$/i;

/** How HTTP clients say that a request has failed, when they keep no status. */
const STATUS_SENTENCE = /^(?:request failed with status code |http(?: error!?)?(?: status)?:? )([45]\d\d)\b/i;

/** `docs/wire-format.md` describes it. Its text is the rest of the message. */
const MARKER =
  /(?:\[code:([^\s[\]]+)\] *)?(?:\[reason:(\w+)\] *)?(?:\[retryable:(\w+)\] *)?(?:\[ref:([^\s[\]]+)\] *)?\[softland:(\w+)(?::(\d+))?\]$/;
const MAX_TAGS_LENGTH = 400;

/** @internal softland's own verdict, as a server passes it on. */
export interface Declaration extends Verdict {
  waitMs?: number | undefined;
  reference?: string | undefined;
  details?: string | undefined;
  /** The app meant `details` for its users. */
  isExposed?: boolean;
  /** An app's own error, in its server's words. */
  own?: { code: string; words: Partial<Words> } | undefined;
}

/** @internal */
export interface Evidence {
  declared?: Declaration | undefined;
  /** Codes, classes and statuses, outermost first. */
  codes: string[];
  messages: string[];
  /** The outermost HTTP error status. */
  status?: number | undefined;
  /** That status came inside another error, or as the code of some client's own. */
  isWrapped?: boolean;
  closeCode?: number;
  /** With names in lower case. */
  headers: Record<string, unknown>;
  waitMs?: number | undefined;
  url?: string | undefined;
  params?: Record<string, unknown>;
  msgId?: string | undefined;
  /** The error is an exception or a response, and not a message that a server sent. */
  isThrown: boolean;
}

const asText = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);
const asWait = (value: unknown): number | undefined => (typeof value === "number" && value >= 0 ? value : undefined);

function inProblem(problem: Record<string, unknown>, status: number | undefined): Declaration | undefined {
  const kind = nameIn(KINDS, /^urn:softland:(.*)/.exec(asText(problem.type) ?? "")?.[1]);
  // A problem that came with another status was passed on by a server that meant something else.
  if (!kind || (status && typeof problem.status === "number" && problem.status !== status)) return undefined;
  const { retryable, cause } = problem;
  const [code, title, message, label] = [problem.code, problem.title, problem.detail, problem.label].map(asText);
  const details = isRecord(cause) ? asText(cause.message) : undefined;
  return {
    kind,
    reason: nameIn(REASONS, problem.reason),
    retryable: typeof retryable === "boolean" ? retryable : undefined,
    action: code ? nameIn(ACTIONS, problem.action) : undefined,
    reference: asText(problem.reference),
    details,
    isExposed: details !== undefined && details === message,
    own: code ? { code, words: { title, message, label } } : undefined,
  };
}

/** `holder` is the object that has the message. */
function inMessage(message: string, holder: Record<string, unknown>, status?: number): Declaration | undefined {
  const [tags, code, reason, retryable, ref, name, wait] = MARKER.exec(message.slice(-MAX_TAGS_LENGTH)) ?? [];
  const kind = nameIn(KINDS, name);
  if (!tags || !kind) return undefined;
  const field = asText(holder.reference);
  // A user can type a marker, and a server can echo it. Only softland adds the reference, or these fields.
  const isCostly = kind === "session_expired" || kind === "cancelled";
  if (!field && holder.type !== kind && (status || (isCostly && !ref))) return undefined;
  const text = message.slice(0, -tags.length).trim();
  const opening = text.indexOf(" (");
  return {
    kind,
    reason: nameIn(REASONS, reason),
    retryable: retryable ? retryable !== "false" : undefined,
    waitMs: wait ? Number(wait) : undefined,
    reference: ref ?? field,
    details: !code && opening > 0 && text.endsWith(")") ? text.slice(opening + 2, -1) : undefined,
    own: code ? { code, words: { message: text } } : undefined,
  };
}

/** @internal */
export function gather(error: unknown): Evidence {
  const isThrown =
    isRecord(error) && ("stack" in error || "headers" in error || /Error$/.test(asText(error.name) ?? ""));
  const evidence: Evidence = { codes: [], messages: [], headers: {}, isThrown };
  let parts = 0;

  function visitText(text: string, holder: Record<string, unknown>, isCause: boolean): void {
    if (text.length > MAX_TEXT_LENGTH) return;
    // SDKs put a response's body in their message, some after its status.
    const body = /^(\d{3} )?\s*[{[]/.test(text) && safely(() => JSON.parse(text.replace(/^\d{3} /, "")));
    if (body) return visit(body, holder, isCause);
    evidence.messages.push(text.trim());
    evidence.declared ??= inMessage(text.trim(), holder, evidence.status);
  }

  function visitObject(object: Record<string, unknown>, isCause: boolean): void {
    const { code, headers = object.responseHeaders, params } = object;
    const fields = Object.entries(object);
    evidence.declared ??= inProblem(object, evidence.status);
    for (const [key, value] of fields) {
      const isStatus = STATUSES.test(key) && typeof value !== "object" && /^[45]\d\d$/.test(String(value));
      if (isStatus && !evidence.status)
        Object.assign(evidence, { status: Number(value), isWrapped: isCause || (isThrown && key === "code") });
      if (isStatus || (CODES.test(key) && typeof value !== "object")) evidence.codes.push(String(value));
    }
    if (typeof code === "number" && code >= 1000 && code < 5000 && ("reason" in object || object.type === "close"))
      evidence.closeCode ??= code;
    if (isRecord(headers)) for (const name in headers) evidence.headers[name.toLowerCase()] ??= headers[name];
    if (isRecord(params)) evidence.params ??= params;
    evidence.waitMs ??= asWait(object.retryAfterMs);
    evidence.url ??= asText(object.url);
    evidence.msgId ??= asText(object.msg_id);
    for (const [key, value] of fields) if (NESTED.test(key)) visit(value, object, isCause || key === "cause");
  }

  function visit(value: unknown, holder: Record<string, unknown>, isCause: boolean): void {
    if (++parts > MAX_PARTS) return;
    if (typeof value === "string") visitText(value, holder, isCause);
    else if (Array.isArray(value)) visit(value[0], holder, isCause);
    else if (isRecord(value)) visitObject(value, isCause);
  }

  visit(typeof error === "number" ? { status: error } : error, {}, false);
  evidence.status ??= Number(STATUS_SENTENCE.exec(evidence.messages[0] ?? "")?.[1]) || undefined;
  return evidence;
}
