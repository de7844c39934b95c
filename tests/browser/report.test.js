import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { leaked } from "../cases/secrets.mjs";
import { bundle, launch } from "../support/browser.js";
import { secret } from "../support/cases.js";
import { startInbox, until } from "../support/inbox.js";

/* global begin, dispatcher, reporter, fail, heard, inDatabase */
const script = await bundle(`
  import { createDispatcher } from "softland";
  import { createReporter, httpTransport } from "softland/report";

  window.begin = (options) => {
    window.dispatcher = createDispatcher();
    window.reporter = createReporter({ transport: httpTransport("/reports"), ...options });
    reporter.attach(dispatcher, { uncaught: true });
  };
  window.fail = (count, from = 0, metadata) => {
    for (let index = from; index < from + count; index++) dispatcher.trackError("step " + index + " broke", { metadata });
  };
  window.crash = function crash() {
    throw new TypeError("widget is not a function");
  };

  // Puts { store: [[key, value]] } in the database, with none of the package's code, and gives all that it then holds.
  window.inDatabase = async (stores = {}, version) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const request = indexedDB.open("softland", version);
    request.onupgradeneeded = () => {
      for (const name in stores) if (!request.result.objectStoreNames.contains(name)) request.result.createObjectStore(name);
    };
    const database = await done(request);
    const contents = {};
    for (const name of database.objectStoreNames) {
      const store = database.transaction(name, "readwrite").objectStore(name);
      for (const [key, value] of stores[name] ?? []) store.put(value, key);
      const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
      contents[name] = keys.map((key, index) => [key, values[index]]);
    }
    database.close();
    return contents;
  };`);

const FILES = { "/": '<!doctype html><script type="module" src="/app.js?build=7"></script>', "/app.js": script };
const MANUAL = { batchWaitMs: Infinity };
const RATING = { conversationId: "c1", eventId: "m1", rating: 2 };

const browser = await launch();
after(() => browser.close());

async function start(t) {
  const inbox = await startInbox(t, FILES);
  const context = await browser.newContext();
  t.after(() => context.close());
  /** A new tab, with a reporter unless `options` is null. */
  async function visit(options = {}) {
    const page = await context.newPage();
    await page.goto(inbox.url);
    if (options) await page.evaluate((options) => begin(options), options);
    return page;
  }
  return { inbox, context, visit };
}

const outboxOf = (page) => page.evaluate(() => reporter.outbox());
const progressOf = async (page) => (await outboxOf(page)).records.map(({ state, attempts }) => `${state} ${attempts}`);
const flush = (page) => page.evaluate(() => reporter.flush());
const idsOf = (items) => items.map(({ id }) => id);
const totalOf = (reports) => reports.reduce((sum, { count }) => sum + count, 0);

test("P1: a report made offline survives the page, and is sent on the next visit", async (t) => {
  const { inbox, context, visit } = await start(t);
  const page = await visit();
  await context.setOffline(true);
  await page.evaluate(() => fail(1));
  for (let round = 0; round < 5; round++) await flush(page);
  assert.deepEqual(await progressOf(page), ["saved 0"]);
  const { records, storage } = await outboxOf(page);
  assert.equal(storage, "indexeddb");
  await page.close();

  await context.setOffline(false);
  assert.equal(inbox.uploads.length, 0);
  await visit();
  await until(() => inbox.accepted.length > 0);
  assert.deepEqual(inbox.accepted, [records[0].item]);
});

test("P2: a failed send keeps the report while the browser is online, and a repeat does not stop its resend", async (t) => {
  const { inbox, visit } = await start(t);
  const page = await visit(MANUAL);
  for (const answer of ["drop", 503, 204]) {
    inbox.answer = () => answer;
    assert.ok(await page.evaluate(() => (fail(1), navigator.onLine)));
    await flush(page);
  }
  assert.deepEqual(
    inbox.accepted.map(({ id, count }) => [id, count]),
    [[inbox.uploads[0].items[0].id, 3]],
  );
});

test("P3: flush and coming online skip our backoff, but not the server's limit, even in a new tab", async (t) => {
  const { inbox, context, visit } = await start(t);
  // With the clock stopped, no backoff can run out.
  await context.clock.setFixedTime(Date.now());
  const page = await visit();
  const answers = [403, 503, { status: 429, headers: { "retry-after": "600" } }];
  inbox.answer = () => answers.shift() ?? 204;
  await page.evaluate(() => fail(1));
  await until(async () => (await progressOf(page))[0] === "saved 1");
  await context.setOffline(true);
  await page.waitForFunction(() => !navigator.onLine);
  await context.setOffline(false);
  await until(async () => (await outboxOf(page)).records[0].lastError === "HTTP 503");
  await flush(page);
  assert.equal(inbox.uploads.length, 3);
  await flush(page);
  await flush(await visit());
  assert.equal(inbox.uploads.length, 3);
});

test("P4: two tabs that flush at once send each report once", async (t) => {
  const { inbox, visit } = await start(t);
  const tabs = [await visit({ batchSize: 5 }), await visit({ batchSize: 5 })];
  await Promise.all(tabs.map((tab, index) => tab.evaluate((from) => fail(40, from), index * 20)));
  await Promise.all([...tabs, ...tabs].map(flush));
  // Repeats that came during an upload are left for the next.
  await flush(tabs[0]);
  assert.equal(new Set(inbox.accepted.map(({ details }) => details)).size, 60);
  assert.equal(new Set(idsOf(inbox.accepted)).size, inbox.accepted.length);
  assert.equal(totalOf(inbox.accepted), 80);
});

test("P4: a tab's first upload waits for the lock", async (t) => {
  const { inbox, visit } = await start(t);
  const sending = await visit();
  const answer = Promise.withResolvers();
  inbox.answer = () => answer.promise;
  await sending.evaluate(() => fail(1));
  await until(() => inbox.uploads.length === 1);
  const opened = await visit();
  const isWaiting = () => opened.evaluate(async () => (await navigator.locks.query()).pending.length > 0);
  await until(async () => inbox.uploads.length > 1 || (await isWaiting()));
  answer.resolve(204);
  await flush(opened);
  assert.equal(inbox.uploads.length, 1);
});

test("what a user asked for goes when the browser is back online, and nothing else does", async (t) => {
  const { inbox, context, visit } = await start(t);
  // With the clock stopped, no backoff can run out.
  await context.clock.setFixedTime(Date.now());
  const page = await visit(MANUAL);
  await context.setOffline(true);
  await page.waitForFunction(() => !navigator.onLine);
  await page.evaluate(() => fail(2));
  assert.equal(await page.evaluate(() => reporter.send(new Error("asked for"))), "saved");
  assert.equal(await page.evaluate((rating) => reporter.feedback(rating), RATING), "saved");
  await context.setOffline(false);
  await until(async () => (await progressOf(page)).join() === "saved 0,saved 0,sent 1,sent 1");
  assert.deepEqual(
    inbox.accepted.map(({ details, rating }) => details ?? rating),
    [2, "asked for"],
  );
});

test("each visit tries what was asked for, but leaves its last attempt to its time", async (t) => {
  const { inbox, context, visit } = await start(t);
  await context.clock.setFixedTime(Date.now());
  inbox.answer = () => 403;
  await (await visit(MANUAL)).evaluate((rating) => reporter.feedback(rating), RATING);
  const second = await visit(MANUAL);
  await until(async () => (await progressOf(second))[0] === "saved 2");
  const third = await visit(MANUAL);
  // It takes its turn after the visit's own.
  await third.evaluate(() => reporter.send(new Error("later")));
  assert.deepEqual(await progressOf(third), ["saved 2", "saved 1"]);
});

test("a watcher hears when another tab delivers, or clears", async (t) => {
  const { inbox, context, visit } = await start(t);
  await context.clock.setFixedTime(Date.now());
  const [asking, other] = [await visit(MANUAL), await visit(MANUAL)];
  const rate = (rating) => asking.evaluate((rating) => reporter.feedback(rating), rating);
  const hears = (statuses) => until(async () => (await asking.evaluate(() => heard.join())) === statuses);
  await asking.evaluate((rating) => {
    window.heard = [];
    reporter.watch(rating, (status) => heard.push(status));
  }, RATING);
  inbox.answer = () => 503;
  await rate(RATING);
  inbox.answer = () => 204;
  await flush(other);
  await hears("sending,saved,sent");
  inbox.answer = () => 503;
  await rate({ ...RATING, rating: 5 });
  await other.evaluate(() => reporter.clear());
  await hears("sending,saved,sent,sending,saved,failed");
});

test("P4: when a tab closes in mid-upload, another resends under the same id", async (t) => {
  const { inbox, visit } = await start(t);
  const [closing, staying] = [await visit(), await visit(MANUAL)];
  inbox.answer = () => (inbox.uploads.length === 1 ? new Promise(() => {}) : 204);
  await closing.evaluate(() => fail(3));
  await until(() => inbox.uploads.length === 1);
  const flushed = flush(staying);
  await until(() => staying.evaluate(async () => (await navigator.locks.query()).pending.length === 1));
  await closing.close();
  await flushed;
  assert.deepEqual(inbox.accepted, inbox.uploads[0].items);
  assert.deepEqual(await progressOf(staying), ["sent 1", "sent 1", "sent 1"]);
});

test("P5: feedback is sent only once the server has accepted it, and a later visit reads it back", async (t) => {
  const { inbox, visit } = await start(t);
  const page = await visit(MANUAL);
  const states = async (page) => (await page.evaluate(() => reporter.feedbackOf("c1"))).map(({ state }) => state);
  const rate = (eventId) => page.evaluate((rating) => reporter.feedback(rating), { ...RATING, eventId });
  inbox.answer = () => 403;
  assert.equal(await rate("refused"), "saved");
  await flush(page);
  await flush(page);
  inbox.answer = () => "drop";
  assert.equal(await rate("offline"), "saved");
  let whileSending;
  inbox.answer = async ({ items }) => {
    if (items.some(({ eventId }) => eventId === "offline")) return "drop";
    whileSending = await states(page);
    return 204;
  };
  assert.equal(await rate("accepted"), "sent");
  assert.deepEqual(whileSending, ["failed", "saved", "saved"]);
  assert.deepEqual(await states(await visit(MANUAL)), ["failed", "saved", "sent"]);
});

test("P6: reports go to the app's own origin, with its cookies and without the page's address", async (t) => {
  const { inbox, visit } = await start(t);
  const page = await visit();
  await page.evaluate(() => {
    document.cookie = "visitor=1";
    history.replaceState(null, "", "/reset?code=1234");
    fail(1);
  });
  await until(() => inbox.accepted.length === 1);
  const [{ headers }] = inbox.uploads;
  assert.deepEqual(
    [headers["sec-fetch-site"], headers.cookie, headers.referer],
    ["same-origin", "visitor=1", `${inbox.url}/`],
  );
});

test("P7: a batch over 70 KiB and a burst of 60 arrive while the page's keepalive budget is used up", async (t) => {
  const { inbox, visit } = await start(t);
  inbox.answer = ({ path }) => (path === "/beacon" ? new Promise(() => {}) : 204);
  const page = await visit();
  const beacons = await page.evaluate(() =>
    [65_536, 1].map((size) => navigator.sendBeacon("/beacon", "x".repeat(size))),
  );
  assert.deepEqual(beacons, [true, false]);
  await page.evaluate(() => fail(60, 0, { log: "word ".repeat(800) }));
  await until(() => inbox.accepted.length === 60);
  assert.ok(inbox.uploads.some(({ body }) => body.length > 70 << 10));
});

test("a page that is hidden stops waiting for its batch to fill", async (t) => {
  const { inbox, visit } = await start(t);
  const page = await visit({ batchWaitMs: 3_600_000 });
  await page.evaluate(() => {
    fail(2);
    // Headless tabs are always visible.
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
  await until(() => inbox.accepted.length === 2);
});

test("1,000 reports through a server that fails a fifth of its requests: each is delivered once", async (t) => {
  const { inbox, visit } = await start(t);
  let seed = 8;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  let failures = 0;
  inbox.answer = () => (random() < 0.2 ? [500, 503, "drop"][failures++ % 3] : 204);
  const page = await visit({ batchSize: 10 });
  for (let from = 0; from < 1000; from += 100) await page.evaluate((from) => fail(100, from), from);
  while ((await progressOf(page)).some((it) => it.startsWith("saved"))) await flush(page);

  const { records, dropped } = await outboxOf(await visit(MANUAL));
  const itemsIn = (state) => records.filter((record) => record.state === state).map(({ item }) => item);
  assert.equal(new Set(records.map(({ item }) => item.details)).size, 1000);
  assert.deepEqual(idsOf(inbox.accepted).sort(), idsOf(itemsIn("sent")).sort());
  assert.deepEqual([itemsIn("sent").length, dropped], [1000, 0]);
  assert.ok(failures > inbox.uploads.length / 10);
  t.diagnostic(`${failures} of ${inbox.uploads.length} requests failed; ${inbox.accepted.length} reports delivered`);
});

test("a full store keeps reports in memory, sends them, and writes them once there is room", async (t) => {
  const { inbox, context, visit } = await start(t);
  const page = await visit(null);
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: inbox.url, quotaSize: 100_000 });
  await page.evaluate((options) => (begin(options), fail(1)), MANUAL);
  assert.equal((await outboxOf(page)).storage, "indexeddb");
  await page.evaluate(() => fail(30, 1, { log: Array.from({ length: 3000 }, () => Math.floor(Math.random() * 1e6)) }));
  assert.equal((await outboxOf(page)).storage, "memory");
  await flush(page);
  await flush(page);
  assert.equal(inbox.accepted.length, 31);

  await devtools.send("Storage.overrideQuotaForOrigin", { origin: inbox.url });
  await until(async () => (await outboxOf(page)).storage === "indexeddb");
  assert.deepEqual(await progressOf(await visit(MANUAL)), new Array(31).fill("sent 1"));
});

test("clear() empties a full store, for every tab", async (t) => {
  const { inbox, context, visit } = await start(t);
  const page = await visit(null);
  const devtools = await context.newCDPSession(page);
  const setQuota = (quotaSize) => devtools.send("Storage.overrideQuotaForOrigin", { origin: inbox.url, quotaSize });
  await setQuota(100_000);
  await page.evaluate((options) => (begin(options), fail(3)), MANUAL);
  assert.equal((await outboxOf(page)).storage, "indexeddb");
  const other = await visit(MANUAL);
  assert.equal((await outboxOf(other)).records.length, 3);

  // The browser asks for the quota again only when a write is larger than what it last heard was left.
  await setQuota(1);
  await page.evaluate(() => fail(30, 3, { log: Array.from({ length: 3000 }, () => Math.floor(Math.random() * 1e6)) }));
  assert.equal((await outboxOf(page)).storage, "memory");
  await page.evaluate(() => reporter.clear());
  assert.deepEqual((await page.evaluate(() => inDatabase())).records, []);
  assert.deepEqual([await progressOf(page), await progressOf(other)], [[], []]);
});

test("a refused store, as in a sandboxed frame, falls back to memory", async (t) => {
  const { inbox, visit } = await start(t);
  inbox.answer = () => ({ status: 204, headers: { "access-control-allow-origin": "*" } });
  const page = await visit(null);
  await page.evaluate(() => (document.body.innerHTML = '<iframe sandbox="allow-scripts" srcdoc="<p>"></iframe>'));
  const frame = await (await page.$("iframe")).contentFrame();
  await frame.waitForSelector("p", { state: "attached" });
  await frame.addScriptTag({ content: script });
  await assert.rejects(
    frame.evaluate(() => indexedDB.open("softland")),
    /SecurityError/,
  );
  await frame.evaluate((url) => {
    begin({ transport: (items) => fetch(url, { method: "POST", body: JSON.stringify({ items }) }) });
    fail(2);
  }, inbox.endpoint);
  await flush(frame);
  assert.deepEqual([await progressOf(frame), (await outboxOf(frame)).storage], [["sent 1", "sent 1"], "memory"]);
  assert.equal(inbox.accepted.length, 2);
});

test("a database that is deleted under the reporter is made again", async (t) => {
  const page = await (await start(t)).visit(MANUAL);
  await outboxOf(page);
  await page.evaluate(() => new Promise((resolve) => (indexedDB.deleteDatabase("softland").onsuccess = resolve)));
  await page.evaluate(() => fail(1));
  const { records, storage } = await outboxOf(page);
  assert.deepEqual([records.length, storage], [1, "indexeddb"]);
});

test("damaged records are dropped and counted; those of a newer version are left untouched", async (t) => {
  const { inbox, visit } = await start(t);
  const page = await visit(MANUAL);
  await page.evaluate(() => (fail(3), reporter.outbox()));
  const [cut, twisted] = (await page.evaluate(() => inDatabase())).records;
  cut[1].json = cut[1].json.slice(0, 99);
  twisted[1].json = twisted[1].json.replace('"stack":[]', '"stack":7');
  const newer = ["newer", { version: 2, anything: [1] }];
  const stores = { records: [cut, twisted, ["null", null], [5, "text"], newer], ledgers: [[1, "?"], newer], added: [] };
  await page.evaluate((stores) => inDatabase(stores, 2), stores);

  await flush(page);
  assert.deepEqual([inbox.accepted.length, (await outboxOf(page)).dropped], [1, 4]);
  await page.evaluate(() => reporter.clear());
  const { records, ledgers } = await page.evaluate(() => inDatabase());
  assert.deepEqual([records, ledgers[1]], [[newer], newer]);
});

const fixtureOf = (name) => JSON.parse(readFileSync(new URL(`../cases/outbox-${name}.json`, import.meta.url), "utf8"));

test("of a store that does not say what was asked for, only the ratings go by themselves", async (t) => {
  const fixture = fixtureOf("v1");
  const { inbox, context, visit } = await start(t);
  await context.clock.setFixedTime(fixture.now + 600_000);
  const page = await visit(null);
  await page.evaluate((stores) => inDatabase(stores, 1), fixture.stores);
  await page.evaluate((options) => begin(options), MANUAL);
  await until(() => inbox.accepted.length > 0);
  await page.evaluate(() => (dispatchEvent(new Event("online")), reporter.send(new Error("asked for"))));
  assert.deepEqual(
    inbox.accepted.map(({ details, rating }) => details ?? rating),
    [2, "asked for"],
  );
});

for (const [name, reasons] of [
  ["v1", ["Ça ne marche pas 😕"]],
  ["ca12fc8", [undefined, "请求超时 😕"]],
]) {
  test(`the store in outbox-${name}.json opens whole, and what it had not sent is sent`, async (t) => {
    const fixture = fixtureOf(name);
    const { inbox, context, visit } = await start(t);
    await context.clock.setFixedTime(fixture.now);
    const page = await visit(null);
    await page.evaluate((stores) => inDatabase(stores, 1), fixture.stores);
    await page.evaluate((options) => begin(options), MANUAL);
    assert.deepEqual(await outboxOf(page), fixture.outbox);
    const ratings = await page.evaluate(() => reporter.feedbackOf("c1"));
    assert.deepEqual(
      ratings.map(({ reason }) => reason),
      reasons,
    );

    await flush(page);
    assert.equal(inbox.uploads.length, 0, "the stored pause holds");
    await context.clock.setFixedTime(fixture.now + 600_000);
    await flush(page);
    await page.evaluate(() => reporter.resend());
    const unsent = fixture.outbox.records.filter(({ state }) => state !== "sent").map(({ item }) => item);
    assert.deepEqual(new Set(inbox.accepted), new Set(unsent));
  });
}

test("uncaught errors and rejections are reported with the page's frames", async (t) => {
  const { inbox, visit } = await start(t);
  const page = await visit();
  await page.addScriptTag({ content: "setTimeout(crash); Promise.reject('nobody waited');" });
  await until(() => inbox.accepted.length === 2);
  const from = (source) => inbox.accepted.find((report) => report.source === source);
  assert.equal(from("unhandled-rejection").details, "nobody waited");
  const { details, stack } = from("uncaught-error");
  assert.match(details, /widget is not a function/);
  assert.equal(stack[0].function, "crash");
  assert.match(stack[0].script, /\/app\.js$/);
  assert.match(script.split("\n")[stack[0].line - 1], /throw new TypeError/);
});

test("N6: no planted secret is in storage or on the wire", async (t) => {
  const formats = ["openai_project", "anthropic", "github_classic", "aws_key_id", "slack_bot", "huggingface"];
  const keys = formats.map((format) => secret(format));
  const [own, password] = [secret("opaque"), secret("password")];
  const planted = `saw ${keys.join(" ")} ${own} postgres://app:${password}@db.internal/app`;
  const { inbox, visit } = await start(t);
  inbox.answer = () => ({ status: 500, body: planted });
  const metadata = { planted, password, [planted]: [{ planted }] };
  const context = { sessionId: planted, userId: planted, operation: planted, metadata };
  const page = await visit({ ...MANUAL, secrets: [own], context });
  await page.evaluate(
    async ({ planted, metadata, key }) => {
      const stack = `Error\n    at ${key} (https://app.example/a.js?key=${metadata.password}:1:2)`;
      dispatcher.showChatError(Object.assign(new Error(planted), { stack }), {
        source: planted,
        msgId: planted,
        metadata,
      });
      await reporter.feedback({ conversationId: planted, eventId: planted, rating: 1, reason: planted });
      const names = [
        "source",
        "kind",
        "severity",
        "message",
        "details",
        "code",
        "status",
        "requestId",
        "count",
        "extra",
      ];
      const frames = [{ function: planted, script: planted, line: planted, extra: planted }];
      await reporter.send({ ...Object.fromEntries(names.map((name) => [name, planted])), stack: frames });
      await reporter.flush();
    },
    { planted, metadata, key: keys[2] },
  );
  const stored = await page.evaluate(() => inDatabase());
  assert.equal(stored.records.filter(([, { json }]) => json.includes('"lastError":"HTTP 500 saw [')).length, 3);
  const everything = JSON.stringify([stored, inbox.uploads]);
  assert.deepEqual(
    [...keys, own, password].filter((value) => leaked(everything, value)),
    [],
  );
});
