// Uploads one batch, and writes down what came of it.
import { sleep } from "../timers.js";
import { ours, type Cleaner } from "./cleaner.js";
import { upload } from "./exchange.js";
import { countOf, isAsked, type Entry, type Item } from "./format.js";
import { repeatOf } from "./items.js";
import { addOccurrences, type Outbox } from "./outbox.js";
import { afterUpload, backoffMs, jitter, nextStep, type Step } from "./schedule.js";
import { pausesOf, verdictOf, type Verdict } from "./services.js";
import type { Contents } from "./store.js";
import { serviceOf } from "./transports.js";
import type { Transport } from "./types.js";

export interface SenderParts {
  outbox: Outbox;
  clean: Cleaner;
  transport: Transport;
  batchSize: number;
  batchWaitMs: number;
  onSettled(accepted: Item[]): void;
}

export interface Sender {
  /** Of the entries that `isWanted`. Urgency skips all waiting but the service's pauses. */
  next(isWanted: (entry: Entry) => boolean, isUrgent: boolean): Promise<Step>;
  /** Gives whether the server answered. */
  send(batch: Entry[]): Promise<boolean>;
}

function settle(contents: Contents, batch: Entry[], verdict: Verdict, lastError: Entry["lastError"]): void {
  const now = Date.now();
  // The same jitter for the whole batch, so that its records are retried together.
  const random = Math.random();
  for (const uploaded of batch) {
    // It may have been counted, asked for, replaced or cleared in the meantime.
    const entry = contents.entries.get(uploaded.item.id);
    if (entry?.state !== "saved" || isAsked(entry) !== isAsked(uploaded)) continue;
    const outcome = verdict === "accepted" ? { item: uploaded.item } : { lastError };
    const progress = afterUpload(verdict, entry, random, now);
    contents.entries.set(entry.item.id, { ...entry, ...progress, ...outcome, updatedAt: now });
    const unsent = countOf(entry) - countOf(uploaded);
    if (verdict === "accepted" && unsent > 0) addOccurrences(contents, repeatOf(entry), unsent);
  }
}

export function createSender({ outbox, clean, transport, batchSize, batchWaitMs, onSettled }: SenderParts): Sender {
  const service = serviceOf(transport);
  const fullSize = Math.min(batchSize, service.maxBatch);
  let size = fullSize;
  // Not stored, so that a new visit tries at once.
  let outage = { failures: 0, until: 0 };
  let lastAnswerAt = -Infinity;

  return {
    next: (isWanted, isUrgent) =>
      outbox.update(({ entries, ledger: { pausedUntil } }) => {
        const schedule = { batchSize: size, batchWaitMs, pausedUntil, outageUntil: outage.until, isUrgent };
        const step = nextStep([...entries.values()].filter(isWanted), schedule, Date.now());
        if (!Array.isArray(step)) size = fullSize;
        return step;
      }),

    async send(batch) {
      const restMs = service.gapMs - Math.abs(Date.now() - lastAnswerAt);
      if (restMs > 0) await sleep(restMs);
      const items = batch.map(({ item }) => item);
      const { answer, summary, problem } = await upload(transport, items);
      lastAnswerAt = Date.now();

      const verdict = verdictOf(service, answer, batch.length);
      const failures = verdict === "outage" ? outage.failures + 1 : 0;
      // Other records' successes must not bring one that keeps failing back to the shortest wait.
      const round = Math.max(failures, batch[0]?.outages ?? 0);
      outage = { failures, until: failures && lastAnswerAt + jitter(backoffMs(round), Math.random()) };
      const limits = answer ? service.limitsOf(answer, lastAnswerAt) : [];
      const lastError = ours([summary, clean.optional(problem)].filter(Boolean).join(" "));
      if (verdict === "split") size = Math.ceil(batch.length / 2);
      await outbox.update((contents) => {
        settle(contents, batch, verdict, lastError);
        const pausedUntil = { ...contents.ledger.pausedUntil, ...pausesOf(limits, lastAnswerAt) };
        if (limits.length > 0) contents.ledger = { ...contents.ledger, pausedUntil };
      });
      onSettled(verdict === "accepted" ? items : []);
      return answer !== undefined;
    },
  };
}
