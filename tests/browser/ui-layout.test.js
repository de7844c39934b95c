// How notices look, where they stand, and where the focus goes.
/* global app, probe */
import assert from "node:assert/strict";
import { test } from "node:test";
import { EXPIRED, NO_CREDIT, PHONE, SERVER, STEPS, TOOL, isCovered, limited, openNotices } from "../support/notices.js";
import { eventually, inEachBrowser } from "../support/webdriver.js";

/** The boxes of what matches, once nothing moves. */
const boxesOf = (page, selector) =>
  page.find(selector).evaluateAll((all) => {
    probe.aim(document.body);
    return all.map((it) => it.getBoundingClientRect().toJSON());
  });

const addStyles = (page, text) =>
  page.evaluate((text) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    document.adoptedStyleSheets = [sheet];
  }, text);

const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.localName);

inEachBrowser((openPage) => {
  const open = (t, options) => openNotices(openPage, t, options);

  for (const [edge, inset] of Object.entries({ top: "0 auto", bottom: "auto 0" })) {
    test(`toasts at the ${edge} stack behind the newest, and fan out under the pointer or the focus`, async (t) => {
      const { page, send } = await open(t);
      await addStyles(page, `:root { --softland-inset-block: ${inset} }`);
      await send(SERVER, NO_CREDIT, limited(20));
      /** How far each card reaches past the one before it, away from the edge. */
      async function reaches() {
        const ends = (await boxesOf(page, "li .card")).map(({ top, bottom }) => (edge === "top" ? bottom : -top));
        return [ends[1] - ends[0], ends[2] - ends[1]].map(Math.round);
      }
      const isFanned = () => eventually(async () => assert.ok(Math.min(...(await reaches())) > 80));
      const isStacked = () => eventually(async () => assert.deepEqual(await reaches(), [9, 9]));
      await isStacked();
      assert.equal(await page.find("li strong").text(), "Too many requests");
      await page.find("li .card").hover();
      await isFanned();
      await page.point(0, 350);
      await isStacked();
      await page.press("F8");
      await isFanned();
    });
  }

  test("a toast that fails a new turn comes to the front", async (t) => {
    const { page, send } = await open(t);
    await send(SERVER, NO_CREDIT);
    assert.deepEqual(await page.find(".behind strong").texts(), ["Server problem"]);
    await send({ type: "state", state: "running" }, SERVER);
    assert.deepEqual(await page.find(".behind strong").texts(), ["Usage limit reached"]);
  });

  test("a chat notice is one row, also where its parent shrinks to fit, and its details are behind a button", async (t) => {
    const { page, send, button } = await open(t, { handles: ["resume"] });
    await addStyles(page, "#m1 { width: fit-content }");
    await send(STEPS);
    const [[card], [message], [action]] = await Promise.all(
      [".card", ".message", ".action"].map((it) => boxesOf(page, it)),
    );
    assert.ok(card.height < 92 && action.left >= message.right, JSON.stringify(card));
    assert.equal(await page.find("pre").count(), 0);
    await button("Details").click();
    assert.deepEqual([await page.find("pre").count(), await page.find("[aria-expanded=true]").count()], [1, 1]);
  });

  for (const size of [PHONE, { width: 1200, height: 700 }]) {
    test(`at ${size.width} px, every button is a target of 44 px that no other overlaps`, async (t) => {
      const { page, send } = await open(t, { handles: ["resume", "billing", "sign-in"], size });
      await send(NO_CREDIT, TOOL, STEPS, EXPIRED);
      for (const place of ["li", "#m1", "dialog[open]>div"]) {
        const boxes = await boxesOf(page, `${place} .card>button`);
        assert.ok(boxes.length >= 3 && boxes.every(({ width, height }) => Math.min(width, height) > 43.9), place);
        const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 1;
        assert.ok(!boxes.some((a) => boxes.some((b) => a !== b && overlap(a, b))), place);
      }
    });
  }

  test("the mildest failure's icon is grey, not an info blue", async (t) => {
    const { page, send } = await open(t);
    await send(TOOL);
    const channels = (await page.find(".icon").evaluate((it) => getComputedStyle(it).color)).match(/\d+/g).map(Number);
    assert.ok(Math.max(...channels) - Math.min(...channels) < 20);
  });

  test("a page styles the parts by name, severity and kind, also while the session dialog is open", async (t) => {
    const { page, send } = await open(t, { handles: ["billing", "resume", "sign-in"] });
    const names = [
      "toaster",
      "dialog",
      "card",
      "icon",
      "title",
      "count",
      "message",
      "action",
      "toggle",
      "details",
      "dismiss",
    ];
    const rules = names.map((name, index) => `[data-softland]::part(${name}) { tab-size: ${20 + index} }`);
    await addStyles(page, `${rules.join("")} [data-softland=toasts]::part(card medium quota) { color: rgb(1, 2, 3) }`);
    await send(NO_CREDIT, NO_CREDIT, STEPS, EXPIRED);
    await page.find(".toggle").evaluate((it) => it.click());
    const styleOf = (selector, name) => page.find(selector).evaluate((it, name) => getComputedStyle(it)[name], name);
    for (const [index, name] of names.entries())
      assert.equal(await styleOf(`.${name}`, "tabSize"), `${20 + index}`, name);
    assert.equal(await styleOf("li .card", "color"), "rgb(1, 2, 3)");
  });

  test("a notice without a title shows, and is announced by, its message alone", async (t) => {
    const { page, tell, pass, spoken } = await open(t);
    await tell("show", { message: "Pick a model first." });
    await pass(300);
    assert.deepEqual(
      await page.find(".card", "Pick a model first.").evaluate((it) => it.innerText.trim()),
      "Pick a model first.",
    );
    assert.deepEqual(await spoken(), ["Warning: Pick a model first."]);
  });

  test("an app's own label is on the action's button", async (t) => {
    const { page, button } = await open(t, { mount: null });
    await page.evaluate(() => {
      const seats = { kind: "quota", action: "billing", label: "Add seats", message: "All {seats} seats are taken." };
      const dispatcher = app.createDispatcher({ codes: { SEAT_LIMIT: seats } });
      app.mountNotices(dispatcher, { actions: { billing() {} } });
      dispatcher.showErrorToast({ code: "SEAT_LIMIT", params: { seats: 5 } });
      dispatcher.setLocale({ tag: "de", messages: {} });
    });
    assert.deepEqual(
      [await button("Add seats").count(), await page.find(".message").text()],
      [1, "All 5 seats are taken."],
    );
  });

  test("Reload needs no handler", async (t) => {
    const { page, tell, button } = await open(t);
    await tell("showErrorToast", { type: "urn:softland:conflict", reason: "stale_page" });
    await page.evaluate(() => (app.isOld = true));
    await page.find(".action").click();
    await eventually(async () => assert.equal(await page.evaluate(() => app.isOld ?? false), false));
    assert.equal(await button("First").count(), 1);
  });

  for (const order of ["before", "after"]) {
    test(`on a phone, a toast uncovers a button that is focused ${order} it comes`, async (t) => {
      const { page, send, button } = await open(t, { size: PHONE });
      if (order === "after") await send(SERVER);
      if (order === "after") assert.equal(await isCovered(page, "#first"), true);
      await button("First").evaluate((it) => it.focus());
      if (order === "before") await send(SERVER);
      assert.equal(await isCovered(page, "#first"), false);
    });

    test(`a toast is usable over a modal in a shadow root that opens ${order} it`, async (t) => {
      const { page, send, button, calls } = await open(t, { handles: ["billing"] });
      if (order === "after") await send(NO_CREDIT);
      await page.evaluate(() => {
        const [opener, modal] = ["first", "modal"].map((id) => document.getElementById(id));
        document.getElementById("m2").attachShadow({ mode: "open" }).append(opener, modal);
        opener.onclick = () => modal.showModal();
        opener.focus();
        opener.click();
      });
      if (order === "before") await send(NO_CREDIT);
      await button("View billing").click();
      assert.deepEqual(await calls(), [["billing", "quota", null]]);
      await send(NO_CREDIT);
      await page.find("#modal").evaluate((it) => it.remove());
      await button("View billing").aim();
    });
  }

  for (const [what, [lose, expected]] of Object.entries({
    "the notice is dismissed": [({ page }) => page.press("Tab", "Tab", "Enter"), "first"],
    "its action is taken": [({ page }) => page.press("Enter"), "first"],
    "the control before it is gone too": [
      ({ page }) => page.evaluate(() => document.getElementById("first").remove()).then(() => page.press("Enter")),
      "m1",
    ],
    "the control before it is disabled": [
      ({ page }) =>
        page.evaluate(() => (document.getElementById("first").disabled = true)).then(() => page.press("Enter")),
      "m1",
    ],
    "the app clears its chat": [
      ({ page }) => page.evaluate(() => (document.getElementById("m1").replaceChildren(), app.dispatcher.clear())),
      "first",
    ],
  })) {
    test(`the focus in a chat notice is kept when ${what}`, async (t) => {
      const screen = await open(t, { handles: ["retry"] });
      await screen.button("First").evaluate((it) => it.focus());
      await screen.tell("showChatError", SERVER);
      await screen.page.press("Tab");
      assert.equal(await screen.button("Try again").hasFocus(), true);
      await lose(screen);
      assert.equal(await focused(screen.page), expected);
    });
  }

  test("the focus stays in a notice whose action goes, and in a toast that moves into a modal and back", async (t) => {
    const { page, send, button } = await open(t, { handles: ["resume", "billing"] });
    await send(STEPS, NO_CREDIT);
    await button("Resume").evaluate((it) => it.focus());
    await send({ type: "state", state: "running" });
    assert.equal(await page.find("#m1 .card").hasFocus(), true);

    await page.evaluate(() => document.getElementById("modal").showModal());
    await button("View billing").evaluate((it) => it.focus());
    await page.evaluate(() => document.getElementById("modal").remove());
    await send(NO_CREDIT);
    assert.equal(await button("View billing").hasFocus(), true);
  });

  test("a click on the page's background takes the focus for good", async (t) => {
    const { page, send, button } = await open(t, { handles: ["resume"] });
    await send(STEPS);
    await button("Resume").evaluate((it) => it.focus());
    await page.point(600, 600, 1);
    await send(SERVER);
    assert.equal(await focused(page), "body");
  });
});
