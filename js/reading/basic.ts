// The reading without the engine. It goes by verdicts, codes and statuses, and shows no text of an error but a
// verdict's, which a server has sanitized.
import { lookUp, nameIn } from "../names.js";
import { optionsIn, type Settings } from "../settings.js";
import type { Action, Notice, RunState } from "../types.js";
import { ACTIONS, CHANNELS } from "../vocabulary.js";
import { classify } from "./classify.js";
import { DEFAULTS } from "./defaults.js";
import { gather, type Evidence } from "./evidence.js";
import { SEVERITIES } from "./settings.js";
import type { Diagnosis, Scope, Verdict } from "./types.js";

/** A longer `Retry-After` is cut here, as the engine does. */
const MAX_WAIT_MS = 2 ** 32 - 1;

/** @internal An id, and not a sentence that stands in its place. */
export const plainId = (text: string | undefined): string | undefined =>
  text && /^[\w.:$-]{1,64}$/.test(text) ? text : undefined;

/** @internal The app may have named secrets that its server does not know. */
export function hasNamedSecret(text: string, { json, patterns }: Settings): boolean {
  try {
    const { secrets = [] } = optionsIn(json);
    return secrets.some((secret) => text.includes(secret as string)) || Boolean(patterns?.findRanges(text).length);
  } catch {
    return true;
  }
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

/** The kind's action, if it still follows when the message is not the catalogue's. */
function supported({ kind, retryable, action }: Notice, { kinds }: Settings): Action | undefined {
  const isSupported = action === "retry" ? retryable : action !== "rephrase" || kind === "content_policy";
  return isSupported || lookUp(kinds, kind)?.action ? action : undefined;
}

/** Only a server's verdict has had its params sanitized. Numbers need none of that. */
function paramsIn({ params = {}, declared }: Evidence): [string, string][] {
  const isSafe = (value: unknown): boolean =>
    typeof value === "number" || typeof value === "boolean" || (typeof value === "string" && Boolean(declared?.own));
  return Object.entries(params).flatMap(([name, value]) => (isSafe(value) ? [[name, String(value)]] : []));
}

/** @internal `error` is a flattened value, parsed. `announced` is the state that its frame gives. */
export function diagnose(error: unknown, scope: Scope, settings: Settings, announced?: RunState): Diagnosis {
  const evidence = gather(error);
  if (announced === "rate_limited") evidence.codes.push(announced);
  // A tool's words are not the app's, whatever they claim.
  if (scope === "tool") evidence.declared = undefined;
  const { declared, status, closeCode } = evidence;
  const safe = (text: string | undefined): string | undefined =>
    text && !hasNamedSecret(text, settings) ? text : undefined;

  const verdict = classify(evidence, scope, settings);
  const sent = declared?.own;
  const ownCode = verdict.isDefinition ? verdict.code : sent?.code;
  const words = sent && nameIn([sent.code], ownCode) ? sent.words : undefined;
  const details = optionsIn(settings.json).details === false ? undefined : safe(declared?.details);
  const sentence = declared?.isExposed ? details : undefined;
  const code = safe(plainId(ownCode ?? verdict.code));
  const msgId = safe(plainId(evidence.msgId));
  const place = msgId && scope === "app" ? "conversation" : scope;
  const { notice, topic } = adviceFor(verdict, place, settings, Boolean(code ?? declared?.isExposed));

  const hasMessage = evidence.messages.some(Boolean);
  const isLocal = !status && !declared && (evidence.isThrown || closeCode !== undefined || typeof error === "string");
  return {
    notice: compact({
      ...notice,
      title: safe(words?.title) ?? "",
      message: safe(words?.message) ?? sentence ?? "",
      label: safe(words?.label),
      action: verdict.action ?? declared?.action ?? (ownCode || sentence ? supported(notice, settings) : notice.action),
      details: settings.audience === "customer" ? sentence : details,
      retryAfterMs: waitIn(evidence),
      code,
      status,
      requestId: safe(plainId(declared?.reference)),
    }),
    // The user's own connection is at fault only if no server has answered.
    topic: topic === "upstream" && isLocal ? undefined : topic,
    ownCode,
    params: paramsIn(evidence).filter(([, value]) => safe(value)),
    internals: compact({ details }),
    msgId,
    hasMessage,
    isInConversation: place === "conversation",
    sparesTheRun: scope === "tool" || closeCode !== undefined,
    needsEngine: !declared && notice.kind !== "cancelled" && (hasMessage || !closeCode),
  };
}
