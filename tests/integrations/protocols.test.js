// Failures and broken streams, as the real client of each protocol reads them through the edge.
import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from "@a2a-js/sdk/client";
import { DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { UserBuilder, jsonRpcHandler, restHandler } from "@a2a-js/sdk/server/express";
import { BedrockRuntimeClient, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { Client as LangGraphClient } from "@langchain/langgraph-sdk";
import { Mistral } from "@mistralai/mistralai";
import { Client as McpClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import express from "express";
import { createDispatcher, explain } from "softland";
import { filterStream, withErrors } from "softland/edge";
import { secret } from "../support/cases.js";
import { serveApp, serveRoute } from "./app.js";

const key = secret("anthropic");
const quiet = { onError() {} };
const event = (data, more = "") => `${more}data: ${JSON.stringify(data)}\n\n`;
const SSE = { "content-type": "text/event-stream", date: "Thu, 01 Jan 2026 00:00:00 GMT" };
const through = (text, options) => filterStream(new Response(text, { headers: SSE }), { ...quiet, ...options }).text();

/** An upstream's response that breaks off after `chunks`, through the edge. */
function broken(chunks, headers = SSE, options) {
  const pull = async (controller) => {
    if (chunks.length > 0) return controller.enqueue(Buffer.from(chunks.shift()));
    // A stream that fails drops what its reader has not yet taken.
    await new Promise(setImmediate);
    controller.error(new TypeError("terminated"));
  };
  return filterStream(new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), { headers }), {
    ...quiet,
    ...options,
  });
}

test("no last event follows an end or a fatal error", async () => {
  for (const end of [event({ type: "RUN_FINISHED" }), event({ type: "message_stop" }), "data: [DONE]\n\n"])
    assert.equal(await broken([end]).text(), end);
  assert.equal((await broken([event({ type: "RUN_ERROR", message: "No" })]).text()).match(/RUN_ERROR/g).length, 1);
  const reopened = [event({ type: "message_stop" }), event({ type: "message_start" })];
  assert.match(await broken(reopened).text(), /event: error/);
});

test("MCP's client resumes a broken stream", async () => {
  let call;
  const fetch = async (_, { method, body, headers }) => {
    if (method === "POST") return ((call = JSON.parse(body)), broken(["id: 1\nretry: 1\ndata: \n\n"]));
    assert.equal(new Headers(headers).get("last-event-id"), "1");
    return new Response(event({ jsonrpc: "2.0", id: call.id, result: { content: [] } }, "id: 2\n"), { headers: SSE });
  };
  const client = new McpClient({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL("https://app.example/"), { fetch, sessionId: "s" }));
  assert.deepEqual(await client.callTool({ name: "look" }), { content: [] });
  await client.close();
});

test("LangGraph's client resumes a broken run, and knows its id", async () => {
  const places = { location: "/threads/t/runs/r/stream", "content-location": "/threads/t/runs/r" };
  const answers = [
    () => broken([event({ run_id: "r" }, "event: metadata\nid: 1\n")], { ...SSE, ...places }),
    () => new Response(event({ done: 1 }, "event: values\nid: 2\n"), { headers: SSE }),
  ];
  const fetch = async () => answers.shift()?.() ?? Response.json({ status: "success" });
  const client = new LangGraphClient({ apiUrl: "https://app.example", apiKey: null, callerOptions: { fetch } });
  let run;
  const events = await Array.fromAsync(client.runs.stream("t", "agent", { onRunCreated: (it) => (run = it.run_id) }));
  assert.deepEqual([events.map((it) => it.event), run], [["metadata", "values"], "r"]);
});

test("Mistral's client reads a break as a failed finish", async () => {
  const chunk = {
    id: "1",
    model: "mistral-small",
    choices: [{ index: 0, delta: { content: "Hi" }, finish_reason: null }],
  };
  const httpClient = { request: async () => broken([event(chunk)]) };
  const stream = await new Mistral({ apiKey: "unused", httpClient }).chat.stream({ model: "m", messages: [] });
  assert.deepEqual(
    (await Array.fromAsync(stream)).map(({ data }) => data.choices[0].finishReason),
    [null, "error"],
  );
});

test("the fields that clients act on stay in an error", async () => {
  const rewritten = async (data) => JSON.parse((await through(event(data))).slice(6));
  const command = await rewritten({ type: "error", id: 3, error: "no_such_run", message: key });
  assert.deepEqual([command.id, command.error, command.message.includes(key)], [3, "no_such_run", false]);
  for (const [type, kept] of [
    ["session.error", { retry_status: { type: "retrying" }, mcp_server_name: "tickets" }],
    ["response.failed", { misalignment: { review_target: "item_1", steer: "Ask the user first" } }],
  ]) {
    const error = { type: "overloaded_error", message: key, ...kept };
    const safe = await rewritten(
      type === "session.error" ? { type, error } : { type, response: { status: "failed", output: [], error } },
    );
    assert.partialDeepStrictEqual(safe.error ?? safe.response.error, kept);
    assert.ok(!JSON.stringify(safe).includes(key));
  }
});

test("an error that its run survives leaves the run going", () => {
  for (const frame of [
    { type: "error", event_id: "e", error: { code: "input_audio_buffer_commit_empty" } },
    { type: "conversation.item.input_audio_transcription.failed", error: { message: "No audio" } },
    { type: "response.steer.failed" },
    { observation: "browse", extras: { error: true, last_browser_action_error: "No such element" } },
    { type: "SUBAGENT_ERROR", message: "Recursion limit of 25 reached" },
    { type: "session.error", error: { type: "model_overloaded_error", retry_status: { type: "retrying" } } },
  ]) {
    const dispatcher = createDispatcher();
    dispatcher.dispatch({ type: "RUN_STARTED" });
    assert.deepEqual([Boolean(dispatcher.dispatch(frame)), dispatcher.state], [true, "running"], JSON.stringify(frame));
  }
});

test("a failing finish reason gives a notice, and a field that says success gives none", () => {
  const cohere = (finish_reason) => ({ type: "message-end", delta: { finish_reason } });
  for (const [frame, kind] of [
    [{ candidates: [{ finishReason: "MODEL_ARMOR" }] }, "content_policy"],
    [
      { type: "response.incomplete", response: { incomplete_details: { reason: "reasoning_deadline_exceeded" } } },
      "timeout",
    ],
    [{ type: "message_delta", delta: { stop_reason: "server_timeout" } }, "timeout"],
    [cohere("TIMEOUT"), "timeout"],
    [cohere("ERROR_TOXIC"), "content_policy"],
    [cohere("ERROR"), "server_error"],
    [{ choices: [{ finish_reason: "error" }] }, "server_error"],
    [cohere("COMPLETE")],
    [{ error_code: 0, error_message: "success" }],
    [{ status_code: 200, status_msg: "OK" }],
    [{ errorCode: "NO_ERROR" }],
    [{ errorCode: "00", errorMessage: "Approved" }],
    [{ status_code: 202, status_msg: "Accepted" }],
    [{ errorMessage: "Succeeded" }],
    [{ error: "No errors" }],
    [{ error: "<nil>" }],
    [{ success: true, errorMessage: "N/A" }],
    [{ error: { code: 0, message: "ok" } }],
  ]) {
    for (const sent of [frame, JSON.stringify(frame)])
      assert.equal(createDispatcher().dispatch(sent)?.kind, kind, JSON.stringify(frame));
  }
});

for (const [protocolBinding, handler, Factory] of [
  ["JSONRPC", jsonRpcHandler, JsonRpcTransportFactory],
  ["HTTP+JSON", restHandler, RestTransportFactory],
]) {
  test(`A2A over ${protocolBinding}: what an executor throws stays in, and an error keeps its class`, async (t) => {
    const app = express();
    const agent = await serveApp(t, app);
    const card = {
      name: "agent",
      capabilities: { streaming: true },
      supportedInterfaces: [{ url: agent.url, protocolBinding, protocolVersion: "1.0" }],
    };
    const executor = { execute: () => Promise.reject(new Error(`Overloaded at gpu-7, key ${key}`)), cancelTask() {} };
    app.use(
      handler({
        requestHandler: new DefaultRequestHandler(card, new InMemoryTaskStore(), executor),
        userBuilder: UserBuilder.noAuthentication,
      }),
    );
    const bodies = [];
    const fetchImpl = async (...call) => {
      const response = await withErrors(
        async () => filterStream(await fetch(...call), quiet),
        quiet,
      )(new Request(agent.url));
      bodies.push(response.clone().text());
      return response;
    };
    const client = await new ClientFactory({ transports: [new Factory({ fetchImpl })] }).createFromAgentCard(card);
    const ask = () => ({
      message: { messageId: crypto.randomUUID(), role: 1, parts: [{ content: { $case: "text", value: "Hi" } }] },
    });

    const task = await client.sendMessage(ask());
    assert.equal(explain(task.status.message.parts[0].content.value).kind, "unavailable");
    await Array.fromAsync(client.sendMessageStream(ask()));
    for (const body of await Promise.all(bodies)) {
      assert.doesNotMatch(body, /gpu-7|sk-ant/);
      assert.equal(createDispatcher().dispatch(body).kind, "unavailable");
    }
    await assert.rejects(client.getTask({ id: "none" }), { name: "TaskNotFoundError" });
  });
}

/** A message of Amazon's event stream. */
function amazonMessage(sort, type, payload) {
  const header = (name, value) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const checked = (...parts) => Buffer.concat([...parts, number(crc32(Buffer.concat(parts)))]);
  const headers = Buffer.concat([header(":message-type", sort), header(`:${sort}-type`, type)]);
  const body = Buffer.from(JSON.stringify(payload));
  return checked(checked(number(16 + headers.length + body.length), number(headers.length)), headers, body);
}

test("Bedrock's client reads a rewritten exception, a hidden secret and a break", async (t) => {
  const text = amazonMessage("event", "contentBlockDelta", {
    contentBlockIndex: 0,
    delta: { text: "The plain words only" },
  });
  const failure = amazonMessage("exception", "modelStreamErrorException", { message: `Overloaded ${key}` });
  const headers = { "content-type": "application/vnd.amazon.eventstream" };
  for (const [chunks, name, kind] of [
    [[text.subarray(0, 30), text.subarray(30), failure], "ModelStreamErrorException", /unavailable|server_error/],
    [[text, failure.subarray(0, 90)], "InternalServerException", /network/],
  ]) {
    const app = await serveRoute(t, () => broken(chunks, headers, { secrets: ["plain words only"] }));
    const credentials = { accessKeyId: "unused", secretAccessKey: "unused" };
    const client = new BedrockRuntimeClient({
      endpoint: app.url,
      region: "us-east-1",
      credentials,
      defaultsMode: "legacy",
      requestHandler: new NodeHttpHandler(),
    });
    const { stream } = await client.send(new ConverseStreamCommand({ modelId: "m", messages: [] }));
    const texts = [];
    const error = await Array.fromAsync(stream, (it) => texts.push(it.contentBlockDelta.delta.text)).catch(
      (error) => error,
    );
    assert.deepEqual([texts, error.name], [["The [secret]"], name]);
    assert.match(explain(error).kind, kind);
    assert.ok(!app.wire().includes(key.slice(0, 30)));
    client.destroy();
  }
});
