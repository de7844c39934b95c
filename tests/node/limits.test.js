import assert from "node:assert/strict";
import { test } from "node:test";
import { explain } from "softland";
import { rateLimiter, tokenBucket } from "softland/recovery";
import { virtualTime } from "../support/recovery.js";

async function allowed(limiter, ...keys) {
  const results = await Promise.all(keys.map((key) => limiter.take(key)));
  return results.map((result) => result.allowed);
}

test("the limiter describes the window with the least room, and a refusal uses up none", async (t) => {
  const clock = virtualTime(t);
  const start = clock.now;
  const limiter = rateLimiter("2/second; 3/minute");
  const take = async () => Object.values(await limiter.take("ana"));
  assert.deepEqual(await limiter.take("ana"), {
    allowed: true,
    limit: 2,
    remaining: 1,
    resetAt: start + 1000,
    retryAfterMs: 0,
  });
  await clock.advance(400);
  assert.deepEqual(await take(), [true, 2, 0, start + 1000, 0]);
  assert.deepEqual(await take(), [false, 2, 0, start + 1000, 600]);
  await clock.advance(600);
  assert.deepEqual(await take(), [true, 3, 0, start + 60_000, 0]);
  assert.deepEqual(await take(), [false, 3, 0, start + 60_000, 59_000]);
  assert.equal(clock.timers.size, 0);
});

test("keys count apart, and past maxKeys the quietest is forgotten", async () => {
  const limiter = rateLimiter("1/day", { maxKeys: 2 });
  assert.deepEqual(await allowed(limiter, "a", "b", "a", "c", "a", "b"), [true, true, false, true, false, true]);
});

test("a clock that steps back locks nobody out", async (t) => {
  const clock = virtualTime(t);
  const limiter = rateLimiter("1/second");
  await limiter.take();
  clock.now -= 500_000;
  assert.equal((await limiter.take()).retryAfterMs, 1000);
  await clock.advance(1000);
  assert.equal((await limiter.take()).allowed, true);
});

test("a store gets one call for all windows", async (t) => {
  const { now } = virtualTime(t);
  const windows = [
    { count: 1, resetAt: now + 5 },
    { count: 100, resetAt: now + 7000 },
  ];
  const take = t.mock.fn(async () => ({ allowed: false, windows }));
  const result = await rateLimiter("10 per Second\r\n100/5 minutes", { store: { take } }).take("ana");
  assert.deepEqual(result, { allowed: false, limit: 100, remaining: 0, resetAt: now + 7000, retryAfterMs: 7000 });
  const rates = [
    { limit: 10, periodMs: 1000 },
    { limit: 100, periodMs: 300_000 },
  ];
  assert.deepEqual(
    take.mock.calls.map((call) => call.arguments),
    [["ana", rates, now]],
  );
});

test("the bucket serves in order, so small calls do not starve a large one", async (t) => {
  const clock = virtualTime(t);
  const start = clock.now;
  const bucket = tokenBucket("10/second", { burst: 3 });
  const served = [];
  [2, 3, 1, 1].forEach((tokens, at) => bucket.take({ tokens }).then(() => served.push([at, clock.now - start])));
  await clock.advance(400);
  assert.deepEqual(served, [
    [0, 0],
    [1, 200],
    [2, 300],
    [3, 400],
  ]);
  assert.equal(clock.timers.size, 0);
});

test("an aborted wait takes no tokens, lets the next through and leaves no timer", async (t) => {
  const clock = virtualTime(t);
  const bucket = tokenBucket("2/hour");
  const stop = new AbortController();
  await bucket.take();
  const waits = [bucket.take({ tokens: 2, signal: stop.signal }), bucket.take({ signal: stop.signal }), bucket.take()];
  stop.abort("left");
  const outcomes = await Promise.allSettled(waits);
  assert.deepEqual(
    outcomes.map(({ reason }) => reason),
    ["left", "left", undefined],
  );
  assert.equal(clock.timers.size, 0);
});

test("a full queue refuses as a rate limit", async (t) => {
  virtualTime(t);
  const bucket = tokenBucket("1/hour", { maxQueue: 1 });
  await bucket.take();
  bucket.take();
  assert.equal((await bucket.take().catch(explain)).kind, "rate_limit");
});

test("nonsense is refused by name", async () => {
  for (const rate of ["10/fortnight", "-1/second", "", 10]) {
    for (const create of [rateLimiter, tokenBucket])
      assert.throws(() => create(rate), { code: "invalid_option", field: "rate" });
  }
  assert.throws(() => tokenBucket("1/s; 2/m"), { field: "rate" });
  assert.throws(() => tokenBucket("1/s", { burst: NaN }), { field: "burst" });
  assert.throws(() => rateLimiter("1/s", { maxKeys: 0 }), { field: "maxKeys" });
  assert.throws(() => rateLimiter("1/s", { store: new Map() }), { field: "store" });
  for (const tokens of [2, -1]) await assert.rejects(tokenBucket("1/s").take({ tokens }), { field: "tokens" });
});

test("a bucket without a queue serves what it has, and refuses the rest", async () => {
  const bucket = tokenBucket("1/hour", { maxQueue: 0 });
  await bucket.take();
  await assert.rejects(bucket.take(), { code: "rate_limited" });
});
