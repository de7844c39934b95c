// The light client in Chromium: under a policy that blocks WebAssembly, and with an engine that is hard to reach.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { getRequestListener } from "@hono/node-server";
import { errorText } from "softland/ai";
import { filterStream, withErrors } from "softland/edge";
import { launch } from "../support/browser.js";
import { chunksOf, holdsEngine, sendChunk } from "../support/chunks.js";
import { newTab } from "../support/page.js";
import { until } from "../support/recovery.js";
import { socketServer } from "../support/socket-server.js";

const browser = await launch();
after(() => browser.close());

const appWith = (imports, options = "") =>
  chunksOf(`${imports}
    import { mountNotices } from "softland/ui";
    const dispatcher = createDispatcher(${options});
    mountNotices(dispatcher);
    const shown = [];
    for (const channel of ["toast", "chat", "session-expired"]) dispatcher.on(channel, (notice) => shown.push(notice));
    Object.assign(window, { dispatcher, shown, connect, retry, watchStream });`);

const CLIENT = 'import { connect, createDispatcher, retry, watchStream } from "softland/client";';
const ON_DEMAND = '{ engine: () => import("softland/engine") }';
const APPS = {
  "the light client": await appWith(CLIENT),
  "the light client with an engine": await appWith(CLIENT, ON_DEMAND),
  "the main entry": await appWith(
    'import { createDispatcher } from "softland"; import { connect, retry, watchStream } from "softland/recovery";',
  ),
};

const NO_CREDIT = { status: 429, code: "insufficient_quota", requestID: "req_1" };
const events = (...all) =>
  new Response(all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""), {
    headers: { "content-type": "text/event-stream" },
  });
const HELLO = { type: "text-delta", id: "1", delta: "Hello" };
const TOO_LONG = { type: "error", errorText: "prompt is too long: 210000 tokens > 200000 maximum" };
const quiet = { onError() {} };

const ROUTES = {
  "/api/problem": () => Promise.reject(Object.assign(new Error("No credit left for ana@example.com"), NO_CREDIT)),
  "/api/stream": () => filterStream(events(HELLO, TOO_LONG), quiet),
  "/api/sdk": () =>
    events(HELLO, { type: "error", errorText: errorText(quiet)({ ...NO_CREDIT, status: 529, code: 0 }) }),
  "/api/cut": () => events(HELLO),
  "/api/session": () => new Response("Unauthorized", { status: 401 }),
};
const api = getRequestListener(
  withErrors((request) => ROUTES[new URL(request.url).pathname](), quiet),
  { overrideGlobalObjects: false },
);

for (const [name, chunks] of Object.entries(APPS)) {
  test(`under default-src 'self', ${name} shows a softland server's verdicts`, async (t) => {
    const peer = await socketServer(t, (request, response) => {
      if (request.url in ROUTES) return api(request, response);
      sendChunk(chunks, request, response.setHeader("content-security-policy", "default-src 'self'"));
    });
    const page = await newTab(t, browser, { mayViolate: name !== "the light client" });
    await page.goto(peer.pageUrl);
    const sees = (text) => page.getByText(text).first().waitFor();

    await page.evaluate(() =>
      window.retry(() => fetch("/api/problem"), { dispatcher: window.dispatcher }).then(String),
    );
    await sees("Usage limit reached");
    for (const [path, title] of [
      ["/api/stream", "Conversation too long"],
      ["/api/sdk", "Service unavailable"],
      ["/api/cut", "Answer cut off"],
    ]) {
      const state = await page.evaluate(async (path) => {
        const { dispatcher, watchStream } = window;
        await dispatcher.run(() => Array.fromAsync(watchStream(() => fetch(path), { dispatcher }))).catch(() => {});
        return dispatcher.state;
      }, path);
      assert.equal(state, "error", path);
      await sees(title);
    }

    await page.evaluate((url) => void window.connect(url, { dispatcher: window.dispatcher }), peer.url);
    await until(() => peer.sockets.length > 0);
    peer.sockets[0].close(1008);
    await sees("Access needed");

    await page.evaluate(async () => void window.dispatcher.showErrorToast(await fetch("/api/session")));
    await page.getByRole("alertdialog").or(page.getByRole("dialog")).getByText("Your session has expired").waitFor();
    const shown = await page.evaluate(() => [...window.shown, window.dispatcher.explain("no /srv/app/a.txt")]);
    assert.equal(shown.length, 7);
    assert.equal(shown.at(-1).details, undefined, "WebAssembly ran");
  });
}

async function openWithEngine(t, onEngine) {
  const chunks = APPS["the light client with an engine"];
  const { pageUrl } = await socketServer(t, (request, response) => {
    const send = () => sendChunk(chunks, request, response);
    if (holdsEngine(chunks[request.url.split("?")[0]] ?? "")) onEngine(send, response);
    else send();
  });
  const page = await newTab(t, browser);
  await page.goto(pageUrl);
  return page;
}

const engineRuns = (page) => page.waitForFunction(() => window.dispatcher.explain("no /srv/app/a.txt").details);

test("the engine loads when the page is idle, and compiles off the main thread", async (t) => {
  const held = [];
  const page = await openWithEngine(t, (send) => held.push(send));
  await until(() => held.length === 1);
  await page.evaluate(() => void (WebAssembly.Module = undefined));
  held[0]();
  await engineRuns(page);
});

test("while the engine's chunk hangs, an error gives its notice, and the engine counts once it comes", async (t) => {
  const held = [];
  const page = await openWithEngine(t, (send) => held.push(send));
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.evaluate(() => window.dispatcher.showErrorToast({ status: 503, message: "no /srv/app/a.txt" }));
  await page.clock.runFor(1000);
  assert.partialDeepStrictEqual(await page.evaluate(() => window.shown), [{ kind: "unavailable" }]);
  await page.clock.resume();
  await until(() => held.length === 1).then(held[0]);
  await engineRuns(page);
});

test("an engine whose chunk could not be fetched loads when the browser is back online", async (t) => {
  let isReachable = false;
  const page = await openWithEngine(t, (send, response) => (isReachable ? send() : response.destroy()));
  await page.evaluate(() => window.dispatcher.showErrorToast(new TypeError("Failed to fetch")));
  await page.getByText("Connection problem").first().waitFor();
  await page.context().setOffline(true);
  isReachable = true;
  await page.context().setOffline(false);
  await engineRuns(page);
});

test("listen hears an EventSource's named events: the protocols' own, and those that the app listens to", async (t) => {
  const chunks = APPS["the main entry"];
  const { pageUrl } = await socketServer(t, (request, response) => {
    if (request.url !== "/events") return sendChunk(chunks, request, response);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [name, data] of [
      ["token", '{"text":"Error 429"}'],
      ["response.failed", '{"type":"response.failed","response":{"error":{"code":"server_error"}}}'],
      ["job", '{"error":"request timed out"}'],
      ["error", "Overloaded"],
    ])
      response.write(`event: ${name}\ndata: ${data}\n\n`);
  });
  const page = await newTab(t, browser);
  await page.goto(pageUrl);
  await page.evaluate(() => {
    const source = new EventSource("/events");
    window.dispatcher.listen(source);
    window.heard = [];
    for (const name of ["token", "job"]) source.addEventListener(name, ({ type }) => window.heard.push(type));
  });
  await page.getByText("Service unavailable").first().waitFor();
  assert.deepEqual(await page.evaluate(() => [window.heard, window.shown.map(({ kind }) => kind)]), [
    ["token", "job"],
    ["server_error", "timeout", "unavailable"],
  ]);
});
