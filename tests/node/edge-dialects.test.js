// What the real clients of each protocol make of the edge's errors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { Client as LangGraphClient } from "@langchain/langgraph-sdk";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { Client as McpClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { APICallError, DefaultChatTransport, streamText } from "ai";
import createError from "http-errors";
import OpenAI from "openai";
import { explain, explainResponse } from "softland";
import { errorText } from "softland/ai";
import { filterStream, toProblem, withErrors } from "softland/edge";
import de from "softland/locales/de";
import { z } from "zod";
import { secret } from "../support/cases.js";

const key = secret("anthropic");
const quiet = { onError() {} };
const request = () => new Request("https://app.example/");
const event = (data, name) => `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
const through = (text, options) => filterStream(new Response(text), { ...quiet, ...options }).text();
const thrownBy = (stream) => Array.fromAsync(stream).then(assert.fail, (error) => error);

/** A `fetch` whose upstream breaks off after `start`, in the middle of an event. */
function breakingAfter(start, headers = { "content-type": "text/event-stream" }) {
  const fetch = async (url, init) => {
    const chunks = [start, 'data: {"cut'];
    const pull = (controller) =>
      chunks.length ? controller.enqueue(Buffer.from(chunks.shift())) : controller.error(new TypeError("terminated"));
    const upstream = new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), { headers });
    const onError = (_, { reference }) => (fetch.reference = reference);
    return filterStream(upstream, { onError, request: url && new Request(url, init) });
  };
  return fetch;
}

function assertBreak(error, { reference }) {
  const { kind, requestId } = explain(error);
  assert.deepEqual([kind, requestId], ["network", reference]);
  assert.equal(reference.length, 36);
}

test("a break reaches the AI SDK's client as an error part", async () => {
  for (const fetch of [
    breakingAfter(event({ type: "start" })),
    breakingAfter("", { "content-type": "text/event-stream", "x-vercel-ai-ui-message-stream": "v1" }),
  ]) {
    const stream = await new DefaultChatTransport({ api: "https://app.example/", fetch }).sendMessages({
      messages: [],
    });
    const { type, errorText, ...others } = (await Array.fromAsync(stream)).at(-1);
    assert.deepEqual([type, others], ["error", {}]);
    assertBreak(new Error(errorText), fetch);
  }
});

test("a break ends the AI SDK's older data stream, and Ollama's lines, in their own forms", async () => {
  for (const [start, type, read] of [
    ['0:"Hi"\n', "text/plain", (line) => JSON.parse(line.replace(/^3:/, ""))],
    ['{"model":"m","done":false}\n', "application/x-ndjson", (line) => JSON.parse(line).error],
  ]) {
    const fetch = breakingAfter(start, { "content-type": type });
    const [first, last, ...rest] = (await (await fetch()).text()).split("\n");
    assert.deepEqual([`${first}\n`, rest], [start, [""]]);
    assertBreak(new Error(read(last)), fetch);
  }
});

test("a break reaches AG-UI's client as RUN_ERROR, and no error makes it warn", async (t) => {
  const warned = t.mock.method(console, "warn", () => {});
  const started = event({ type: "RUN_STARTED", threadId: "t", runId: "r" });
  const run = async (fetch) => {
    let failure;
    await new HttpAgent({ url: "https://app.example/", fetch }).runAgent(
      {},
      { onRunErrorEvent: ({ event }) => void (failure = event) },
    );
    return failure;
  };
  const fetch = breakingAfter(started + event({ type: "TEXT_MESSAGE_START", messageId: "m", role: "assistant" }));
  assertBreak(await run(fetch), fetch);
  const failed = started + event({ type: "RUN_ERROR", message: "Overloaded", rawEvent: { host: "gpu-7" } });
  const rewritten = await run(async () => filterStream(new Response(failed), quiet));
  assert.deepEqual(
    [explain(rewritten).kind, explain(rewritten).requestId.length, rewritten.rawEvent],
    ["unavailable", 36, undefined],
  );
  assert.equal(warned.mock.callCount(), 0);
});

test("a break makes the SDKs of OpenAI and Anthropic throw", async () => {
  const response = { id: "resp_1", object: "response", created_at: 1, model: "m", status: "in_progress", output: [] };
  const created = event({ type: "response.created", sequence_number: 0, response }, "response.created");
  const openai = (fetch) => new OpenAI({ apiKey: "unused", fetch });
  for (const [start, open] of [
    [event({ choices: [] }), (fetch) => openai(fetch).chat.completions.create({ stream: true })],
    [created, (fetch) => openai(fetch).responses.create({ stream: true })],
    [
      event({ type: "ping" }, "ping"),
      (fetch) => new Anthropic({ apiKey: "unused", fetch }).messages.create({ model: "m", stream: true }),
    ],
  ]) {
    const fetch = breakingAfter(start);
    assertBreak(await thrownBy(await open(fetch)), fetch);
  }
  const fetch = breakingAfter(created);
  const model = createOpenAI({ apiKey: "unused", fetch }).responses("m");
  const parts = await Array.fromAsync(streamText({ model, prompt: "Hi", maxRetries: 0, ...quiet }).fullStream);
  assertBreak(parts.find(({ type }) => type === "error").error, fetch);
});

test("a break reaches LangGraph's client as an error event", async () => {
  const fetch = breakingAfter(event({ run_id: "r" }, "metadata"));
  const client = new LangGraphClient({ apiUrl: "https://app.example", apiKey: null, callerOptions: { fetch } });
  const { event: name, data } = (await Array.fromAsync(client.runs.stream(null, "agent", {}))).at(-1);
  assert.equal(name, "error");
  assertBreak(new Error(data.message), fetch);
});

test("a break fails the MCP call that it cut", async () => {
  const fetch = breakingAfter("");
  const client = new McpClient({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL("https://app.example/"), { fetch, sessionId: "s" }));
  const error = await client.callTool({ name: "look" }).catch((error) => error);
  assert.equal(error.code, -32603);
  assert.ok(error.message.includes(fetch.reference));
});

test("a failed tool is sanitized in each of LangGraph's streams, and inside AG-UI's events", async () => {
  const look = tool(() => Promise.reject(new Error(`Station offline, key ${key}`)), {
    name: "look",
    schema: z.object({}),
  });
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("agent", () => ({
      messages: [new AIMessage({ content: "", tool_calls: [{ id: "1", name: "look", args: {} }] })],
    }))
    .addNode("tools", new ToolNode([look]))
    .addEdge("__start__", "agent")
    .addEdge("agent", "tools")
    .compile();
  const input = { messages: [{ role: "user", content: "Error: mail ana@example.com about /srv/app/a.py" }] };
  const streamMode = ["updates", "values", "messages", "tasks", "debug"];
  const chunks = [
    ...(await Array.fromAsync(await graph.stream(input, { streamMode }))),
    ...(await Array.fromAsync(graph.streamEvents(input, { version: "v2" }))),
    ...(await Array.fromAsync(await graph.streamEvents(input, { version: "v3" }))),
  ];
  const content = `Error: Station offline, key ${key}`;
  const events = [
    ...(await new Response(await graph.stream(input, { streamMode, encoding: "text/event-stream" })).text()).split(
      /(?<=\n\n)/,
    ),
    ...chunks.flatMap((chunk) => [event(chunk), event({ type: "RAW", event: chunk })]),
    event({ type: "TOOL_CALL_RESULT", messageId: "m", toolCallId: "1", content }),
    event({ type: "TOOL_CALL_RESULT", toolCallId: "1", content: JSON.stringify({ isError: true, text: content }) }),
    event({ type: "MESSAGES_SNAPSHOT", messages: [...input.messages, { role: "tool", toolCallId: "1", content }] }),
    event({
      type: "MESSAGES_SNAPSHOT",
      messages: [{ role: "tool", toolCallId: "1", content: "", error: content.slice(7) }],
    }),
  ];
  assert.ok(events.filter((it) => it.includes(key)).length > 30);
  for (const original of events) {
    const output = await through(original);
    const outline = (text) => text.replace(/Station offline, key (?:[^"\\]|\\n|\\u000a)+/g, "");
    assert.ok(!output.includes(key), output);
    assert.equal(outline(output), outline(original));
  }
});

test("a failed tool's words with nothing to hide keep their bytes", async () => {
  const original = 'data: {"type":"tool-output-error", "toolCallId":"1", "errorText":"No such\\ncaf\\u00e9"}\n\n';
  assert.equal(await through(original), original);
});

const NO_CREDIT = {
  error: { message: "You exceeded your current quota", type: "insufficient_quota", code: "insufficient_quota" },
};
const NO_MODEL = { error: { message: "The model `m` does not exist", code: "model_not_found" } };
const BUSY = { error: { message: "Rate limit reached. Try again in 2s.", code: 429 } };

test("a second pass through a stream's edge changes nothing", async () => {
  const errors = [NO_CREDIT, NO_MODEL, BUSY, { error: "Overloaded" }, { type: "RUN_ERROR", message: "Overloaded" }];
  for (const options of [{}, { details: true }, { locale: de }, { audience: "customer" }]) {
    for (const original of [...errors.map((error) => event(error)), "event: error\ndata: Overloaded\n\n"]) {
      const once = await through(original, options);
      assert.notEqual(once, original);
      assert.equal(await through(once, options), once);
    }
  }
  const failure = new APICallError({
    message: "Busy",
    url: "https://api.example/",
    requestBodyValues: {},
    statusCode: 429,
  });
  const worded = event({ type: "error", errorText: errorText({ ...quiet, locale: de })(failure) });
  assert.equal(await through(worded), worded);
  assert.doesNotMatch(await through(event({ error: "Pool of gpu-7 is full [softland:rate_limit]" })), /Pool/);
});

test("one failure is logged once", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const failed = event({ type: "error", errorText: "Overloaded" }) + event({ type: "finish", finishReason: "error" });
  const [error] = (await filterStream(new Response(failed)).text()).split(/(?<=\n\n)/);
  await filterStream(new Response(error)).text();
  assert.equal(logged.mock.callCount(), 1);
});

test("a second pass through withErrors changes nothing", async () => {
  const raised = createError(418, "No tea", { errors: { tea: "is out" }, headers: { link: "</tea>" } });
  for (const options of [quiet, { ...quiet, details: true }, { ...quiet, audience: "customer" }]) {
    for (const error of [
      raised,
      { status: 429, ...NO_CREDIT },
      { status: 404, ...NO_MODEL },
      { status: 429, ...BUSY },
    ]) {
      const { status, headers, body } = toProblem(error, options);
      const twice = await withErrors(() => Response.json(body, { status, headers }), options)(request());
      assert.deepEqual([twice.status, Object.fromEntries(twice.headers), await twice.json()], [status, headers, body]);
    }
  }
});

test("a reason travels in a problem and in an event", async () => {
  const problem = await withErrors(() => Response.json(NO_MODEL, { status: 404 }), quiet)(request());
  assert.equal((await explainResponse(problem)).reason, "model_not_found");
  assert.equal((await problem.json()).reason, "model_not_found");
  assert.equal(explain(await through(event({ error: NO_MODEL.error.message }))).reason, "model_not_found");
});

test("a customer learns nothing of an operator's fault, and the hook learns all", async () => {
  const heard = [];
  const options = { audience: "customer", details: true, onError: (_, { notice }) => heard.push(notice) };
  const revealing = /quota|credit|not.found|exist|40[24]|429|denied|retry.after":/i;
  for (const [status, body, kind] of [
    [429, NO_CREDIT, "quota"],
    [404, NO_MODEL, "not_found"],
    [402, { type: "error", code: 402, error_type: "insufficient_quota", message: "No credit" }, "quota"],
  ]) {
    const headers = { server: "gpu-7", "retry-after": "9", "x-ratelimit-quota": "0" };
    const failed = () => Response.json(body, { status, headers });
    const response = await withErrors(failed, options)(request());
    const output = await through(event(body), options);
    for (const notice of [await explainResponse(response), explain(output)]) {
      assert.deepEqual([notice.kind, notice.retryable, notice.action], ["server_error", false, "support"]);
    }
    assert.equal(response.status, 500);
    const all = JSON.stringify(Object.fromEntries(response.headers)) + (await response.text()) + output;
    assert.doesNotMatch(all.replace(/[\da-f-]{36}/g, ""), revealing);
    for (const notice of heard.splice(0, 2)) assert.ok(notice.kind === kind && notice.details);
  }
  assert.equal(explain(await through(event(BUSY), options)).retryAfterMs, 2000);
  assert.equal(toProblem(createError(402, "Upgrade your plan"), options).body.detail, "Upgrade your plan");
});
