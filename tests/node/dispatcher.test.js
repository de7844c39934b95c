import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { createDispatcher } from "softland";
import { WebSocketServer } from "ws";
import { serve } from "../support/server.js";

function watch(options) {
  const dispatcher = createDispatcher(options);
  const events = [];
  for (const name of ["session-expired", "toast", "chat", "report"])
    dispatcher.on(name, (...args) => events.push([name, ...args]));
  const named = (wanted) => events.filter(([name]) => name === wanted).map(([, ...args]) => args);
  return { dispatcher, events, named };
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

test("misusing a dispatcher is a set-up error", () => {
  const dispatcher = createDispatcher();
  assert.throws(() => dispatcher.on("tost", () => {}), { code: "invalid_option", field: "event" });
  assert.throws(() => dispatcher.listen({}), { field: "socket" });
  assert.throws(() => dispatcher.resolve("expired"), { field: "kind" });
});
