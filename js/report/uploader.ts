// Moves the outbox's entries to the transport, one batch at a time: by itself when they are due, or at once in a flush.
import { MAX_UPLOAD_MS } from "./exchange.js";
import { isAsked, triesOf, type Entry } from "./format.js";
import { isOnLastAttempt } from "./schedule.js";
import { createSender, type SenderParts } from "./sender.js";
import { onGlobal } from "./sources.js";
import type { Store } from "./store.js";
import { createAlarm, createTurns } from "./turns.js";

const MAX_TURN_MS = MAX_UPLOAD_MS + 5000;
const BUSY_WAIT_MS = 100;

type Choice = (entry: Entry) => boolean;

export interface Uploader {
  /** To be called when reports have come in. */
  collected(): void;
  /** Tries each waiting entry that `isWanted` once, whatever our own backoff and batching say. */
  flush(isWanted: Choice): Promise<void>;
  stop(): void;
}

/** For a reporter without a transport. A flush still waits until all is stored. */
export function idleUploader(store: Store): Uploader {
  return { collected() {}, flush: () => store.update(() => undefined), stop() {} };
}

/** Flushes at the moments of a page's life when waiting makes no sense, until the results are called. */
function followPage(flush: (isWanted: Choice) => void): (() => void)[] {
  // Only browsers know whether they are online.
  if (globalThis.navigator?.onLine === undefined) return [];
  return [
    onGlobal("online", () => flush(() => true)),
    // The page may not come back, so batches and repeats stop waiting.
    onGlobal("visibilitychange", () => document.hidden && flush((entry) => triesOf(entry) === 0)),
  ];
}

export function createUploader(store: Store, parts: SenderParts): Uploader {
  const isAutomatic = parts.batchWaitMs !== Infinity;
  /** Which entries are uploaded without a call of `flush`. */
  const goesByItself: Choice = (entry) => isAutomatic || isAsked(entry);
  const sender = createSender(parts);
  const turns = createTurns(MAX_TURN_MS);
  const alarm = createAlarm(() => (turns.isTaken() ? alarm.set(BUSY_WAIT_MS) : void takeTurn(goesByItself, false)));

  /** False means that there is no use going on. */
  async function uploadNext(isWanted: Choice, isUrgent: boolean): Promise<boolean> {
    const step = await sender.next(isWanted, isUrgent);
    if (!Array.isArray(step)) {
      if (step < Infinity) alarm.set(step);
      return false;
    }
    const isAnswered = await sender.send(step);
    alarm.set(0);
    return isAnswered;
  }

  const takeTurn = (isWanted: Choice, isUrgent: boolean): Promise<boolean> =>
    turns.take(() => store.alone(() => uploadNext(isWanted, isUrgent)).catch(() => false));

  async function flush(isWanted: Choice): Promise<void> {
    const tries = await store.update(({ entries }) => {
      const waiting = [...entries.values()].filter((entry) => entry.state === "saved" && isWanted(entry));
      return new Map(waiting.map((entry) => [entry.item.id, triesOf(entry)]));
    });
    // An entry that has been tried since, by any flush in any tab, has had its turn.
    const isUntried: Choice = (entry) => tries.get(entry.item.id) === triesOf(entry);
    for (let goesOn = tries.size > 0; goesOn;) goesOn = await takeTurn(isUntried, true);
  }

  const stops = followPage((isWanted) => void flush((entry) => goesByItself(entry) && isWanted(entry)));
  // Earlier visits may have left something. A last attempt keeps its time, or a few reloads would use it up.
  if (store.sharedName) void flush((entry) => isAsked(entry) && !isOnLastAttempt(entry)).then(() => alarm.set(0));

  return {
    collected: () => void (isAutomatic && alarm.set(0)),
    flush,
    stop() {
      for (const stop of [...stops, alarm.stop]) stop();
    },
  };
}
