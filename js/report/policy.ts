// Asks src/report for each decision. Without WebAssembly the answers leave the store as it is, and send nothing.
import { guard } from "../engine/guard.js";
import { textCodecs } from "../engine/utf8.js";
import { compile, instantiate } from "../wasm/report.js";
import type { Entry, Item, Ledger } from "./format.js";
import type { UploadState } from "./types.js";

export type Service = "http" | "posthog" | "sentry";

export type Verdict = "accepted" | "refused" | "rejected" | "split" | "limited" | "unreachable";

export interface Bounds {
  maxRecords: number;
  maxBytes: number;
  maxAgeMs: number;
}

interface Schedule extends Pick<Ledger, "pausedUntil"> {
  service: Service;
  batchSize: number;
  batchWaitMs: number;
  offlineUntil: number;
  isUrgent: boolean;
}

/** It has no status if the server was not reached. */
export interface Answer {
  status?: number;
  retryAfter?: string | null;
  sentryLimits?: string | null;
  body?: string;
}

export interface Judgement extends Pick<Ledger, "pausedUntil"> {
  verdict: Verdict;
  gapMs: number;
}

const withPolicy = /* @__PURE__ */ guard(compile, (module) => instantiate(module, ...textCodecs()));

const ask = <Result>(question: (api: ReturnType<typeof instantiate>) => Result, fallback: Result): Result =>
  withPolicy(question, () => fallback);

const heads = (entries: Entry[]): string =>
  JSON.stringify(entries.map((it) => [it.item.type, it.state, it.collectedAt, it.nextTryAt, it.attempts, it.bytes]));

const pick = (entries: Entry[], indexes: number[]): Entry[] => indexes.map((index) => entries[index] as Entry);

/** Empty without WebAssembly. */
export function fingerprint(...parts: unknown[]): string {
  return ask((api) => api.fingerprint(JSON.stringify(parts)), "");
}

export function isRepeat(first: Entry): boolean {
  return ask((api) => api.isRepeat(first.collectedAt, Date.now()), false);
}

export function evictions(entries: Entry[], bounds: Bounds): Entry[] {
  return ask((api) => pick(entries, JSON.parse(api.evictions(heads(entries), JSON.stringify(bounds), Date.now()))), []);
}

/** With an empty batch, `waitMs` says when to ask again, if ever. */
export function nextStep(entries: Entry[], schedule: Schedule): { batch: Entry[]; waitMs?: number } {
  return ask(
    (api) => {
      const step = JSON.parse(api.nextStep(heads(entries), JSON.stringify(schedule), Date.now()));
      return { ...step, batch: pick(entries, step.batch) };
    },
    { batch: [] },
  );
}

export function judge(service: Service, items: Item[], answer: Answer): Judgement {
  const call = JSON.stringify({ service, type: items[0]?.type, records: items.length, ...answer });
  const unjudged: Judgement = { verdict: "unreachable", pausedUntil: { report: 0, feedback: 0 }, gapMs: 0 };
  return ask((api) => JSON.parse(api.judge(call, Date.now())), unjudged);
}

export function afterUpload(
  verdict: Verdict,
  { state, attempts }: Entry,
  random: number,
): { state: UploadState; attempts: number; waitMs: number } {
  return ask((api) => JSON.parse(api.afterUpload(verdict, attempts, random)), { state, attempts, waitMs: 0 });
}

export function offlineBackoffMs(failures: number): number {
  return ask((api) => api.offlineBackoffMs(failures, Math.random()), 0);
}
