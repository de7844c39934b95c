import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { createDispatcher } from "softland";
import { compilePatterns } from "softland/patterns";
import { createCollector, createReporter, httpTransport, posthogTransport, sentryTransport } from "softland/report";
import { root } from "../../scripts/shell.js";
import { secret } from "../support/cases.js";
import { startInbox, until } from "../support/inbox.js";

const MANUAL = { batchWaitMs: Infinity };
const HOUR_MS = 3_600_000;
const RATING = { conversationId: "c1", eventId: 7, rating: 4 };

async function start(t, options = MANUAL, transportTo = (inbox) => httpTransport(inbox.endpoint)) {
  const inbox = await startInbox(t);
  const dispatcher = createDispatcher();
  const reporter = createReporter({ transport: transportTo(inbox), ...options });
  t.after(reporter.close);
  const detach = reporter.attach(dispatcher);
  const fail = (count, from = 0) => {
    for (let index = from; index < from + count; index++) dispatcher.trackError(`step ${index} broke`);
  };
  const records = async () => (await reporter.outbox()).records;
  const progress = async () => (await records()).map(({ state, attempts }) => `${state} ${attempts}`);
  return { inbox, dispatcher, reporter, detach, fail, records, progress };
}

const toPosthog = ({ url }) => posthogTransport({ apiKey: "project", host: url });
const toSentry = ({ url }) => sentryTransport({ dsn: `${url.replace("//", "//public@")}/42` });

test("a report holds the notice, the context and the page's frames, and goes at once", async (t) => {
  const context = () => ({ sessionId: "s-1", userId: "u-1", operation: "chat", metadata: { plan: "pro" } });
  const { inbox, dispatcher, records } = await start(t, { context });
  const error = Object.assign(new Error("Slow down"), { status: 429 });
  error.stack = "Error\n    at send (https://app.example/main.js?v=3:10:20)\n    at read (/srv/app/db.js:1:1)";
  const { message } = dispatcher.showChatError(error, { source: "agent", msgId: "m1", metadata: { step: 2 } });
  await until(async () => (await records())[0].state === "sent");

  const [{ item, collectedAt, updatedAt, uploadedAt }] = await records();
  assert.deepEqual(JSON.parse(inbox.uploads[0].body), { version: 1, items: [item] });
  const { id, time, fingerprint, ...rest } = item;
  assert.match(fingerprint, /^\d+$/);
  assert.match(id, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.ok(Date.parse(time) <= collectedAt && collectedAt <= uploadedAt && uploadedAt === updatedAt);
  assert.deepEqual(rest, {
    type: "report",
    source: "agent",
    kind: "rate_limit",
    severity: "low",
    message,
    details: "Slow down",
    status: 429,
    msgId: "m1",
    count: 1,
    context: { ...context(), metadata: { plan: "pro", step: 2 } },
    stack: [{ function: "send", script: "https://app.example/main.js", line: 10, column: 20 }],
  });
});

test("without a transport nothing is sent; detaching and cancelling report nothing", async (t) => {
  const fetch = t.mock.method(globalThis, "fetch");
  const { dispatcher, reporter, detach, fail, progress } = await start(t, {}, () => undefined);
  fail(1);
  dispatcher.trackError(new DOMException("stopped", "AbortError"));
  detach();
  fail(1, 1);
  assert.equal(await reporter.feedback(RATING), "saved");
  await reporter.flush();
  assert.deepEqual(await progress(), ["saved 0", "saved 0"]);
  assert.equal(fetch.mock.callCount(), 0);
});

/** Moves the mocked clock on in steps, so that each timer's work is done before the next is due. */
async function pass(t, ms, stepMs = 1000) {
  for (let left = ms; left >= 0; left -= stepMs) {
    for (const step of [0, 0, Math.min(left, stepMs)]) {
      await new Promise(setImmediate);
      t.mock.timers.tick(step);
    }
  }
  await new Promise(setImmediate);
}

const sum = (reports) => reports.reduce((total, { count }) => total + count, 0);

test("an error that goes on for an hour is counted exactly, in few requests", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"], now: Date.now() });
  const received = [];
  const { fail } = await start(t, {}, () => (items) => received.push(...items));
  for (let second = 0; second < 3600; second++) await (fail(1), pass(t, 1000));
  await pass(t, 300_000);
  assert.equal(sum(received), 3600);
  assert.ok(received.length <= 20, `${received.length} requests`);
  assert.equal(new Set(received.map(({ id }) => id)).size, received.length);
});

test("repeats that come during their report's upload go in the next one", async (t) => {
  const { inbox, reporter, fail } = await start(t);
  inbox.answer = async () => (inbox.uploads.length === 1 && (fail(1), fail(1), await reporter.outbox()), 204);
  fail(1);
  await reporter.flush();
  await reporter.flush();
  const [first, second] = inbox.accepted;
  assert.deepEqual([first.count, second.count, first.id === second.id], [1, 2, false]);
});

test("a fingerprint is the fault's, whoever meets it and in whichever build", async () => {
  const fingerprintOf = async (event, context) => (await createReporter({ context }).preview(event)).fingerprint;
  const frame = { function: "a", script: "https://app.example/main-4f1c.js", line: 1, column: 20 };
  const event = { kind: "timeout", source: "agent", details: "Job 7f3a timed out after 3001 ms", stack: [frame] };
  const usual = await fingerprintOf(event, { userId: "u-1", sessionId: "s-1" });
  assert.equal(usual, "15364833601720510738", "a new value would split every issue that users have");
  for (const same of [
    { details: "Job 90bc timed out after 2998 ms" },
    { message: "Zeitüberschreitung", msgId: "m2", requestId: "req_2", stack: [] },
  ]) {
    assert.equal(await fingerprintOf({ ...event, ...same }, { userId: "u-2" }), usual);
  }
  for (const other of [
    { details: "Upload timed out" },
    { details: "请求超时" },
    { kind: "network" },
    { status: 504 },
  ]) {
    assert.notEqual(await fingerprintOf({ ...event, ...other }), usual);
  }
});

test("an outage is waited out until the record's age limit, at 5 minutes a try or less", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"], now: Date.now() });
  for (const status of [408, 429, 500, 503]) {
    const transport = t.mock.fn(() => new Response(null, { status }));
    const { reporter, fail, progress } = await start(t, { maxAgeMs: 3 * HOUR_MS }, () => transport);
    fail(50);
    await pass(t, 2 * HOUR_MS, 10_000);
    assert.deepEqual(await progress(), new Array(50).fill("saved 0"));
    const tries = transport.mock.callCount();
    assert.ok(tries > 24 && tries < 60, `${tries} tries`);
    await pass(t, HOUR_MS + 1, 60_000);
    assert.equal((await reporter.outbox()).dropped, 50);
  }
});

test("batches go by size and by time, and a backoff ends by itself", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"], now: Date.now() });
  const sizes = [];
  let status = 204;
  const transport = (items) => (sizes.push(items.length), new Response(null, { status }));
  const { fail, progress } = await start(t, { batchSize: 3, batchWaitMs: 5000 }, () => transport);
  fail(4);
  await pass(t, 4999);
  assert.deepEqual(sizes, [3]);
  status = 403;
  await pass(t, 1);
  await pass(t, 14_000);
  assert.deepEqual(sizes, [3, 1]);
  status = 204;
  await pass(t, 16_000);
  assert.deepEqual(await progress(), ["sent 1", "sent 1", "sent 1", "sent 2"]);
});

test("an upload that never ends is aborted, and uses no attempt", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let signal;
  const hang = (_items, given) => new Promise(() => (signal = given));
  const { reporter, fail, progress } = await start(t, MANUAL, () => hang);
  fail(1);
  const flushed = reporter.flush();
  await new Promise(setImmediate);
  t.mock.timers.tick(15_000);
  await flushed;
  assert.ok(signal.aborted);
  assert.deepEqual(await progress(), ["saved 0"]);
});

test("after three refusals a record stays, marked, until it is resent under the same id", async (t) => {
  const { inbox, reporter, fail, records, progress } = await start(t);
  inbox.answer = () => ({ status: 403, body: "no room in /var/lib/reports" });
  fail(1);
  for (let round = 0; round < 5; round++) await reporter.flush();
  assert.deepEqual(await progress(), ["failed 3"]);
  assert.equal((await records())[0].lastError, "HTTP 403 no room in [path]");
  inbox.answer = () => 204;
  await reporter.resend("another");
  assert.equal(inbox.uploads.length, 3);
  await reporter.resend();
  assert.deepEqual(await progress(), ["sent 1"]);
  assert.equal(new Set(inbox.uploads.map(({ body }) => body)).size, 1);
});

test("a redirect is no delivery", async (t) => {
  const { inbox, reporter } = await start(t);
  inbox.answer = ({ path }) => (path === "/reports" ? { status: 307, headers: { location: "/sign-in" } } : 200);
  assert.equal(await reporter.feedback(RATING), "saved");
  assert.equal(inbox.uploads.length, 1);
});

test("a bad record takes no others with it", async (t) => {
  for (const status of [400, 403, 413, 500]) {
    const { inbox, reporter, fail, records } = await start(t);
    inbox.answer = ({ body }) => (body.includes("step 5 ") ? status : 204);
    fail(12);
    for (let round = 0; round < 3; round++) await reporter.flush();
    const unsent = (await records()).filter(({ state }) => state !== "sent");
    assert.deepEqual(
      unsent.map(({ item, state }) => [item.details, state]),
      [["step 5 broke", status === 500 ? "saved" : "failed"]],
    );
  }
});

test("P3: a server's limit holds through a flush, and uses no attempt", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const { inbox, reporter, fail, progress } = await start(t);
  inbox.answer = () => (inbox.uploads.length === 1 ? { status: 429, headers: { "Retry-After": "30" } } : 204);
  fail(1);
  for (const [laterMs, expected] of [
    [0, "saved 0"],
    [29_999, "saved 0"],
    [1, "sent 1"],
  ]) {
    t.mock.timers.tick(laterMs);
    await reporter.flush();
    assert.deepEqual(await progress(), [expected]);
  }
});

test("P4: overlapping flushes try each record once", async (t) => {
  for (const status of [403, 503]) {
    const { inbox, reporter, fail } = await start(t);
    inbox.answer = () => status;
    fail(2);
    await Promise.all([reporter.flush(), reporter.flush(), reporter.flush()]);
    assert.equal(inbox.uploads.length, 1);
  }
});

test("number, size and age are bounded, and only what was never sent counts as dropped", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const { reporter, fail } = await start(t, { ...MANUAL, maxRecords: 3, maxAgeMs: HOUR_MS });
  const kept = async ({ outbox } = reporter) => {
    const { records, dropped } = await outbox();
    return [records.map(({ item }) => item.details), dropped];
  };
  fail(2);
  await reporter.flush();
  fail(2, 2);
  assert.deepEqual(await kept(), [["step 1 broke", "step 2 broke", "step 3 broke"], 0]);
  fail(5, 4);
  assert.deepEqual(await kept(), [["step 6 broke", "step 7 broke", "step 8 broke"], 4]);
  t.mock.timers.tick(HOUR_MS + 1);
  assert.deepEqual(await kept(), [[], 7]);

  const small = await start(t, { ...MANUAL, maxBytes: 500 });
  small.fail(3);
  assert.deepEqual(await kept(small.reporter), [["step 2 broke"], 2]);
  await small.reporter.clear();
  assert.deepEqual(await kept(small.reporter), [[], 0]);
});

test("feedback is kept by conversation, and a new rating replaces the old", async (t) => {
  const { inbox, reporter } = await start(t);
  await reporter.feedback(RATING);
  await reporter.feedback({ ...RATING, conversationId: "c2" });
  await reporter.feedback({ ...RATING, eventId: 0, reason: " \r\n" });
  inbox.answer = () => "drop";
  await reporter.feedback({ ...RATING, eventId: "7", rating: 1, reason: "\ufeffWrong file\r\n" });
  const all = await reporter.feedbackOf("c1");
  assert.deepEqual(
    all.map(({ eventId, rating, reason, state }) => [eventId, rating, reason, state]),
    [
      ["0", 4, undefined, "sent"],
      ["7", 1, "Wrong file", "saved"],
    ],
  );
  assert.notEqual(all[1].id, inbox.accepted[0].id);

  await reporter.feedback({ ...RATING, conversationId: "ana@example.com" });
  assert.equal((await reporter.feedbackOf("ana@example.com"))[0].conversationId, "[email]");
  assert.deepEqual(await reporter.feedbackOf("ben@example.com"), []);
});

test("sending by hand sends that report alone, and does not count it twice", async (t) => {
  const { inbox, dispatcher, reporter, fail } = await start(t);
  const events = [];
  dispatcher.on("report", (event) => events.push(event));
  fail(2);
  const preview = await reporter.preview(events[1]);
  assert.equal(inbox.uploads.length, 0);
  assert.deepEqual([await reporter.send(events[1]), await reporter.send(events[1])], ["sent", "sent"]);
  assert.deepEqual(inbox.accepted, [preview]);
  assert.equal(preview.count, 1);
});

const failure = (requestId) => ({ status: 500, headers: { "x-request-id": requestId }, message: "boom" });

for (const [mode, options, expected] of [
  ["by hand", MANUAL, [["req_2", 2]]],
  [
    "by itself",
    {},
    [
      ["req_1", 1],
      ["req_2", 2],
    ],
  ],
]) {
  test(`where reports go ${mode}, sending a repeat sends that occurrence`, async (t) => {
    const { inbox, dispatcher, reporter, progress } = await start(t, options);
    const events = [];
    dispatcher.on("report", (event) => events.push(event));
    dispatcher.showErrorToast(failure("req_1"));
    await until(async () => (await progress())[0] === (options === MANUAL ? "saved 0" : "sent 1"));
    dispatcher.showErrorToast(failure("req_2"));
    const preview = await reporter.preview(events[1]);
    assert.equal(await reporter.send(events[1]), "sent");
    await reporter.flush();
    assert.deepEqual(
      inbox.accepted.map(({ requestId, count }) => [requestId, count]),
      expected,
    );
    assert.deepEqual(inbox.accepted.at(-1), preview);
  });
}

test("a report that has gone by itself goes again when a user sends it, with what support needs", async (t) => {
  const { inbox, dispatcher, reporter, fail } = await start(t, {});
  const events = [];
  dispatcher.on("report", (event) => events.push(event));
  fail(1);
  await until(() => inbox.uploads.length === 1);
  assert.equal(await reporter.send(events[0], { conversationId: "c1" }), "sent");
  const [first, second] = inbox.accepted;
  assert.deepEqual([second.id, second.count, second.conversationId], [first.id, 1, "c1"]);
});

test("what was asked for goes again after a failure, waits for no batch, and outlasts other reports", async (t) => {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"], now: Date.now() });
  for (const batchWaitMs of [Infinity, HOUR_MS]) {
    const answers = [() => assert.fail("unreachable"), () => new Response(null, { status: 503 })];
    const transport = () => answers.shift()?.();
    const { reporter, fail, records } = await start(t, { batchWaitMs, maxRecords: 3 }, () => transport);
    const [error, heard] = [new Error("asked for"), []];
    reporter.watch(error, (status) => heard.push(status));
    assert.equal(await reporter.send(error), "saved");
    fail(5);
    for (const ms of [0, 2000, 0, 30_000, 0]) {
      t.mock.timers.tick(ms);
      await new Promise(setImmediate);
    }
    const [{ item, state }, ...others] = await records();
    assert.deepEqual([item.details, state, heard], ["asked for", "sent", ["sending", "waiting", "sent"]]);
    if (batchWaitMs === Infinity) assert.ok(others.every(({ state, attempts }) => state === "saved" && !attempts));
  }
});

test("a rating that is replaced on its way still says that it arrived", async (t) => {
  const { inbox, reporter } = await start(t);
  let second;
  inbox.answer = () => ((second ??= reporter.feedback({ ...RATING, rating: 1 })), 204);
  assert.deepEqual([await reporter.feedback(RATING), await second], ["sent", "sent"]);
  assert.deepEqual(
    inbox.accepted.map(({ rating }) => rating),
    [4, 1],
  );
});

test("the same rating, given again while it waits, keeps its id", async (t) => {
  const { inbox, reporter } = await start(t);
  const answers = [503, 204];
  inbox.answer = () => answers.shift();
  assert.deepEqual([await reporter.feedback(RATING), await reporter.feedback(RATING)], ["saved", "sent"]);
  assert.equal(inbox.uploads[0].body, inbox.uploads[1].body);
});

test("a reason, and what support needs, reach each service", async (t) => {
  const event = { kind: "not_found", reason: "model_not_found", message: "No such model", excerpt: "in /srv/app/a.js" };
  for (const [transportTo, fieldsIn] of [
    [undefined, (body) => JSON.parse(body).items[0]],
    [toPosthog, (body) => JSON.parse(body).batch[0].properties],
    [toSentry, (body) => ({ ...JSON.parse(body.split("\n")[2]).tags, ...JSON.parse(body.split("\n")[2]).extra })],
  ]) {
    const { inbox, reporter } = await start(t, MANUAL, transportTo);
    await reporter.send(event, { conversationId: 7 });
    const { reason, conversationId, excerpt, version } = fieldsIn(inbox.uploads[0].body);
    assert.deepEqual([reason, conversationId, excerpt], ["model_not_found", "7", "in [path]"]);
    assert.match(version, /^\d+\.\d+\.\d+/);
  }
});

test("the options of the reporter and of each dispatcher apply to all that is kept", async (t) => {
  const own = "plum /srv/keys/a orchard";
  const context = {
    operation: `TICKET-9 ${own} quince ACME-1234 TICKET-7`,
    metadata: { seat: "window", note: "quince" },
  };
  const { inbox, dispatcher, reporter, records } = await start(t, {
    ...MANUAL,
    context,
    secrets: [own],
    keys: ["seat"],
  });
  reporter.attach(createDispatcher({ secrets: ["quince"], patterns: compilePatterns([/ACME-\d+/]) }));
  reporter.attach(createDispatcher({ patterns: compilePatterns([/TICKET-\d/]), allow: ["quince"] }));
  inbox.answer = () => ({ status: 500, body: context.operation });
  dispatcher.trackError("quince is wrong", { source: "quince" });
  await reporter.feedback({ ...RATING, reason: context.operation });
  await reporter.flush();
  assert.equal(inbox.uploads.length, 3);
  assert.doesNotMatch(JSON.stringify([await records(), inbox.uploads]), /plum|orchard|quince|ACME|TICKET|window/);
});

test("a secret that only the reporter knows is hidden before the dispatcher cuts the text", async (t) => {
  const own = "plum orchard by the quiet river bend";
  const { dispatcher, records } = await start(t, { ...MANUAL, secrets: [own] });
  for (let words = 30; words < 40; words++) dispatcher.trackError(`${"word ".repeat(words)}${own}`);
  assert.equal((await records()).length, 10);
  assert.doesNotMatch(JSON.stringify(await records()), /plum/);
});

test("a reporter with no dispatcher loads the sanitizer, and keeps the order of its calls", async () => {
  const program = `import { createReporter } from "softland/report";
    const reporter = createReporter();
    void reporter.feedback({ ...${JSON.stringify(RATING)}, reason: "before the sign-out" });
    void reporter.clear();
    void reporter.send(new Error("no /srv/app/.env"));
    console.log((await reporter.outbox()).records.map(({ item }) => item.details ?? item.reason).join());`;
  assert.equal(await run(program), "no [path]\n");
});

test("no data makes a call throw, and large data is cut after it is sanitized", async (t) => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const cycle = { big: 1n };
  cycle.self = cycle;
  const { reporter } = await start(t, { ...MANUAL, context: () => assert.fail("the app's own fault") });
  for (const odd of [undefined, null, 5, "text", proxy, cycle, { stack: [null, proxy, {}], metadata: cycle }]) {
    assert.equal(await reporter.send(odd), "sent");
    assert.equal((await reporter.preview(odd)).type, "report");
    assert.equal(await reporter.feedback(odd), "failed");
    assert.deepEqual(await reporter.feedbackOf(odd), []);
    assert.equal(await reporter.send(new Error("boom"), odd), "sent");
    reporter.watch(odd, () => {})();
    createCollector().add(odd);
  }
  for (const rating of [0, 6, 2.5, NaN, "3"]) assert.equal(await reporter.feedback({ ...RATING, rating }), "failed");

  const key = secret("github_classic");
  await reporter.feedback({ ...RATING, reason: `${"word ".repeat(815)}${key} ${"😀".repeat(99)}` });
  const [{ reason }] = await reporter.feedbackOf("c1");
  assert.ok(reason.length === 4096 && reason.isWellFormed() && !reason.includes(key.slice(0, 8)));
  const { context } = await reporter.preview({ metadata: { log: "word ".repeat(20_000) } });
  assert.deepEqual(context.metadata, { value: "[input too large]" });
});

test("bad options throw, naming the field", () => {
  for (const [field, create] of [
    ["transport", () => createReporter({ transport: "/reports" })],
    ["batchSize", () => createReporter({ batchSize: 0 })],
    ["secret", () => createReporter({ secret: ["x"] })],
    ["dispatcher", () => createReporter().attach({})],
    ["uncaught", () => createReporter().attach(createDispatcher(), { uncaught: 1 })],
    ["listener", () => createReporter().watch(RATING)],
    ["url", () => httpTransport(undefined)],
    ["headers", () => httpTransport("/reports", { headers: { "a b": "c" } })],
    ["apiKey", () => posthogTransport({})],
    ["host", () => posthogTransport({ apiKey: "project", host: "posthog.example" })],
    ["dsn", () => sentryTransport({ dsn: "https://sentry.example/1" })],
    ["dsn", () => sentryTransport({})],
    ["secrets", () => createCollector({ secrets: "x" })],
  ]) {
    assert.throws(create, { code: "invalid_option", field });
  }
});

test("headers are asked for before each upload", async (t) => {
  let asked = 0;
  const headers = async () => ({ "X-Turn": String(++asked) });
  const { inbox, reporter } = await start(t, MANUAL, ({ endpoint }) => httpTransport(endpoint, { headers }));
  await reporter.feedback(RATING);
  await reporter.feedback(RATING);
  assert.deepEqual(
    inbox.uploads.map(({ headers }) => headers["x-turn"]),
    ["1", "2"],
  );
});

test("PostHog: any 200 is a delivery, and a bad token is final", async (t) => {
  const { inbox, reporter, fail, progress } = await start(t, MANUAL, toPosthog);
  // Only the endpoint for recordings names a quota.
  inbox.answer = () => ({ status: 200, body: '{"status":"Ok","quota_limited":["exceptions"]}' });
  fail(2);
  await reporter.flush();
  assert.deepEqual(await progress(), ["sent 1", "sent 1"]);
  inbox.answer = () => 401;
  assert.equal(await reporter.feedback(RATING), "failed");
});

test("Sentry: one event an envelope, no retry of a refusal, and limits by category", async (t) => {
  const { inbox, reporter, fail, progress } = await start(t, MANUAL, toSentry);
  const answers = [500, { status: 200, headers: { "X-Sentry-Rate-Limits": "60:error:key" } }];
  inbox.answer = () => answers.shift() ?? 200;
  fail(3);
  await reporter.flush();
  assert.deepEqual(await progress(), ["failed 1", "sent 1", "saved 0"]);
  assert.equal(await reporter.feedback(RATING), "sent");
  const [first, second] = inbox.uploads.map(({ body }) => Date.parse(JSON.parse(body.split("\n")[0]).sent_at));
  assert.ok(second - first >= 95);
});

test("Sentry: a tunnel gets the DSN in the envelope, without its secret part", async (t) => {
  const dsn = " https://public:old@sentry.example/base/42\n";
  const { inbox, reporter } = await start(t, MANUAL, ({ url }) => sentryTransport({ dsn, tunnel: `${url}/relay` }));
  await reporter.feedback(RATING);
  const [{ path, body }] = inbox.uploads;
  assert.deepEqual([path, JSON.parse(body.split("\n")[0]).dsn], ["/relay", "https://public@sentry.example/base/42"]);
});

async function run(program) {
  const options = { cwd: root, timeout: 30_000 };
  return (await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", program], options)).stdout;
}

function runScript(before, after) {
  const program = `import { createDispatcher } from "softland"; import { createReporter } from "softland/report";
    ${before}
    const dispatcher = createDispatcher();
    const reporter = createReporter({ transport: (items) => { console.log(items[0].details); throw new Error("down"); } });
    reporter.attach(dispatcher);
    dispatcher.trackError("broke");
    ${after}`;
  return run(program);
}

test("Node makes the first try before it exits, and does not stay for a backoff", async () => {
  assert.equal(await runScript("", ""), "broke\n");
});

test("without WebAssembly, plain ids are kept and no other text is", async () => {
  const key = secret("github_classic");
  const output = await run(`import { createReporter } from "softland/report";
    delete globalThis.WebAssembly;
    const reporter = createReporter({ secrets: ["quince"], context: { userId: "ana", metadata: { note: "ana" } } });
    await reporter.feedback({ conversationId: "ana@example.com", eventId: "m1#2", rating: 2, reason: "ask ana" });
    await reporter.send({
      kind: "quota", message: "ana", details: "ana", status: 402, requestId: "req_1", code: "${key}", msgId: "m-quince",
      stack: [{ function: "ana", script: "ana", line: 1, column: 1 }],
    });
    console.log(JSON.stringify((await reporter.outbox()).records.map(({ item }) => item)));`);
  const [rating, report] = JSON.parse(output);
  assert.deepEqual([rating.eventId, rating.rating, rating.reason], ["m1#2", 2, "[unavailable]"]);
  assert.deepEqual([report.kind, report.status, report.requestId], ["quota", 402, "req_1"]);
  assert.doesNotMatch(output, /\bana\b|quince|ghp_/);
});

test("a collector gathers sanitized start-up errors for one notice", () => {
  const collector = createCollector({ secrets: ["quince"] });
  assert.deepEqual([collector.has(), collector.summary()], [false, undefined]);
  const details = { env: { API_KEY: secret("opaque") }, note: "quince" };
  collector.add({ serverName: "files", serverType: "stdio", message: new Error("no /opt/mcp/files"), details });
  collector.disable();
  collector.add({ serverName: "late", message: "ignored" });
  collector.enable();
  collector.add({ serverName: "search", serverType: "sse", message: "timed out" });

  const [{ time, ...first }] = collector.list();
  assert.equal(new Date(time).toISOString(), time);
  assert.deepEqual(first, {
    serverName: "files",
    serverType: "stdio",
    message: "Error: no [path]",
    details: { env: { API_KEY: "[secret]" }, note: "[secret]" },
  });
  assert.deepEqual([collector.count(), collector.has("search"), collector.has("late")], [2, true, false]);
  const notice = createDispatcher().showErrorToast(collector.summary());
  assert.deepEqual([notice.kind, notice.details], ["mcp", "files, search"]);

  for (let index = 0; index < 200; index++) collector.add({ serverName: `s${index}`, message: "down" });
  assert.equal(collector.count(), 100);
  collector.clear();
  assert.deepEqual(collector.list(), []);
});

test("metadata that is a text is sanitized whole", async (t) => {
  const { fail, records } = await start(t, { ...MANUAL, context: { metadata: secret("anthropic") } });
  fail(1);
  const [{ item }] = await records();
  assert.deepEqual(Object.keys(item.context.metadata), ["value"]);
  assert.match(item.context.metadata.value, /^\[\w+\]$/);
});

test("an error that is sent as it was thrown is explained first", async (t) => {
  const { reporter, records } = await start(t);
  assert.equal(await reporter.send(new Error("connect ECONNREFUSED 10.0.3.7:5432")), "sent");
  const [{ item }] = await records();
  assert.equal(item.kind, "network");
  assert.match(item.details, /^connect ECONNREFUSED \[/);
});
