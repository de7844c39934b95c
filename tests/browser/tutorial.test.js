// Follows docs/tutorial.md: starts its app as the reader does, and types what the page says to type.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { launch } from "../support/browser.js";
import { newTab } from "../support/page.js";

let app, browser, url;
let log = "";

async function logged(pattern) {
  const signal = AbortSignal.timeout(60_000);
  while (!pattern.test(log)) await once(app, "output", { signal }).catch(() => assert.match(log, pattern));
  return log.match(pattern)[0];
}

before(async () => {
  app = spawn(process.execPath, ["examples/tutorial/start.js"], { cwd: root });
  for (const stream of [app.stdout, app.stderr]) {
    stream.on("data", (chunk) => {
      log += chunk;
      app.emit("output");
    });
  }
  browser = await launch();
  url = await logged(/(?<=Open )http\S+/);
});

after(async () => {
  app.kill();
  await browser?.close();
});

async function openChat(t) {
  const page = await newTab(t, browser);
  await page.goto(url);
  return {
    page,
    notice: page.locator("[part~=card]"),
    button: (name) => page.getByRole("button", { name, exact: true }),
    async send(text) {
      await page.getByLabel("Message").fill(text);
      await page.getByRole("button", { name: "Send", exact: true }).click();
    },
  };
}

test("an ordinary message is answered, with no notice", async (t) => {
  const { page, notice, send } = await openChat(t);
  await send("Hello there");
  await page.getByText("You said: Hello there").waitFor();
  assert.equal(await notice.count(), 0);
});

test("the provider's 401 signs nobody out, and its key reaches neither the browser nor the log", async (t) => {
  const { page, notice, send } = await openChat(t);
  await send("key");
  await notice.getByText("API key not accepted").waitFor();
  assert.equal(await page.getByRole("alertdialog").count(), 0);

  const init = { method: "POST", headers: { authorization: "Bearer demo" }, body: '{"text":"key"}' };
  const response = await fetch(`${url}api/chat`, init);
  const body = await response.text();
  assert.equal(response.status, 502);
  assert.doesNotMatch(body, /Incorrect API key/);
  await logged(new RegExp(`${JSON.parse(body).reference}.*Incorrect API key provided: \\[secret\\]`));
});

test("a rate limit is tried three times, and used-up credit once", async (t) => {
  const { page, notice, send } = await openChat(t);
  let requests = 0;
  page.on("request", (request) => request.url().endsWith("/api/chat") && requests++);
  await send("credit");
  await notice.getByText("Usage limit reached").waitFor();
  assert.equal(requests, 1);
  await send("busy");
  await notice.getByText("Too many requests").waitFor();
  assert.equal(requests, 1 + 3);
});

test("a cut answer stays, with a notice in the chat that can ask again", async (t) => {
  const { page, button, send } = await openChat(t);
  await send("cut");
  await page.locator("#messages [part~=card]").getByText("Answer cut off").waitFor();
  assert.equal(await page.getByText("You said: cut").count(), 1);
  await button("Try again").click();
  await page.getByText("You said: cut").nth(1).waitFor();
});

test("the app's own sentence and its own error are shown in its words", async (t) => {
  const { page, notice, button, send } = await openChat(t);
  await send("a".repeat(201));
  await notice.getByText("A message can have at most 200 characters.").first().waitFor();
  await send("/draw a cat");
  await notice.getByText("The draw command needs the Pro plan.").waitFor();
  await button("See plans").click();
  await page.getByText("Your pricing page would open now.").waitFor();
});

test("the app's 401 opens the dialog, and a sign-in gets the answer", async (t) => {
  const { page, notice, button, send } = await openChat(t);
  await button("Expire my session").click();
  await send("Hello");
  await page.getByRole("alertdialog").getByText("Your session has expired").waitFor();
  await button("Sign in").click();
  await page.getByText("You said: Hello").waitFor();
  await notice.filter({ visible: true }).waitFor({ state: "detached" });
});

test("offline, a toast offers to try again", async (t) => {
  const { page, notice, button, send } = await openChat(t);
  await page.context().setOffline(true);
  await send("Hello");
  await notice.getByText("Connection problem").waitFor();
  await page.context().setOffline(false);
  await button("Try again").click();
  await page.getByText("You said: Hello").waitFor();
  await notice.waitFor({ state: "hidden" });
});
