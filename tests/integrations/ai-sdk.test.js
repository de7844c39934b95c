import assert from "node:assert/strict";
import { test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { Chat } from "@ai-sdk/react";
import {
  AISDKError,
  DefaultChatTransport,
  convertToModelMessages,
  createUIMessageStreamResponse,
  stepCountIs,
} from "ai";
import { streamText, tool, toUIMessageStream } from "ai";
import OpenAI from "openai";
import { explain } from "softland";
import { chatHandlers, errorText } from "softland/ai";
import { filterStream, withErrors } from "softland/edge";
import de from "softland/locales/de";
import { catchTool } from "softland/recovery";
import { z } from "zod";
import { ANSWER, KEY, startProvider, toolError } from "./provider.js";
import { chat as recipe } from "../../examples/integrations/ai-sdk.js";
import { root } from "../../scripts/shell.js";
import { bundle } from "../support/browser.js";
import { serve } from "../support/server.js";
import { exec } from "../support/tarball.js";
import { CUT, REFUSALS, assertLogged, assertNoSecret, assertShown, serveRoute, watchScreen } from "./app.js";

/** The SDK with no more than `streamOptions`, so that nothing covers for `errorText`. */
const bare = (streamOptions) => async (request, settings) => {
  const { stream } = streamText({
    ...settings,
    messages: await convertToModelMessages((await request.json()).messages),
  });
  return createUIMessageStreamResponse({
    stream: toUIMessageStream({ stream, tools: settings.tools, ...streamOptions }),
  });
};

const alone = (options) => bare({ onError: errorText({ secrets: [KEY], ...options }) });

function failing() {
  throw toolError();
}

/** The client that `useChat` wraps. Like the hook, it has new handlers for each call. */
function connect(api, own) {
  const screen = watchScreen();
  const chat = new Chat({
    transport: new DefaultChatTransport({ api }),
    onError: (error) => chatHandlers(screen.dispatcher, own).onError(error),
    onFinish: (finish) => chatHandlers(screen.dispatcher, own).onFinish(finish),
  });
  return { ...screen, chat, say: (text) => chat.sendMessage({ text }) };
}

async function start(t, route, { execute = failing, needsApproval, steps = 3, own } = {}) {
  const { baseURL, requests } = await startProvider(t);
  const settings = {
    model: createOpenAI({ baseURL, apiKey: KEY }).chat("test"),
    tools: { findOrder: tool({ inputSchema: z.object({ id: z.string() }), execute, needsApproval }) },
    stopWhen: stepCountIs(steps),
    maxRetries: 0,
    onError() {},
  };
  const app = await serveRoute(t, (request) => route(request, settings));
  return { ...app, ...connect(app.url, own), requests };
}

const toolTexts = (chat) => chat.lastMessage.parts.flatMap((part) => part.errorText ?? []);

for (const [name, route] of Object.entries({ "the recipe": recipe, "errorText alone": alone() })) {
  for (const [scenario, expected] of Object.entries({ ...REFUSALS, "error event": { kind: "server_error" } })) {
    test(`${name}: ${scenario}`, async (t) => {
      const { say, shown, dispatcher, wire, log } = await start(t, route);
      await say(scenario);
      assertShown(shown, { ...expected, channel: "chat", count: 1 });
      assert.equal(dispatcher.state, "error");
      assertLogged(shown[0], log());
      assert.equal(log().match(/^\S/gm).length, 1);
      assertNoSecret(wire());
      assert.doesNotMatch(wire(), /Incorrect|exceeded|tokens|does not exist|had an error|other side/);
    });
  }

  for (const [scenario, kind, words] of [
    ["failed tool", "tool", /Error: Order lookup was refused/],
    ["invalid input", "tool", /findOrder[^]*expected string, received number/],
    ["unknown tool", "tool_not_found", /'refund'. Available tools: findOrder/],
  ]) {
    test(`${name}: ${scenario} shows once, and the model reads why on later turns`, async (t) => {
      const { say, chat, shown, dispatcher, wire, requests } = await start(t, route);
      await say(scenario);
      const msgId = chat.lastMessage.id;
      await say("healthy");
      assertShown(shown, { kind, channel: "chat", msgId, count: 1 });
      assert.equal(dispatcher.state, "finished");
      assertNoSecret(wire());
      const [first, later] = requests
        .slice(1)
        .map(({ messages }) => messages.find(({ role }) => role === "tool").content);
      assert.match(later, words);
      // With nothing to hide, the history stays as the model read it.
      if (scenario !== "failed tool") assert.equal(later, first);
    });
  }

  for (const [scenario, expected] of [
    ["content filter", { kind: "content_policy" }],
    ["early end", CUT],
  ]) {
    test(`${name}: ${scenario}`, async (t) => {
      const { say, chat, shown, dispatcher } = await start(t, route);
      await say(scenario);
      assertShown(shown, { ...expected, channel: "chat", msgId: chat.lastMessage.id });
      assert.equal(dispatcher.state, "error");
    });
  }
}

test("a cut stream ends in a notice with a reference, after the words that came", async (t) => {
  const { say, chat, shown, log } = await start(t, recipe);
  await say("cut stream");
  assertShown(shown, CUT);
  assertLogged(shown[0], log());
  assert.equal(chat.lastMessage.parts.at(-1).text, "Your order ");
});

test("the SDK's timeout shows, with or without output", async (t) => {
  for (const scenario of ["silence", "stall"]) {
    const { say, shown } = await start(t, (request, settings) => recipe(request, { ...settings, timeout: 50 }));
    await say(scenario);
    assertShown(shown, CUT);
  }
});

test("the SDK's timeout shows while a tool is running, and a tool that is the client's to run does not", async (t) => {
  const timeout = new AbortController();
  // The SDK's `timeout` is such a signal. This one fires when the tool has begun.
  const execute = (_input, { abortSignal }) => {
    setTimeout(() => timeout.abort(new DOMException("signal timed out", "TimeoutError")), 20);
    return new Promise((_, reject) => abortSignal.addEventListener("abort", () => reject(abortSignal.reason)));
  };
  const route = (request, settings) => recipe(request, { ...settings, abortSignal: timeout.signal });
  const slow = await start(t, route, { execute });
  await slow.say("failed tool");
  assert.equal(slow.chat.lastMessage.parts.at(-1).state, "input-available");
  assertShown(slow.shown, CUT);
  assert.equal(slow.dispatcher.state, "error");

  const { say, chat, shown } = await start(t, recipe, { execute: null });
  await say("failed tool");
  assert.deepEqual([chat.lastMessage.parts.at(-1).state, shown], ["input-available", []]);
});

test("an error of the app's own code sends none of its words through the recipe", async (t) => {
  const { say, shown, wire, log } = await start(t, (request, settings) =>
    recipe(request, { ...settings, prepareStep: failing }),
  );
  await say("healthy");
  assertLogged(shown[0], log());
  assert.doesNotMatch(wire(), /Order lookup/);
});

test("a healthy run is the SDK's own, byte for byte", async (t) => {
  const body = JSON.stringify({ messages: [{ role: "user", parts: [{ type: "text", text: "failed tool" }] }] });
  const answers = [];
  for (const route of [recipe, bare()]) {
    const { url, say, chat, shown, dispatcher } = await start(t, route, { execute: () => ({ status: "shipped" }) });
    answers.push((await (await fetch(url, { method: "POST", body })).text()).replace(/call_\d+/g, "call"));
    await say("healthy");
    assert.deepEqual([chat.lastMessage.parts.at(-1).text, shown, dispatcher.state], [ANSWER, [], "finished"]);
  }
  assert.equal(answers[0], answers[1]);
});

test("whatever a tool throws, it stays a tool's failure", async (t) => {
  const { url } = await serve(t, (_request, response) => response.destroy());
  const throwing = (value) => () => Promise.reject(value);
  for (const [execute, words, kind = "tool"] of [
    [() => fetch(url), /fetch failed/],
    [throwing(Object.assign(new Error("Your session has expired"), { status: 401 })), /session has expired/],
    [throwing(new Error("Over [softland:cancelled]")), /Over/],
    [throwing(`No such order for ${KEY}`), /^No such order/],
    [throwing({ problem: "No such order", key: KEY }), /No such order/],
    [throwing(new AISDKError({ name: "MCPClientError", message: "HTTP 401: Unauthorized" })), /HTTP 401/, "mcp"],
    [throwing(undefined), /tools failed/],
  ]) {
    const { say, chat, shown, dispatcher, wire } = await start(t, alone(), { execute });
    await say("failed tool");
    assert.match(toolTexts(chat)[0], words);
    assert.doesNotMatch(toolTexts(chat)[0], /connection/i);
    assertShown(shown, { kind, channel: "chat" });
    assert.equal(dispatcher.state, "finished");
    assertNoSecret(wire());
  }
});

test("a model that a tool calls is a provider too, but the failure is the tool's", async (t) => {
  const client = new OpenAI({ baseURL: (await startProvider(t)).baseURL, apiKey: KEY, maxRetries: 0 });
  for (const content of ["bad key", "no answer"]) {
    const execute = () => client.chat.completions.create({ model: "test", messages: [{ role: "user", content }] });
    const { say, chat, shown, dispatcher } = await start(t, alone(), { execute });
    await say("failed tool");
    assert.doesNotMatch(toolTexts(chat)[0], /Incorrect|your connection/);
    assertShown(shown, { channel: "chat" });
    assert.equal(dispatcher.state, "finished");
  }
});

test("a failure that a tool returns shows too", async (t) => {
  const { say, shown, wire } = await start(t, recipe, { execute: catchTool(failing, { secrets: [KEY] }) });
  await say("failed tool");
  assertShown(shown, { kind: "tool" });
  assertNoSecret(wire());
});

test("a failed tool does not show again when its message goes on", async (t) => {
  const { say, chat, shown } = await start(t, recipe, { steps: 1 });
  await say("failed tool");
  await chat.sendMessage();
  assert.deepEqual([chat.messages.length, chat.lastMessage.parts.at(-1).text], [2, ANSWER]);
  assertShown(shown, { kind: "tool", count: 1 });
  await say("failed tool");
  assertShown(shown, { kind: "tool" }, { kind: "tool", msgId: chat.lastMessage.id });
});

test("a tool that needs approval leaves the run waiting", async (t) => {
  const { say, shown, dispatcher } = await start(t, recipe, { needsApproval: true });
  await say("failed tool");
  assert.deepEqual([shown, dispatcher.state], [[], "awaiting_user_confirmation"]);
});

test("Stop shows nothing", async (t) => {
  const { say, chat, shown, dispatcher, log } = await start(t, recipe);
  chat["~registerMessagesCallback"](() => chat.lastMessage.parts.at(-1)?.text === "Your order " && chat.stop());
  await say("stall");
  assert.deepEqual([shown, dispatcher.state, log()], [[], "stopped", ""]);
});

test("the app's own route is not a model provider", async (t) => {
  const stream = (...parts) => new Response(parts.map((part) => `data: ${JSON.stringify(part)}\n\n`).join(""));
  const session = { kind: "session_expired", channel: "session-expired" };
  const relayed = { error: { message: "Incorrect API key provided", code: "invalid_api_key" } };
  for (const [route, expected] of [
    [() => new Response("Unauthorized", { status: 401 }), session],
    [() => new Response(null, { status: 401 }), session],
    [() => Response.json({ error: "Unauthorized" }, { status: 401 }), session],
    [withErrors(() => new Response(null, { status: 401 })), session],
    [() => Response.json(relayed, { status: 401 }), { kind: "provider_auth", channel: "chat" }],
    [withErrors(() => Promise.reject({ status: 429, headers: { "retry-after": "20" } })), REFUSALS["rate limit"]],
    [() => stream({ type: "error", errorText: "fetch failed" }), { kind: "network" }],
    [
      () => stream({ type: "error", errorText: "Overloaded" }, { type: "finish", finishReason: "error" }),
      { kind: "unavailable" },
    ],
    [() => stream({ type: "start" }, { type: "finish", finishReason: "error" }), { kind: "server_error" }],
    [() => stream({ type: "text-start", id: "1" }, { type: "text-delta", id: "1", delta: "Your" }), CUT],
  ]) {
    const { say, shown } = connect((await serveRoute(t, route)).url);
    await say("Hello");
    assertShown(shown, expected);
  }
});

test("a route that cannot be reached is the user's own connection", async (t) => {
  const { say, shown } = connect((await serve(t, (_request, response) => response.destroy())).url);
  await say("Hello");
  assert.deepEqual(
    shown.map(({ message }) => message),
    [explain(new TypeError("Failed to fetch")).message],
  );
});

test("the app's own handlers are called too", async (t) => {
  const calls = [];
  const own = { onError: (error) => calls.push(error.name), onFinish: ({ isError }) => calls.push(isError) };
  const { say } = await start(t, recipe, { own });
  await say("bad key");
  await say("healthy");
  assert.deepEqual(calls, ["Error", true, false]);
});

test("onError gets each raw error once, also where the SDK hands the text back", async (t) => {
  const calls = [];
  const onError = errorText({ secrets: [KEY], onError: (...call) => calls.push(call) });
  const { say, shown, log } = await start(t, bare({ onError, onEnd() {} }));
  await say("bad key");
  await say("failed tool");
  assert.deepEqual(
    calls.map(([error, { notice }]) => [error.message.includes(KEY), notice.kind]),
    [
      [true, "provider_auth"],
      [true, "tool"],
    ],
  );
  assert.deepEqual([calls[0][1].reference, log()], [shown[0].requestId, ""]);
});

test("an onError that throws changes no answer", async (t) => {
  const { say, shown, log } = await start(t, alone({ onError: () => assert.fail("the log is full") }));
  await say("no credit");
  assertShown(shown, REFUSALS["no credit"]);
  assert.match(log(), /the log is full/);
});

test("a customer learns nothing of the operator's faults, and keeps advice of use", async (t) => {
  const execute = () => Promise.reject(new Error("Incorrect API key provided"));
  const { say, shown, wire, log } = await start(t, alone({ audience: "customer", details: true }), { execute });
  for (const scenario of ["bad key", "no credit", "unknown model", "failed tool"]) await say(scenario);
  assert.doesNotMatch(wire(), /provider_auth|quota|not_found|key|credit/i);
  await say("context overflow");
  const ours = { kind: "server_error", reason: undefined, retryable: false, action: "support" };
  assertShown(shown, ours, ours, ours, { kind: "tool" }, REFUSALS["context overflow"]);
  assert.match(log(), new RegExp(`${shown[1].requestId} quota`));
});

test("filterStream leaves errorText's words as they are", async (t) => {
  for (const options of [{}, { audience: "customer" }, { locale: de }, { details: true }]) {
    for (const scenario of ["bad key", "rate limit", "unknown model", "failed tool"]) {
      let first;
      const { say, wire } = await start(t, async (request, settings) => {
        const response = await alone(options)(request, settings);
        first = await response.text();
        return filterStream(new Response(first, response), options);
      });
      await say(scenario);
      assert.ok(wire().includes(first), wire());
    }
  }
});

test("errorText takes the options of explain", async (t) => {
  for (const [options, scenario, pattern] of [
    [{ locale: de }, "no credit", de.messages["quota.message"]],
    [{ codes: { insufficient_quota: "forbidden" } }, "no credit", "[softland:forbidden]"],
    [{ details: true }, "bad key", "(Incorrect API key provided: [secret]"],
    [{ details: false }, "failed tool", `"errorText":"One of the agent's tools failed.`],
  ]) {
    const { say, wire } = await start(t, alone(options));
    await say(scenario);
    assert.ok(wire().includes(pattern), wire());
  }
});

test("bad options throw at set-up", () => {
  for (const setUp of [
    () => errorText({ secret: [KEY] }),
    () => errorText({ details: "yes" }),
    () => chatHandlers({}),
    () => chatHandlers(watchScreen().dispatcher, { onData() {} }),
  ])
    assert.throws(setUp, { code: "invalid_option" });
});

test("a bundle holds only the side of the adapter that it imports", async () => {
  const sidesIn = async (source) => {
    const script = await bundle(source, { minify: true });
    return ["useChat", "vercel.ai.error"].map((sign) => script.includes(`"${sign}"`));
  };
  assert.deepEqual(await sidesIn('export * from "softland"; export * from "softland/ui";'), [false, false]);
  assert.deepEqual(await sidesIn('export { chatHandlers } from "softland/ai";'), [true, false]);
  assert.deepEqual(await sidesIn('export { errorText } from "softland/ai";'), [false, true]);
});

test("the types fit the SDK's", () => {
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
  exec(root, process.execPath, ["node_modules/typescript/bin/tsc", ...options, "tests/integrations/ai-sdk-types.ts"]);
});
