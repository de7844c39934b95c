// The reading without the engine. It goes by verdicts, codes and statuses, and shows no text of an error but a
// verdict's, which a server has sanitized.
import { lookUp, nameIn, plainName } from "../names.js";
import { optionsIn, type Settings } from "../settings.js";
import type { Action, Notice, RunState } from "../types.js";
import { ACTIONS, CHANNELS, KINDS } from "../vocabulary.js";
import { CLOSES, DEFAULTS, NAMES, STATUSES } from "./defaults.js";
import { gather, type Evidence } from "./evidence.js";
import { SEVERITIES } from "./settings.js";
import type { Diagnosis, Verdict } from "./types.js";

/** @internal Where an error happened. */
export type Scope = "app" | "conversation" | "tool";

/** A longer `Retry-After` is cut here, as the engine does. */
const MAX_WAIT_MS = 2 ** 32 - 1;

/** How HTTP clients say that a request has failed, when they keep no status. */
const STATUS_SENTENCE = /^(?:request failed with status code |http(?: error!?)?(?: status)?:? )([45]\d\d)\b/i;

/** Signs that a 401 is about a key of some service, and not about the user's session. */
const KEY_SIGNS =
  /api.?key|\bkey\b|authentication_?error|APICall|openai|anthropic|googleapis|github|\/v1\/(chat|messages|responses)/i;

/** @internal An id that is too short and plain to be a secret or a sentence. */
export const plainId = (text: string | undefined): string | undefined =>
  text && /^[\w.:$-]{1,40}$/.test(text) ? text : undefined;

/** @internal The app may have named secrets that its server does not know. */
export function hasNamedSecret(text: string, { json, patterns }: Settings): boolean {
  try {
    const { secrets = [] } = optionsIn(json);
    return secrets.some((secret) => text.includes(secret as string)) || Boolean(patterns?.findRanges(text).length);
  } catch {
    return true;
  }
}

function byName(names: string[]): Verdict | undefined {
  const found = names.map(plainName).findLast((name) => Object.hasOwn(NAMES, name));
  return found ? NAMES[found] : undefined;
}

/** Nobody is signed out by a guess: a 401 must be the error's own, and say nothing of a key. */
function byUnauthorized(evidence: Evidence, scope: Scope, settings: Settings): Verdict {
  const { codes, messages, headers, url, isWrapped } = evidence;
  const isAboutKey = KEY_SIGNS.test([...codes, ...messages, ...Object.keys(headers), url].join(" "));
  const whose = optionsIn(settings.json).unauthorized ?? (isAboutKey ? "provider" : undefined);
  if (whose === "provider") return { kind: "provider_auth" };
  return { kind: whose || (!isWrapped && scope === "app") ? "session_expired" : "unknown" };
}

function byRules(evidence: Evidence, scope: Scope, settings: Settings): Verdict {
  const { codes, messages, closeCode, isThrown, status } = evidence;
  // "Failed to fetch" in a response's body is the server's trouble, and its status tells more.
  const named = byName(codes) ?? (status ? undefined : byName(messages));
  // A server that passes on an abort may have timed out, so only the page's own abort is the user's stop.
  if (named && (named.kind !== "cancelled" || (isThrown && !status))) return named;
  const verdict = closeCode
    ? (CLOSES[closeCode] ?? CLOSES[1006])
    : status && (STATUSES[status] ?? STATUSES[status < 500 ? 400 : 500]);
  if (!verdict) return { kind: "unknown" };
  return verdict.kind === "session_expired" ? byUnauthorized(evidence, scope, settings) : verdict;
}

/** RFC 9110, section 10.2.3: seconds, or a date. */
function waitIn({ declared, headers, waitMs }: Evidence): number | undefined {
  const [ms, after, date] = ["retry-after-ms", "retry-after", "date"].map((name) =>
    typeof headers[name] === "object" ? "" : String(headers[name] ?? "").trim(),
  ) as [string, string, string];
  const isNumber = (text: string): boolean => /^\d+(\.\d+)?$/.test(text);
  const untilDate = /^[a-z]{3}/i.test(after) ? Date.parse(after) - (Date.parse(date) || Date.now()) : NaN;
  const inHeader = isNumber(ms) ? Number(ms) : isNumber(after) ? 1000 * Number(after) : Math.max(untilDate, 0);
  const wait = Number.isNaN(inHeader) ? (declared?.waitMs ?? waitMs) : inHeader;
  return wait === undefined ? wait : Math.min(Math.round(wait), MAX_WAIT_MS);
}

/** @internal Leaves out the fields that are unset, as the engine does. */
export const compact = <Value extends object>(value: Value): Value =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;

/** @internal What a verdict alone says, without words. */
export function adviceFor(verdict: Verdict, scope: Scope, settings: Settings, isAppsOwn = false): Diagnosis {
  const { kind, reason } = verdict;
  const defaults = DEFAULTS[reason ?? kind] ?? DEFAULTS[kind];
  const retryable = verdict.retryable ?? defaults.retryable ?? false;
  const isForCustomer = settings.audience === "customer" && !isAppsOwn;
  const { topic, action } = (isForCustomer && defaults.forCustomer) || (!retryable && defaults.ifLasting) || defaults;
  const overrides = lookUp(settings.kinds, kind);
  const notice: Notice = {
    kind,
    reason,
    severity: nameIn(SEVERITIES, overrides?.severity) ?? DEFAULTS[kind].severity,
    channel: nameIn(CHANNELS, overrides?.channel) ?? DEFAULTS[kind].channel ?? (scope === "app" ? "toast" : "chat"),
    title: "",
    message: "",
    action: nameIn(ACTIONS, overrides?.action) ?? action,
    retryable,
    count: 1,
  };
  return { notice: compact(notice), topic };
}

/** Whether an action still follows when the message is not the catalogue's. */
const supports = ({ kind, retryable }: Notice, action: Action | undefined): boolean =>
  action === "retry" ? retryable : action !== "rephrase" || kind === "content_policy";

/** Only a server's verdict has had its params sanitized. Numbers need none of that. */
function paramsIn({ params = {}, declared }: Evidence): [string, string][] {
  const isSafe = (value: unknown): boolean =>
    typeof value === "number" || typeof value === "boolean" || (typeof value === "string" && Boolean(declared?.own));
  return Object.entries(params).flatMap(([name, value]) => (isSafe(value) ? [[name, String(value)]] : []));
}

/** @internal `error` is a flattened value, parsed. `announced` is the state that its frame gives. */
export function diagnose(error: unknown, scope: Scope, settings: Settings, announced?: RunState): Diagnosis {
  const evidence = gather(error);
  evidence.status ??= Number(STATUS_SENTENCE.exec(evidence.messages[0] ?? "")?.[1]) || undefined;
  if (announced === "rate_limited") evidence.codes.push(announced);
  // A tool's words are not the app's, whatever they claim.
  if (scope === "tool") evidence.declared = undefined;
  const { declared, status, closeCode } = evidence;
  const showsDetails = optionsIn(settings.json).details !== false;
  const safe = (text: string | undefined): string | undefined =>
    text && !hasNamedSecret(text, settings) ? text : undefined;

  const names = [...evidence.codes, declared?.own?.code ?? ""];
  const [key, entry] = Object.entries(settings.codes ?? {}).find(([code, it]) => it && nameIn(names, code)) ?? [];
  const definition = typeof entry === "object" ? entry : undefined;
  const ownKind = nameIn(KINDS, definition?.kind ?? entry);
  const verdict: Verdict = ownKind
    ? { kind: ownKind, retryable: definition?.retryable }
    : (declared ?? (scope === "tool" ? { kind: "tool" } : { ...byRules(evidence, scope, settings) }));
  if (evidence.headers["x-should-retry"] === "false" && !declared) verdict.retryable = false;

  const ownCode = definition ? key : declared?.own?.code;
  const details = showsDetails ? safe(declared?.details) : undefined;
  const sentence = declared?.isExposed ? details : undefined;
  const msgId = safe(plainId(evidence.msgId));
  const place = msgId && scope === "app" ? "conversation" : scope;
  const { notice, topic } = adviceFor(verdict, place, settings, Boolean(ownKind ?? ownCode ?? declared?.isExposed));
  const words = nameIn([declared?.own?.code ?? ""], ownCode) ? declared?.own?.words : undefined;
  const isDropped =
    (ownCode ?? sentence) && !lookUp(settings.kinds, notice.kind)?.action && !supports(notice, notice.action);
  const internals = compact({ details, code: safe(plainId(ownCode ?? key)) });
  const isLocal = !status && !declared && (evidence.isThrown || closeCode !== undefined || typeof error === "string");
  return {
    notice: compact({
      ...notice,
      title: safe(words?.title) ?? "",
      message: safe(words?.message) ?? sentence ?? "",
      label: safe(words?.label),
      action: nameIn(ACTIONS, definition?.action) ?? declared?.action ?? (isDropped ? undefined : notice.action),
      details: settings.audience === "customer" ? sentence : details,
      retryAfterMs: waitIn(evidence),
      code: internals.code,
      status,
      requestId: safe(plainId(declared?.reference)),
    }),
    // The user's own connection is at fault only if no server has answered.
    topic: topic === "upstream" && isLocal ? undefined : topic,
    ownCode,
    params: paramsIn(evidence).filter(([, value]) => safe(value)),
    internals,
    msgId,
    hasMessage: evidence.messages.some(Boolean),
    isInConversation: place === "conversation",
    sparesTheRun: scope === "tool" || closeCode !== undefined,
    needsEngine: !declared && notice.kind !== "cancelled" && !(closeCode && !evidence.messages.some(Boolean)),
  };
}
