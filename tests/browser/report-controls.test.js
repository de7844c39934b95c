import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import axeCore from "axe-core";
import manifest from "../../package.json" with { type: "json" };
import { leaked } from "../cases/secrets.mjs";
import { bundle, launch } from "../support/browser.js";
import { secret } from "../support/cases.js";
import { startInbox } from "../support/inbox.js";
import { eventually } from "../support/webdriver.js";

/* global axe, dispatcher, reporter, show, german */
const script = await bundle(`
  import { createDispatcher } from "softland";
  import german from "softland/locales/de";
  import { createReporter, httpTransport } from "softland/report";
  import { mountNotices } from "softland/ui";

  const dispatcher = createDispatcher();
  const reporter = createReporter({ transport: httpTransport("/reports"), batchWaitMs: Infinity });
  reporter.attach(dispatcher);
  const unmount = mountNotices(dispatcher, { chat: document.querySelector("main"), reporter, conversationId: () => "c1" });

  function show(msgId) {
    dispatcher.showChatError(new Error("timed out reading /srv/app/notes.txt"), { source: "agent", msgId });
  }
  Object.assign(window, { dispatcher, reporter, show, german });`);

const PAGE = `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>Chat</title>
  <main><h1>Chat</h1></main><script type="module" src="/app.js"></script>`;

const browser = await launch();
after(() => browser.close());

async function start(t, msgId) {
  const inbox = await startInbox(t, { "/": PAGE, "/app.js": script });
  const page = await browser.newPage({ viewport: { width: 420, height: 420 } });
  t.after(() => page.close());
  await page.goto(inbox.url);
  await page.evaluate((msgId) => show(msgId), msgId);
  const press = (name) => page.getByRole("button", { name }).click();
  await press("Details");
  const says = (text) => page.getByRole("status").getByText(text).waitFor();
  return { inbox, page, press, says };
}

test("P5: a rating given by keyboard shows saved, and sent only once the server accepts it", async (t) => {
  const { inbox, page, press, says } = await start(t, "m1");
  inbox.answer = () => "drop";
  await page.getByRole("radio", { name: "1 out of 5" }).focus();
  for (const key of ["ArrowRight", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type("<b>ask</b> ana@example.com");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await says("Saved.");

  await page.reload();
  await page.evaluate(() => show("m1"));
  await press("Details");
  await says("Saved.");
  assert.ok(await page.getByRole("radio", { name: "2 out of 5" }).isChecked());
  let whileSending;
  inbox.answer = async () => {
    await says("Sending…");
    whileSending = await page.getByRole("status").allTextContents();
    return 204;
  };
  await press("Send feedback");
  await says("Sent.");
  assert.deepEqual(whileSending, ["Sending…", ""]);
  const sent = inbox.accepted.map(({ conversationId, eventId, rating, reason }) => [
    conversationId,
    eventId,
    rating,
    reason,
  ]);
  assert.deepEqual(sent, [["c1", "m1", 2, "<b>ask</b> [email]"]]);
});

test("a user can download a report, and send the same one by hand", async (t) => {
  const { inbox, page, press, says } = await start(t);
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download report")]);
  const report = await json(await download.createReadStream());
  assert.deepEqual(
    [report.source, report.details, report.stack[0].function],
    ["agent", "timed out reading [path]", "show"],
  );
  assert.equal(inbox.uploads.length, 0);

  inbox.answer = () => 403;
  for (const outcome of ["Saved.", "Saved.", "couldn't be sent"]) {
    await press("Send report");
    await says(outcome);
  }
  inbox.answer = () => 204;
  await press("Send report");
  await says("Sent. Thank you.");
  assert.deepEqual(inbox.accepted, [report]);

  await page.getByRole("radio", { name: "5 out of 5" }).check();
  await press("Send feedback");
  await page.getByText("Sent. Thank you.").nth(1).waitFor();
  assert.equal((await page.evaluate(() => reporter.feedbackOf("c1")))[0].eventId, report.id);
});

test("a download holds what support needs, of the latest occurrence, and no secret", async (t) => {
  const { page, press } = await start(t, "m1");
  const [key, code] = [secret("github_classic"), secret("opaque")];
  await page.evaluate(
    ({ key, code }) => {
      document.querySelector("main").replaceChildren();
      history.replaceState(null, "", `/chats/ana@example.com/7?code=${code}#${code}`);
      const message = `The export stopped: ${"a row was read, ".repeat(20)}but ${key} could not write the last column`;
      for (const id of ["req_1", "req_2"]) {
        const error = { status: 500, headers: { "x-request-id": id }, message };
        dispatcher.showChatError(error, { source: "agent", msgId: "m2" });
      }
    },
    { key, code },
  );
  await press("Details");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download report")]);
  const report = await json(await download.createReadStream());
  const { source, conversationId, requestId, count, version } = report;
  assert.deepEqual([source, conversationId, requestId, count, version], ["agent", "c1", "req_2", 2, manifest.version]);
  assert.equal(report.page, `${new URL(page.url()).origin}/chats/[email]/7`);
  assert.equal(report.browser, await page.evaluate(() => navigator.userAgent));
  assert.match(report.excerpt, /^The export stopped: .* could not write the last column$/);
  assert.ok(![key, code].some((value) => leaked(JSON.stringify(report), value)));
});

test("the controls follow the locale, and axe finds no fault in light or dark", async (t) => {
  const { page, press, says } = await start(t, "m1");
  await page.getByRole("radio", { name: "4 out of 5" }).check();
  await press("Send feedback");
  await says("Sent.");
  const question = await page.evaluate(
    () => (dispatcher.setLocale(german), show("m2"), german.messages["feedback.question"]),
  );
  await page.getByRole("button", { expanded: false }).click();
  await page.getByRole("radiogroup", { name: question }).nth(1).waitFor();
  await page.evaluate(axeCore.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.addStyleTag({ content: "html { background: Canvas; }" });
    const { violations, passes } = await page.evaluate(() => axe.run());
    assert.deepEqual(violations, []);
    assert.ok(passes.some(({ id, nodes }) => id === "label" && nodes.length === 11));
  }
});

test("the UI brings neither the reporter nor its controls", async () => {
  for (const sign of [/indexedDB/, /radiogroup/]) assert.match(script, sign);
  assert.doesNotMatch(await bundle('export * from "softland/ui";'), /indexedDB|radiogroup/);
});

test("on a phone, each status comes into view, and every control is a 44 px target", async (t) => {
  const { inbox, page, press } = await start(t, "m1");
  inbox.answer = () => "drop";
  await page.setViewportSize({ width: 360, height: 640 });
  await page.addStyleTag({ content: "main { height: 220px; overflow: auto }" });
  await page.getByRole("radio", { name: "2 out of 5" }).check();
  for (const [place, name] of ["Send feedback", "Send report"].entries()) {
    await page.getByRole("button", { name }).evaluate((it) => it.scrollIntoView({ block: "end" }));
    await press(name);
    const status = page.getByRole("status").nth(place);
    await status.getByText("Saved.").waitFor();
    await eventually(async () => {
      const [box, log] = [await status.boundingBox(), await page.locator("main").boundingBox()];
      assert.ok(box.y >= log.y && box.y + box.height <= log.y + log.height, name);
    });
  }
  const sides = await page
    .locator(".card :is(button, input, textarea)")
    .evaluateAll((all) => all.map((it) => Math.min(it.offsetWidth, it.offsetHeight)));
  assert.deepEqual([sides.length, Math.min(...sides)], [12, 44]);
});
