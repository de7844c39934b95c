import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { transformSync } from "esbuild";
import { launch } from "./browser.js";
import { EXPECTED } from "./probe.js";
import { serve } from "./server.js";

export function writeFiles(app, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(app, name)), { recursive: true });
    writeFileSync(join(app, name), content);
  }
}

/** Gives an app the probe in both module formats, and a script, a page and a worker that run it. */
export function addProbe(app) {
  copyFileSync(new URL("probe.js", import.meta.url), join(app, "probe.js"));
  writeFiles(app, {
    "probe.cjs": transformSync(readFileSync(join(app, "probe.js"), "utf8"), { format: "cjs" }).code,
    "print.js": 'import { probe } from "./probe.js"; probe().then(console.log);',
    "print.cjs": 'require("./probe.cjs").probe().then(console.log);',
    "page.js":
      'import { probe } from "./probe.js"; import { createDispatcher } from "softland"; import { mountNotices } from "softland/ui"; mountNotices(createDispatcher()); probe().then((text) => (document.querySelector("output").textContent = text));',
    "index.html":
      '<!doctype html><meta charset="utf-8"><output></output><script type="module" src="./page.js"></script>',
    "light/notices.js": `import { chatHandlers } from "softland/ai";
      import { createDispatcher, retry } from "softland/client";
      import { mountNotices } from "softland/ui";
      export function start() {
        const dispatcher = createDispatcher({ engine: () => import("softland/engine") });
        mountNotices(dispatcher);
        chatHandlers(dispatcher);
        retry(() => new Response("", { status: 502 }), { dispatcher, maxAttempts: 1 });
        globalThis.detailsOf = (error) => dispatcher.explain(error).details;
      }`,
    "light/page.js": 'import { start } from "./notices.js"; start();',
    "light/index.html": '<!doctype html><meta charset="utf-8"><body><script type="module" src="./page.js"></script>',
    "worker.js":
      'import { probe } from "./probe.js"; export default { fetch: async () => new Response(await probe()) };',
  });
}

export async function serveFolder(t, folder) {
  const { url } = await serve(t, (request, response) => {
    const path = request.url === "/" ? "index.html" : request.url;
    if (path === "/favicon.ico") return response.end();
    response.setHeader("content-type", extname(path) === ".html" ? "text/html" : "text/javascript");
    response.end(readFileSync(join(folder, path)));
  });
  return url;
}

export async function assertPageRuns(url) {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    await page.goto(url);
    assert.equal(await page.locator("output:not(:empty)").textContent({ timeout: 60_000 }), EXPECTED);
  } finally {
    await browser.close();
  }
}

/** With every script that holds WebAssembly kept back, the light page shows its notice. Let through, they sanitize. */
export async function assertEngineLoadsApart(url) {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const released = Promise.withResolvers();
    let heldBack = 0;
    await page.route("**/*.js*", async (route) => {
      const response = await route.fetch();
      if ((await response.text()).includes("WebAssembly.Instance") && ++heldBack) await released.promise;
      await route.fulfill({ response });
    });
    await page.goto(url, { waitUntil: "commit" });
    await page.getByText("Service unavailable").first().waitFor({ timeout: 60_000 });
    released.resolve();
    await page.waitForFunction(() => globalThis.detailsOf("no /srv/app/a.txt") === "no [path]");
    assert.equal(heldBack, 1);
  } finally {
    await browser.close();
  }
}
