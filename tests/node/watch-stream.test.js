import assert from "node:assert/strict";
import { test } from "node:test";
import OpenAI from "openai";
import { explain } from "softland";
import { KINDS } from "softland/client";
import { watchStream } from "softland/recovery";
import { readCases, secret } from "../support/cases.js";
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
    seen.push(explain(error, { codes: options?.codes }).kind);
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

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const DONE = "data: [DONE]\n\n";
const bytesOf = (...chunks) => ReadableStream.from(chunks.map((chunk) => Buffer.from(chunk)));
const WORD = { type: "text-delta", id: "1", delta: "a" };
const choice = (index, delta, finish_reason = null) => ({ choices: [{ index, delta, finish_reason }] });

/** Checks `events` as an SDK's objects, as server-sent events and as NDJSON. The first `kept` are delivered. */
async function assertWatched(events, { kept = events.length, kind, ...options } = {}) {
  for (const write of [undefined, data, (value) => `${JSON.stringify(value)}\n`]) {
    const items = write ? events.map(write) : events;
    // An end marker after a failure does not undo it.
    const marker = write === data && kept < items.length ? DONE : "";
    const open = () => (write ? bytesOf(...items, marker) : ReadableStream.from(items));
    assert.deepEqual(await drain(open, options), [...items.slice(0, kept), ...(kind ? [kind] : [])]);
  }
}

for (const failed of [
  { type: "response.mcp_call.failed", item_id: "mcp_1" },
  { type: "response.mcp_list_tools.failed", item_id: "mcpl_1" },
  { type: "response.output_item.done", item: { type: "mcp_call", status: "failed", error: "timed out" } },
  { type: "SUBAGENT_ERROR", subagentRunId: "s", message: "rate limit exceeded" },
  { type: "data-error", data: "overloaded" },
]) {
  test(`${failed.type} does not end a stream`, () => assertWatched([WORD, failed, WORD, { type: "finish" }]));
}

for (const [failure, kind, options] of [
  [{ type: "RUN_ERROR", message: "the gears slipped" }, "unknown"],
  [{ type: "RUN_ERROR", message: "the gears slipped", code: "GEARS" }, "quota", { codes: { GEARS: "quota" } }],
  [{ type: "RUN_ERROR", message: "stopped", code: "abort" }, "cancelled"],
  [{ type: "error", errorText: "the gears slipped" }, "unknown"],
  [{ type: "error", errorText: "Tool execution failed" }, "tool"],
  [{ type: "abort" }, "cancelled"],
  [{ type: "abort", reason: "TimeoutError: The operation was aborted due to timeout" }, "timeout"],
  [{ type: "finish", finishReason: "content-filter" }, "content_policy"],
  [{ type: "finish", finishReason: "interrupted" }, "network"],
  [{ type: "message_delta", delta: { stop_reason: "schema_enforcement_failed" } }, "llm_parse"],
  [
    { type: "response.done", response: { status: "failed", status_details: { error: { type: "server_error" } } } },
    "server_error",
  ],
  [choice(0, {}, "content_filter"), "content_policy"],
  [{ candidates: [{ finishReason: "SAFETY" }] }, "content_policy"],
  [{ candidates: [{ finishReason: "IMAGE_RECITATION" }] }, "content_policy"],
  [{ candidates: [{ finishReason: "TOO_MANY_TOOL_CALLS" }] }, "max_steps"],
]) {
  test(`${JSON.stringify(failure)} fails a stream as ${kind}`, async () => {
    await assertWatched([WORD, failure], { kept: 1, kind, ...options });
    const { dispatcher, report } = recorded(options);
    await drain(() => bytesOf(data(WORD), data(failure)), { dispatcher });
    assert.deepEqual(report, kind === "cancelled" ? [] : [kind]);
  });
}

for (const end of [
  { event: "end" },
  { type: "response.done", response: { status: "completed" } },
  { event_type: "interaction.completed", interaction: { status: "completed" } },
  { messageStop: { stopReason: "end_turn" } },
]) {
  test(`${JSON.stringify(end)} completes a stream`, () => assertWatched([WORD, end]));
}

test("the AI SDK's older data stream is read", async () => {
  const [start, text, finish] = ['f:{"messageId":"m"}\n', '0:"Hi"\n', 'd:{"finishReason":"stop"}\n'];
  const answers = [bytesOf(start, '3:"Overloaded"\n', finish), bytesOf(start, text, finish)];
  assert.deepEqual(await drain(() => answers.shift()), [start, text, finish]);
  assert.deepEqual(await drain(() => bytesOf(text, '3:"Overloaded"\n', finish)), [text, "unavailable"]);
});

test("events that carry nothing do not stand in the way of a retry", async () => {
  for (const empty of [
    data(choice(0, { role: "assistant", content: "", refusal: null })),
    data({ choices: [], prompt_filter_results: [{ prompt_index: 0 }] }),
    data({ candidates: [{ content: { role: "model", parts: [{ text: "" }] } }] }),
    data({ type: "text-start", id: "1" }),
    data({ type: "TEXT_MESSAGE_START", messageId: "1", role: "assistant" }),
    event("response.queued", { response: { status: "queued" } }),
    "event: ping\ndata: {}\n\n",
    "\n",
  ]) {
    const answers = [bytesOf(empty, OVERLOADED), bytesOf(empty, TEXT, STOP)];
    assert.deepEqual(await drain(() => answers.shift()), [empty, TEXT, STOP]);
  }
});

test("with several choices, a stream is complete once each has finished", async () => {
  const begun = [choice(0, { content: "a" }), choice(1, { content: "b" }), choice(0, {}, "stop")];
  await assertWatched(begun, { kind: "network" });
  await assertWatched([...begun, choice(1, {}, "length"), choice(0, { content: "" })]);
  await assertWatched([choice(0, { content: "a" }, "stop"), choice(1, { content: "b" })], { kind: "network" });
});

test("a lone carriage return ends a line, and its event is not kept waiting", async () => {
  const events = [START, TEXT, STOP].map((text) => text.replaceAll("\n", "\r"));
  const bytes = [...Buffer.from(events.join(""))].map((byte) => [byte]);
  assert.deepEqual(await drain(() => bytesOf(...bytes)), events);
  const stalled = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(events[1])) });
  const watched = watchStream(() => stalled);
  assert.equal((await watched.next()).value, events[1]);
  await watched.return();
});

test("wherever a stream is cut, no half event is delivered, and only its last line end may be missing", async () => {
  const chunks = [choice(0, { content: "🌙" }), choice(0, {}, "stop")];
  for (const [first, last] of [
    [TEXT, STOP],
    [TEXT, DONE],
    chunks.map(data),
    chunks.map((it) => `${JSON.stringify(it)}\n`),
  ]) {
    for (let length = 0; length <= last.length; length++) {
      const tail = last.slice(0, length);
      const expected = [first, length >= last.trimEnd().length ? tail : "network"];
      assert.deepEqual(await drain(() => bytesOf(first, tail)), expected);
    }
  }
  assert.deepEqual(await drain(() => bytesOf(TEXT, TEXT.trimEnd())), [TEXT, "network"]);
  assert.deepEqual(await drain(() => bytesOf(STOP, "data: [DO")), [STOP]);
});

test("plain text keeps its last line", async () => {
  assert.deepEqual(await drain(() => bytesOf("Once\n", "[upon a"), { isEnd: () => true }), ["Once\n", "[upon a"]);
  assert.deepEqual(await drain(() => bytesOf("{}\n", "END"), { isEnd: (line) => line === "END" }), ["{}\n", "END"]);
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

test("each protocol's end completes a stream, and its starts and idle events allow a retry", async () => {
  const examples = readCases("events");
  for (const [, end] of examples.filter(([position]) => position === "end")) await assertWatched([WORD, end]);
  for (const [, empty] of examples.filter(([position]) => /^(start|idle)$/.test(position))) {
    const answers = [bytesOf(data(empty), OVERLOADED), bytesOf(TEXT, STOP)];
    assert.deepEqual(await drain(() => answers.shift()), [TEXT, STOP]);
  }
  for (const type of ["message-end", "image_edit.completed", "transcript.text.done", "conversation.response.done"])
    await assertWatched([WORD, { type }]);
  const update = (state) => ({ jsonrpc: "2.0", id: 1, result: { statusUpdate: { status: { state } } } });
  await assertWatched([update("TASK_STATE_WORKING")], { kind: "network" });
  await assertWatched([update("TASK_STATE_WORKING"), update("TASK_STATE_COMPLETED")]);
});

test("each protocol's failure ends a stream, but for those that its run survives", async () => {
  for (const [meaning, failure] of readCases("events")) {
    if (/^(survivable-error|failed-step|data)$/.test(meaning)) await assertWatched([WORD, failure, { type: "finish" }]);
    if (!/^(error|run-error|failed-finish)$/.test(meaning)) continue;
    const seen = await drain(() => bytesOf(data(WORD), data(failure), DONE));
    assert.ok(seen.length === 2 && KINDS.includes(seen[1]), JSON.stringify(failure));
  }
});

test("a source that throws or breaks is no success, unless a real end came first", async () => {
  const broken = new TypeError("terminated", { cause: { code: "ECONNRESET" } });
  const throwing = (error, ...items) =>
    async function* () {
      yield* items;
      throw error;
    };
  for (const [open, options, expected] of [
    [throwing(broken, WORD), { isEnd: () => true }, "network"],
    [throwing(new Error("the gears slipped"), WORD), { isEnd: () => true }, "unknown"],
    [throwing(broken, choice(0, { content: "a" }, "tool_calls")), {}, "network"],
    [throwing(new Error("the gears slipped"), WORD, { type: "message_stop" }), {}, "unknown"],
    [throwing(broken, { type: "message_stop" }, { type: "message_start" }), {}, "network"],
    [throwing(broken, "a", "over"), { isEnd: (item) => item === "over" }, "over"],
  ]) {
    assert.equal((await drain(open, options)).at(-1), expected);
  }
});

test("an error that a model quotes in plain text is its own", async () => {
  const quoted = '{"error":"Invalid token","error_code":401}\n';
  for (const lines of [[quoted], ["It says:\n", quoted, "event: error\n", `data: ${quoted}`]]) {
    assert.deepEqual(await drain(() => new Response(lines.join("")), { isEnd: () => true }), lines);
  }
});

test("an error that the app's codes call a tool's does not end the stream", () =>
  assertWatched([WORD, { type: "error", code: "LOOKUP_FAILED" }, { type: "finish" }], {
    codes: { LOOKUP_FAILED: "tool" },
  }));

test("no number of keep-alives stands in the way of a retry", async () => {
  const answers = [bytesOf(": keep-alive\n\n".repeat(500), OVERLOADED), bytesOf(TEXT, STOP)];
  assert.deepEqual(await drain(() => answers.shift()), [TEXT, STOP]);
});

test("the message of what it throws is sanitized", async () => {
  const message = `No use for ${secret("anthropic")}`;
  for (const open of [() => bytesOf(data({ error: { message } })), () => new Response(message, { status: 400 })]) {
    await assert.rejects(watchStream(open).next(), { message: /No use for \[secret\]/ });
  }
});

test("a plain answer is complete when it closes cleanly", async () => {
  assert.deepEqual(await drain(() => new Response("Hello\nthere")), ["Hello\n", "there"]);
});

test("the app's own 4xx keeps its sentence", async () => {
  const error = await watchStream(() => Response.json({ error: "This chat was deleted." }, { status: 404 }))
    .next()
    .catch((it) => it);
  assert.deepEqual([explain(error).message, explain(error).reason], ["This chat was deleted.", undefined]);
});
