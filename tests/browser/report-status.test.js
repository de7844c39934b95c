// The life cycle of what a user asks to send, in each browser.
/* global app */
import assert from "node:assert/strict";
import { test } from "node:test";
import { bundle } from "../support/browser.js";
import { createInbox, until } from "../support/inbox.js";
import { eventually, inEachBrowser } from "../support/webdriver.js";

const script = await bundle(`
  import { createDispatcher } from "softland";
  import arabic from "softland/locales/ar";
  import { createReporter, httpTransport } from "softland/report";
  import { mountNotices } from "softland/ui";
  import { walk } from "./tests/support/report-walk.js";

  const dispatcher = createDispatcher();
  function begin(options) {
    const reporter = createReporter({ transport: httpTransport("/reports"), batchWaitMs: Infinity, ...options });
    reporter.attach(dispatcher);
    mountNotices(dispatcher, { chat: document.querySelector("main"), reporter });
    app.isBegun = true;
  }
  function show({ message = "boom", requestId, msgId }) {
    dispatcher.showChatError({ status: 500, message, headers: { "x-request-id": requestId } }, { msgId });
  }
  window.app = { dispatcher, arabic, begin, show, walk };`);

const [SENDING, SENT, SAVED] = ["Sending…", "Sent. Thank you.", "Saved. It will be sent later."];
const SEEDS = 8;

const statusesIn = (all) => all.flatMap((it) => [...it.querySelectorAll("[role=status]")].map((it) => it.textContent));

inEachBrowser((openPage) => {
  async function open(t, options = {}) {
    const inbox = createInbox();
    const page = await openPage(t, script, "", { others: { "/reports": inbox.receive } });
    const begin = () => page.evaluate((options) => app.begin(options), options);
    await begin();
    return {
      inbox,
      page,
      async show(error = {}) {
        await page.evaluate((error) => app.show(error), error);
        await page.find("[aria-expanded=false]").evaluateAll((all) => all.forEach((it) => it.click()));
      },
      press: (name, place = 0) => page.find("button", name).evaluateAll((all, place) => all[place].click(), place),
      rate: (rating, place = 0) =>
        page.find("input", `${rating} out of 5`).evaluateAll((all, place) => all[place].click(), place),
      /** Of each notice, the rating's and then the report's. */
      says: (...statuses) =>
        eventually(async () => assert.deepEqual(await page.find(".feedback").evaluateAll(statusesIn), statuses)),
      async reload() {
        await page.evaluate(() => window.location.reload());
        await eventually(async () => assert.ok(await page.evaluate(() => !app.isBegun)));
        await begin();
      },
    };
  }

  /** The server answers once the result is called. */
  function hold(inbox) {
    const { promise, resolve } = Promise.withResolvers();
    inbox.answer = () => promise;
    return resolve;
  }

  test("a report's status follows it: sending, saved after a failure, and sent when it arrives", async (t) => {
    const { inbox, page, show, press, says } = await open(t);
    await show({ message: "not asked for" });
    await show({ message: "asked for" });
    const answer = hold(inbox);
    await press("Send report", 1);
    await says("", "", "", SENDING);
    answer(503);
    await says("", "", "", SAVED);

    inbox.answer = () => 204;
    // In small steps, which leave the upload its time.
    await eventually(async () => {
      await page.pass(1000);
      assert.deepEqual(await page.find(".feedback").evaluateAll(statusesIn), ["", "", "", SENT]);
    });
    assert.deepEqual(
      new Set(inbox.uploads.map(({ items }) => items.map((it) => it.details).join())),
      new Set(["asked for"]),
    );
  });

  test("a rating and a report that were saved go after a reload", async (t) => {
    const { inbox, show, press, rate, says, reload } = await open(t);
    inbox.answer = () => 503;
    await show({ msgId: "m1" });
    await rate(2);
    await press("Send feedback");
    await press("Send report");
    await says(SAVED, SAVED);

    inbox.answer = () => 204;
    await reload();
    await show({ msgId: "m1" });
    await says(SENT, "");
    await eventually(() =>
      assert.deepEqual(
        inbox.accepted.map(({ type }) => type),
        ["feedback", "report"],
      ),
    );
  });

  test("what is only in memory is not called saved", async (t) => {
    const { inbox, show, press, says } = await open(t, { database: false });
    inbox.answer = () => 503;
    await show();
    await press("Send report");
    await says("", "Not sent yet. Keep this page open.");
  });

  test("a rating that is changed on its way is not called sent until it is", async (t) => {
    const { inbox, show, press, rate, says } = await open(t);
    const ratings = () => inbox.accepted.map(({ rating }) => rating);
    await show({ msgId: "m1" });
    const answer = hold(inbox);
    await rate(1);
    await press("Send feedback");
    await until(() => inbox.uploads.length === 1);
    await rate(5);
    answer(204);
    // The report goes after the rating's answer has been read.
    await press("Send report");
    await says("", SENT);

    const answerAgain = hold(inbox);
    await press("Send feedback");
    await until(() => inbox.uploads.length === 3);
    await rate(3);
    await press("Send feedback");
    await says(SENDING, SENT);
    answerAgain(204);
    await says(SENT, SENT);
    assert.deepEqual(ratings(), [1, undefined, 5, 3]);
  });

  for (const msgId of [undefined, "m1"]) {
    test(`two notices ${msgId ? "of one message" : "of one error"} keep a rating each`, async (t) => {
      const { inbox, page, show, press, rate, says } = await open(t);
      await show({ msgId });
      await page.pass(60_000);
      await show({ msgId, message: msgId && "bang" });
      for (const place of [0, 1]) {
        await rate(1 + place, place);
        await press("Send feedback", place);
      }
      await says(SENT, "", SENT, "");
      const ids = inbox.accepted.map(({ eventId }) => eventId);
      assert.equal(new Set(ids).size, 2);
      if (msgId) assert.deepEqual(ids, ["m1", "m1#2"]);
    });
  }

  test("each press sends the notice's latest occurrence", async (t) => {
    const { inbox, show, press, says } = await open(t);
    await show({ requestId: "req_1", msgId: "m1" });
    await show({ requestId: "req_2", msgId: "m1" });
    await press("Send report");
    await says("", SENT);
    await show({ requestId: "req_3", msgId: "m1" });
    await press("Send report");
    await says("", SENT);
    assert.deepEqual(
      inbox.accepted.map(({ requestId }) => requestId),
      ["req_2", "req_3"],
    );
  });

  test("a change of language keeps the draft, the focus and the status", async (t) => {
    const { page, show, press, rate, says } = await open(t);
    await show({ msgId: "m1" });
    await press("Send report");
    await says("", SENT);
    await rate(4);
    const reason = page.find("textarea");
    await reason.click();
    await page.press(..."half");
    const words = await page.evaluate(() => (app.dispatcher.setLocale(app.arabic), app.arabic.messages));
    await says("", words["feedback.sent"]);
    assert.doesNotMatch(await page.find(".feedback").text(), /[a-z]/i);
    const fourth = page.find("input", words["feedback.rating"].replace("{rating}", 4));
    assert.equal(await fourth.evaluate(({ checked }) => checked), true);
    assert.deepEqual([await reason.evaluate(({ value }) => value), await reason.hasFocus()], ["half", true]);
  });

  test("through random errors, sends, ratings, failures and reloads, what was asked for arrives, and nothing else", async (t) => {
    const page = await openPage(t, script, "", { realTime: true });
    const totals = { owed: 0, unasked: 0 };
    for (let seed = 1; seed <= SEEDS; seed++) {
      const { faults, owed, unasked } = await page.evaluate((seed) => app.walk(seed), seed);
      assert.deepEqual(faults, [], `seed ${seed}`);
      totals.owed += owed;
      totals.unasked += unasked;
    }
    assert.ok(totals.owed > 3 * SEEDS && totals.unasked > 2, JSON.stringify(totals));
  });
});
