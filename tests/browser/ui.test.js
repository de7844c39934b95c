/* global app */
import assert from "node:assert/strict";
import { test } from "node:test";
import { DROPPED, EXPIRED, NO_CREDIT, SERVER, STEPS, TOOL, limited, openNotices } from "../support/notices.js";
import { assertAccessible } from "../support/page.js";
import { inEachBrowser } from "../support/webdriver.js";

const styleOf = (locator, name) => locator.evaluate((it, name) => getComputedStyle(it)[name], name);
const unfold = (page) => page.find(".toggle").evaluateAll((all) => all.forEach((it) => it.click()));

inEachBrowser((openPage) => {
  const open = (t, options) => openNotices(openPage, t, options);

  test("N7: 100 equal errors make one toast with a count", async (t) => {
    const { send, toasts, page } = await open(t);
    await send(SERVER);
    assert.equal(await page.find(".count").count(), 0);
    await send(...Array(99).fill(SERVER));
    assert.equal(await toasts.count(), 1);
    assert.equal(await page.find("[role=img]", "Occurrences: 100").text(), "×100");
  });

  test("N8: 100 different errors never put more than maxToasts on screen, even while some fade out", async (t) => {
    const { page } = await open(t, { mount: { maxToasts: 2 } });
    const most = await page.evaluate(async () => {
      const root = document.querySelector("[data-softland=toasts]").shadowRoot;
      let most = 0;
      for (let index = 0; index < 100; index++) {
        await app.dispatcher.showErrorToast(`problem number ${index}`);
        most = Math.max(most, root.querySelectorAll("li").length);
      }
      return most;
    });
    assert.equal(most, 2);
    const [front, back] = await page.find("li").texts();
    assert.ok(front.includes("problem number 99") && back.includes("problem number 98"));
  });

  test("a toast with an action outlives a storm, and comes back when there is room", async (t) => {
    const { send, pass, titles } = await open(t, { handles: ["billing"] });
    await send(NO_CREDIT);
    await send(...Array.from({ length: 50 }, (_, index) => ({ error: `problem number ${index}` })));
    assert.deepEqual(await titles(), Array(3).fill("Something went wrong"));
    await pass(60_000);
    assert.deepEqual(await titles(), ["Usage limit reached"]);
  });

  test("N9: any number of 401s give one modal dialog and no navigation, until the session is resolved", async (t) => {
    const { page, send, dialog, button, calls } = await open(t, { handles: ["sign-in"] });
    await send(...Array(50).fill(EXPIRED));
    assert.equal(await dialog.evaluate((it) => it.matches(":modal")), true);
    await page.press("Tab");
    assert.equal(await button("Sign in").hasFocus(), true);
    await page.press("Enter");
    await send(EXPIRED);
    assert.equal(await dialog.count(), 0);
    assert.deepEqual(await calls(), [["sign-in", "session_expired", null]]);

    const resolve = () => page.evaluate(() => app.dispatcher.resolve("session_expired"));
    await resolve();
    await send(EXPIRED);
    assert.equal(await dialog.count(), 1);
    await resolve();
    assert.equal(await dialog.count(), 0);
  });

  for (const [outcome, dialogs] of Object.entries({ succeeds: 0, fails: 1, throws: 1, hangs: 1 })) {
    test(`N9: 50 401s cause one refresh, and ${dialogs ? "a" : "no"} dialog when it ${outcome}`, async (t) => {
      const { page, send, pass, dialog, calls } = await open(t, { mount: null });
      await page.evaluate((outcome) => {
        async function refresh() {
          app.calls.push("refresh");
          await new Promise((resolve) => outcome === "hangs" || setTimeout(resolve, 100));
          if (outcome === "throws") throw new Error("refused");
          return outcome === "succeeds";
        }
        app.mountNotices(app.dispatcher, { refresh });
      }, outcome);
      await send(...Array(50).fill(EXPIRED));
      assert.equal(await dialog.count(), 0);
      await pass(10_000);
      assert.equal(await dialog.count(), dialogs);
      // A refresh that did not help is not tried in a loop.
      await send(EXPIRED);
      assert.equal(await dialog.count(), 1);
      assert.deepEqual(await calls(), ["refresh"]);

      await page.evaluate(() => app.dispatcher.resolve("session_expired"));
      await pass(60_000);
      await send(EXPIRED);
      assert.deepEqual(await calls(), ["refresh", "refresh"]);
    });
  }

  test("N12: under a strict policy the notices are styled, follow the page's scheme, and take a theme", async (t) => {
    const { page, send } = await open(t);
    await send(SERVER);
    const card = page.find(".card");
    assert.equal(await styleOf(card, "backgroundColor"), "rgb(255, 255, 255)");
    await page.evaluate(() => (document.documentElement.style.colorScheme = "dark"));
    assert.equal(await styleOf(card, "backgroundColor"), "rgb(29, 29, 33)");
    await page.evaluate(() => document.documentElement.style.setProperty("--softland-background", "rgb(1, 2, 3)"));
    assert.equal(await styleOf(card, "backgroundColor"), "rgb(1, 2, 3)");
  });

  test("N13: without WebAssembly a generic notice shows, with nothing of the error", async (t) => {
    const { send, titles, toasts } = await open(t, { policy: "default-src 'self'" });
    await send({ error: "cannot open /srv/private/file" }, { error: "another" });
    assert.deepEqual(await titles(), ["Something went wrong"]);
    assert.doesNotMatch(await toasts.text(), /private|another/);
  });

  test("A1: live regions are in the page, empty, before the first message", async (t) => {
    const { page, send, pass, spoken } = await open(t);
    await send(SERVER, TOOL);
    assert.deepEqual(await page.find(".spoken[aria-live]").texts(), ["", ""]);
    await pass(300);
    assert.match(await page.find(".spoken[aria-live=assertive]").text(), /^Critical: Server problem\./);
    assert.match(await page.find(".spoken[aria-live=polite]").text(), /^Notice: A tool didn't work\./);
    await pass(8000);
    assert.deepEqual(await spoken(), []);
  });

  for (const order of ["before", "after"]) {
    test(`A2, A3: a toast can be seen, focused and clicked over a modal opened ${order} it`, async (t) => {
      const { page, send, button, calls } = await open(t, { handles: ["billing"] });
      if (order === "after") await send(NO_CREDIT);
      await page.evaluate(() => ["inner", "modal"].forEach((id) => document.getElementById(id).showModal()));
      if (order === "before") await send(NO_CREDIT);
      await button("View billing").evaluate((it) => it.focus());
      assert.equal(await button("View billing").hasFocus(), true);
      await button("View billing").click();
      assert.deepEqual(await calls(), [["billing", "quota", null]]);
    });
  }

  test("A3: toasts stay usable as modals close or are removed, and over the session dialog", async (t) => {
    const { page, send, button, toasts, dialog } = await open(t, { handles: ["billing"] });
    const assertClickable = button("View billing").aim;
    await send(NO_CREDIT);
    await page.evaluate(() => ["modal", "inner"].forEach((id) => document.getElementById(id).showModal()));
    await page.evaluate(() => document.getElementById("inner").close());
    await assertClickable();
    await page.evaluate(() => document.getElementById("modal").remove());
    await assertClickable();
    await send(EXPIRED);
    await assertClickable();
    await page.press("F8");
    await page.press("Escape");
    assert.deepEqual([await toasts.count(), await dialog.count()], [0, 1]);
    await page.press("Escape");
    assert.equal(await dialog.count(), 0);
  });

  test("A4: a toast with an action stays, and the keyboard alone can use all of it", async (t) => {
    const { page, send, pass, button, calls, titles } = await open(t, { handles: ["billing"] });
    const { press } = page;
    await button("First").evaluate((it) => it.focus());
    await send(NO_CREDIT, SERVER);
    await pass(600_000);
    assert.deepEqual(await titles(), ["Usage limit reached"]);
    assert.equal(await button("First").hasFocus(), true);

    await press("Tab", "Tab", "Enter", "Tab", "Enter");
    await button("Copied").waitFor();
    await press("F8", "Tab", "Enter");
    assert.deepEqual(await calls(), [["billing", "quota", null]]);
    assert.equal(await button("First").hasFocus(), true);

    await send(NO_CREDIT, SERVER);
    await press("F8", "Escape", "Escape");
    assert.deepEqual(await titles(), []);
    assert.equal(await button("First").hasFocus(), true);
  });

  test("the front toast stays for 4 to 10 s, by its length, a repeat starts its time anew, and the next waits", async (t) => {
    const { page, send, pass, titles } = await open(t);
    await page.evaluate(() => {
      const messages = { "unknown.title": "Oh", "unknown.message": "No", "server_error.message": "Long. ".repeat(99) };
      app.dispatcher.setLocale({ tag: "en", messages });
    });
    await send(SERVER, { error: "odd" });
    await pass(3900);
    await send({ error: "odd" });
    await pass(3900);
    assert.deepEqual(await titles(), ["Server problem", "Oh"]);
    await pass(200);
    assert.deepEqual(await titles(), ["Server problem"]);
    await pass(9800);
    assert.deepEqual(await titles(), ["Server problem"]);
    await pass(200);
    assert.deepEqual(await titles(), []);
  });

  const setHidden = (page, value) =>
    page.evaluate((value) => {
      // A driver keeps its tab visible.
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);

  for (const [reason, [hold, release]] of Object.entries({
    "on hover": [(page) => page.find(".card").hover(), (page) => page.point(0, 500)],
    "while the focus is inside": [
      (page) => page.press("F8"),
      (page) => page.find("#first").evaluate((it) => it.focus()),
    ],
    "in a hidden tab": [(page) => setHidden(page, true), (page) => setHidden(page, false)],
  })) {
    test(`A5: the dismiss timer stops ${reason}`, async (t) => {
      const { page, send, pass, toasts } = await open(t);
      await send(SERVER);
      await pass(3000);
      await hold(page);
      await pass(60_000);
      await release(page);
      await pass(1000);
      assert.equal(await toasts.count(), 1);
      await pass(3000);
      assert.equal(await toasts.count(), 0);
    });
  }

  test("A6: a rate limit counts down and holds its retry back, and is announced once", async (t) => {
    const { page, send, pass, spoken, button, calls } = await open(t, { handles: ["retry"] });
    const message = () => page.find(".message").text();
    await send(limited(21));
    await pass(300);
    const first = await spoken();
    assert.match(first.join(), /Try again in 21 seconds\.$/);
    await send(limited(21), limited(21));
    await pass(3500);
    assert.match(await message(), /Try again in 18 seconds\.$/);
    assert.deepEqual(await spoken(), first);
    const inLiveRegion = (it) => it.closest("[aria-live], [role=status], [role=alert]") !== null;
    assert.equal(await page.find(".message").evaluate(inLiveRegion), false);

    await button("Try again").click();
    assert.deepEqual(await calls(), []);
    await pass(18_000);
    assert.match(await message(), /Wait a moment, then try again\.$/);
    await button("Try again").click();
    assert.deepEqual(await calls(), [["retry", "rate_limit", null]]);
  });

  test("a toast without a handler sits out a short wait, but not a long one", async (t) => {
    const { send, pass, toasts } = await open(t);
    await send(limited(30), limited(3000));
    await pass(29_500);
    assert.match(await toasts.text(), /in 1 second/);
    await pass(11_000);
    assert.equal(await toasts.count(), 0);
  });

  test("an outage stays through its retry, until it is resolved", async (t) => {
    const { page, send, pass, button, titles } = await open(t, { handles: ["retry"] });
    await send(SERVER, DROPPED);
    await button("Try again").click();
    await pass(60_000);
    await page.evaluate(() => app.dispatcher.resolve("timeout"));
    assert.deepEqual(await titles(), ["Server problem", "Connection problem"]);
    await page.evaluate(() => app.dispatcher.resolve("network"));
    assert.deepEqual(await titles(), ["Server problem"]);
  });

  test("chat notices go to their message's place, merge there, and become toasts if there is none", async (t) => {
    const { page, button, calls, titles } = await open(t, { handles: ["resume"] });
    const show = (error, msgId) =>
      page.evaluate(([error, msgId]) => app.dispatcher.showChatError(error, { msgId }), [error, msgId]);
    await show(TOOL, "m1");
    await show(TOOL, "m1");
    await show(STEPS, "m2");
    await show(SERVER, "gone");
    assert.deepEqual(await page.find("#m1 .heading").texts(), ["A tool didn't work×2"]);
    assert.deepEqual(await titles(), ["Server problem"]);
    await button("Resume").click();
    assert.deepEqual(await calls(), [["resume", "max_steps", "m2"]]);
    assert.equal(await page.find("#m2 *").count(), 0);

    await page.evaluate(() => document.getElementById("m1").replaceChildren());
    await show(TOOL, "m1");
    assert.deepEqual(await page.find("#m1 .heading").texts(), ["A tool didn't work×3"]);
  });

  test("with chat: false, chat notices are left to the app", async (t) => {
    const { page, send } = await open(t, { mount: { chat: false } });
    await send(TOOL, SERVER);
    assert.deepEqual(await page.find(".card strong").texts(), ["Server problem"]);
  });

  test("a place or a handler that throws does not stop the notices", async (t) => {
    const { page, send, button, titles } = await open(t, { mount: null });
    await page.evaluate(() => {
      const fail = () => JSON.parse("{");
      app.mountNotices(app.dispatcher, { chat: fail, actions: { resume: fail } });
    });
    await send(STEPS);
    await button("Resume").click();
    await send(SERVER);
    assert.deepEqual(await titles(), ["Server problem"]);
  });

  test("error text is only ever text", async (t) => {
    const { page, send } = await open(t);
    const text = 'unexpected <img src="x" onerror="alert(1)"> and <b>bold</b>';
    await send({ error: text });
    assert.ok((await page.find(".card").text()).includes(text));
    assert.equal(await page.find("img,b").count(), 0);
  });

  test("each severity has its own shape and name", async (t) => {
    const { page, send } = await open(t, { mount: { maxToasts: 4 } });
    await send(limited(5), NO_CREDIT, { error: { code: 503, message: "down" } }, SERVER);
    const icons = await page.find(".icon").evaluateAll((all) => all.map((it) => [it.ariaLabel, it.innerHTML]));
    assert.deepEqual([...new Map(icons).keys()], ["Critical", "Error", "Warning", "Notice"]);
    assert.equal(new Set(new Map(icons).values()).size, 4);
  });

  test("in Arabic on a 320 px screen, notices run right to left, fit, and use the catalogue's labels", async (t) => {
    const { page, send, pass, button } = await open(t, { size: { width: 320, height: 568 } });
    const { messages } = await page.evaluate(() => (app.dispatcher.setLocale(app.ar), app.ar));
    await send({ error: "word_".repeat(36) }, limited(9), TOOL, EXPIRED);
    await unfold(page);
    assert.equal(await button(messages["ui.dismiss"]).count(), 4);
    const facts = await page.find(".card").evaluateAll((cards) =>
      cards.map((it) => {
        const { left, right } = it.getBoundingClientRect();
        return [it.lang, it.dir, left >= 0 && right <= 320 && it.scrollWidth <= it.clientWidth];
      }),
    );
    assert.deepEqual(facts, Array(4).fill(["ar", "rtl", true]));
    await pass(2500);
    const phrase = await page.evaluate(() => new Intl.RelativeTimeFormat("ar").format(7, "second"));
    assert.ok((await page.find("[data-kind=rate_limit] .message").text()).includes(phrase));
  });

  for (const scheme of ["light", "dark"]) {
    test(`axe-core finds no violation in the ${scheme} scheme`, async (t) => {
      const handles = ["retry", "billing", "resume", "sign-in"];
      const { page, send } = await open(t, { handles, body: '<div id="m1"></div>', realTime: true });
      await page.evaluate((scheme) => {
        Object.assign(document.documentElement.style, { colorScheme: scheme, background: "Canvas" });
      }, scheme);
      await send(limited(50), NO_CREDIT, SERVER, SERVER, TOOL, STEPS);
      await unfold(page);
      await page.find(".spoken p").waitFor(3);
      await page.find("li").aim();
      await assertAccessible(page);
      await send(EXPIRED);
      await page.find("dialog strong").aim();
      await assertAccessible(page);
    });
  }

  test("a bad option throws at set-up and names its field", async (t) => {
    const { page } = await open(t, { mount: null });
    const bad = [{ maxToasts: 0 }, { maxToasts: 11 }, { chat: "#log" }, { actions: { signIn: 1 } }, { toasts: 1 }];
    const fieldOf = (options) => {
      try {
        app.mountNotices(app.dispatcher, options);
      } catch ({ field }) {
        return field;
      }
    };
    const fields = await Promise.all(bad.map((options) => page.evaluate(fieldOf, options)));
    assert.deepEqual(fields, ["maxToasts", "maxToasts", "chat", "actions.signIn", "toasts"]);
    assert.equal(await page.find("[data-softland]").count(), 0);
  });
});
