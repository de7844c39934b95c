import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { on, once } from "node:events";
import { test } from "node:test";
import { WebSocket } from "ws";
import { serve } from "../support/server.js";
import { startWorkerd, startWorkerdWith, workerModules } from "../../scripts/workerd.js";

async function startTwoWorkers(t, rate) {
  const modules = await workerModules(`
    import { durableStore, rateLimit } from "softland/edge";
    export { RateLimitObject } from "softland/edge";
    export default {
      fetch: rateLimit(() => new Response("admitted"), {
        rate: "${rate}",
        key: (request) => new URL(request.url).pathname,
        store: (request, env) => durableStore(env.LIMITS),
        storeTimeoutMs: Infinity,
      }),
    };`);
  const LIMITS = { className: "RateLimitObject", scriptName: "a", useSQLite: true };
  const worker = (name) => ({ name, modules, durableObjects: { LIMITS }, unsafeDirectSockets: [{ port: 0 }] });
  const workerd = await startWorkerd(worker("a"), worker("b"));
  t.after(() => workerd.dispose());
  return Promise.all(["a", "b"].map((name) => workerd.unsafeGetDirectURL(name)));
}

test("200 parallel requests from two workers against a shared limit of 50 admit exactly 50", async (t) => {
  const urls = await startTwoWorkers(t, "50/hour");
  const responses = await Promise.all(Array.from({ length: 200 }, (_, index) => fetch(`${urls[index % 2]}ana`)));
  const remaining = responses.filter(({ ok }) => ok).map(({ headers }) => Number(headers.get("x-ratelimit-remaining")));
  assert.deepEqual(
    remaining.sort((a, b) => a - b),
    [...Array(50).keys()],
  );
  assert.equal(responses.filter(({ status }) => status === 429).length, 150);
  assert.equal((await fetch(`${urls[0]}ben`)).status, 200);
});

test("a shared window ends", async (t) => {
  const [url] = await startTwoWorkers(t, "1/second");
  let refusal;
  do refusal = await fetch(url);
  while (refusal.ok);
  await new Promise((resolve) => setTimeout(resolve, Number(refusal.headers.get("retry-after-ms")) + 20));
  assert.equal((await fetch(url)).status, 200);
});

/** Returns a function that gives the bytes that a worker holds on to, in its heap and in buffers. */
async function inspect(t, workerd, name) {
  const targets = await fetch(new URL("json", `${await workerd.getInspectorURL()}`.replace("ws:", "http:")));
  const socket = new WebSocket((await targets.json()).find(({ id }) => id.endsWith(name)).webSocketDebuggerUrl);
  t.after(() => socket.terminate());
  await once(socket, "open");
  let lastId = 0;
  async function call(method) {
    socket.send(JSON.stringify({ id: ++lastId, method }));
    for await (const [data] of on(socket, "message")) {
      const { id, result } = JSON.parse(data);
      if (id === lastId) return result;
    }
  }
  async function read() {
    // A snapshot collects the garbage first.
    await call("HeapProfiler.takeHeapSnapshot");
    const { usedSize, backingStorageSize } = await call("Runtime.getHeapUsage");
    return usedSize + backingStorageSize;
  }
  // Until the sockets' buffers are full the stream runs on, and makes new garbage between those two calls.
  return async () => Math.min(await read(), await read(), await read(), await read());
}

test("a 100 MB stream passes byte for byte in constant memory", async (t) => {
  const block = Buffer.from(`data: {"choices":[{"delta":{"content":"${"word ".repeat(191)}"}}]}\n\n`.repeat(1000));
  const sentHash = createHash("sha1");
  let sent = 0;
  const upstream = await serve(t, async (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (; sent < 100e6; sent += block.length) {
      sentHash.update(block);
      if (!response.write(block)) await once(response, "drain");
    }
    response.end();
  });
  const modules = await workerModules(`
    import { filterStream, withErrors } from "softland/edge";
    const memories = [];
    WebAssembly.Instance = class extends WebAssembly.Instance {
      constructor(...parts) { memories.push(super(...parts).exports.memory); }
    };
    export default {
      fetch: withErrors(async (request) => request.url.endsWith("/wasm")
        ? Response.json(memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0))
        : filterStream(await fetch("${upstream.url}"))),
    };`);
  const workerd = await startWorkerdWith(
    { inspectorPort: 0 },
    { name: "filter", modules, unsafeDirectSockets: [{ port: 0 }] },
  );
  t.after(() => workerd.dispose());
  const url = await workerd.unsafeGetDirectURL("filter");
  const heapBytes = await inspect(t, workerd, "filter");

  const receivedHash = createHash("sha1");
  const held = [];
  let received = 0;
  for await (const chunk of (await fetch(url)).body) {
    receivedHash.update(chunk);
    received += chunk.length;
    if (received < 10e6 + held.length * 40e6) continue;
    const wasmBytes = await (await fetch(`${url}wasm`)).json();
    assert.ok(wasmBytes > 0);
    held.push(wasmBytes + (await heapBytes()));
    // The client has paused, and only the sockets' buffers have filled.
    assert.ok(sent - received < 60e6, `upstream is ${sent - received} bytes ahead`);
  }
  t.diagnostic(`bytes held after 10, 50 and 90 MB: ${held.join(", ")}`);
  assert.deepEqual([received, receivedHash.digest("hex")], [sent, sentHash.digest("hex")]);
  assert.ok(held[2] - held[0] < 2e6);
});
