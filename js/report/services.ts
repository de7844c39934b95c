// Each service's rules on batching, limits and retries.
import type { Item, Pauses } from "./format.js";

export const MAX_PAUSE_MS = 86_400_000;

/** For a limit that names no time. Both vendors' SDKs wait this long. */
const DEFAULT_PAUSE_MS = 60_000;

/** A limit uses no attempt, so `Retry-After: 0` must not make a busy loop. */
const MIN_PAUSE_MS = 1000;

/** Statuses that one record, or the number of them, can cause. */
const SPLITTING = [400, 413, 422];

/** What became of an upload. */
export type Verdict =
  | "accepted"
  /** The service is down, busy or out of reach. That says nothing of the records, so it uses no attempt. */
  | "outage"
  /** It uses an attempt. */
  | "refused"
  /** It must not be tried again. */
  | "rejected"
  /** The batch is too large or holds a bad record: its halves may do better. */
  | "split";

export interface Answer {
  status: number;
  /** Empty if it is missing. */
  header(name: string): string;
}

/** The service wants nothing of this type, or of any type, for a while. */
export interface Limit {
  type?: Item["type"];
  waitMs?: number;
}

export interface Service {
  maxBatch: number;
  /** The rest between two uploads. */
  gapMs: number;
  /** For a status that is not 2xx. */
  failureOf(status: number): Verdict;
  limitsOf(answer: Answer, now: number): Limit[];
}

export function secondsAsMs(text: string): number | undefined {
  return /^\s*\d+(\.\d+)?s?\s*$/.test(text) ? Math.round(parseFloat(text) * 1000) : undefined;
}

export function retryAfter({ status, header }: Answer, now: number): Limit[] {
  const value = header("retry-after");
  // `Date.parse` finds a date in nearly anything.
  const waitMs = secondsAsMs(value) ?? (/ GMT$/i.test(value) ? Date.parse(value) - now : NaN);
  if (status >= 400 && !Number.isNaN(waitMs)) return [{ waitMs }];
  return status === 429 ? [{}] : [];
}

/** The app's own endpoint, and any transport that names no other service. */
export const HTTP: Service = {
  maxBatch: Infinity,
  gapMs: 0,
  failureOf: (status) => (status >= 500 || status === 408 || status === 429 ? "outage" : "refused"),
  limitsOf: retryAfter,
};

/** There is no answer if the server was not reached. */
export function verdictOf(service: Service, answer: Answer | undefined, batchSize: number): Verdict {
  if (!answer) return "outage";
  const { status } = answer;
  if (status >= 200 && status < 300) return "accepted";
  return batchSize > 1 && SPLITTING.includes(status) ? "split" : service.failureOf(status);
}

/** The pauses that these limits set. A type that they do not name is left out. */
export function pausesOf(limits: Limit[], now: number): Partial<Pauses> {
  const pauses: Partial<Pauses> = {};
  for (const { type, waitMs = DEFAULT_PAUSE_MS } of limits) {
    const until = now + Math.min(Math.max(waitMs, MIN_PAUSE_MS), MAX_PAUSE_MS);
    for (const paused of type ? [type] : (["report", "feedback"] as const)) {
      pauses[paused] = Math.max(pauses[paused] ?? 0, until);
    }
  }
  return pauses;
}
