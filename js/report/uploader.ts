// Moves the outbox's entries to the transport, one batch at a time.
import { isResponse, readStart } from "../response.js";
import { MAX_TIMER_MS, sleep, within } from "../timers.js";
import type { Cleaner } from "./cleaner.js";
import type { Entry, Item } from "./format.js";
import type { Outbox } from "./outbox.js";
import { afterUpload, judge, nextStep, offlineBackoffMs, type Answer, type Judgement } from "./policy.js";
import type { Contents, Store } from "./store.js";
import { serviceOf } from "./transports.js";
import type { Transport } from "./types.js";

/** Well within the 30 seconds that `waitUntil` gives a worker. */
const MAX_UPLOAD_MS = 15_000;

/** A worker ends a request's promises and timers without settling them, so nothing is waited on for ever. */
const MAX_TURN_MS = MAX_UPLOAD_MS + 5000;
const MAX_TIMER_DELAY_MS = 1000;

/** Far more than is kept of an answer, so that this cut splits no secret in that part. */
const MAX_ANSWER_BYTES = 64 << 10;

const BUSY_WAIT_MS = 100;

export interface Uploader {
  /** Uploads whatever is due, by itself, from now on. */
  wake(): void;
  /** Tries each waiting entry that `isWanted` once, whatever our own backoff and batching say. */
  flush(isWanted?: (entry: Entry) => boolean): Promise<void>;
  stop(): void;
}

interface Parts {
  store: Store;
  outbox: Outbox;
  clean: Cleaner;
  transport: Transport;
  batchSize: number;
  batchWaitMs: number;
}

/** The server's answer, and the words for it in case it is a failure. */
async function upload(transport: Transport, items: Item[]): Promise<[answer: Answer, problem: unknown]> {
  const controller = new AbortController();
  const exchange = async (): Promise<[Answer, unknown]> => {
    // A copy, so that the transport cannot change what is stored.
    const response = await transport(JSON.parse(JSON.stringify(items)), controller.signal);
    if (!isResponse(response)) return [{ status: 200 }, ""];
    const { status, headers } = response;
    const body = await readStart(response, MAX_ANSWER_BYTES);
    const limits = { retryAfter: headers.get("retry-after"), sentryLimits: headers.get("x-sentry-rate-limits") };
    return [{ status, body, ...limits }, status === 0 ? "Redirected" : `HTTP ${status} ${body}`.trim()];
  };
  try {
    return (await within(MAX_UPLOAD_MS, exchange())) ?? [{}, "No answer in time"];
  } catch (error) {
    return [{}, error];
  } finally {
    controller.abort();
  }
}

export function createUploader({ store, outbox, clean, transport, batchSize, batchWaitMs }: Parts): Uploader {
  const service = serviceOf(transport);
  let isAutomatic = batchWaitMs !== Infinity;
  let batchLimit = batchSize;
  // Not stored, so that a new visit tries at once.
  let offline = { failures: 0, until: 0 };
  let rest = { since: 0, ms: 0 };
  let turn: { done: Promise<unknown>; until: number } | undefined;
  let alarm: { timer: ReturnType<typeof setTimeout>; at: number } | undefined;

  const turnLeftMs = (): number => (turn ? turn.until - Date.now() : 0);

  function wake(waitMs = 0): void {
    const now = Date.now();
    if (!isAutomatic || (alarm && alarm.at <= now + waitMs && alarm.at > now - MAX_TIMER_DELAY_MS)) return;
    clearTimeout(alarm?.timer);
    const ring = (): void => {
      alarm = undefined;
      if (turnLeftMs() > 0) wake(BUSY_WAIT_MS);
      else void takeTurn();
    };
    alarm = { timer: setTimeout(ring, Math.min(waitMs, MAX_TIMER_MS)), at: now + waitMs };
    // A backoff must not keep Node running.
    if (waitMs > 0) (alarm.timer as { unref?(): void }).unref?.();
  }

  function settle(contents: Contents, batch: Entry[], { verdict, pausedUntil }: Judgement, problem: unknown): void {
    const now = Date.now();
    // One for the batch, so that it comes back as a batch.
    const random = Math.random();
    const outcome = verdict === "accepted" ? { uploadedAt: now } : { lastError: clean.text(problem) };
    for (const { item } of batch) {
      // It may have been counted, replaced or cleared in the meantime.
      const entry = contents.entries.get(item.id);
      if (entry?.state !== "saved") continue;
      const { waitMs, ...progress } = afterUpload(verdict, entry, random);
      contents.entries.set(item.id, { ...entry, ...progress, ...outcome, updatedAt: now, nextTryAt: now + waitMs });
    }
    const { ledger } = contents;
    const later = (type: Item["type"]): number => pausedUntil[type] || ledger.pausedUntil[type];
    contents.ledger = { ...ledger, pausedUntil: { report: later("report"), feedback: later("feedback") } };
  }

  /** Uploads the next batch, of those that are due or of the urgent ones. False means that there is no use going on. */
  async function uploadNext(isUrgent?: (entry: Entry) => boolean): Promise<boolean> {
    const { batch, waitMs } = await outbox.update(({ entries, ledger: { pausedUntil } }) =>
      nextStep([...entries.values()].filter(isUrgent ?? Boolean), {
        service,
        batchSize: batchLimit,
        batchWaitMs: Math.ceil(batchWaitMs),
        pausedUntil,
        offlineUntil: offline.until,
        isUrgent: isUrgent !== undefined,
      }),
    );
    if (batch.length === 0) {
      batchLimit = batchSize;
      if (waitMs !== undefined) wake(waitMs);
      return false;
    }
    const restMs = rest.ms - Math.abs(Date.now() - rest.since);
    if (restMs > 0) await sleep(restMs);

    const items = batch.map(({ item }) => item);
    const [answer, problem] = await upload(transport, items);
    const judgement = judge(service, items, answer);
    const failures = judgement.verdict === "unreachable" ? offline.failures + 1 : 0;
    offline = { failures, until: failures && Date.now() + offlineBackoffMs(failures) };
    rest = { since: Date.now(), ms: judgement.gapMs };
    if (judgement.verdict === "split") batchLimit = Math.ceil(batch.length / 2);
    await store.update((contents) => settle(contents, batch, judgement, problem));
    wake();
    return failures === 0;
  }

  async function takeTurn(isUrgent?: (entry: Entry) => boolean): Promise<boolean> {
    while (turn && turnLeftMs() > 0) await within(turnLeftMs(), turn.done);
    const done = store.alone(() => uploadNext(isUrgent)).catch(() => false);
    const mine = (turn = {
      done: done.finally(() => turn === mine && (turn = undefined)),
      until: Date.now() + MAX_TURN_MS,
    });
    await mine.done;
    return done;
  }

  return {
    wake: () => wake(),

    async flush(isWanted = () => true) {
      const attempts = await store.update(({ entries }) => {
        const waiting = [...entries.values()].filter((entry) => entry.state === "saved" && isWanted(entry));
        return new Map(waiting.map((entry) => [entry.item.id, entry.attempts]));
      });
      // An entry that has been tried since, by any flush in any tab, has had its turn.
      const isUrgent = (entry: Entry): boolean => attempts.get(entry.item.id) === entry.attempts;
      for (let goesOn = attempts.size > 0; goesOn;) goesOn = await takeTurn(isUrgent);
    },

    stop() {
      isAutomatic = false;
      clearTimeout(alarm?.timer);
    },
  };
}
