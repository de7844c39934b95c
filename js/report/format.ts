// What is stored. Every later release must read it whole: tests/cases/outbox-*.json hold what each release wrote.
import { safely } from "../flatten.js";
import { DURATION, OBJECT, TEXT, isRecord, oneOf, type Shape } from "../options.js";
import type { Safe } from "./cleaner.js";
import type { Feedback, OutboxRecord, Report } from "./types.js";

export const VERSION = 1;

export type Item = Report | Feedback;

export interface Entry extends OutboxRecord {
  item: Safe<Item>;
  lastError?: Safe<string>;
  /** Equal for exact repeats of an error, and for ratings of one event. A report's own `fingerprint` is coarser. */
  fingerprint: string;
  /** Equal for ratings in one conversation. */
  conversation?: string;
  /** Its place in the order of collection, which the clock is too coarse to give. */
  sequence: number;
  nextTryAt: number;
  bytes: number;
  /** Not in every version 1 entry: read it through `isAsked`. */
  isAsked?: boolean;
  /** How many of its uploads ended in an outage, if any did. */
  outages?: number;
}

/** Whether a user has asked to send it. A rating comes about in no other way. */
export const isAsked = (entry: Entry): boolean => entry.isAsked === true || entry.item.type === "feedback";

export const triesOf = ({ attempts, outages = 0 }: Entry): number => attempts + outages;

export const countOf = ({ item }: { item: Item }): number => (item.type === "report" ? item.count : 1);

/** Until when the service wants nothing of each type. */
export type Pauses = Record<Item["type"], number>;

/** What the outbox knows besides its entries. */
export interface Ledger {
  dropped: number;
  pausedUntil: Pauses;
}

/** For whatever leaves the outbox, so that the app cannot change what is in memory. */
export const copyOf = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

type Fields = Record<string, Shape>;

const fits = (value: unknown, fields: Fields): boolean =>
  isRecord(value) && Object.entries(fields).every(([name, [test]]) => test(value[name]));

const entryFields = (): Fields => ({
  item: OBJECT,
  state: oneOf("saved", "sent", "failed"),
  fingerprint: TEXT,
  sequence: DURATION,
  collectedAt: DURATION,
  updatedAt: DURATION,
  nextTryAt: DURATION,
  attempts: DURATION,
  bytes: DURATION,
});

/** What the transports rely on: a damaged item must not make one throw, and hold up the others. */
function isItem(item: Item): boolean {
  if (!fits(item, { id: TEXT, time: TEXT, context: OBJECT })) return false;
  const { userId = "", sessionId = "" } = item.context;
  if (typeof userId !== "string" || typeof sessionId !== "string") return false;
  if (item.type === "feedback") return fits(item, { conversationId: TEXT, eventId: TEXT, rating: DURATION });
  return (
    fits(item, { type: oneOf("report"), source: TEXT, kind: TEXT, message: TEXT, count: DURATION }) &&
    item.stack.every(isRecord)
  );
}

export function encodeEntry(entry: Entry): unknown {
  return { version: VERSION, json: JSON.stringify(entry) };
}

export function decodeEntry(key: IDBValidKey, stored: unknown): Entry | "newer" | "damaged" {
  const { version, json } = isRecord(stored) ? stored : { version: undefined, json: undefined };
  if (typeof version === "number" && version > VERSION) return "newer";
  const entry = safely(() => {
    const parsed: Entry = JSON.parse(json as string);
    return version === VERSION && fits(parsed, entryFields()) && isItem(parsed.item) ? parsed : undefined;
  });
  return entry && entry.item.id === key ? entry : "damaged";
}

export function decodeLedger(stored: unknown): Ledger {
  const { dropped, pausedUntil } = (stored ?? {}) as Partial<Ledger>;
  const whole = (value: unknown): number => (Number.isSafeInteger(value) ? (value as number) : 0);
  return {
    dropped: whole(dropped),
    pausedUntil: { report: whole(pausedUntil?.report), feedback: whole(pausedUntil?.feedback) },
  };
}
