// Outages and repeats, in each browser, on a clock that the test moves.
/* global app */
import assert from "node:assert/strict";
import { test } from "node:test";
import { bundle } from "../support/browser.js";
import { createInbox } from "../support/inbox.js";
import { eventually, inEachBrowser } from "../support/webdriver.js";

const script = await bundle(`
  import { createDispatcher } from "softland";
  import { createReporter, httpTransport, sentryTransport } from "softland/report";

  const app = (window.app = { dispatcher: createDispatcher(), events: [], statuses: [] });
  app.dispatcher.on("report", (event) => app.events.push(event));
  app.begin = (service) => {
    const sentry = { dsn: "https://public@sentry.example/42", tunnel: "/tunnel" };
    const transport = service === "sentry" ? sentryTransport(sentry) : httpTransport("/reports");
    app.reporter = createReporter({ transport });
    app.reporter.attach(app.dispatcher);
  };
  app.rate = () => {
    const rating = { conversationId: "c1", eventId: "m1", rating: 2 };
    app.reporter.watch(rating, (status) => app.statuses.push(status));
    return app.reporter.feedback(rating);
  };
  // An upload holds the lock, and the clock must not time it out.
  app.settle = async () => {
    await app.reporter.outbox();
    await navigator.locks.request("softland:softland", () => {});
  };`);

const MINUTE_MS = 60_000;

inEachBrowser((openPage) => {
  async function open(t, service) {
    const inbox = createInbox();
    const page = await openPage(t, script, "", { others: { "/reports": inbox.receive, "/tunnel": inbox.receive } });
    await page.evaluate((service) => app.begin(service), service);
    const settle = () => page.evaluate(() => app.settle());
    /** Lets `ms` go by, in steps that are shorter than an upload's time limit. */
    const pass = (ms) =>
      page.evaluate(async (ms) => {
        for (let left = ms; left > 0; left -= 5000) {
          await app.settle();
          await window.probe.pass(Math.min(left, 5000));
        }
        await app.settle();
      }, ms);
    return {
      inbox,
      page,
      pass,
      fail: (message) => page.evaluate((message) => void app.dispatcher.trackError(message), message).then(settle),
      states: () => page.evaluate(async () => (await app.reporter.outbox()).records.map(({ state }) => state)),
      statuses: () => page.evaluate(() => app.statuses),
    };
  }

  test("a rating and a report outlast half an hour of 503s, 408s and 429s", async (t) => {
    const { inbox, page, pass, fail, states, statuses } = await open(t);
    inbox.answer = () => [503, 408, 429, 500][inbox.uploads.length % 4];
    assert.equal(await page.evaluate(() => app.rate()), "saved");
    await fail("the export stopped");
    await pass(30 * MINUTE_MS);
    assert.deepEqual(await states(), ["saved", "saved"]);
    assert.ok(inbox.uploads.length > 8 && inbox.uploads.length < 25, `${inbox.uploads.length} requests`);

    inbox.answer = () => 204;
    await pass(6 * MINUTE_MS);
    assert.deepEqual(await states(), ["sent", "sent"]);
    assert.deepEqual(await statuses(), ["sending", "saved", "sent"]);
  });

  test("a report that always breaks the server holds up no other", async (t) => {
    const { inbox, page, pass, fail, states } = await open(t);
    inbox.answer = ({ body }) => (body.includes("poison") ? 500 : 204);
    await page.evaluate(() => ["poison", "beside it"].forEach((message) => app.dispatcher.trackError(message)));
    await pass(MINUTE_MS);
    assert.deepEqual(await states(), ["saved", "sent"]);
    await pass(10 * MINUTE_MS);
    await fail("long after");
    await pass(1);
    assert.deepEqual(await states(), ["saved", "sent", "sent"]);
  });

  test("Sentry's 503 is not retried: the user is told at once, and the record stays for resend", async (t) => {
    const { inbox, page, pass, states, statuses } = await open(t, "sentry");
    inbox.answer = () => 503;
    assert.equal(await page.evaluate(() => app.rate()), "failed");
    assert.deepEqual(await statuses(), ["sending", "failed"]);
    await pass(6 * MINUTE_MS);
    assert.equal(inbox.uploads.length, 1);
    inbox.answer = () => 200;
    await page.evaluate(() => app.reporter.resend());
    assert.deepEqual(await states(), ["sent"]);
  });

  test("five equal errors 30 ms apart all arrive, in two requests, and a download counts five", async (t) => {
    const { inbox, page, pass, fail } = await open(t);
    const previewed = () => page.evaluate(async () => (await app.reporter.preview(app.events.at(-1))).count);
    for (let left = 5; left > 0; left--) await fail("the export stopped").then(() => pass(30));
    assert.equal(await previewed(), 5);
    await pass(2000);
    await eventually(() => assert.equal(inbox.accepted.length, 2));
    const [first, second] = inbox.accepted;
    assert.deepEqual([first.count, second.count, inbox.uploads.length], [1, 4, 2]);
    assert.deepEqual([first.id === second.id, first.fingerprint === second.fingerprint], [false, true]);
    assert.equal(await previewed(), 5);
  });
});
