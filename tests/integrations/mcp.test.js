import assert from "node:assert/strict";
import { test } from "node:test";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { CallToolRequestSchema, ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { filterStream } from "softland/edge";
import { z } from "zod";
import { ANSWER, toolError } from "./provider.js";
import { callTool } from "../../examples/integrations/mcp-client.js";
import { serveMcp } from "../../examples/integrations/mcp-server.js";
import { assertLogged, assertNoSecret, assertShown, serveRoute, watchScreen } from "./app.js";

const INFO = { name: "test", version: "1" };
const CALL = { name: "findOrder", arguments: { id: "7" } };
const MCP = { kind: "mcp", channel: "chat" };

function withTool(findOrder) {
  const server = new McpServer(INFO);
  server.registerTool("findOrder", { inputSchema: { id: z.string() } }, findOrder);
  return server;
}

/** Unlike `McpServer`, it answers with a JSON-RPC error where a tool throws. */
function throwing(error) {
  const server = new Server(INFO, { capabilities: { tools: {} } });
  server.setRequestHandler(CallToolRequestSchema, () => Promise.reject(error));
  return server;
}

const serving = (server) => (request) => serveMcp(request, server());

/** Connects as usual, and leaves the tool calls to `route`. */
const onCall = (route) => async (request) =>
  (await request.clone().text()).includes("tools/call")
    ? route(request)
    : serveMcp(
        request,
        withTool(() => ({})),
      );

async function call(t, route, given = CALL) {
  const app = await serveRoute(t, route);
  const screen = watchScreen();
  const client = new Client(INFO);
  t.after(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(app.url)));
  const result = await callTool(client, given, screen.dispatcher).catch((error) => error);
  return { ...app, ...screen, result };
}

test("a healthy call is unchanged, whatever its words", async (t) => {
  const answer = { content: [{ type: "text", text: `${ANSWER} Error 401 at /srv/app.js for ana@example.com` }] };
  const { result, shown } = await call(
    t,
    serving(() => withTool(() => answer)),
  );
  assert.deepEqual([result, shown], [answer, []]);
});

for (const [scenario, error, given, kind] of [
  ["a failed tool", toolError(), CALL, "tool"],
  ["a tool's 401", new Error("401 Session expired"), CALL, "tool"],
  ["invalid input", undefined, { ...CALL, arguments: { id: 7 } }, "tool"],
  ["an unknown tool", undefined, { name: "refund" }, "tool_not_found"],
]) {
  test(scenario, async (t) => {
    const { result, shown, wire } = await call(
      t,
      serving(() => withTool(() => Promise.reject(error))),
      given,
    );
    assert.equal(result.isError, true);
    assertShown(shown, { kind, channel: "chat" });
    assertNoSecret(wire());
  });
}

test("-32602 from a tool call is the tool's fault", async (t) => {
  const error = new McpError(ErrorCode.InvalidParams, toolError().message);
  const { result, shown, wire } = await call(
    t,
    serving(() => throwing(error)),
  );
  assert.equal(result.code, ErrorCode.InvalidParams);
  assertShown(shown, { kind: "tool" });
  assertNoSecret(wire());
});

for (const [scenario, response] of [
  [
    "a token that expires",
    () => Response.json({ error: "invalid_token", error_description: "Token has expired" }, { status: 401 }),
  ],
  [
    "a session that the server forgot",
    () =>
      Response.json(
        { jsonrpc: "2.0", error: { code: -32001, message: "Session not found" }, id: null },
        { status: 404 },
      ),
  ],
]) {
  test(`${scenario} signs nobody out`, async (t) => assertShown((await call(t, onCall(response))).shown, MCP));
}

test("a server that breaks off fails the call at once", { timeout: 10_000 }, async (t) => {
  const cut = () => new ReadableStream({ pull: (controller) => controller.error(new TypeError("terminated")) });
  const proxy = (request) =>
    filterStream(new Response(cut(), { headers: { "content-type": "text/event-stream" } }), { request });
  const { result, shown, log } = await call(t, onCall(proxy));
  assert.ok(result instanceof McpError);
  assertShown(shown, { reason: "stream_interrupted" });
  assertLogged(shown[0], log());
});

test("a call before the connection", async () => {
  const { dispatcher, shown } = watchScreen();
  await assert.rejects(callTool(new Client(INFO), CALL, dispatcher), /Not connected/);
  assertShown(shown, MCP);
});

/** Has no token, and would send the user to the server's sign-in. */
const authProvider = {
  redirectUrl: "http://127.0.0.1/callback",
  clientMetadata: {},
  clientInformation: () => ({ client_id: "test" }),
  tokens() {},
  saveCodeVerifier() {},
  redirectToAuthorization() {},
};

for (const [scenario, transport, type = Error, expected = MCP] of [
  ["a 401 over HTTP", (url) => new StreamableHTTPClientTransport(url)],
  ["a 401 over SSE", (url) => new SSEClientTransport(url)],
  [
    "a server that wants a sign-in",
    (url) => new StreamableHTTPClientTransport(url, { authProvider }),
    UnauthorizedError,
  ],
  [
    "a command that is missing",
    () => new StdioClientTransport({ command: "no-such-program" }),
    Error,
    { reason: "missing_dependency" },
  ],
  ["a command that exits", () => new StdioClientTransport({ command: process.execPath, args: ["--eval", ""] })],
]) {
  test(`connecting: ${scenario}`, async (t) => {
    const { url } = await serveRoute(t, () => new Response("Unauthorized", { status: 401 }));
    const { dispatcher, shown } = watchScreen();
    const error = await new Client(INFO).connect(transport(new URL(url))).catch((error) => error);
    assert.ok(error instanceof type, error);
    dispatcher.showChatError(error);
    assertShown(shown, expected);
  });
}

test("the SDK's UnauthorizedError is known without its file's name, as in a bundle, and an app's own is not", async (t) => {
  const { url } = await serveRoute(t, () => new Response("Unauthorized", { status: 401 }));
  const transport = new StreamableHTTPClientTransport(new URL(url), { authProvider });
  const bundled = await new Client(INFO).connect(transport).catch((error) => error);
  bundled.stack = bundled.stack.replaceAll(/file:[^)\n]+/g, "app.js:1:2");
  const { dispatcher } = watchScreen();
  class OwnError extends Error {}
  for (const show of [dispatcher.showChatError, dispatcher.dispatch]) {
    for (const error of [bundled, new UnauthorizedError()]) assert.equal(show(error).kind, "mcp");
    assert.equal(show(new OwnError("Unauthorized")).kind, "session_expired");
    assert.equal(show(new Error("Unauthorized")).kind, "session_expired");
  }
});
