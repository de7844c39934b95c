import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { createDispatcher, explain, sanitize } from "softland";
import de from "softland/locales/de";
import { catchTool, circuitBreaker, retry, watchStream, withFallbacks } from "softland/recovery";
import { root } from "../../scripts/shell.js";
import { secret } from "../support/cases.js";
import { httpError, recorded, throwing, virtualTime } from "../support/recovery.js";

const down = throwing(httpError(503));
const cancel = AbortSignal.abort().reason;

test("fallbacks are tried in order until one succeeds", async () => {
  const moves = [];
  const refused = new Response("", { status: 402 });
  const alternatives = [down, () => refused, ({ attempt, lastNotice }) => [attempt, lastNotice.kind], assert.fail];
  const onFallback = ({ kind }, { attempt }) => moves.push(attempt, kind);
  assert.deepEqual(await withFallbacks(alternatives, { onFallback }), [3, "quota"]);
  assert.deepEqual([moves, refused.bodyUsed], [[1, "unavailable", 2, "quota"], true]);
});

test("when all fail every cause is kept, and one that can pass sets the kind", async () => {
  const limited = new Response("Slow down. Try again in 2s.", { status: 429 });
  const broke = { code: "insufficient_quota" };
  const error = await withFallbacks([() => limited, throwing(broke)]).catch((thrown) => thrown);
  assert.ok(error instanceof AggregateError && error.errors[0] === limited && error.errors[1] === broke);
  assert.deepEqual([error.code, error.notices.map(({ kind }) => kind)], ["all_failed", ["rate_limit", "quota"]]);
  assert.deepEqual([explain(error).kind, explain(error).retryAfterMs], ["rate_limit", 2000]);
  assert.match(await limited.text(), /Slow down/);
});

test("when all fail for good, the last one's reason stands", async () => {
  const retired = throwing({ status: 404, code: "model_not_found" });
  const { kind, reason, retryable } = await withFallbacks([throwing(httpError(402)), retired]).catch(explain);
  assert.deepEqual([kind, reason, retryable], ["not_found", "model_not_found", false]);
});

test("a cancel stops the chain", async (t) => {
  const next = t.mock.fn();
  await assert.rejects(withFallbacks([throwing(cancel), next]), (error) => error === cancel);
  const stop = new AbortController();
  const outcome = withFallbacks([() => new Promise(() => undefined), next], { signal: stop.signal });
  stop.abort("left");
  await assert.rejects(outcome, (reason) => reason === "left");
  assert.equal(next.mock.callCount(), 0);
});

test("the breaker opens, refuses with the wait, lets one probe through and closes", async (t) => {
  const clock = virtualTime(t);
  const states = [];
  const breaker = circuitBreaker({ threshold: 2, cooldownMs: 1000, onState: (state) => states.push(state) });
  const refusal = () => breaker.run(assert.fail).catch(explain);
  await assert.rejects(breaker.run(down), { status: 503 });
  assert.equal((await breaker.run(() => new Response("", { status: 500 }))).status, 500);
  await clock.advance(400);
  const { kind, code, retryAfterMs } = await refusal();
  assert.deepEqual([kind, code, retryAfterMs], ["unavailable", "circuit_open", 600]);

  await clock.advance(600);
  await assert.rejects(breaker.run(down), { status: 503 });
  await clock.advance(1000);
  const probe = breaker.run(async () => "up");
  assert.equal((await refusal()).code, "circuit_open");
  assert.equal(await probe, "up");
  assert.deepEqual(states, ["open", "half_open", "open", "half_open", "closed"]);
  assert.equal(clock.timers.size, 0);
});

test("faults of the request do not open the breaker", async () => {
  const breaker = circuitBreaker({ threshold: 1 });
  for (const error of [httpError(400), httpError(401), httpError(429), cancel, new Error("bug")]) {
    await assert.rejects(breaker.run(throwing(error)), (thrown) => thrown === error);
    assert.equal(breaker.state, "closed");
  }
});

test("a tool's failure comes back sanitized, shows in the chat, and the run goes on", async () => {
  const { dispatcher, chat, state } = recorded();
  const key = secret("openai_project");
  const read = catchTool(throwing(new Error(`could not parse /srv/app/.env near ${key}`)), { dispatcher });
  const result = await dispatcher.run(read);
  assert.deepEqual(Object.keys(result), ["isError", "kind", "error", "retryable"]);
  assert.match(result.error, /^could not parse \[path\] near \[\w+\]$/);
  assert.deepEqual([chat, state], [[result.kind], ["running", "finished"]]);
});

test("a tool's 401 is not the user's session, and its 429 gives the wait", async () => {
  const seen = recorded();
  const call = catchTool(
    (status) => new Response("No.", { status, headers: status === 429 ? { "retry-after": "2" } : {} }),
    { dispatcher: seen.dispatcher },
  );
  assert.equal((await call(401)).kind, "tool");
  assert.deepEqual(await call(429), {
    isError: true,
    kind: "tool",
    error: "No.",
    retryable: true,
    retryAfterMs: 2000,
  });
  assert.deepEqual([seen["session-expired"], seen.state], [[], []]);
});

test("an MCP error result keeps its shape and its images, loses its secrets, and shows in the chat", async () => {
  const { dispatcher, chat, state } = recorded({ secrets: ["plum-orchard"] });
  const data = randomBytes(300).toString("base64");
  const result = (key, named, password) => ({
    isError: true,
    content: [
      { type: "text", text: `401 for ${key}` },
      { type: "image", mimeType: "image/png", data },
      { type: "resource", resource: { uri: "log://run", text: `tried ${named}` } },
      { type: "resource", resource: { uri: "shot://run", blob: data } },
    ],
    structuredContent: { tries: 2, password },
  });
  const key = secret("openai_project");
  const raw = result(key, "plum-orchard", "quince");
  const cleaned = await catchTool(() => raw, { dispatcher })();
  assert.deepEqual(cleaned, result(sanitize(key), "[secret]", "[secret]"));
  assert.deepEqual(raw, result(key, "plum-orchard", "quince"));
  assert.deepEqual([CallToolResultSchema.parse(cleaned), chat, state], [cleaned, ["tool"], []]);
});

test("a good MCP result is the very same object, whatever it says", async () => {
  for (const isError of [undefined, false]) {
    const result = { isError, content: [{ type: "text", text: `Error: ${secret("openai_project")}` }] };
    assert.equal(await catchTool(() => result)(), result);
  }
});

test("a tool keeps its this, its arguments and its result, and whatever it throws has words", async () => {
  const tools = {
    base: 1,
    add: catchTool(function (a, b) {
      return this.base + a + b;
    }),
  };
  assert.equal(await tools.add(2, 3), 6);
  for (const thrown of [undefined, null, "", {}, 7n])
    assert.match((await catchTool(throwing(thrown))()).error, /^[^[]/);
});

test("a cancel and an interrupt pass through a tool", async () => {
  for (const error of [cancel, { name: "GraphInterrupt" }]) {
    await assert.rejects(catchTool(throwing(error))(), (thrown) => thrown === error);
  }
});

test("nonsense is refused by name", async () => {
  await assert.rejects(withFallbacks([]), { field: "alternatives" });
  assert.throws(() => circuitBreaker({ threshold: 0 }), { field: "threshold" });
  assert.throws(() => circuitBreaker({ cooldownMs: NaN }), { field: "cooldownMs" });
  assert.throws(() => catchTool({}), { field: "tool" });
});

/** What `program` prints where WebAssembly is blocked. */
function withoutWasm(program) {
  const setUp = `
    let loads = 0;
    WebAssembly.Module = function () { loads++; throw new WebAssembly.CompileError(); };
    const { catchTool, circuitBreaker, rateLimiter, retry, retryStats, tokenBucket, watchStream } =
      await import("softland/recovery");
    const print = (...values) => console.log(JSON.stringify(values));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "--eval", setUp + program], { cwd: root }));
}

test("the limiter, the bucket and a call that succeeds need no WebAssembly", () => {
  const output = withoutWasm(`
    await retry(() => 1, { maxAttempts: 5 });
    const limiter = rateLimiter("1/day");
    const bucket = tokenBucket("1/day", { maxQueue: 0 });
    await bucket.take();
    const refusal = await bucket.take().catch(({ code }) => code);
    print((await limiter.take()).allowed, (await limiter.take()).allowed, refusal, loads);`);
  assert.deepEqual(output, [true, false, "rate_limited", 0]);
});

test("without WebAssembly a 503 is retried and opens the breaker, an abort is a cancel, and no raw text shows", () => {
  const output = withoutWasm(`
    const stats = retryStats();
    const down = () => new Response("at /srv/app", { status: 503 });
    await retry(down, { stats, delayMs: 0 });
    await retry(() => Promise.reject(AbortSignal.abort().reason), { stats, retryOn: () => true }).catch(() => {});
    const breaker = circuitBreaker({ threshold: 1 });
    await breaker.run(down);
    const thrown = await catchTool(() => Promise.reject(new Error("503 at /srv/app")))();
    const returned = await catchTool(() => ({ isError: true, content: [{ type: "text", text: "at /srv/app" }] }))();
    print(stats, breaker.state, thrown.error, returned, loads);`);
  const stats = { attempts: 4, successes: 0, retries: { unavailable: 2 }, giveUps: { unavailable: 1, cancelled: 1 } };
  const returned = { isError: true, content: [{ type: "text", text: "[unavailable]" }] };
  assert.deepEqual(output, [stats, "open", "A tool didn't work", returned, 1]);
});

test("options given beside a dispatcher add to its own, in the result and in what it shows and reports", async () => {
  const fail = throwing(new Error("plum-orchard and quince-grove refused"));
  async function* failsLate() {
    yield "Hi";
    await fail();
  }
  const calls = [
    (options) => catchTool(fail, options)(),
    (options) => retry(fail, options).catch(() => undefined),
    async (options) => {
      const events = watchStream(failsLate, options);
      await events.next();
      await assert.rejects(events.next());
    },
  ];
  for (const call of calls) {
    const dispatcher = createDispatcher({ secrets: ["plum-orchard", undefined] });
    const reports = [];
    dispatcher.on("report", (report) => reports.push(report));
    const result = await call({ dispatcher, secrets: ["quince-grove"] });
    assert.equal(reports.length, 1);
    assert.match(reports[0].details, /refused/);
    assert.doesNotMatch(JSON.stringify([result, reports]), /plum|quince/);
  }
});

test("a 401 that retry is told is a provider's does not expire its dispatcher's session", async () => {
  const dispatcher = createDispatcher();
  const kinds = [];
  dispatcher.on("report", ({ kind }) => kinds.push(kind));
  await retry(() => new Response("Unauthorized", { status: 401 }), { dispatcher, unauthorized: "provider" });
  assert.deepEqual(kinds, ["provider_auth"]);
});

test("a wrapped tool follows its dispatcher's change of language", async () => {
  const dispatcher = createDispatcher({ details: false });
  const tool = catchTool(throwing(new Error("broke")), { dispatcher });
  dispatcher.setLocale(de);
  assert.equal((await tool()).error, de.messages["tool.title"]);
});
