// examples/fastapi as `npm run fastapi` serves it. Its page has the light client, and a policy that forbids wasm.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { python, pythonEnv } from "../../scripts/python.js";
import { root } from "../../scripts/shell.js";
import { launch } from "../support/browser.js";
import { newTab } from "../support/page.js";

let server, url, browser;

before(async () => {
  server = spawn(python, ["examples/fastapi/serve.py"], { cwd: root, env: { ...pythonEnv(), PORT: "0" } });
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const ended = once(server, "close").then(() => Promise.reject(new Error(`the example ended: ${log}`)));
  [url] = /http:\/\/[\d.:]+/.exec(await Promise.race([once(server.stdout, "data"), ended]));
  browser = await launch();
});

after(async () => {
  await browser?.close();
  server.kill();
});

test("the page may not compile WebAssembly", async (t) => {
  const page = await newTab(t, browser, { mayViolate: true });
  await page.goto(url);
  const compile = () => WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
  await assert.rejects(page.evaluate(compile), /Content Security Policy/i);
});

for (const [button, message, ...texts] of [
  ["Ask OpenAI", "Hello", "You said: Hello"],
  ["Stream Claude", "Hello", "You said: Hello"],
  ["Run the graph", "Hello", "You said: Hello"],
  ["Ask OpenAI", "rate limit", "Too many requests"],
  ["Stream Claude", "too long", "Conversation too long"],
  ["Stream Claude", "break off", "You said:", "Service unavailable"],
  ["Run the graph", "break off", "You said:", "Service unavailable"],
  ["Run the graph", "bad key", "API key not accepted"],
  ["Invite someone", "Ana", "No seats left", "All 5 seats are taken."],
]) {
  test(`"${button}" with "${message}" shows "${texts.at(-1)}"`, async (t) => {
    const page = await newTab(t, browser);
    await page.goto(url);
    await page.getByLabel("Message").fill(message);
    await page.getByRole("button", { name: button }).click();
    for (const text of texts) await page.getByText(text).first().waitFor();
    await page.locator("p[aria-busy=false]").waitFor({ state: "attached" });
    assert.equal((await page.getByRole("button", { name: /dismiss/i }).count()) > 0, message !== "Hello");
  });
}
