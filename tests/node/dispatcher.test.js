import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { createDispatcher } from "softland";
import { connect, retry } from "softland/recovery";
import { Server } from "socket.io";
import { io } from "socket.io-client";
import { WebSocketServer } from "ws";
import { serve } from "../support/server.js";
import { socketServer } from "../support/socket-server.js";

function watch(options) {
  const dispatcher = createDispatcher(options);
  const events = [];
  for (const name of ["session-expired", "toast", "chat", "report"])
    dispatcher.on(name, (...args) => events.push([name, ...args]));
  const named = (wanted) => events.filter(([name]) => name === wanted).map(([, ...args]) => args);
  const shown = new Map();
  for (const name of ["session-expired", "toast", "chat"])
    dispatcher.on(name, (notice, { id }) => shown.set(id, notice));
  dispatcher.on("removed", ({ id }) => assert.ok(shown.delete(id)));
  return { dispatcher, events, named, kinds: () => [...shown.values()].map(({ kind }) => kind) };
}

test("errors of the conversation go to the chat, and others to a toast", () => {
  for (const [frame, channel] of [
    [{ error: true, message: "Failed" }, "toast"],
    [{ error: "Failed" }, "toast"],
    [{ code: 1011, reason: "" }, "toast"],
    [{ error: "Invalid token", error_code: 401 }, "session-expired"],
    [{ status_update: true, type: "error", id: "STATUS$ERROR_LLM_AUTHENTICATION" }, "chat"],
    [{ observation: "agent_state_changed", extras: { agent_state: "error" } }, "chat"],
    [{ observation: "error", content: "Failed" }, "chat"],
    [{ result: { isError: true, content: [{ text: "timed out" }] } }, "chat"],
    ['data: {"error":{"message":"Failed"}}\n\n', "chat"],
    ['44{"message":"No","data":{"msg_id":"A$B"}}', "chat"],
  ]) {
    const { dispatcher, events } = watch();
    assert.equal(dispatcher.dispatch(frame).channel, channel, JSON.stringify(frame));
    assert.deepEqual(
      events.map(([name]) => name),
      [channel, "report"],
    );
  }
});

test("equal notices merge under one id until they stop coming", (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const { dispatcher, named } = watch();
  for (const [at, error] of [
    [0, "A"],
    [1000, "A"],
    [2000, "B"],
    [60_000, "A"],
  ]) {
    now = at;
    dispatcher.dispatch({ error });
  }
  const [first, repeat, other, later] = named("toast").map(([{ count }, { id }]) => ({ count, id }));
  assert.deepEqual(repeat, { id: first.id, count: 2 });
  assert.deepEqual([other.count, later.count, new Set([first.id, other.id, later.id]).size], [1, 1, 3]);
});

test("an expired session is announced once until it is resolved", () => {
  const { dispatcher, named } = watch();
  dispatcher.dispatch({ error: "Invalid token", error_code: 401 });
  assert.equal(dispatcher.showErrorToast({ status: 401 }).count, 2);
  assert.equal(named("session-expired").length, 1);
  dispatcher.resolve("session_expired");
  dispatcher.dispatch({ code: 4401, reason: "" });
  assert.equal(named("session-expired").length, 2);
});

test("showing and tracking each report, with sanitized context", () => {
  const { dispatcher, events, named } = watch();
  dispatcher.showErrorToast("no /srv/app/a.txt");
  dispatcher.showChatError("Failed", { source: "chat", msgId: "m1", metadata: { token: "opaque", step: 2 } });
  dispatcher.trackError("Failed");
  assert.deepEqual(
    events.map(([name]) => name),
    ["toast", "report", "chat", "report", "report"],
  );
  const [[toast], [chat], [tracked]] = named("report");
  assert.deepEqual(
    [toast.details, toast.source, toast.metadata, tracked.channel],
    ["no [path]", "unknown", {}, "none"],
  );
  assert.deepEqual([chat.source, chat.msgId, chat.metadata], ["chat", "m1", { token: "[secret]", step: 2 }]);
  assert.equal(named("chat")[0][1].msgId, "m1");
});

test("a frame's msg_id ties its notice to a message", () => {
  const { dispatcher, named } = watch();
  dispatcher.dispatch({ error: "Failed", msg_id: "m7" });
  assert.equal(named("chat")[0][1].msgId, "m7");
});

test("a bare error state adds nothing to the error just before it", () => {
  for (const [error, state] of [
    ["insufficient_quota", "error"],
    ["max steps exceeded", "paused"],
  ]) {
    const { dispatcher, named } = watch();
    dispatcher.dispatch({ type: "RUN_ERROR", message: error });
    assert.equal(dispatcher.dispatch({ type: "state", state: "error" }), null);
    assert.deepEqual([named("chat").length, dispatcher.state], [1, state]);
  }
  assert.equal(createDispatcher().dispatch({ type: "state", state: "error" }).channel, "chat");
});

test("N11: the user's own stop gives no notice and no report", () => {
  const { dispatcher, events } = watch();
  const { reason } = AbortSignal.abort();
  for (const method of ["dispatch", "showErrorToast", "showChatError", "trackError"]) {
    assert.partialDeepStrictEqual(dispatcher[method](reason), { kind: "cancelled", channel: "none", retryable: false });
  }
  assert.deepEqual(events, []);
});

test("a listener that throws or rejects does not stop the others", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const dispatcher = createDispatcher();
  const heard = [];
  dispatcher.on("toast", () => assert.fail("first"));
  dispatcher.on("toast", async () => assert.fail("second"));
  const stop = dispatcher.on("toast", (notice) => heard.push(notice.details));
  dispatcher.dispatch({ error: "A" });
  stop();
  dispatcher.dispatch({ error: "B" });
  await new Promise(setImmediate);
  assert.deepEqual([heard, logged.mock.callCount()], [["A"], 4]);
});

test("listen hears a WebSocket's text, binary frames and close", async (t) => {
  const { server, url } = await serve(t);
  new WebSocketServer({ server }).on("connection", (socket) => {
    socket.send('{"message":"hello"}');
    socket.send('{"error":"as text"}');
    socket.send(Buffer.from('{"error":"as bytes"}'));
    socket.on("message", () => socket.close(1013));
  });
  const { dispatcher, named } = watch();
  const socket = new WebSocket(url);
  dispatcher.listen(socket);
  dispatcher.on("toast", ({ details }) => details === "as bytes" && socket.send("bye"));
  await once(socket, "close");
  assert.deepEqual(
    named("toast").map(([notice]) => notice.details ?? notice.kind),
    ["as text", "as bytes", "unavailable"],
  );
});

test("listen's select finds errors inside an envelope, and one that throws loses none", (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const { dispatcher, named } = watch();
  const socket = new EventTarget();
  dispatcher.listen(socket, { select: (text) => JSON.parse(text).batch?.map(({ body }) => body) });
  for (const data of [
    '{"batch":[{"body":{"error":"first"}},{"body":{"text":"hello"}},{"body":{"error":"second"}}]}',
    '{"error":"passed over"}',
    'data: {"error":"of another shape"}',
  ])
    socket.dispatchEvent(new MessageEvent("message", { data }));
  const reports = named("report").map(([{ details, source }]) => `${details} from a ${source}`);
  assert.deepEqual(reports, ["first from a socket", "second from a socket", "of another shape from a socket"]);
  assert.equal(logged.mock.callCount(), 1);
});

test("a Socket.IO disconnect has a notice until the client is back, unless the client asked for it", async (t) => {
  const { server, url } = await serve(t);
  const backend = new Server(server);
  const client = io(url, { reconnection: false, transports: ["websocket"], autoConnect: false });
  t.after(() => (client.close(), backend.close()));
  const { dispatcher, kinds } = watch();
  dispatcher.listen(client);
  for (const [hangUp, expected] of [
    [(socket) => socket.disconnect(), ["unavailable"]],
    [(socket) => socket.conn.close(), ["network"]],
    [() => client.disconnect(), []],
  ]) {
    const [[socket]] = await Promise.all([once(backend, "connection"), once(client.connect(), "connect")]);
    assert.deepEqual(kinds(), []);
    await Promise.all([once(client, "disconnect"), hangUp(socket)]);
    assert.deepEqual(kinds(), expected);
  }
});

test("a Realtime error that leaves the session open has a notice, and leaves the run running", () => {
  const { dispatcher, kinds } = watch();
  dispatcher.setState("running");
  const error = { type: "invalid_request_error", code: "invalid_value", message: "Invalid value: 'x'", event_id: "e1" };
  dispatcher.dispatch({ type: "error", event_id: "event_2", error });
  assert.deepEqual([kinds(), dispatcher.state], [["validation"], "running"]);
});

test("show gives the app's words as they are, and reports them sanitized", () => {
  const { dispatcher, named } = watch();
  const words = { title: "Not saved", message: "Ask ana@example.com for room in /srv/app/files." };
  assert.partialDeepStrictEqual(dispatcher.show(words), { ...words, kind: "unknown", channel: "toast", count: 1 });
  assert.deepEqual([dispatcher.show(words).count, dispatcher.show({ ...words, message: "Other" }).count], [2, 1]);
  assert.equal(named("toast")[0][0].action, undefined);
  assert.equal(named("report")[0][0].message, "Ask [email] for room in [path].");

  dispatcher.show({ message: "No seats are left.", kind: "quota", channel: "chat" }, { msgId: "m1" });
  assert.partialDeepStrictEqual(named("chat"), [
    [{ title: "Usage limit reached", action: "billing" }, { msgId: "m1" }],
  ]);
  assert.equal(dispatcher.state, "idle");
});

test("a replay gives only chat notices, which neither merge nor offer to go on with the run", () => {
  const { dispatcher, events, named } = watch({ onMaxSteps: () => events.push(["onMaxSteps"]) });
  const errors = ["max steps exceeded", "timed out", "timed out", "insufficient_quota"];
  for (const frame of [
    { type: "state", state: "running" },
    { error: "Failed" },
    { error: "Invalid token", error_code: 401 },
    ...errors.map((message) => ({ type: "RUN_ERROR", message })),
  ])
    dispatcher.dispatch(frame, { replay: true });
  assert.deepEqual(
    events.map(([name, { action, count }]) => [name, action, count]),
    [undefined, undefined, undefined, "billing"].map((action) => ["chat", action, 1]),
  );
  assert.deepEqual([new Set(named("chat").map(([, { id }]) => id)).size, dispatcher.state], [4, "idle"]);
  assert.equal(dispatcher.dispatch({ type: "RUN_ERROR", message: "timed out" }).count, 1);
});

test("clear takes away what matches, and the next such error is a new one", () => {
  const { dispatcher, kinds } = watch();
  dispatcher.showErrorToast({ status: 401 });
  dispatcher.showErrorToast({ status: 500 });
  dispatcher.showErrorToast({ status: 504 });
  dispatcher.showChatError({ status: 504 }, { msgId: "m1" });
  dispatcher.showChatError({ status: 402 }, { msgId: "ana@example.com" });
  for (const [filter, left] of [
    [{ channel: "chat", kind: "server_error" }, ["session_expired", "server_error", "timeout", "timeout", "quota"]],
    [{ msgId: "ana@example.com" }, ["session_expired", "server_error", "timeout", "timeout"]],
    [{ channel: "toast" }, ["session_expired", "timeout"]],
    [undefined, []],
  ]) {
    dispatcher.clear(filter);
    assert.deepEqual(kinds(), left);
  }
  assert.equal(dispatcher.showErrorToast({ status: 500 }).count, 1);
});

test("an outage whose kind the app has silenced stays silent when connect gives up", async (t) => {
  const peer = await socketServer(t);
  peer.refusal = 503;
  const { dispatcher, events } = watch({ kinds: { network: { channel: "none" } } });
  const failed = Promise.withResolvers();
  const onStatus = (status) => status === "failed" && failed.resolve();
  const socket = connect(peer.url, { dispatcher, onStatus, graceMs: 0, delayMs: 20, maxAttempts: 3 });
  await failed.promise;
  socket.close();
  assert.deepEqual(
    events.map(([name]) => name),
    ["report"],
  );
});

test("a rate limit's notice goes when the run goes on", () => {
  const { dispatcher, kinds } = watch();
  dispatcher.dispatch({ error: { code: "rate_limit_exceeded", message: "Try again in 20s." } });
  assert.deepEqual(kinds(), ["rate_limit"]);
  dispatcher.dispatch({ type: "state", state: "running" });
  assert.deepEqual(kinds(), []);
});

for (const [before, after] of Object.entries({
  idle: "idle",
  finished: "finished",
  error: "idle",
  running: "running",
  paused: "paused",
})) {
  test(`retry outside a run gives ${before} back as ${after} after a recovered 429`, async () => {
    const { dispatcher } = watch();
    dispatcher.setState(before);
    const statuses = [429, 503, 200];
    await retry(() => new Response("", { status: statuses.shift() }), { dispatcher, delayMs: 0 });
    assert.equal(dispatcher.state, after);
  });
}

test("a request that works ends neither the wait of another nor a failure that came after it began", async () => {
  const { dispatcher, kinds } = watch();
  const slow = Promise.withResolvers();
  const first = retry(() => slow.promise, { dispatcher });
  await retry(() => new Response("", { status: 500 }), { dispatcher, maxAttempts: 1 });
  slow.resolve();
  await first;
  assert.deepEqual([kinds(), dispatcher.state], [["server_error"], "error"]);

  const stop = new AbortController();
  const waits = Promise.withResolvers();
  const options = { dispatcher, signal: stop.signal, delayMs: 20_000, onRetry: waits.resolve };
  const limited = retry(() => new Response("", { status: 429 }), options);
  await waits.promise;
  await retry(() => 1, { dispatcher });
  assert.equal(dispatcher.state, "rate_limited");
  stop.abort();
  await assert.rejects(limited);
});

test("misusing a dispatcher is a set-up error", () => {
  const dispatcher = createDispatcher();
  assert.throws(() => dispatcher.on("tost", () => {}), { code: "invalid_option", field: "event" });
  assert.throws(() => dispatcher.listen({}), { field: "socket" });
  assert.throws(() => dispatcher.resolve("expired"), { field: "kind" });
  assert.throws(() => dispatcher.clear({ id: 1 }), { field: "id" });
  assert.throws(() => dispatcher.show({ message: "Hi", action: "dance" }), { field: "action" });
});

test("words without a title or a kind do not say that something went wrong", () => {
  const { dispatcher, named } = watch();
  assert.partialDeepStrictEqual(dispatcher.show({ message: "Draft saved." }), { title: "", message: "Draft saved." });
  assert.equal(dispatcher.show({}).title, "Something went wrong");
  assert.equal(named("toast").length, 2);
});

test("a body that poses as a notice is sanitized like any other", () => {
  const { dispatcher } = watch();
  const posing = { ...dispatcher.explain({ status: 500 }), message: "no /srv/app/a.txt" };
  assert.equal(dispatcher.showErrorToast(posing).message, "no [path]");
});

test("a customer's notice has no internals, its report has them, and different faults do not merge", () => {
  const { dispatcher, named } = watch({ audience: "customer" });
  for (const content of ["EACCES: the bucket uploads-eu is closed", "Redis is down"])
    dispatcher.dispatch({ type: "tool_result", is_error: true, code: "E_STORE", content });
  assert.doesNotMatch(JSON.stringify(named("chat")), /EACCES|uploads-eu|Redis|E_STORE/);
  assert.partialDeepStrictEqual(named("report"), [
    [{ details: "EACCES: the bucket uploads-eu is closed", audience: "customer", count: 1 }],
    [{ details: "Redis is down", code: "E_STORE", count: 1 }],
  ]);
});

test("a success takes away the toast of its own request, and of no other", async (t) => {
  let status = 503;
  const { url } = await serve(t, (_request, response) => response.writeHead(status).end());
  const { dispatcher, kinds } = watch();
  const options = { dispatcher, maxAttempts: 1 };
  const get = (path) => retry(() => fetch(url + path), options);
  const save = (error) => retry(() => (error ? Promise.reject(error) : "saved"), options).catch(() => {});
  await get("/files");
  await save(new TypeError("Failed to fetch"));
  dispatcher.showErrorToast({ status: 504 });
  status = 200;
  await get("/profile");
  await dispatcher.run(() => "an answer");
  assert.deepEqual(kinds(), ["unavailable", "network", "timeout"]);
  await get("/files");
  assert.deepEqual(kinds(), ["network", "timeout"]);
  await save();
  assert.deepEqual(kinds(), ["timeout"]);
});

test("a 401 for a request from before the sign-in opens no dialog, and one from after it does", async () => {
  const { dispatcher, named } = watch();
  const signIn = () => pause(2).then(() => dispatcher.resolve("session_expired"));
  const refusal = () => new Response(null, { status: 401 });
  const startedAt = performance.now();

  const send = ({ attempt }) => (attempt === 1 ? signIn().then(refusal) : "sent again");
  assert.equal(await retry(send, { dispatcher, delayMs: 0 }), "sent again");
  await assert.rejects(dispatcher.run(() => signIn().then(() => Promise.reject(refusal()))));
  dispatcher.showErrorToast(refusal(), { startedAt });
  assert.deepEqual(named("session-expired"), []);
  assert.partialDeepStrictEqual(named("toast").at(-1), [{ action: "retry", retryable: true, count: 2 }]);

  await retry(refusal, { dispatcher });
  assert.equal(named("session-expired").length, 1);
});

test("a subagent's step limit neither pauses the run nor offers to resume it", () => {
  const { dispatcher } = watch();
  dispatcher.setState("running");
  const { channel, action } = dispatcher.dispatch({ type: "SUBAGENT_ERROR", message: "Recursion limit of 25 reached" });
  assert.deepEqual([channel, action, dispatcher.state], ["chat", undefined, "running"]);
});
