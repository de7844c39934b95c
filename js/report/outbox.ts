// Takes items in, counts repeats, and keeps the store within its bounds.
import { utf8 } from "./fingerprint.js";
import { countOf, isAsked, type Entry } from "./format.js";
import type { Draft } from "./items.js";
import { evictions, type Bounds } from "./retention.js";
import { backoffMs } from "./schedule.js";
import { plusDropped, type Contents, type Store } from "./store.js";
import type { Feedback } from "./types.js";

/** Equal errors are counted together if they are less than this apart. */
const REPEAT_WINDOW_MS = 3_600_000;

export interface Outbox {
  /** Keeps a report that nobody has asked to send, or counts it with an equal one. */
  collect(draft: Draft): void;
  /** Keeps what a user has asked to send, and gives its id: the draft's own, unless the same rating still waits. */
  ask(draft: Draft): Promise<string>;
  /** How often the error has happened in the last hour. */
  total(draft: Draft): Promise<number>;
  /** Gives the failed entries that `isWanted` a new set of attempts, and returns their ids. */
  revive(isWanted: (id: string) => boolean): Promise<Set<string>>;
  clear(): Promise<void>;
  /** As the store's, but `change` sees nothing that has expired. */
  update: Store["update"];
}

/** Reports that wait for one transaction, by fingerprint. Past `maxRecords`, the oldest is dropped and counted. */
interface Intake {
  drafts: Map<string, { draft: Draft; count: number }>;
  dropped: number;
}

function withCount<Counted extends Draft>(draft: Counted, count: number): Counted {
  return draft.item.type === "report" ? { ...draft, item: { ...draft.item, count } } : draft;
}

function entryOf(draft: Draft, { entries }: Contents): Entry {
  const now = Date.now();
  const sequence = ([...entries.values()].at(-1)?.sequence ?? 0) + 1;
  const bytes = utf8(JSON.stringify(draft.item)).length;
  return { ...draft, state: "saved", collectedAt: now, updatedAt: now, attempts: 0, sequence, nextTryAt: 0, bytes };
}

function revived(entry: Entry): Entry {
  if (entry.state !== "failed") return entry;
  return { ...entry, state: "saved", attempts: 0, nextTryAt: 0, updatedAt: Date.now() };
}

/** The entries of the last hour that stand for the same error, oldest first. */
function repeatsOf({ fingerprint }: Draft, { entries }: Contents): Entry[] {
  const isRecent = ({ collectedAt }: Entry): boolean => Math.abs(Date.now() - collectedAt) < REPEAT_WINDOW_MS;
  return [...entries.values()].filter((entry) => entry.fingerprint === fingerprint && isRecent(entry));
}

/** A report that a user has asked for counts all before it. Any other counts only those since the last. */
function totalOf(draft: Draft, contents: Contents): number {
  const own = contents.entries.get(draft.item.id);
  const add = (sum: number, entry: Entry): number => Math.max(sum, countOf(entry) + (isAsked(entry) ? 0 : sum));
  return Math.max(countOf(draft), repeatsOf(draft, contents).reduce(add, 0), own ? countOf(own) : 0);
}

/** Counts them in the error's waiting report, or else in a new one, which waits longer the more there have been. */
export function addOccurrences(contents: Contents, draft: Draft, count: number): void {
  const earlier = repeatsOf(draft, contents);
  const latest = earlier.at(-1);
  const isOpen = latest?.state === "saved" && !isAsked(latest);
  const nextTryAt = latest ? Date.now() + backoffMs(earlier.length) : 0;
  const entry = isOpen ? latest : { ...entryOf(withCount(draft, 0), contents), nextTryAt };
  contents.entries.set(entry.item.id, { ...withCount(entry, countOf(entry) + count), updatedAt: Date.now() });
}

/** The entry whose place a user's request takes: the event's last rating, or the report that counts this occurrence. */
function predecessorOf(draft: Draft, contents: Contents): Entry | undefined {
  const { entries } = contents;
  if (draft.item.type === "feedback") return [...entries.values()].find((it) => it.fingerprint === draft.fingerprint);
  const latest = repeatsOf(draft, contents).at(-1);
  return entries.get(draft.item.id) ?? (latest && !isAsked(latest) && latest.state !== "sent" ? latest : undefined);
}

/** A changed rating is a new request with a new id, so that a server that ignores resends still takes it. */
function isSameRequest({ item }: Draft, earlier: Entry): boolean {
  if (item.type === "report") return isAsked(earlier);
  const { rating, reason } = earlier.item as Feedback;
  return earlier.state !== "sent" && rating === item.rating && reason === item.reason;
}

function prune(contents: Contents, bounds: Bounds): void {
  const evicted = evictions([...contents.entries.values()], bounds, Date.now());
  for (const { item } of evicted) contents.entries.delete(item.id);
  contents.ledger = plusDropped(contents.ledger, evicted.filter(({ state }) => state !== "sent").length);
}

export function createOutbox(store: Store, bounds: Bounds, onCollected: () => void): Outbox {
  let intake: Intake | undefined;

  const update: Store["update"] = (change) =>
    store.update((contents) => {
      prune(contents, bounds);
      return change(contents);
    });

  function openIntake(): Intake {
    const opened: Intake = { drafts: new Map(), dropped: 0 };
    void store.update((contents) => {
      if (intake === opened) intake = undefined;
      for (const { draft, count } of opened.drafts.values()) addOccurrences(contents, draft, count);
      contents.ledger = plusDropped(contents.ledger, opened.dropped);
      prune(contents, bounds);
      onCollected();
    });
    return opened;
  }

  return {
    collect(draft) {
      const { drafts } = (intake ??= openIntake());
      const earlier = drafts.get(draft.fingerprint);
      if (earlier) earlier.count++;
      else drafts.set(draft.fingerprint, { draft, count: 1 });
      if (drafts.size <= bounds.maxRecords) return;
      const [oldest = ""] = drafts.keys();
      drafts.delete(oldest);
      intake.dropped++;
    },

    ask: (draft) =>
      update((contents) => {
        const earlier = predecessorOf(draft, contents);
        const counted = withCount(draft, totalOf(draft, contents));
        const entry = earlier && isSameRequest(draft, earlier) ? revived(earlier) : entryOf(counted, contents);
        if (earlier && earlier.item.id !== entry.item.id) contents.entries.delete(earlier.item.id);
        contents.entries.set(entry.item.id, { ...entry, isAsked: true });
        prune(contents, bounds);
        return entry.item.id;
      }),

    total: (draft) => update((contents) => totalOf(draft, contents)),

    revive: (isWanted) =>
      update(({ entries }) => {
        const failed = [...entries].filter(([id, { state }]) => state === "failed" && isWanted(id));
        for (const [id, entry] of failed) entries.set(id, revived(entry));
        return new Set(failed.map(([id]) => id));
      }),

    clear() {
      // What is collected from here on comes after it.
      intake = undefined;
      return store.update((contents) => {
        contents.entries.clear();
        contents.ledger = { ...contents.ledger, dropped: 0 };
      });
    },

    update,
  };
}
