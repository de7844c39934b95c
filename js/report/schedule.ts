// What to upload next, and what becomes of an entry afterwards. Time and chance are arguments.
import { isAsked, triesOf, type Entry, type Pauses } from "./format.js";
import { MAX_PAUSE_MS, type Verdict } from "./services.js";

const MAX_BATCH_BYTES = 512 << 10;
const MAX_BACKOFF_MS = 300_000;

/** After the first refusal and the second; the third is final. */
const REFUSED_BACKOFF_MS = [30_000, MAX_BACKOFF_MS];

export interface Schedule {
  batchSize: number;
  batchWaitMs: number;
  pausedUntil: Pauses;
  /** Our own backoff. It holds only entries that have met an outage, so one that breaks the server delays no new one. */
  outageUntil: number;
  /** Skips all waiting but the service's pauses. */
  isUrgent: boolean;
}

/** A batch to upload, or else the time until there may be one: `Infinity` if nothing waits. */
export type Step = Entry[] | number;

export const isOnLastAttempt = ({ attempts }: Entry): boolean => attempts >= REFUSED_BACKOFF_MS.length;

/** The time left until `deadline`. More than we ever set means that the clock was put back. */
function leftMs(deadline: number, longestMs: number, now: number): number {
  return deadline - now > longestMs ? 0 : Math.max(deadline - now, 0);
}

/** So that a record that breaks the server takes no others with it. */
const goesAlone = (entry: Entry): boolean => triesOf(entry) >= 2;

/** Those that have met the fewest outages go first, and of them the ratings: a user may be waiting. */
const rankOf = ({ outages = 0, item }: Entry): number => 2 * outages + (item.type === "feedback" ? 0 : 1);

export function nextStep(entries: Entry[], schedule: Schedule, now: number): Step {
  const { batchSize, batchWaitMs, pausedUntil, outageUntil, isUrgent } = schedule;
  const ownMs = (deadline: number, longestMs = MAX_BACKOFF_MS): number =>
    isUrgent ? 0 : leftMs(deadline, longestMs, now);
  const heldMs = ({ item, nextTryAt, outages }: Entry): number =>
    Math.max(leftMs(pausedUntil[item.type], MAX_PAUSE_MS, now), ownMs(nextTryAt), outages ? ownMs(outageUntil) : 0);

  const queue = entries.filter(({ state }) => state === "saved").sort((a, b) => rankOf(a) - rankOf(b));
  const free = queue.filter((entry) => heldMs(entry) === 0 && !goesAlone(entry));
  const isFull = free.length >= batchSize || free.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_BATCH_BYTES;
  const fillingMs = (entry: Entry): number =>
    isFull || isAsked(entry) || triesOf(entry) > 0 ? 0 : ownMs(entry.collectedAt + batchWaitMs, batchWaitMs);
  const waits = queue.map((entry) => Math.max(heldMs(entry), fillingMs(entry)));
  const first = queue[waits.indexOf(0)];
  if (!first) return waits.reduce((a, b) => Math.min(a, b), Infinity);
  if (goesAlone(first)) return [first];

  // Services limit each type separately, so a batch holds only one.
  const batch = free.filter(({ item }) => item.type === first.item.type).slice(0, batchSize);
  let bytes = 0;
  return batch.filter((entry, place) => (bytes += entry.bytes) <= MAX_BATCH_BYTES || place === 0);
}

/** From 2 s for the first round, doubling up to 5 minutes. */
export const backoffMs = (round: number): number => Math.min(1000 * 2 ** round, MAX_BACKOFF_MS);

/** Between half of the wait and all of it, so that an outage's clients do not return together. */
export const jitter = (waitMs: number, random: number): number => Math.floor(waitMs * (1 - random / 2));

/** The fields of an entry that an upload changes. */
export function afterUpload(verdict: Verdict, entry: Entry, random: number, now: number): Partial<Entry> {
  if (verdict === "split") return {};
  if (verdict === "outage") return { outages: (entry.outages ?? 0) + 1 };
  const attempts = entry.attempts + 1;
  if (verdict === "accepted") return { attempts, state: "sent", uploadedAt: now };
  const waitMs = verdict === "refused" && REFUSED_BACKOFF_MS[entry.attempts];
  return waitMs ? { attempts, nextTryAt: now + jitter(waitMs, random) } : { attempts, state: "failed" };
}
