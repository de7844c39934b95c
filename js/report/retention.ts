// What the outbox keeps.
import { isAsked, type Entry } from "./format.js";

/** A delivered report is kept only to count repeats and to be looked at. Delivered feedback is still shown. */
const SENT_REPORT_AGE_MS = 86_400_000;

/** Sent records go first, since the server has them. What a user asked to send goes last: it will not recur. */
const EVICTION_ORDER = ["sent report", "sent feedback", "failed", "saved", "failed asked", "saved asked"];

export interface Bounds {
  maxRecords: number;
  maxBytes: number;
  maxAgeMs: number;
}

function rankOf(entry: Entry): number {
  const { state, item } = entry;
  return EVICTION_ORDER.indexOf(state === "sent" ? `sent ${item.type}` : isAsked(entry) ? `${state} asked` : state);
}

function isExpired(entry: Entry, maxAgeMs: number, now: number): boolean {
  const { state, item, collectedAt, uploadedAt = collectedAt } = entry;
  const isSentReport = state === "sent" && item.type === "report";
  return now - collectedAt > maxAgeMs || (isSentReport && now - uploadedAt > SENT_REPORT_AGE_MS);
}

/** Those that must go, of entries that are given oldest first. */
export function evictions(entries: Entry[], { maxRecords, maxBytes, maxAgeMs }: Bounds, now: number): Entry[] {
  const evicted = entries.filter((entry) => isExpired(entry, maxAgeMs, now));
  const others = entries.filter((entry) => !isExpired(entry, maxAgeMs, now));
  let records = others.length;
  let bytes = others.reduce((sum, entry) => sum + entry.bytes, 0);
  const fits = (): boolean => records <= maxRecords && bytes <= maxBytes;
  if (fits()) return evicted;
  for (const entry of others.sort((a, b) => rankOf(a) - rankOf(b))) {
    if (fits()) break;
    evicted.push(entry);
    records--;
    bytes -= entry.bytes;
  }
  return evicted;
}
