import assert from "node:assert/strict";
import { test } from "node:test";
import OpenAI from "openai";
import { explain } from "softland";
import { watchStream } from "softland/recovery";
import { recorded, scripted, until } from "../support/recovery.js";

const event = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const START = event("message_start");
const TEXT = event("content_block_delta", { delta: { text: "naïve 🌙 error" } });
const STOP = event("message_stop");
const OVERLOADED = event("error", { error: { type: "overloaded_error", message: "Overloaded" } });
const stream = (...events) => [200, { "content-type": "text/event-stream" }, events.join("")];

/** What was delivered, and then the kind of the error, if there was one. */
async function drain(open, options) {
  const seen = [];
  try {
    for await (const item of watchStream(open, { delayMs: 0, ...options })) seen.push(item);
  } catch (error) {
    seen.push(explain(error).kind);
  }
  return seen;
}

test("R5, R6: an overload before any output is retried as a 529 is, and nothing arrives twice", async (t) => {
  const { url } = await scripted(t, [529], stream(START, OVERLOADED), stream(START, TEXT, STOP));
  const kinds = [];
  assert.deepEqual(await drain(() => fetch(url), { onRetry: ({ kind }) => kinds.push(kind) }), [START, TEXT, STOP]);
  assert.deepEqual(kinds, ["unavailable", "unavailable"]);
});

test("R6: a failure after output is thrown and shown, not retried", async (t) => {
  const { url, arrivals } = await scripted(t, stream(START, TEXT, OVERLOADED));
  const { dispatcher, state, chat } = recorded();
  assert.deepEqual(await drain(() => fetch(url), { dispatcher }), [START, TEXT, "unavailable"]);
  assert.deepEqual([arrivals.length, state, chat], [1, ["error"], ["unavailable"]]);
});

test("R7: a close without the end marker is an interruption, retried only before output", async (t) => {
  const { url, arrivals } = await scripted(t, stream(START), stream(START, TEXT));
  assert.deepEqual(await drain(() => fetch(url)), [START, TEXT, "network"]);
  assert.equal(arrivals.length, 2);
});

test("R7: a broken connection is a failure before the end marker, and none after it", async (t) => {
  for (const [text, expected] of [
    [TEXT, [TEXT, "network"]],
    [STOP, [STOP]],
  ]) {
    let socket;
    const { url } = await scripted(t, (request, response) => response.write(text) & (socket = request.socket));
    const seen = [];
    await (async () => {
      for await (const item of watchStream(() => fetch(url))) seen.push(item) && socket.destroy();
    })().catch((error) => seen.push(explain(error).kind));
    assert.deepEqual(seen, expected);
  }
});

test("R7: an SDK's stream is watched too", async (t) => {
  const chunk = (reason) =>
    `data: ${JSON.stringify({ choices: [{ delta: { content: "a" }, finish_reason: reason }] })}\n\n`;
  const { url } = await scripted(t, stream(chunk(null), chunk("stop"), "data: [DONE]\n\n"), stream(chunk(null)));
  const client = new OpenAI({ baseURL: url, apiKey: "none", maxRetries: 0 });
  const open = ({ signal }) => client.chat.completions.create({ model: "m", messages: [], stream: true }, { signal });
  const reasons = async () =>
    (await drain(open)).map((item) => item.choices?.[0].finish_reason ?? item.choices?.length ?? item);
  assert.deepEqual(await reasons(), [1, "stop"]);
  assert.deepEqual(await reasons(), [1, "network"]);
});

test("a failed response is classified by its body and its headers", async (t) => {
  const quota = await scripted(t, [429, {}, '{"error":{"code":"insufficient_quota"}}']);
  const later = await scripted(t, [429, { "retry-after": "3600" }]);
  assert.deepEqual(
    [await drain(() => fetch(quota.url)), await drain(() => fetch(later.url))],
    [["quota"], ["rate_limit"]],
  );
  assert.deepEqual([quota.arrivals.length, later.arrivals.length], [1, 1]);
});

test("events are whole however the bytes are cut, with CRLF and a byte-order mark too", async () => {
  const sse = [START, TEXT, STOP].map((text) => text.replaceAll("\n", "\r\n"));
  const ndjson = ['{"response":"🌙","done":false}\n', '{"done":true}'];
  for (const events of [sse, ndjson]) {
    const bytes = Buffer.from(`\ufeff${events.join("")}`);
    for (const chunks of [[bytes], [...bytes].map((byte) => Uint8Array.of(byte))]) {
      assert.deepEqual(await drain(() => ReadableStream.from(chunks)), events);
    }
  }
});

test("a failed tool and a model's own words do not end a stream", async () => {
  const parts = [
    { type: "tool-output-error", toolCallId: "1", errorText: "boom" },
    "Error: not one",
    { type: "finish" },
  ];
  assert.deepEqual(await drain(() => ReadableStream.from(parts)), parts);
});

test("isEnd names the app's own marker", async () => {
  const isEnd = (item) => item === "over";
  assert.deepEqual(await drain(() => ReadableStream.from(["a", "over"]), { isEnd }), ["a", "over"]);
  assert.deepEqual((await drain(() => ReadableStream.from([{ done: true }]), { isEnd })).at(-1), "network");
});

test("a break, an abort and a silent attempt each hang up", async (t) => {
  let closes = 0;
  const endless = (text) => (_, response) => response.on("close", () => closes++).write(text);
  const { url } = await scripted(t, endless(TEXT), endless(TEXT), endless(START));
  for await (const item of watchStream(() => fetch(url))) if (item === TEXT) break;

  const stop = new AbortController();
  const { dispatcher, state, toast } = recorded();
  const events = watchStream(() => fetch(url), { signal: stop.signal, dispatcher });
  await events.next();
  const next = events.next();
  stop.abort("left");
  await assert.rejects(next, (reason) => reason === "left");
  assert.deepEqual([state, toast], [["stopped"], []]);

  assert.deepEqual(await drain(() => fetch(url), { attemptTimeoutMs: 200, maxAttempts: 1 }), ["timeout"]);
  await until(() => closes === 3);
});

test("what is no stream is refused by name", async () => {
  await assert.rejects(watchStream(() => "text").next(), { field: "open" });
});
