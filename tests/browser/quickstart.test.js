import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { launch } from "../support/browser.js";
import { chunksOf, sendChunk } from "../support/chunks.js";
import { serve } from "../support/server.js";

test("the README's lines turn a WebSocket's raw error into a toast", async (t) => {
  const chunks = await chunksOf(readFileSync(new URL("../../examples/quickstart.js", import.meta.url), "utf8"));
  const { server, url } = await serve(t, (request, response) => sendChunk(chunks, request, response));
  // Until the engine is there, which on a busy machine takes over its second, the toast has no details.
  new WebSocketServer({ server }).on("connection", (socket) => {
    const send = () => socket.send('{"error":"Overloaded at 10.0.3.17"}');
    const timer = setInterval(send, 500);
    socket.on("close", () => clearInterval(timer));
    send();
  });
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  assert.equal(await page.getByText("Overloaded at").textContent(), "Overloaded at [ip]");
  await page.getByText("Service unavailable").first().waitFor();
});
