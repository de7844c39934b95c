import assert from "node:assert/strict";
import { test } from "node:test";
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { JSDOM } from "jsdom";
import { act, createElement } from "react";
import { createRoot } from "react-dom/client";
import { filterStream } from "softland/edge";
import { z } from "zod";
import { ANSWER, KEY, startProvider, toolError } from "./provider.js";
import { useGraph } from "../../examples/integrations/langgraph-client.js";
import { runGraph } from "../../examples/integrations/langgraph-server.js";
import { CUT, REFUSALS, assertLogged, assertNoSecret, assertShown, serveRoute, watchScreen } from "./app.js";

const { window } = new JSDOM();
Object.assign(globalThis, { window, IS_REACT_ACT_ENVIRONMENT: true });

const SSE = { headers: { "content-type": "text/event-stream" } };

const inputOf = (content) => ({ messages: [{ type: "human", content }] });

async function graphOf(t, findOrder = () => Promise.reject(toolError())) {
  const { baseURL } = await startProvider(t);
  const tools = [tool(findOrder, { name: "findOrder", schema: z.object({ id: z.string() }) })];
  // Not `streaming: true`, with which LangChain fetches a tokenizer from the internet.
  const model = new ChatOpenAI({ model: "test", maxRetries: 0, configuration: { baseURL } }).bindTools(tools);
  return new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile();
}

/** Renders the recipe's hook against `route`, and submits `scenario`. */
async function submit(t, route, scenario) {
  const app = await serveRoute(t, route);
  const screen = watchScreen();
  let stream;
  const root = createRoot(window.document.createElement("div"));
  await act(() => root.render(createElement(() => void (stream = useGraph(app.url, screen.dispatcher)))));
  await act(() => stream.submit(inputOf(scenario)));
  await act(() => root.unmount());
  return { ...app, ...screen, messages: stream.messages };
}

async function run(t, scenario, findOrder) {
  const graph = await graphOf(t, findOrder);
  return submit(t, (request) => runGraph(request, graph), scenario);
}

for (const [scenario, expected] of Object.entries({
  ...REFUSALS,
  "error event": { kind: "server_error" },
  "cut stream": CUT,
  "failed tool": { kind: "tool" },
  "invalid input": { kind: "tool" },
  "unknown tool": { kind: "tool_not_found" },
})) {
  test(scenario, async (t) => {
    const { shown, wire } = await run(t, scenario);
    assertShown(shown, { ...expected, channel: "chat", count: 1 });
    assertNoSecret(wire());
  });
}

for (const scenario of ["bad key", "cut stream"]) {
  test(`${scenario} has a reference to the log`, async (t) => {
    const { shown, log } = await run(t, scenario);
    assertLogged(shown[0], log());
  });
}

test("the answer goes on after a failed tool, whose 401 signs nobody out", async (t) => {
  const { shown, messages } = await run(t, "failed tool", () => Promise.reject(new Error("401 Session expired")));
  assertShown(shown, { kind: "tool", channel: "chat" });
  assert.equal(messages.at(-1).content, ANSWER);
});

test("a filtered answer shows wherever its finish reason arrives", async (t) => {
  const message = new AIMessage({ content: "Your order ", response_metadata: { finish_reason: "content_filter" } });
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("model", () => ({ messages: [message] }))
    .addEdge(START, "model")
    .compile();
  const sse = await graph.stream(inputOf("Hello"), { streamMode: ["updates"], encoding: "text/event-stream" });
  const { shown } = await submit(t, () => filterStream(new Response(sse, SSE), { onError() {} }), "Hello");
  assertShown(shown, { kind: "content_policy", channel: "chat", count: 1 });

  for (const events of [
    await graph.stream(inputOf("Hello"), { streamMode: "updates" }),
    await (await graphOf(t)).streamEvents(inputOf("content filter"), { version: "v3" }),
  ]) {
    const screen = watchScreen();
    for await (const event of events) screen.dispatcher.dispatch(event);
    assertShown(screen.shown, { kind: "content_policy", channel: "chat", count: 1 });
  }
});

test("a 401 of the app's own route opens the session dialog", async (t) => {
  const { shown } = await submit(t, () => new Response("Unauthorized", { status: 401 }), "healthy");
  assertShown(shown, { channel: "session-expired" });
});

test("a healthy run is unchanged, and shows nothing", async (t) => {
  const graph = await graphOf(t, () => "Error 404 is the name of the product.");
  const streamMode = ["messages", "updates", "values"];
  const events = await graph.stream(inputOf("failed tool"), { streamMode, encoding: "text/event-stream" });
  const raw = await new Response(events).text();
  assert.equal(await filterStream(new Response(raw, SSE), { secrets: [KEY] }).text(), raw);
  const { shown, messages } = await submit(t, (request) => runGraph(request, graph), "failed tool");
  assert.deepEqual([shown, messages.at(-1).content], [[], ANSWER]);
});

async function eventsAsText(events) {
  let text = "";
  for await (const event of events) text += `event: events\ndata: ${JSON.stringify(event)}\n\n`;
  return text;
}

for (const mode of ["values", "tools", "tasks", "debug", "streamEvents"]) {
  test(`a failed tool leaks nothing through ${mode}`, async (t) => {
    const graph = await graphOf(t);
    const input = inputOf("failed tool");
    const events = await (mode === "streamEvents"
      ? eventsAsText(graph.streamEvents(input, { version: "v2" }))
      : graph.stream(input, { streamMode: ["messages", mode], encoding: "text/event-stream" }));
    const text = await filterStream(new Response(events, SSE), { secrets: [KEY], onError() {} }).text();
    assert.match(text, /Order lookup was refused[^]*has shipped/);
    assertNoSecret(text);
  });
}

test("a graph that breaks off behind a proxy ends in an error that its client reads", async (t) => {
  const first = new TextEncoder().encode('event: metadata\ndata: {"run_id":"1","attempt":1}\n\n');
  async function* upstream() {
    yield first;
    throw new TypeError("terminated");
  }
  const { shown, log } = await submit(t, () => filterStream(new Response(ReadableStream.from(upstream()), SSE)), "");
  assertShown(shown, CUT);
  assertLogged(shown[0], log());
});
