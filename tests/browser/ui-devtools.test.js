// What only Chromium's developer tools can see or emulate.
/* global app, memories */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { BODY, EXPIRED, NO_CREDIT, SERVER, TOOL, limited, script } from "../support/notices.js";
import { newTab, servePage } from "../support/page.js";

const browser = await launch();
after(() => browser.close());

async function open(t, options) {
  const url = await servePage(t, script, BODY);
  const page = await newTab(t, browser, { reducedMotion: "reduce", ...options });
  await page.addInitScript(() => {
    window.memories = [];
    WebAssembly.Instance = class extends WebAssembly.Instance {
      constructor(...args) {
        memories.push(super(...args).exports.memory);
      }
    };
  });
  await page.goto(url);
  return {
    page,
    devtools: await page.context().newCDPSession(page),
    mount: (options) => page.evaluate((options) => void (app.unmount = app.mount(options)), options),
    send: (...frames) => page.evaluate((frames) => frames.forEach((it) => app.dispatcher.dispatch(it)), frames),
  };
}

test("Copy puts the details on the clipboard", async (t) => {
  const { page, mount, send } = await open(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await mount();
  await send(NO_CREDIT);
  for (const text of ["Details", "Copy"]) await page.getByText(text).click();
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "No credit is left");
});

test("a tap on the edge of the stack fans it out, and presses nothing", async (t) => {
  const viewport = { width: 360, height: 640 };
  const { page, mount, send } = await open(t, { hasTouch: true, viewport, reducedMotion: "no-preference" });
  await mount({ handles: ["retry", "billing"] });
  await send(SERVER, NO_CREDIT);
  async function settledBox() {
    await page
      .locator("ol")
      .evaluate((list) => Promise.allSettled(list.getAnimations({ subtree: true }).map((it) => it.finished)));
    return page.locator(".behind .card").boundingBox();
  }
  // Where its close button is about to be.
  const { x, y, width, height } = await settledBox();
  await page.touchscreen.tap(x + width - 20, y + height - 3);
  assert.ok((await settledBox()).height > 100);
  assert.deepEqual([await page.locator("li").count(), await page.evaluate(() => app.calls)], [2, []]);
});

test("nothing moves if the user prefers reduced motion", async (t) => {
  const { page, mount, send } = await open(t);
  const animation = () => page.locator("li").evaluate((it) => getComputedStyle(it).animationName);
  await mount();
  await send(SERVER);
  assert.equal(await animation(), "none");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  assert.equal(await animation(), "arrive");
});

test("unmounting leaves no element or listener, and a new mount shows the expired session and what no view has shown", async (t) => {
  const { page, devtools, mount, send } = await open(t);
  await page.clock.install();
  async function footprint() {
    const html = await page.content();
    const { result } = await devtools.send("Runtime.evaluate", { expression: "document" });
    const { listeners } = await devtools.send("DOMDebugger.getEventListeners", { objectId: result.objectId });
    return [html, listeners.length];
  }
  const before = await footprint();
  await mount();
  await send(limited(30), TOOL, EXPIRED);
  assert.notDeepEqual(await footprint(), before);
  await page.evaluate(() => app.unmount());
  await send(SERVER);
  await page.clock.runFor(2000);
  assert.deepEqual(await footprint(), before);
  await mount();
  assert.equal(await page.getByRole("alertdialog").count(), 1);
  assert.deepEqual(await page.locator("li strong, #m1 strong").allTextContents(), ["Server problem"]);
});

test("after 100,000 errors, DOM nodes, listeners and memory are flat", async (t) => {
  const { page, devtools, mount } = await open(t);
  await mount({ handles: ["retry"] });
  async function measureAfter(from, to) {
    await page.evaluate(
      async ([from, to]) => {
        for (let index = from; index < to; index++) {
          app.dispatcher[index % 100 ? "showErrorToast" : "showChatError"](`problem number ${index}`);
          if (index % 500 === 499) await new Promise((resolve) => scheduler.postTask(resolve));
        }
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      },
      [from, to],
    );
    for (let round = 0; round < 2; round++) await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize: heapBytes } = await devtools.send("Runtime.getHeapUsage");
    const wasmBytes = await page.evaluate(() => memories.map(({ buffer }) => buffer.byteLength));
    return { ...(await devtools.send("Memory.getDOMCounters")), heapBytes, wasmBytes };
  }
  const early = await measureAfter(0, 10_000);
  const late = await measureAfter(10_000, 100_000);
  t.diagnostic(JSON.stringify({ early, late }));
  assert.equal(await page.locator(".card").count(), 53);
  assert.ok(late.nodes <= early.nodes + 20);
  assert.ok(late.jsEventListeners <= early.jsEventListeners);
  assert.ok(late.heapBytes < early.heapBytes + 300_000);
  assert.deepEqual(late.wasmBytes, [early.wasmBytes[0]]);
});
