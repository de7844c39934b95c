// A real app's ordinary traffic looks the same to its client with softland and without.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request as send } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync, brotliDecompressSync, gunzipSync, gzipSync } from "node:zlib";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import compression from "compression";
import express from "express";
import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { compress } from "hono/compress";
import { filterStream, withErrors } from "softland/edge";
import { secret } from "../support/cases.js";
import { serveApp, serveRoute } from "./app.js";

const options = { secrets: [secret("anthropic")] };
const SCRIPT = "throw new Error('password=none');\n".repeat(100);
const ROWS = `id,error\n${"1,Error: /srv/a.py\n".repeat(100)}`;
const FIELDS = { detail: [{ loc: ["body", "name"], msg: "Field required" }], errors: { password: ["is too short"] } };
const FORM = `<form><input name="csrf_token" value="${secret("hex32")}"><p>Ask ana@example.com</p></form>`;
const form = { method: "POST", headers: { "content-type": "application/x-www-form-urlencoded" } };

const TRAFFIC = [
  ["/form", { ...form, body: "name=Ana" }],
  ["/form", { ...form, body: "name=" }],
  ["/fields"],
  ["/private"],
  ["/import"],
  ["/missing"],
  ["/rows.csv"],
  ["/rows.csv", { method: "HEAD" }],
  ["/rows.csv", { headers: { range: "bytes=3-20" } }],
  ["/app.js", { headers: { "accept-encoding": "gzip" } }],
  ["/app.js", { headers: { "accept-encoding": "br" } }],
  ["/logs.gz"],
];

/** Node's `fetch` hides codings and redirects. */
async function seenAt(url, [path, { body, ...init } = {}], ignored) {
  const [response] = await once(send(url + path, init).end(body), "response");
  const bytes = Buffer.concat(await response.toArray());
  const decode = { gzip: gunzipSync, br: brotliDecompressSync }[response.headers["content-encoding"]];
  const headers = Object.entries(response.headers).filter(([name]) => !ignored.test(name));
  return {
    status: response.statusCode,
    headers: Object.fromEntries(headers),
    body: (decode?.(bytes) ?? bytes).toString("latin1"),
  };
}

async function assertSame(bare, guarded, ignored) {
  const statuses = [];
  for (const exchange of TRAFFIC) {
    const expected = await seenAt(bare.url, exchange, ignored);
    assert.deepEqual(await seenAt(guarded.url, exchange, ignored), expected, JSON.stringify(exchange));
    statuses.push(expected.status);
  }
  assert.deepEqual(statuses, [303, 422, 422, 401, 200, 404, 200, 200, 206, 200, 200, 200]);
  assert.equal(guarded.log(), "");
}

test("a Hono app inside withErrors", async (t) => {
  const app = new Hono()
    .post("/form", async (c) => {
      c.header("set-cookie", "a=1", { append: true });
      c.header("set-cookie", "b=2", { append: true });
      return (await c.req.parseBody()).name ? c.redirect("/done", 303) : c.html(FORM, 422);
    })
    .get("/fields", (c) => c.json(FIELDS, 422))
    .get("/private", bearerAuth({ token: "unused" }))
    .get("/import", (c) => c.json({ imported: 98, errors: [{ row: 3, message: "Missing email" }] }))
    .get("/rows.csv", (c) => {
      const body = c.req.header("range") ? ROWS.slice(3, 21) : ROWS;
      c.header("content-length", `${body.length}`);
      return body === ROWS ? c.text(body) : c.text(body, 206, { "content-range": `bytes 3-20/${ROWS.length}` });
    })
    .get("/app.js", compress(), (c) => {
      c.header("content-type", "text/javascript");
      if (c.req.header("accept-encoding") === "gzip") return c.body(SCRIPT);
      return c.body(brotliCompressSync(SCRIPT), 200, { "content-encoding": "br" });
    })
    .get("/logs.gz", (c) => c.body(gzipSync(ROWS), 200, { "content-type": "application/gzip" }));
  const [bare, guarded] = [await serveRoute(t, app.fetch), await serveRoute(t, withErrors(app.fetch, options))];
  // Node chooses between the last two by how soon a body is complete.
  await assertSame(bare, guarded, /^(date|content-length|transfer-encoding)$/);
  assert.equal((await fetch(`${guarded.url}/rows.csv`)).headers.get("content-length"), `${ROWS.length}`);
});

test('an Express app behind a gateway with upstream: "app"', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "softland-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries({ "rows.csv": ROWS, "app.js": SCRIPT, "logs.gz": gzipSync(ROWS) }))
    writeFileSync(join(folder, name), content);
  const app = express()
    .use(compression(), express.static(folder), express.urlencoded())
    .post("/form", ({ body }, response) => {
      response.cookie("a", "1").cookie("b", "2");
      return body.name ? response.redirect(303, "/done") : response.status(422).send(FORM);
    })
    .get("/fields", (_, response) => response.status(422).json(FIELDS))
    .get("/private", (_, response) => response.status(401).json({ error: "Invalid API key" }))
    .get("/import", (_, response) => response.json({ imported: 98, errors: [{ row: 3, message: "Missing email" }] }));
  const bare = await serveApp(t, app);
  const behind = { ...options, upstream: "app" };
  const gateway = withErrors(async (request) => {
    const { method, headers, url } = request;
    const init = { method, headers, redirect: "manual", body: method === "POST" ? await request.text() : undefined };
    return filterStream(await fetch(bare.url + new URL(url).pathname, init), behind);
  }, behind);
  // The gateway's own `fetch` decodes a body, so no gateway could pass its coding on.
  await assertSame(
    bare,
    await serveRoute(t, gateway),
    /^(date|content-length|transfer-encoding|content-encoding|connection|keep-alive)$/,
  );
});

test("an MCP session, to its end and the start of the next", async (t) => {
  const stories = [];
  for (const guard of [
    (route) => route,
    (route) => withErrors(async (request) => filterStream(await route(request), options), options),
  ]) {
    const server = new McpServer({ name: "app", version: "1" });
    server.registerTool("look", {}, () => ({ content: [{ type: "text", text: "Error: see /srv/a.py" }] }));
    const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => "one" });
    await server.connect(transport);
    const url = new URL(
      (
        await serveRoute(
          t,
          guard((request) => transport.handleRequest(request)),
        )
      ).url,
    );
    const [client, stale] = [0, 1].map(() => new Client({ name: "test", version: "1" }));
    await client.connect(new StreamableHTTPClientTransport(url));
    await stale.connect(new StreamableHTTPClientTransport(url, { sessionId: "gone" }));
    const { code, message } = await stale.listTools().catch((error) => error);
    stories.push([
      client.transport.sessionId,
      await client.listTools(),
      await client.callTool({ name: "look" }),
      code,
      message,
    ]);
    await Promise.all([client.close(), stale.close()]);
  }
  assert.deepEqual(stories[1], stories[0]);
  assert.equal(stories[1][3], 404);
});
