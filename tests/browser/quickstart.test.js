import assert from "node:assert/strict";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { bundle, launch } from "../support/browser.js";
import { serve } from "../support/server.js";

test("the README's lines turn a WebSocket's error into a toast", async (t) => {
  const script = await bundle('import "./examples/quickstart.js";', { ignoreAnnotations: true });
  const { server, url } = await serve(t, (request, response) =>
    request.url === "/app.js"
      ? response.setHeader("content-type", "text/javascript").end(script)
      : response
          .setHeader("content-type", "text/html")
          .end('<!doctype html><script type="module" src="/app.js"></script>'),
  );
  new WebSocketServer({ server }).on("connection", (socket) => socket.send('{"error":"Overloaded at 10.0.3.17"}'));
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  assert.equal(await page.getByText("Overloaded at").textContent(), "Overloaded at [ip]");
  await page.getByText("Service unavailable").first().waitFor();
});
