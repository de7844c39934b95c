// The recipes that draw `noticeStore` in Vue and Svelte, each built by its own compiler.
/* global app */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createDispatcher } from "softland/client";
import { noticeStore } from "softland/ui";
import { compile } from "svelte/compiler";
import { get } from "svelte/store";
import { compileScript, parse } from "vue/compiler-sfc";
import { bundle, launch } from "../support/browser.js";
import { newTab, servePage } from "../support/page.js";

const browser = await launch();
after(() => browser.close());

const COMPILERS = {
  vue: (source) => compileScript(parse(source).descriptor, { id: "notices", inlineTemplate: true }).content,
  svelte: (source) => compile(source, {}).js.code,
};

const components = {
  name: "components",
  setup: (build) =>
    build.onLoad({ filter: /\.(vue|svelte)$/ }, ({ path }) => ({
      contents: COMPILERS[path.split(".").at(-1)](readFileSync(path, "utf8")),
    })),
};

const MOUNTS = {
  vue: `import { createApp } from "vue";
    const view = createApp(Notices, props);
    view.mount("#root");
    app.unmount = () => view.unmount();`,
  svelte: `import { mount, unmount } from "svelte";
    const view = mount(Notices, { target: document.querySelector("#root"), props });
    app.unmount = () => unmount(view);`,
};

for (const [framework, mount] of Object.entries(MOUNTS)) {
  test(`the ${framework} recipe shows a toast, counts down, acts, dismisses and unsubscribes`, async (t) => {
    const source = `import { createDispatcher } from "softland/client";
      import Notices from "./examples/${framework}/Notices.${framework}";
      const app = (globalThis.app = { dispatcher: createDispatcher(), calls: [] });
      const props = { dispatcher: app.dispatcher, actions: { retry: ({ kind }) => app.calls.push(kind) } };
      ${mount}`;
    const script = await bundle(source, { plugins: [components] });
    const url = await servePage(t, script, '<div id="root"></div>', { policy: "default-src 'self'" });
    const page = await newTab(t, browser);
    page.on("console", (line) => line.type() === "warning" && assert.doesNotMatch(line.text(), /Vue warn|svelte/));
    await page.clock.install();
    await page.goto(url);
    const show = (problem) => page.evaluate((problem) => void app.dispatcher.showErrorToast(problem), problem);
    const again = page.getByRole("button", { name: "Try again" });

    await show({ type: "urn:softland:rate_limit", retryAfterMs: 3_600_000 });
    await page.getByText("Try again in 1 hour").waitFor();
    assert.equal(await again.isDisabled(), true);
    await page.clock.fastForward(3_600_000);
    await again.click();
    await again.waitFor({ state: "detached" });
    assert.deepEqual(await page.evaluate(() => app.calls), ["rate_limit"]);

    for (let repeat = 0; repeat < 3; repeat++) await show({ type: "urn:softland:quota" });
    await page.getByText("Usage limit reached").waitFor();
    await page.getByRole("button", { name: "Dismiss" }).click();
    await page.locator("li").waitFor({ state: "detached" });

    const devtools = await page.context().newCDPSession(page);
    async function keyListeners() {
      const { result } = await devtools.send("Runtime.evaluate", { expression: "document" });
      const { listeners } = await devtools.send("DOMDebugger.getEventListeners", { objectId: result.objectId });
      return listeners.filter(({ type }) => type === "keydown").length;
    }
    assert.equal(await keyListeners(), 1);
    await page.evaluate(() => app.unmount());
    assert.equal(await keyListeners(), 0);
  });
}

test("noticeStore meets Svelte's contract, and its snapshot changes only with its notices", () => {
  const dispatcher = createDispatcher();
  const store = noticeStore(dispatcher);
  const seen = [];
  const stop = store.subscribe(({ toasts }) => seen.push(toasts.length));
  assert.deepEqual(seen, [0]);
  dispatcher.showErrorToast({ status: 500 });
  assert.equal(get(store), store.getSnapshot());
  store.expire(get(store).toasts[0].id);
  stop();
  dispatcher.showErrorToast({ status: 503 });
  assert.deepEqual(seen, [0, 1, 0]);
});

test("noticeStore tries its refresh before it gives an expired session", async () => {
  const dispatcher = createDispatcher();
  const { promise, resolve } = Promise.withResolvers();
  const store = noticeStore(dispatcher, { refresh: () => promise });
  const session = new Promise((resolve) => store.subscribe(({ session }) => session && resolve(session)));
  dispatcher.showErrorToast({ status: 401 });
  assert.equal(store.getSnapshot().session, undefined);
  resolve(false);
  assert.equal((await session).label, "Sign in");
});

test("neither /ui nor /react brings WebAssembly", async () => {
  assert.match(await bundle('export * from "softland";'), /WebAssembly\./);
  assert.doesNotMatch(await bundle('export * from "softland/ui"; export * from "softland/react";'), /WebAssembly\./);
});
