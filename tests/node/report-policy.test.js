// The outbox's arithmetic, with time and chance as arguments.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { httpTransport, posthogTransport, sentryTransport } from "softland/report";
import { fingerprint } from "../../pkg/esm/report/fingerprint.js";
import { evictions } from "../../pkg/esm/report/retention.js";
import { afterUpload, backoffMs, nextStep } from "../../pkg/esm/report/schedule.js";
import { pausesOf, verdictOf } from "../../pkg/esm/report/services.js";
import { serviceOf } from "../../pkg/esm/report/transports.js";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

const SAVED = { item: { type: "report" }, state: "saved", collectedAt: 0, nextTryAt: 0, attempts: 0, bytes: 100 };
const FEEDBACK = { ...SAVED, item: { type: "feedback" } };

/** Calls `choose` with copies of the entries, and gives the places of those that it chose. */
function places(entries, choose) {
  const chosen = choose(entries.map((entry, place) => ({ ...entry, place })));
  return Array.isArray(chosen) ? chosen.map(({ place }) => place) : chosen;
}

test("fingerprints are those that version 1 stored", () => {
  const { stores } = JSON.parse(readFileSync(new URL("../cases/outbox-v1.json", import.meta.url), "utf8"));
  assert.equal(stores.records.length, 4);
  for (const [, { json }] of stores.records) {
    const stored = JSON.parse(json);
    const { type, source, kind, details, code, status, msgId, stack, context, conversationId, eventId } = stored.item;
    const parts =
      type === "report"
        ? [source, kind, details, code, status, msgId, stack[0], context.sessionId, context.userId, context.operation]
        : [fingerprint(conversationId), eventId];
    assert.equal(fingerprint(...parts), stored.fingerprint);
  }
  for (const [text, stored] of [
    ["", "17204138043428389113"],
    ["Ça ne marche pas 😕", "17578549385100663727"],
    ["请求超时", "3189555030716165402"],
    ["half \ud83d a pair", "12252701623900138725"],
  ]) {
    assert.equal(fingerprint(text), stored, text);
  }
});

const ROOMY = { maxRecords: 100, maxBytes: 1e6, maxAgeMs: 30 * DAY_MS };
const MIXED = [FEEDBACK, SAVED, SAVED, { ...SAVED, state: "failed" }, { ...SAVED, state: "sent" }];
const evicted = (bounds, now = 0, all = MIXED) => places(all, (it) => evictions(it, { ...ROOMY, ...bounds }, now));

test("room is made where least is lost", () => {
  assert.deepEqual(evicted({ maxRecords: 5, maxBytes: 500 }), []);
  assert.deepEqual(evicted({ maxRecords: 2 }), [4, 3, 1]);
  assert.deepEqual(evicted({ maxBytes: 150 }), [4, 3, 1, 2]);
  assert.deepEqual(evicted({ maxRecords: 1 }, 0, [{ ...SAVED, state: "failed", isAsked: true }, SAVED]), [1]);
});

test("sent reports expire first", () => {
  assert.deepEqual(evicted({ maxRecords: 4 }, 2 * DAY_MS), [4]);
  assert.deepEqual(evicted({}, 2 * DAY_MS, [{ ...SAVED, state: "sent", uploadedAt: 2 * DAY_MS }]), []);
  assert.deepEqual(evicted({}, 31 * DAY_MS), [0, 1, 2, 3, 4]);
});

const BATCHED = { batchSize: 3, batchWaitMs: 5000, pausedUntil: { report: 0, feedback: 0 }, outageUntil: 0 };
const URGENT = { isUrgent: true };
const next = (entries, schedule, now = 0) => places(entries, (it) => nextStep(it, { ...BATCHED, ...schedule }, now));

test("a batch goes when it is full or old", () => {
  assert.equal(next([SAVED, SAVED], {}, 1000), 4000);
  assert.deepEqual(next([SAVED, SAVED], {}, 5000), [0, 1]);
  assert.deepEqual(next([SAVED, SAVED, SAVED, SAVED]), [0, 1, 2]);
  assert.deepEqual(next(new Array(2).fill({ ...SAVED, bytes: 3e5 })), [0]);
  assert.equal(next([{ ...SAVED, state: "failed" }], URGENT), Infinity);
});

test("urgency skips our backoff, but not the service's pause", () => {
  const refused = { ...SAVED, attempts: 0, outages: 1, nextTryAt: 900 };
  assert.equal(next([refused]), 900);
  assert.equal(next([refused], { outageUntil: 2000 }), 2000);
  assert.deepEqual(next([refused], { ...URGENT, outageUntil: 2000 }), [0]);

  const paused = { ...URGENT, pausedUntil: { report: 60, feedback: 0 } };
  assert.equal(next([refused], paused), 60);
  assert.deepEqual(next([refused, FEEDBACK], paused), [1]);
});

test("a clock that was put back holds nothing up", () => {
  const entry = { ...SAVED, collectedAt: 1e12, nextTryAt: 1e12 };
  assert.deepEqual(next([entry], { pausedUntil: { report: 1e12, feedback: 0 } }), [0]);
});

test("a record that has failed twice goes alone", () => {
  for (const twice of [{ attempts: 2 }, { attempts: 1, outages: 1 }, { outages: 2 }]) {
    assert.deepEqual(
      next(
        [
          { ...SAVED, ...twice },
          { ...SAVED, ...twice },
        ],
        URGENT,
      ),
      [0],
    );
    assert.deepEqual(next([SAVED, { ...SAVED, ...twice }, SAVED], URGENT), [0, 2]);
  }
});

test("an outage holds only the records that met it, and those that met the fewest go first", () => {
  const [often, once] = [
    { ...FEEDBACK, outages: 9 },
    { ...SAVED, outages: 1 },
  ];
  assert.deepEqual(next([often, once, SAVED], { outageUntil: 9000, batchWaitMs: 0 }), [2]);
  assert.deepEqual(next([often, once]), [1]);
});

test("only refusals use attempts", () => {
  const after = (verdict, attempts, random = 0) => afterUpload(verdict, { attempts, outages: 4 }, random, 0);
  assert.deepEqual(after("refused", 0, 1), { attempts: 1, nextTryAt: 15_000 });
  assert.deepEqual(after("refused", 1), { attempts: 2, nextTryAt: 300_000 });
  assert.deepEqual(after("refused", 2), { attempts: 3, state: "failed" });
  assert.deepEqual(after("outage", 2), { outages: 5 });
  assert.deepEqual([1, 2, 2 ** 32].map(backoffMs), [2000, 4000, 300_000]);
});

const [http, posthog, sentry] = [
  httpTransport("/reports"),
  posthogTransport({ apiKey: "project" }),
  sentryTransport({ dsn: "https://public@sentry.example/42" }),
].map(serviceOf);

test("statuses follow each service's rules", () => {
  for (const [status, ...verdicts] of [
    [204, "accepted", "accepted", "accepted"],
    [0, "refused", "refused", "refused"],
    [302, "refused", "refused", "refused"],
    [401, "refused", "rejected", "rejected"],
    [408, "outage", "outage", "rejected"],
    [413, "refused", "rejected", "rejected"],
    [429, "outage", "outage", "rejected"],
    [503, "outage", "outage", "rejected"],
  ]) {
    assert.deepEqual(
      [http, posthog, sentry].map((service) => verdictOf(service, { status }, 1)),
      verdicts,
      String(status),
    );
  }
  assert.equal(verdictOf(posthog, { status: 413 }, 2), "split");
  assert.equal(verdictOf(http, undefined, 1), "outage");
});

test("limits pause their types", () => {
  for (const [service, status, retryAfter, sentryLimits, expected] of [
    [http, 429, "", "", [60_000, 60_000]],
    [http, 429, "0", "", [1000, 1000]],
    [http, 429, "999999999", "", [DAY_MS, DAY_MS]],
    [http, 429, "in 5", "", [60_000, 60_000]],
    [http, 503, "Thu, 01 Jan 1970 00:00:07 GMT", "", [7000, 7000]],
    [http, 503, "", "", [0, 0]],
    [http, 200, "5", "9::key", [0, 0]],
    [posthog, 429, "5", "", [5000, 5000]],
    [sentry, 429, "5", "", [5000, 5000]],
    [sentry, 429, "90", "2.5::key", [2500, 2500]],
    [sentry, 200, "", "9:span;Error:org, 4:error;feedback:key,", [9000, 4000]],
    [sentry, 200, "", "60:transaction:key", [0, 0]],
  ]) {
    const headers = { "retry-after": retryAfter, "x-sentry-rate-limits": sentryLimits };
    const { report = 0, feedback = 0 } = pausesOf(service.limitsOf({ status, header: (name) => headers[name] }, 0), 0);
    assert.deepEqual([report, feedback], expected, JSON.stringify([status, headers]));
  }
});
