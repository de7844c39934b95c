// What an error means, without the engine: by the app's `codes`, by a server's verdict, or by codes and statuses.
import { nameIn, plainName } from "../names.js";
import { optionsIn, type Settings } from "../settings.js";
import type { OwnError } from "../types.js";
import { ACTIONS, KINDS } from "../vocabulary.js";
import { CLOSES, NAMES, STATUSES } from "./defaults.js";
import type { Evidence } from "./evidence.js";
import type { Scope, Verdict } from "./types.js";

/** Signs that a 401 is about a provider's key, and signs that it is about something else than the user's session. */
const KEY_SIGNS = /api.?key|\bkey\b|authentication_error|APICall|openai|anthropic|provider|\/v1\/(chat|messages)/i;
const OTHER_SIGNS = /invalid_request|upstream|proxy|model|mcp|github|password|verif/i;

function byName(names: string[]): Verdict | undefined {
  const found = names.map(plainName).findLast((name) => Object.hasOwn(NAMES, name));
  return found ? NAMES[found] : undefined;
}

/** Nobody is signed out by a guess: a 401 must be the error's own, and name nothing else that it could be about. */
function whoseCredentials(evidence: Evidence, scope: Scope, settings: Settings): Verdict {
  const { codes, messages, headers, url, status, isWrapped } = evidence;
  const text = [...codes, ...messages, ...Object.keys(headers), url].join(" ");
  const whose = (status && optionsIn(settings.json).unauthorized) || (KEY_SIGNS.test(text) && "provider");
  const isDoubtful = OTHER_SIGNS.test(text) || (status && (isWrapped || scope !== "app"));
  return { kind: whose === "provider" ? "provider_auth" : whose || !isDoubtful ? "session_expired" : "unknown" };
}

function byRules(evidence: Evidence, scope: Scope, settings: Settings): Verdict {
  const { codes, messages, closeCode, isThrown, status } = evidence;
  // "Failed to fetch" in a response's body is the server's trouble, and its status tells more.
  const named = (!status && byName(messages.slice(0, 1))) || byName(codes);
  const numbered = closeCode
    ? (CLOSES[closeCode] ?? CLOSES[1006])
    : status && (STATUSES[status] ?? STATUSES[status < 500 ? 400 : 500]);
  // A server that passes on an abort may have timed out, so only the page's own abort is the user's stop.
  const verdict = named && (named.kind !== "cancelled" || (isThrown && !status)) ? named : numbered;
  if (!verdict) return { kind: "unknown" };
  return verdict.kind === "session_expired" ? whoseCredentials(evidence, scope, settings) : verdict;
}

/** @internal */
export interface Classified extends Verdict {
  /** The key in `codes` that decided. */
  code?: string | undefined;
  /** That entry defines an error, rather than only giving a code its kind. */
  isDefinition?: boolean;
}

function byOwnCodes({ codes, declared }: Evidence, settings: Settings): Classified | undefined {
  const names = declared?.own ? [...codes, declared.own.code] : codes;
  const [code, entry] = Object.entries(settings.codes ?? {}).find(([code, it]) => it && nameIn(names, code)) ?? [];
  const isDefinition = typeof entry === "object";
  const own: Partial<OwnError> = isDefinition ? entry : { kind: entry };
  const kind = nameIn(KINDS, own.kind);
  return kind && { kind, retryable: own.retryable, action: nameIn(ACTIONS, own.action), code, isDefinition };
}

/** @internal */
export function classify(evidence: Evidence, scope: Scope, settings: Settings): Classified {
  const { declared, headers } = evidence;
  const verdict = byOwnCodes(evidence, settings) ?? declared;
  if (verdict) return verdict;
  const usual = scope === "tool" ? { kind: scope } : byRules(evidence, scope, settings);
  return headers["x-should-retry"] === "false" ? { ...usual, retryable: false } : usual;
}
