// What follows a first error: a closed dialog, a second press, a retry that fails, another language.
/* global app */
import assert from "node:assert/strict";
import { test } from "node:test";
import { EXPIRED, NO_CREDIT, PHONE, SERVER, STEPS, TOOL, isCovered, limited, openNotices } from "../support/notices.js";
import { socketServer } from "../support/socket-server.js";
import { eventually, inEachBrowser } from "../support/webdriver.js";

const CUT = { type: "RUN_ERROR", message: "The request timed out" };
const state = (state) => ({ type: "state", state });

const DRAFT = '<div id="m1"></div><textarea aria-label="Message"></textarea>';

inEachBrowser((openPage) => {
  const open = (t, options) => openNotices(openPage, t, options);

  for (const [how, close] of Object.entries({
    "its dialog is closed": ({ button }) => button("Dismiss").click(),
    "Esc is pressed": ({ page }) => page.press("Escape"),
    "a sign-in is given up": ({ button }) => button("Sign in").click(),
  })) {
    test(`a way to sign in remains after ${how}, until the session is resolved`, async (t) => {
      const screen = await open(t, { handles: ["sign-in", "billing"], mount: { maxToasts: 1 } });
      const { page, send, tell, pass, dialog, button, calls, titles, toasts } = screen;
      await send(EXPIRED);
      await close(screen);
      await toasts.waitFor();
      await page.press("F8", "Escape");
      await send(EXPIRED, state("running"), state("finished"), NO_CREDIT);
      await pass(600_000);
      assert.deepEqual(
        [await titles(), await dialog.count()],
        [["Your session has expired", "Usage limit reached"], 0],
      );
      assert.equal(await page.find(".count").count(), 0);
      const before = await calls();
      await button("Sign in").click();
      assert.deepEqual(await calls(), [...before, ["sign-in", "session_expired", null]]);
      await tell("resolve", "session_expired");
      assert.deepEqual(await titles(), ["Usage limit reached"]);
    });
  }

  test("a session that expired before the mount gets its refresh, and then its dialog", async (t) => {
    const { page, send, dialog, calls } = await open(t, { mount: null });
    await send(EXPIRED);
    await page.evaluate(() => void app.mount({ refresh: () => !app.calls.push("refresh") }));
    await dialog.waitFor();
    assert.deepEqual(await calls(), ["refresh"]);
  });

  test("no keystroke meant for the draft presses a button of the dialog, and the draft gets the focus back", async (t) => {
    const { page, send, dialog, calls } = await open(t, { handles: ["sign-in"], body: DRAFT });
    await page.find("textarea").click();
    await page.press(..."so");
    await send(EXPIRED);
    // Scrolling is animated, so the test listens for the keys that would cause it.
    await page.evaluate(() => addEventListener("keydown", (it) => it.defaultPrevented || app.calls.push(it.key)));
    await page.press(..." far ", "Enter");
    assert.deepEqual([await calls(), await dialog.count()], [[..."far", "Enter"], 1]);
    await page.press("Escape");
    await page.press("!");
    assert.equal(await page.find("textarea").evaluate(({ value }) => value), "so!");
  });

  for (const [sign, nextTurn] of Object.entries({
    "the run begins again": ({ send }) => send(state("running")),
    "the user presses a control": ({ button }) => button("First").click(),
    "the app gives another place": ({ page }) => page.evaluate(() => (app.turn = "m2")),
  })) {
    test(`the same chat error is a new notice once ${sign}`, async (t) => {
      const screen = await open(t);
      await screen.send(TOOL, TOOL);
      await nextTurn(screen);
      await screen.send(TOOL);
      await screen.send(TOOL, TOOL);
      assert.deepEqual(await screen.page.find("[data-softland=chat] .count").texts(), ["×2", "×3"]);
    });
  }

  test("Resume and Try again go with their run, and resolve takes chat notices away", async (t) => {
    const { page, send, tell } = await open(t, { handles: ["resume", "retry", "billing"] });
    const [actions, titles] = [page.find("#m1 .action").texts, page.find("#m1 strong").texts];
    await send(state("running"), STEPS);
    assert.deepEqual(await actions(), ["Resume"]);
    await send(state("finished"));
    assert.deepEqual(await actions(), []);
    await send(state("running"), CUT, { type: "RUN_ERROR", message: "insufficient_quota" }, state("finished"));
    assert.deepEqual(await actions(), ["Try again", "View billing"]);
    await send(state("running"));
    assert.deepEqual(await actions(), ["View billing"]);
    await tell("resolve", "max_steps");
    assert.deepEqual(await titles(), ["No answer in time", "Usage limit reached"]);
  });

  test("a replayed history gives chat notices without a run's actions, and nothing is a toast or spoken", async (t) => {
    const { page, tell, pass, toasts, spoken } = await open(t, { handles: ["resume", "retry"] });
    for (const frame of [STEPS, CUT, CUT, SERVER, EXPIRED]) await tell("dispatch", frame, { replay: true });
    await tell("dispatch", CUT, { replay: true, msgId: "gone" });
    await pass(300);
    const counts = await Promise.all([".card", ".action"].map((selector) => page.find(selector).count()));
    assert.deepEqual([counts, await toasts.count(), await spoken()], [[3, 0], 0, []]);
  });

  /** A socket whose server refuses it. With `handlesRetry` null, the test mounts the notices itself. */
  async function openOutage(t, options, handlesRetry) {
    const peer = await socketServer(t);
    peer.refusal = 503;
    const screen = await open(t, { mount: null, connects: peer.url });
    await screen.page.evaluate(
      ([url, options, handlesRetry]) => {
        const waits = { delayMs: 600_000, maxDelayMs: 600_000, attemptTimeoutMs: 9e6, graceMs: 1000 };
        app.socket = app.connect(url, { dispatcher: app.dispatcher, ...waits, ...options });
        if (handlesRetry !== null) app.mount({ actions: handlesRetry ? { retry: () => app.socket.reconnect() } : {} });
      },
      [peer.url, options, handlesRetry],
    );
    const reaches = (status) =>
      eventually(async () => assert.equal(await screen.page.evaluate(() => app.socket.status), status));
    await reaches("reconnecting");
    await screen.pass(1000);
    return { ...screen, peer, reaches };
  }

  test("an outage's toast stays through a Try again that fails, and goes with one that works", async (t) => {
    const { peer, button, titles, reaches } = await openOutage(t, {}, true);
    await button("Try again").click();
    assert.deepEqual(await titles(), ["Connection problem"]);
    await reaches("reconnecting");
    assert.deepEqual([await titles(), peer.handshakes.length], [["Connection problem"], 2]);
    peer.refusal = 0;
    await button("Try again").click();
    await reaches("open");
    assert.deepEqual(await titles(), []);
  });

  test("without a button it does not time out, and once dismissed it is back when connect gives up", async (t) => {
    const { pass, button, titles, reaches } = await openOutage(t, { maxAttempts: 2 }, false);
    await pass(60_000);
    assert.deepEqual(await titles(), ["Connection problem"]);
    await button("Dismiss").click();
    assert.deepEqual(await titles(), []);
    await pass(900_000);
    await reaches("failed");
    await pass(60_000);
    assert.deepEqual(await titles(), ["Connection problem"]);
  });

  test("during an outage, Resume and a turn's Try again wait for the connection", async (t) => {
    const { page, peer, send, tell, button, calls, reaches } = await openOutage(t, {}, null);
    await page.evaluate(() => void app.mount({ handles: ["retry", "resume", "billing"] }));
    await send(CUT, STEPS);
    await tell("showChatError", NO_CREDIT);
    const heldBack = (place) => page.find(`${place} .action`).evaluateAll((all) => all.map((it) => it.ariaDisabled));
    assert.deepEqual([await heldBack("#m1"), await heldBack("li")], [["true", "true", "false"], ["false"]]);
    await button("Resume").evaluate((it) => it.click());
    assert.deepEqual(await calls(), []);

    peer.refusal = 0;
    await page.evaluate(() => app.socket.reconnect());
    await reaches("open");
    assert.deepEqual(await heldBack("#m1"), ["false", "false", "false"]);
  });

  test("sending a message during an outage reconnects at once", async (t) => {
    const { page, peer, titles, reaches } = await openOutage(t, {}, true);
    peer.refusal = 0;
    await page.evaluate(() => void app.socket.send("Hello"));
    await reaches("open");
    assert.deepEqual(await titles(), []);
  });

  test("a 401 for a request from before the sign-in opens no dialog", async (t) => {
    const { page, send, tell, pass, dialog } = await open(t);
    const startedAt = await page.evaluate(() => performance.now());
    await pass(100);
    await send(EXPIRED);
    await tell("resolve", "session_expired");
    await tell("showErrorToast", { status: 401 }, { startedAt });
    assert.equal(await dialog.count(), 0);
    await tell("showErrorToast", { status: 401 });
    assert.equal(await dialog.count(), 1);
  });

  test("a request's success leaves another request's toast", async (t) => {
    const others = { "/orders": (_, it) => it.writeHead(500).end(), "/ping": (_, it) => it.end() };
    const { page, titles } = await open(t, { others });
    for (const path of ["/orders", "/ping"])
      await page.evaluate(async (path) => {
        await app.retry(() => fetch(path), { dispatcher: app.dispatcher, maxAttempts: 1 });
      }, path);
    assert.deepEqual(await titles(), ["Server problem"]);
  });

  test("a dismissed step limit leaves a way to resume, until the run goes on", async (t) => {
    const { page, send, pass, button, titles, calls } = await open(t, { handles: ["resume"] });
    await send(state("running"), STEPS);
    await button("Dismiss").click();
    await pass(600_000);
    assert.deepEqual([await titles(), await page.find("#m1 .card").count()], [["Step limit reached"], 0]);
    await button("Resume").click();
    assert.deepEqual([await calls(), await titles()], [[["resume", "max_steps", null]], []]);
  });

  for (const [name, error] of Object.entries({ toasts: SERVER, "chat notices with no place": CUT })) {
    test(`equal ${name} merge while on screen, however far apart`, async (t) => {
      const { page, send, pass } = await open(t, { handles: ["retry"], body: "" });
      for (const ms of [6000, 600_000, 0]) await send(error).then(() => pass(ms));
      assert.deepEqual(await page.find("li .count").texts(), ["×3"]);
    });
  }

  for (const [change, happen] of Object.entries({
    "its error has paused": ({ pass }) => pass(30_000),
    "a run begins": ({ tell }) => tell("setState", "running"),
    "the user tries something": ({ button }) => button("First").click(),
  })) {
    test(`a dismissed toast stays away until ${change}`, async (t) => {
      const screen = await open(t);
      const { send, pass, button, toasts } = screen;
      await send(SERVER);
      await button("Dismiss").click();
      for (const ms of [1000, 20_000, 20_000]) {
        await pass(ms).then(() => send(SERVER));
        assert.equal(await toasts.count(), 0);
      }
      await happen(screen);
      await send(SERVER);
      assert.equal(await toasts.count(), 1);
    });
  }

  test("a toast whose Try again fails is back, and a retry that works takes it away", async (t) => {
    const { page, tell, button, titles } = await open(t, { handles: ["retry"] });
    const request = (status) =>
      page.evaluate(async (status) => {
        await app.retry(() => new Response("", { status }), { dispatcher: app.dispatcher, maxAttempts: 1 });
      }, status);
    await tell("showErrorToast", { name: "QuotaExceededError" });
    await request(500);
    await button("Try again").click();
    await request(500);
    assert.deepEqual(await titles(), ["Storage problem", "Server problem"]);
    await request(200);
    assert.deepEqual(await titles(), ["Storage problem"]);
  });

  test("a double click does not reach the toast that takes the place of the first", async (t) => {
    const { page, tell, calls, titles } = await open(t, { handles: ["retry"], mount: { maxToasts: 1 } });
    for (const error of ["error_one", "error_two", "error_three"]) await tell("showErrorToast", error);
    await page.find(".action").click(2);
    await page.find(".dismiss").click(2);
    assert.deepEqual(
      [(await calls()).length, (await page.find("li").text()).includes("error_one"), (await titles()).length],
      [1, true, 1],
    );
  });

  for (const edge of ["bottom", "top"]) {
    test(`on a phone, toasts cover neither the dialog nor a message box at the ${edge}`, async (t) => {
      const { page, send, button, titles } = await open(t, {
        handles: ["retry", "billing", "sign-in"],
        size: PHONE,
        body: DRAFT,
      });
      await page.find("textarea").evaluate((box, edge) => {
        Object.assign(box.style, { position: "fixed", left: 0, width: "90%", height: "260px", [edge]: 0 });
        box.focus();
      }, edge);
      await send(SERVER, NO_CREDIT, limited(20));
      assert.deepEqual([(await titles()).length, await isCovered(page, "textarea")], [3, false]);
      await send(EXPIRED);
      assert.deepEqual([(await titles()).length, await isCovered(page, "dialog[open]")], [3, false]);
      await button("Sign in").click();
      assert.deepEqual([(await titles()).length, await isCovered(page, "textarea")], [4, false]);
    });
  }

  test("cards on screen follow the language whole, but for the app's own words", async (t) => {
    const { page, send, tell, pass } = await open(t, { handles: ["retry", "resume", "sign-in"] });
    await tell("show", { message: "Pick a model first.", kind: "config" });
    await send(limited(21), STEPS, EXPIRED);
    await page.find("#m1 .toggle").evaluate((it) => it.click());
    await pass(3000);
    const { messages } = await page.evaluate(() => (app.dispatcher.setLocale(app.ar), app.ar));
    const when = await page.evaluate(() => new Intl.RelativeTimeFormat("ar").format(18, "second"));
    const wordsOf = (kind) =>
      page.find(`[data-kind=${kind}]`).evaluate((card) => {
        const texts = [...card.querySelectorAll("strong, .message, .action, .toggle")].map((it) => it.textContent);
        return [card.lang, card.dir, card.querySelector(".dismiss").ariaLabel, ...texts];
      });
    const frame = (kind) => ["ar", "rtl", messages["ui.dismiss"], messages[`${kind}.title`]];
    for (const [kind, action, message = messages[`${kind}.message`]] of [
      ["rate_limit", "retry", messages["rate_limit.wait"].replace("{when}", when)],
      ["max_steps", "resume"],
      ["session_expired", "sign-in"],
    ]) {
      assert.deepEqual(await wordsOf(kind), [
        ...frame(kind),
        message,
        messages[`action.${action}`],
        messages["ui.details"],
      ]);
    }
    assert.deepEqual(await wordsOf("config"), [...frame("config"), "Pick a model first.", messages["ui.details"]]);
    assert.equal(await page.find("#m1 .fold").count(), 1);
  });
});
