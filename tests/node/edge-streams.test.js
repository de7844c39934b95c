import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { parseJsonEventStream, uiMessageChunkSchema } from "ai";
import { createDispatcher, explain } from "softland";
import { filterStream, proxySocket } from "softland/edge";
import ja from "softland/locales/ja";
import { WebSocket, WebSocketServer } from "ws";
import { readCases, secret } from "../support/cases.js";
import { serve } from "../support/server.js";

const key = secret("anthropic");
const quiet = { onError() {} };
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const streamOf = (...chunks) => ReadableStream.from(chunks.map((chunk) => Buffer.from(chunk)));
const bytesOf = async (stream) => Buffer.from(await new Response(stream).arrayBuffer());
const filtered = async (chunks, options) =>
  `${await bytesOf(filterStream(streamOf(...chunks), { ...quiet, ...options }))}`;
const withoutReferences = (text) => text.replace(/[\da-f-]{36}/g, "");

test("only error events change, wherever the chunks split", async () => {
  for (const lineEnd of ["\n", "\r\n", "\r"]) {
    const lines = (text) => text.replaceAll("\n", lineEnd);
    const before = lines('\ufeff: ping\nid: 1\ndata: {"text":"é 😀 Error: /srv/app"}\n\nevent: error\ndata: ');
    const after = lines("\n\ndata: [DONE]\n\n");
    const bytes = Buffer.from(before + lines(`{"error":\ndata: {"message":"Overloaded ${key}"}}`) + after);
    const whole = await filtered([bytes]);
    assert.ok(whole.startsWith(before) && whole.endsWith(after));
    assert.match(
      JSON.parse(whole.slice(before.length, -after.length)).error.message,
      /^[^[]+\[softland:unavailable\]$/,
    );
    const splits = [...bytes.keys()].map((at) => [bytes.subarray(0, at), bytes.subarray(at)]);
    for (const chunks of [...splits, [...bytes].map((byte) => [byte])]) {
      assert.equal(withoutReferences(await filtered(chunks)), withoutReferences(whole));
    }
  }
});

test("bytes that are no error pass as they are", async () => {
  const bytes = Buffer.concat([
    Buffer.from("Error: in prose\n{broken\n"),
    Buffer.from([0xff, 0, 0xc3]),
    Buffer.from("data: x"),
  ]);
  assert.deepEqual(await bytesOf(filterStream(streamOf(bytes))), bytes);
});

test("a tool's input and rows of data are no failures, and a node's error loses its secrets", async () => {
  const row = { isError: true, file: "/srv/app/a.js", owner: "ana@example.com" };
  const good = [
    { type: "tool-input-available", toolCallId: "1", toolName: "notify", input: { ...row, message: row.owner } },
    { type: "tool-output-available", toolCallId: "1", output: { rows: [row] } },
  ].map(event);
  assert.equal(await filtered(good), good.join(""));
  const jobs = [{ id: 1, status: "failed", message: "Mend a typo" }];
  assert.deepEqual(await filterStream(Response.json(jobs), quiet).json(), jobs);
  const update = (error) => `event: updates\n${event({ fetch: { error, owner: row.owner } })}`;
  assert.equal(await filtered([update(`Refused ${key}`)]), update("Refused [secret]"));
});

test("NDJSON's errors are rewritten, also on a last line without its end", async () => {
  const [first, last] = (await filtered([`{"response":"Hi"}\r\n{"error":"out of memory at ${key}"}`])).split("\r\n");
  assert.equal(first, '{"response":"Hi"}');
  assert.match(last, /^\{"error":"[^"]+ \[softland:\w+\]"\}$/);
  assert.ok(!last.includes(key));
});

test("every recorded frame means the same to the client after the rewrite", async () => {
  const cases = readCases("errors").filter(({ input }) => input.type === "frame");
  const options = { unauthorized: "provider" };
  const read = (frame, options) => {
    const dispatcher = createDispatcher(options);
    const { kind, channel, retryAfterMs } = dispatcher.dispatch(frame) ?? {};
    return { kind, channel, retryAfterMs, state: dispatcher.state };
  };
  let rewritten = 0;
  for (const { id, input } of cases) {
    const frame = typeof input.value === "string" ? input.value : JSON.stringify(input.value);
    const output = await filtered([frame]);
    const expected = read(frame, options);
    if (expected.kind) assert.deepEqual(read(output, output === frame ? options : {}), expected, `${id}: ${output}`);
    else assert.equal(output, frame, id);
    rewritten += output !== frame;
  }
  assert.ok(rewritten > 35);
});

test("the AI SDK's strict schema accepts rewritten parts, and a tool's failure stays readable", async () => {
  const toolCallId = "call_Zq81LmN4vXc7Tb2Ry9Kd0Wfa";
  const source = streamOf(
    event({ type: "tool-output-error", toolCallId, errorText: `Station offline, key ${key}` }),
    event({ type: "error", errorText: `Rate limit reached for ${key}. Try again in 2s.` }),
  );
  const stream = filterStream(source, { ...quiet, details: true });
  const parts = await Array.fromAsync(parseJsonEventStream({ stream, schema: uiMessageChunkSchema }));
  const [tool, error] = parts.map(({ value }) => value);
  assert.equal(tool.toolCallId, toolCallId);
  assert.match(tool.errorText, /^Station offline, key \[\w+\]$/);
  const { kind, retryAfterMs } = explain(new Error(error.errorText));
  assert.deepEqual([kind, retryAfterMs, error.errorText.includes(key)], ["rate_limit", 2000, false]);
});

test("R5 Anthropic's SDK throws on a rewritten event, which the hook got raw", async () => {
  const raw = `event: error\n${event({ type: "error", error: { type: "overloaded_error", message: key } })}`;
  const heard = [];
  const options = { onError: (error, { reference }) => heard.push(error, reference) };
  const fetch = async () => filterStream(new Response(raw), options);
  const stream = await new Anthropic({ apiKey: "unused", fetch }).messages.create({ model: "m", stream: true });
  const error = await Array.fromAsync(stream).catch((error) => error);
  assert.ok(error instanceof Anthropic.APIError && !error.message.includes(key));
  assert.deepEqual([error.error.error.type, raw, explain(error).requestId], ["overloaded_error", ...heard]);
});

test("it reads only as fast as its reader, and passes a cancel on", async () => {
  let pulls = 0;
  let cancelled;
  const source = new ReadableStream(
    { pull: (controller) => controller.enqueue(Buffer.from(event(++pulls))), cancel: (why) => (cancelled = why) },
    { highWaterMark: 0 },
  );
  const reader = filterStream(source).getReader();
  await reader.read();
  await reader.read();
  await new Promise(setImmediate);
  await reader.cancel("enough");
  assert.deepEqual([pulls, cancelled], [2, "enough"]);
});

test("R7 a stream that breaks ends with an error in its own format", async () => {
  async function* breaking() {
    yield Buffer.from(`{"response":"Hi"}\n{"error":"${key}`);
    throw new TypeError("terminated", { cause: { code: "ECONNRESET" } });
  }
  const lines = `${await bytesOf(filterStream(ReadableStream.from(breaking()), quiet))}`.trim().split("\n");
  assert.deepEqual([lines.length, lines[0], JSON.parse(lines[1]).error.type], [2, '{"response":"Hi"}', "network"]);
});

test("an event or a document of any size streams through, and still loses the credentials of its errors", async () => {
  const rows = Array.from({ length: 200_000 }, (_, id) => ({ id, note: 'a "quoted" \\ note, é'.repeat(3) }));
  const documentWith = (word) => ({
    image: "A".repeat(3 << 20),
    rows,
    last: { message: `No ${word}`, status: "failed" },
  });
  const [json, expected] = [key, "[secret]"].map((word) => JSON.stringify(documentWith(word)));
  assert.ok(json.length > 17 << 20);
  assert.ok((await filterStream(Response.json(documentWith(key))).text()) === expected);
  assert.ok((await filtered([`data: ${json}\n\n`, event(2)])) === `data: ${expected}\n\n${event(2)}`);
  assert.equal(
    await filtered([event({ err: "long ".repeat(1 << 20), id: 1 })]),
    event({ err: "[input too large]", id: 1 }),
  );
});

test("a proxy closes both sockets when its client reads too slowly", async (t) => {
  const { browser, server } = await connectThroughProxy(t);
  browser.pause();
  const closed = once(server, "close");
  for (let frame = 0; frame < 60 && server.readyState === WebSocket.OPEN; frame++) {
    await new Promise((resolve) => server.send(Buffer.alloc(1 << 20, 1), resolve));
  }
  await closed;
  browser.resume();
  assert.equal((await once(browser, "close"))[0], 1013);
});

test("a response loses its length, and one that is no text keeps its body", async () => {
  const own = new Response(event({ error: key }), { headers: { "content-length": "9", "x-mine": "1" } });
  assert.deepEqual([...filterStream(own, quiet).headers.keys()], ["content-type", "x-mine"]);
  const audio = new Response("abc", { headers: { "content-type": "audio/pcm" } });
  assert.equal(filterStream(audio).body, audio.body);
  assert.throws(() => filterStream(null), { code: "invalid_option", field: "source" });
});

/** A browser's socket and, once the proxy has connected, upstream's. The proxy's own client is the standard one. */
async function connectThroughProxy(t, options) {
  const listen = async () => {
    const { server, url } = await serve(t);
    return { url, connection: once(new WebSocketServer({ server }), "connection") };
  };
  const [proxy, upstream] = [await listen(), await listen()];
  const browser = new WebSocket(proxy.url);
  t.after(() => browser.terminate());
  const [[client]] = await Promise.all([proxy.connection, once(browser, "open")]);
  proxySocket(client, new globalThis.WebSocket(upstream.url), { ...quiet, ...options });
  browser.send("early");
  const [server] = await upstream.connection;
  assert.equal(`${(await once(server, "message"))[0]}`, "early");
  return { browser, server };
}

test("a socket's errors are rewritten in Socket.IO's framing, as bytes and as plain text", async (t) => {
  const { browser, server } = await connectThroughProxy(t);
  for (const [frame, expected] of [
    [
      `42["error",{"message":"Overloaded ${key}"},"${key}"]`,
      /^42\["error",\{"message":"[^"]+unavailable\]","reference":"[^"]+"\}\]$/,
    ],
    [Buffer.from(`{"error":"Overloaded ${key}"}`), /^\{"error":"[^"]+unavailable\]"\}$/],
    [`Error: no access with ${key}`, /^Error: no access with \[\w+\]$/],
    ['42["chat","Error: see /srv/app/a.py"]', /^42\["chat","Error: see \/srv\/app\/a.py"\]$/],
  ]) {
    server.send(frame);
    const [data, isBinary] = await once(browser, "message");
    assert.match(`${data}`, expected);
    assert.equal(isBinary, typeof frame !== "string");
  }
});

test("a close reason is sanitized or replaced, and fits its 123 bytes", async (t) => {
  const kinds = { rate_limit: { title: "あ".repeat(60) } };
  for (const [code, reason, options, expected] of [
    [1000, "saved to /srv/app/chats/1.json", {}, /^1000 saved to \[path\]$/],
    [4429, "gpu-7", { locale: ja, kinds }, /^4429 あ{33} \[softland:rate_limit\]$/],
    [4401, "", { unauthorized: "app" }, /^4401 .+session_expired\]$/],
  ]) {
    const { browser, server } = await connectThroughProxy(t, options);
    server.close(code, reason);
    assert.match((await once(browser, "close")).join(" "), expected);
  }
});

test("a client that vanishes closes upstream", async (t) => {
  const { browser, server } = await connectThroughProxy(t);
  browser.terminate();
  assert.equal((await once(server, "close"))[0], 1000);
});

test("chunks that are no Uint8Array end the stream with an error that says so", async () => {
  for (const chunk of [event({ delta: "Hi" }), new ArrayBuffer(8)]) {
    const fields = [];
    const stream = filterStream(ReadableStream.from([chunk]), { onError: ({ field }) => fields.push(field) });
    assert.match(`${await bytesOf(stream)}`, /^event: error\n/);
    assert.deepEqual(fields, ["source"]);
  }
});
