import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import axios from "axios";
import { retry, retryStats } from "softland/recovery";
import { httpError, recorded, scripted, throwing, until, virtualTime } from "../support/recovery.js";

const down = throwing(httpError(503));

async function attemptsOf(fn, options) {
  const stats = retryStats();
  await retry(fn, { delayMs: 0, stats, ...options }).catch(() => undefined);
  return stats.attempts;
}

test("fetch is retried until it succeeds", async (t) => {
  const hangUp = (request) => request.socket.destroy();
  const { url, arrivals } = await scripted(t, [503], hangUp, [200, {}, "fine"]);
  assert.equal(await (await retry(() => fetch(url))).text(), "fine");
  assert.equal(arrivals.length, 3);
});

test("the last response is returned unread, and the earlier ones are let go", async () => {
  const responses = [];
  const last = await retry(() => (responses[responses.length] = new Response("down", { status: 503 })), { delayMs: 0 });
  assert.deepEqual(
    responses.map(({ bodyUsed }) => bodyUsed),
    [true, true, false],
  );
  assert.equal(await last.text(), "down");
});

test("a thrown value is rethrown as it was", async () => {
  const cycle = { status: 503 };
  cycle.cause = cycle;
  const hostile = new Proxy({}, { get: throwing(new Error("no")), ownKeys: throwing(new Error("no")) });
  for (const thrown of [httpError(503), cycle, hostile, undefined, "timed out", new Response("", { status: 500 })]) {
    assert.ok(await retry(throwing(thrown), { delayMs: 0 }).catch((error) => error === thrown));
  }
});

test("a 304 and a result that only says ok: false are no failures", async () => {
  for (const result of [new Response(null, { status: 304 }), { ok: false, status: 500 }, null]) {
    const stats = retryStats();
    assert.equal(await retry(() => result, { stats }), result);
    assert.equal(stats.successes, 1);
  }
});

test("R1: a 429 for an empty balance makes one request and a billing notice", async (t) => {
  const { url, arrivals } = await scripted(t, [429, {}, '{"error":{"code":"insufficient_quota"}}']);
  const { dispatcher, state } = recorded();
  const actions = [];
  dispatcher.on("toast", ({ action }) => actions.push(action));
  assert.equal((await retry(() => fetch(url), { dispatcher })).status, 429);
  assert.deepEqual([arrivals.length, actions, state], [1, ["billing"], ["error"]]);
});

for (const [form, answer, waitMs] of [
  ["retry-after-ms", [429, { "retry-after-ms": "300" }], 300],
  ["Retry-After in seconds", [503, { "Retry-After": "1" }], 1000],
  ["a wait in prose", [429, {}, "Rate limit reached. Please try again in 334ms."], 334],
]) {
  test(`R2: no retry goes out before ${form} has passed`, async (t) => {
    const { url, arrivals } = await scripted(t, answer, [200]);
    await retry(() => fetch(url), { maxDelayMs: 1 });
    assert.ok(arrivals[1] - arrivals[0] >= waitMs);
  });
}

test("R2: no retry goes out before the date in Retry-After", async (t) => {
  let date;
  const refuse = (_, response) => {
    date = new Date(Date.now() + 2000).toUTCString();
    response.writeHead(429, { "Retry-After": date }).end();
  };
  const { url, arrivals } = await scripted(t, refuse, [200]);
  await retry(() => fetch(url));
  assert.ok(arrivals[1] >= Date.parse(date));
});

test("R3: a wait above the limit fails at once, and says when to come back", async (t) => {
  const { url, arrivals } = await scripted(t, [429, { "Retry-After": "7200" }]);
  const { dispatcher } = recorded();
  const messages = [];
  dispatcher.on("toast", ({ message }) => messages.push(message));
  await retry(() => fetch(url), { dispatcher });
  assert.equal(arrivals.length, 1);
  assert.match(messages.join(), /in 2 hours/);
  assert.equal(await attemptsOf(throwing(httpError(429, { "retry-after-ms": "20" })), { maxWaitMs: 19 }), 1);
});

test("R4: an abort during the wait rejects with its reason, clears the timer and sends nothing more", async (t) => {
  const clock = virtualTime(t);
  const stop = new AbortController();
  const seen = recorded();
  const fn = t.mock.fn(throwing(httpError(429, { "retry-after": "30" })));
  const outcome = retry(fn, { signal: stop.signal, dispatcher: seen.dispatcher }).catch((reason) => reason);
  await clock.advance(1000);
  assert.equal(clock.timers.size, 1);
  stop.abort("the user left");
  assert.equal(await outcome, "the user left");
  assert.deepEqual([clock.timers.size, fn.mock.callCount()], [0, 1]);
  assert.deepEqual([seen.state, seen.toast, seen.report], [["rate_limited", "stopped"], [], []]);
});

test("an abort ends an attempt that ignores it, and an aborted signal starts none", async () => {
  const stop = new AbortController();
  const outcome = retry(() => new Promise(() => undefined), { signal: stop.signal });
  stop.abort();
  await assert.rejects(outcome, { name: "AbortError" });
  await assert.rejects(retry(assert.fail, { signal: stop.signal }), { name: "AbortError" });
});

test("a signal that times out is a timeout, not the user's stop", async () => {
  const { dispatcher, toast } = recorded();
  const signal = AbortSignal.abort(new DOMException("", "TimeoutError"));
  await assert.rejects(retry(down, { signal, dispatcher }), { name: "TimeoutError" });
  assert.deepEqual(toast, ["timeout"]);
});

test("a slow attempt is aborted and retried, and the signal still reaches the winner's body", async (t) => {
  const stop = new AbortController();
  let isAbandoned = false;
  const hang = (_, response) => response.on("close", () => (isAbandoned = true));
  const { url } = await scripted(t, hang, (_, response) => response.write("a"));
  const options = { attemptTimeoutMs: 1000, maxAttempts: 10, signal: stop.signal };
  const response = await retry(({ signal }) => fetch(url, { signal }), options);
  await until(() => isAbandoned);
  stop.abort();
  await assert.rejects(response.text(), { name: "AbortError" });
});

test("the budget cuts a running attempt, and starts no wait that would outlast it", async (t) => {
  const clock = virtualTime(t);
  const start = clock.now;
  const end = (fn) => retry(fn, { budgetMs: 250, jitter: false }).catch(({ name }) => [name, clock.now - start]);
  const ends = Promise.all([end(() => new Promise(() => undefined)), end(down)]);
  await clock.advance(1000);
  assert.deepEqual(await ends, [
    ["TimeoutError", 250],
    ["Error", 100],
  ]);
});

test("a success leaves no timer and no listener", async (t) => {
  const clock = virtualTime(t);
  const { signal } = new AbortController();
  await retry(() => 1, { signal, attemptTimeoutMs: 50, budgetMs: 90 });
  const outcome = retry(({ attempt }) => attempt === 2 || down(), { signal, jitter: false });
  await clock.advance(100);
  assert.equal(await outcome, true);
  assert.deepEqual([clock.timers.size, getEventListeners(signal, "abort")], [0, []]);
});

for (const [options, expected] of [
  [{}, [100, 200]],
  [{ maxAttempts: 8 }, [100, 200, 400, 800, 1600, 3200, 5000]],
  [{ maxAttempts: 4, backoff: "linear", delayMs: 10 }, [10, 20, 30]],
  [{ backoff: "fixed" }, [100, 100]],
  [{ maxAttempts: 4, factor: 3, maxDelayMs: 500 }, [100, 300, 500]],
  [{ maxAttempts: 2, delayMs: 2 ** 32, maxDelayMs: Infinity }, [2 ** 32]],
]) {
  test(`the delays with ${JSON.stringify(options)}`, async (t) => {
    const clock = virtualTime(t);
    const times = [];
    retry(() => times.push(clock.now) && down(), { jitter: false, ...options }).catch(() => undefined);
    await clock.advance(2 ** 33);
    assert.deepEqual(
      times.slice(1).map((time, at) => time - times[at]),
      expected,
    );
  });
}

test("jitter spreads the delays and never passes the cap, up to attempt 10,000", async (t) => {
  t.mock.method(globalThis, "setTimeout", (act) => queueMicrotask(act));
  const waits = [];
  const options = { maxAttempts: Infinity, onRetry: (_, { waitMs }) => waits.push(waitMs) };
  const outcome = retry(({ attempt }) => (attempt > 10_000 ? attempt : Promise.reject({ status: 503 })), options);
  assert.equal(await outcome, 10_001);
  assert.ok(waits.slice(6).every((waitMs) => waitMs >= 2500 && waitMs <= 5000));
  assert.ok(new Set(waits).size > 1000);
});

test("retryOn takes kinds, parts of messages, or a test", async (t) => {
  const flaky = throwing(new Error("Flaky Widget of the tool"));
  assert.equal(await attemptsOf(flaky), 1);
  assert.equal(await attemptsOf(flaky, { retryOn: ["FLAKY widget"] }), 3);
  assert.equal(await attemptsOf(flaky, { retryOn: ["unknown"] }), 3);
  assert.equal(await attemptsOf(flaky, { retryOn: ["tool"] }), 1);
  assert.equal(await attemptsOf(down, { retryOn: ["rate_limit"] }), 1);
  assert.equal(await attemptsOf(() => new Response("Not indexed yet", { status: 404 }), { retryOn: ["indexed"] }), 3);
  assert.equal(await attemptsOf(flaky, { retryOn: async (_, error) => error instanceof Error }), 3);
  assert.equal(await attemptsOf(throwing(AbortSignal.abort().reason), { retryOn: () => true }), 1);

  const logged = t.mock.method(console, "error", () => undefined);
  await assert.rejects(retry(down, { retryOn: throwing(new Error("bug")) }), { status: 503 });
  assert.equal(await attemptsOf(down, { onRetry: throwing(new Error("bug")) }), 3);
  assert.equal(logged.mock.callCount(), 3);
});

test("the app's own rules apply, whether given here or to the dispatcher", async () => {
  const busy = throwing({ code: "SEATS_TAKEN" });
  const rules = { codes: { SEATS_TAKEN: "conflict" } };
  assert.equal(await attemptsOf(busy, rules), 3);
  assert.equal(await attemptsOf(busy, { dispatcher: recorded(rules).dispatcher }), 3);
});

test("fn learns the attempt and the last notice, and stats count by kind", async () => {
  const stats = retryStats();
  const calls = [];
  const fn = ({ attempt, lastNotice, signal }) => {
    calls.push([attempt, lastNotice?.kind, signal.aborted]);
    if (attempt === 1) throw new Error("empty response from the model");
  };
  await retry(fn, { stats, delayMs: 0 });
  await attemptsOf(down, { stats });
  assert.deepEqual(calls, [
    [1, undefined, false],
    [2, "llm_parse", false],
  ]);
  assert.deepEqual(stats, {
    attempts: 5,
    successes: 1,
    retries: { llm_parse: 1, unavailable: 2 },
    giveUps: { unavailable: 1 },
  });
});

test("nonsense options are refused by name, before any attempt", async () => {
  for (const [field, ...values] of [
    ["maxAttempts", 0, -1, 1.5, NaN, "3"],
    ["delayMs", -1, NaN, Infinity],
    ["factor", 0.5, NaN],
    ["maxDelayMs", -1],
    ["maxWaitMs", NaN],
    ["budgetMs", 0],
    ["attemptTimeoutMs", -1],
    ["backoff", "cubic"],
    ["retryOn", "timeout", [""], [429]],
    ["signal", {}],
    ["dispatcher", {}, null],
    ["stats", {}],
    ["secrets", "one"],
    ["retries", 3],
  ]) {
    for (const value of values)
      await assert.rejects(retry(assert.fail, { [field]: value }), { code: "invalid_option", field });
  }
  await assert.rejects(retry(Promise.resolve()), { field: "fn" });
  await assert.rejects(retry(assert.fail, null), { field: "options" });
});

test("a POST that the server may have acted on is not sent again, unless it has an idempotency key", async (t) => {
  for (const [method, status, headers, retryOn, sent] of [
    ["post", 500, {}, undefined, 1],
    ["post", 504, {}, undefined, 1],
    ["post", 503, {}, undefined, 3],
    ["post", 500, { "Idempotency-Key": "k1" }, undefined, 3],
    ["post", 500, {}, ["server_error"], 3],
    ["put", 500, {}, undefined, 3],
  ]) {
    const { url, arrivals } = await scripted(t, [status]);
    await assert.rejects(
      retry(() => axios({ url, method, headers, proxy: false }), { delayMs: 0, retryOn }),
      { status },
    );
    assert.equal(arrivals.length, sent, `${method} ${status}`);
  }
});
