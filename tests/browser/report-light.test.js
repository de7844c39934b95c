// A reporter beside the light client, and what a customer may download.
/* global dispatcher, reporter */
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { build } from "esbuild";
import { root } from "../../scripts/shell.js";
import { launch } from "../support/browser.js";
import { startInbox } from "../support/inbox.js";
import { newTab } from "../support/page.js";

const PROBLEM = { type: "urn:softland:quota", status: 402, reference: "req_7" };
const RATING = { conversationId: "c1", eventId: "m1", rating: 2, reason: "Ask ana@example.com" };

const browser = await launch();
after(() => browser.close());

/** The app is split into chunks, as its bundler would. `isBlocked` makes the engine's chunk unreachable. */
async function start(t, options, { isBlocked } = {}) {
  const contents = `
    import { createDispatcher } from "softland/client";
    import { createReporter, httpTransport } from "softland/report";
    import { mountNotices } from "softland/ui";

    window.dispatcher = createDispatcher(${options});
    const context = { userId: "u-1", metadata: { file: "/srv/app/.env" } };
    window.reporter = createReporter({ transport: httpTransport("/reports"), batchWaitMs: Infinity, context });
    reporter.attach(dispatcher);
    mountNotices(dispatcher, { chat: document.querySelector("main"), reporter, conversationId: "c1" });`;
  const stdin = { contents, resolveDir: root };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    splitting: true,
    format: "esm",
    write: false,
    outdir: "/",
  });
  const files = Object.fromEntries(outputFiles.map(({ path, text }) => [path, text]));
  const engineChunk = Object.keys(files).find((path) => files[path].includes("new WebAssembly.Instance"));
  if (isBlocked) delete files[engineChunk];
  const inbox = await startInbox(t, { ...files, "/": '<main></main><script type="module" src="/stdin.js"></script>' });

  const page = await newTab(t, browser);
  const fetched = [];
  page.on("request", (request) => fetched.push(new URL(request.url()).pathname));
  await page.goto(inbox.url);
  const press = (name) => page.getByRole("button", { name }).click();
  async function show(error) {
    await page.evaluate((error) => dispatcher.showChatError(error, { source: "agent", msgId: "m1" }), error);
    await press("Details");
  }
  async function send() {
    await press("Send report");
    await page.getByText("Sent. Thank you.").waitFor();
    return inbox.accepted.at(-1);
  }
  return { inbox, page, press, show, send, hasEngine: () => fetched.includes(engineChunk) };
}

const WITH_ENGINE = 'engine: () => import("softland/engine")';

for (const [name, options, isBlocked] of [
  ["no engine", "", false],
  ["an engine that cannot be loaded", `{ ${WITH_ENGINE} }`, true],
]) {
  test(`with ${name}, a user's report is sent with the fields that need no sanitizing`, async (t) => {
    const { show, send, hasEngine } = await start(t, options, { isBlocked });
    await show(PROBLEM);
    const { kind, source, requestId, msgId, conversationId, message, context } = await send();
    assert.deepEqual([kind, source, requestId, msgId, conversationId], ["quota", "agent", "req_7", "m1", "c1"]);
    assert.match(message, /quota/);
    assert.deepEqual(context, {});
    if (!isBlocked) assert.equal(hasEngine(), false);
  });
}

test("with no engine, a reason that a user types loads it", async (t) => {
  const { inbox, page, hasEngine } = await start(t, "");
  assert.equal(await page.evaluate((rating) => reporter.feedback(rating), RATING), "sent");
  assert.deepEqual([inbox.accepted[0].reason, hasEngine()], ["Ask [email]", true]);
});

test("with the engine on demand, a report has its context, sanitized", async (t) => {
  const { show, send } = await start(t, `{ ${WITH_ENGINE} }`);
  await show(PROBLEM);
  assert.deepEqual((await send()).context, { userId: "u-1", metadata: { file: "[path]" } });
});

test("a customer's download has no internals, and the operator's report has them", async (t) => {
  const { page, press, show, send } = await start(t, `{ audience: "customer", ${WITH_ENGINE} }`);
  await show({ message: "Tool export_rows failed: the bucket acme-exports refused it", code: "EACCES" });
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download report")]);
  const downloaded = await json(await download.createReadStream());
  assert.doesNotMatch(JSON.stringify(downloaded), /acme|EACCES|export_rows|u-1/);

  const sent = await send();
  assert.deepEqual([sent.id, sent.code], [downloaded.id, "EACCES"]);
  assert.match(sent.details, /acme-exports/);
});
