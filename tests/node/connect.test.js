import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { connect } from "softland/recovery";
import { WebSocket } from "ws";
import { root } from "../../scripts/shell.js";
import { httpError, recorded, throwing, until, virtualTime } from "../support/recovery.js";
import { socketServer } from "../support/socket-server.js";

const NEVER_MS = 600_000;

async function start(t, options, refusal) {
  const peer = Object.assign(await socketServer(t), { refusal });
  const seen = recorded();
  const statuses = [];
  const onStatus = (status) => statuses.push(status);
  const usual = { dispatcher: seen.dispatcher, onStatus, delayMs: 2, maxDelayMs: 10, graceMs: NEVER_MS };
  const connection = connect(options?.url?.(peer) ?? peer.url, {
    ...usual,
    WebSocket: globalThis.WebSocket ?? WebSocket,
    ...options?.with,
  });
  t.after(() => connection.close());
  const reaches = (status, count = 1) => until(() => statuses.filter((past) => past === status).length >= count);
  return { ...seen, peer, connection, statuses, reaches };
}

test("messages go both ways in order, and errors reach the dispatcher", async (t) => {
  const got = [];
  const onMessage = (data, notice) => got.push([typeof data === "string" ? data : data.byteLength, notice?.kind]);
  const { peer, connection, toast } = await start(t, { with: { onMessage, maxQueue: 2 } });
  assert.deepEqual(["a", "b", "c"].map(connection.send), [true, true, false]);
  await until(() => peer.received.length === 2);
  for (const data of [Buffer.from('{"error":"timed out"}'), "hello"]) peer.sockets[0].send(data);
  await until(() => got.length === 2);
  assert.deepEqual(
    [peer.received, got, toast],
    [
      ["a", "b"],
      [
        [21, "timeout"],
        ["hello", undefined],
      ],
      ["timeout"],
    ],
  );
});

test("select picks the errors out of an envelope, and their reports name the socket", async (t) => {
  const got = [];
  const select = (data) => JSON.parse(data).batch;
  const onMessage = (data, notice) => got.push([data, notice?.kind]);
  const { peer, reaches, dispatcher, toast } = await start(t, { with: { select, onMessage } });
  const sources = [];
  dispatcher.on("report", ({ source }) => sources.push(source));
  await reaches("open");
  const batch = [{ text: "hi" }, { error: "timed out" }, { error: { code: "insufficient_quota" } }];
  const [ignored, wrapped] = [{ error: "a field of the app's" }, { batch }].map((it) => JSON.stringify(it));
  for (const data of [ignored, wrapped]) peer.sockets[0].send(data);
  await until(() => got.length === 2);
  assert.deepEqual(got.flat(), [ignored, undefined, wrapped, "timeout"]);
  assert.deepEqual([...toast, ...sources], ["timeout", "quota", "websocket", "websocket"]);
});

for (const [code, kind, channel] of [
  [1008, "forbidden", "toast"],
  [4401, "session_expired", "session-expired"],
]) {
  test(`S1: close code ${code} stops reconnection and gives one notice`, async (t) => {
    const { peer, reaches, statuses, ...seen } = await start(t);
    await reaches("open");
    peer.sockets[0].close(code);
    await reaches("refused");
    await pause(60);
    assert.deepEqual(
      [statuses, peer.handshakes.length, seen[channel], seen.report],
      [["open", "refused"], 1, [kind], [kind]],
    );
  });
}

test("a refusal shows even if the app closes the connection at once", async (t) => {
  const onStatus = (status) => status === "refused" && connection.close();
  const { peer, connection, toast } = await start(t, { with: { onStatus } });
  await until(() => connection.status === "open");
  peer.sockets[0].close(1008);
  await until(() => connection.status === "closed");
  assert.deepEqual(toast, ["forbidden"]);
});

test("auth and policy closes are final and outages are not, whatever else their reasons say", async (t) => {
  for (const [code, reason, status] of [
    [1008, "timed out", "refused"],
    [4000, "session expired", "refused"],
    [1001, "", "reconnecting"],
    [1011, "file not found", "reconnecting"],
    [1013, "", "reconnecting"],
    [4429, "", "reconnecting"],
  ]) {
    const { peer, reaches, statuses } = await start(t);
    await reaches("open");
    peer.sockets[0].close(code, reason);
    await until(() => statuses.length > 1);
    assert.equal(statuses[1], status, `${code} ${reason}`);
  }
});

const expiry = (type, message) =>
  JSON.stringify({ type: "error", event_id: "e1", error: { type, message, code: "session_expired" } });
const GO_AWAY = Buffer.from('{\n  "goAway": {\n    "timeLeft": "50s"\n  }\n}\n');

for (const [name, frame, code, reason, status] of [
  ["Realtime's cap on a call", expiry("invalid_request_error"), 1001, "session expired", "reconnecting"],
  ["Realtime's cap, closed by a proxy", expiry("invalid_request_error"), 1000, "", "reconnecting"],
  [
    "Realtime's cap, without its type",
    expiry(undefined, "Your session hit the maximum duration"),
    1000,
    "",
    "reconnecting",
  ],
  ["Gemini Live's GoAway", GO_AWAY, 1008, "The operation was aborted.", "reconnecting"],
  ["a close that names a GoAway", "{}", 1008, "no close after receiving a GoAway signal", "reconnecting"],
  ["an app's own expired session", expiry("auth"), 1008, "", "refused"],
  ["a sign-out after a GoAway", GO_AWAY, 4401, "", "refused"],
  ["a model that says goAway", '{"text":"goAway"}', 1008, "", "refused"],
]) {
  test(`${name} gives ${status}`, async (t) => {
    const { peer, reaches, statuses, report } = await start(t);
    await reaches("open");
    peer.sockets[0].send(frame);
    peer.sockets[0].send("more of the answer");
    peer.sockets[0].close(code, reason);
    await until(() => statuses.length > 1);
    assert.equal(statuses[1], status);
    if (status === "refused") return;
    assert.deepEqual(report, []);
    // The farewell was that socket's alone.
    await reaches("open", 2);
    peer.sockets[1].close(1008);
    await reaches("refused");
  });
}

test("a normal close ends the connection in silence", async (t) => {
  const { peer, reaches, connection, report } = await start(t);
  await reaches("open");
  peer.sockets[0].close(1000);
  await reaches("closed");
  assert.deepEqual([report, connection.send("late")], [[], false]);
});

for (const [form, checkSession] of [
  ["false", () => false],
  ["a 401", async () => new Response("", { status: 401 })],
  ["a thrown 401", throwing(httpError(401))],
]) {
  test(`S2: refused handshakes lead to the session check, and ${form} ends them`, async (t) => {
    const { peer, reaches, toast, ...seen } = await start(t, { with: { checkSession, maxAttempts: Infinity } }, 401);
    await reaches("refused");
    assert.ok(peer.handshakes.length >= 3);
    assert.deepEqual([seen["session-expired"], toast], [["session_expired"], []]);
  });
}

test("S2: a check that passes, fails for another reason or hangs does not end them", async (t) => {
  const checks = [() => true, throwing(new TypeError("fetch failed")), () => new Promise(() => undefined)];
  const { peer, reaches, report } = await start(
    t,
    { with: { checkSession: () => checks.shift()?.(), maxAttempts: Infinity } },
    503,
  );
  await until(() => checks.length === 0);
  peer.refusal = 0;
  await reaches("open");
  assert.deepEqual(report, []);
});

test("S3: reconnect works after the attempts are used up, and sends what waited", async (t) => {
  const { peer, reaches, connection, toast, resolved } = await start(t, { with: { maxAttempts: 3 } }, 503);
  await reaches("failed");
  assert.deepEqual([peer.handshakes.length, toast], [3, ["network"]]);
  connection.send("waited");
  peer.refusal = 0;
  connection.reconnect();
  await until(() => peer.received.length > 0);
  assert.deepEqual([connection.status, peer.received, resolved], ["open", ["waited"], ["network"]]);
});

test("an outage is not resolved by a reconnect that fails", async (t) => {
  const { reaches, connection, resolved, report } = await start(t, { with: { maxAttempts: 1 } }, 503);
  await reaches("failed");
  connection.reconnect();
  await reaches("failed", 2);
  assert.deepEqual([resolved, report], [[], ["network"]]);
});

test("S4: a drop that heals within the grace period shows nothing", async (t) => {
  const { peer, reaches, statuses, report, resolved } = await start(t);
  await reaches("open");
  peer.sockets[0].terminate();
  await reaches("open", 2);
  assert.deepEqual([statuses, report, resolved], [["open", "reconnecting", "open"], [], []]);
});

test("S5: a long outage is one toast, which clears on reconnect, and the run's state stands", async (t) => {
  const { peer, reaches, toast, chat, resolved, dispatcher } = await start(t, {
    with: { graceMs: 20, maxAttempts: Infinity },
  });
  await reaches("open");
  dispatcher.setState("running");
  peer.refusal = 502;
  peer.sockets[0].close(1012);
  await until(() => peer.handshakes.length > 15);
  assert.deepEqual([toast, chat, resolved], [["network"], [], []]);
  peer.refusal = 0;
  await reaches("open", 2);
  assert.deepEqual([toast, resolved, dispatcher.state], [["network"], ["network"], "running"]);
});

test("a server that accepts and drops at once uses up the attempts", async (t) => {
  const { peer, reaches } = await start(t, { with: { maxAttempts: 3 } });
  for (const count of [1, 2, 3]) {
    await reaches("open", count);
    peer.sockets.at(-1).terminate();
  }
  await reaches("failed");
  assert.equal(peer.handshakes.length, 3);
});

test("only a socket that lasted five seconds starts the count anew", async (t) => {
  const clock = virtualTime(t);
  const { peer, reaches, statuses } = await start(t, { with: { maxAttempts: 2, WebSocket } });
  for (const [at, uptimeMs] of [0, 5000, 4999].entries()) {
    await reaches("open", at + 1);
    clock.now += uptimeMs;
    peer.sockets.at(-1).terminate();
    await until(() => statuses.at(-1) !== "open");
    clock.timers.forEach((timer) => timer.at <= clock.now + 10 && (timer.at = clock.now));
    await clock.advance(0);
  }
  assert.deepEqual(statuses, ["open", "reconnecting", "open", "reconnecting", "open", "failed"]);
});

test("the session is checked at every third failure, and at the last", async (t) => {
  let dials = 0;
  const checkedAt = [];
  const url = (peer) => () => ++dials && peer.url;
  const { reaches } = await start(t, { url, with: { maxAttempts: 7, checkSession: () => checkedAt.push(dials) } }, 503);
  await reaches("failed");
  assert.deepEqual(checkedAt, [3, 6, 7]);
});

test("a handshake that hangs is given up, and the URL is asked for anew", async (t) => {
  let token = 0;
  const url = (peer) => async () => `${peer.url}/${++token}`;
  const { peer, reaches } = await start(t, { url, with: { attemptTimeoutMs: 300 } }, "hang");
  await until(() => peer.handshakes.length > 0);
  peer.refusal = 0;
  await reaches("open");
  assert.ok(token > 1 && peer.handshakes.at(-1) === `/${token}`);
});

test("a 401 out of the URL function ends the attempts", async (t) => {
  const { reaches, report } = await start(t, { url: () => throwing(httpError(401)) });
  await reaches("refused");
  assert.deepEqual(report, ["session_expired"]);
});

/** The sockets are real and the timers are not. */
async function startWithHeartbeat(t) {
  const clock = virtualTime(t);
  const answers = [];
  const options = {
    WebSocket,
    heartbeat: { message: "ping" },
    delayMs: 1000,
    maxDelayMs: 1000,
    onMessage: (data) => answers.push(data),
  };
  const started = await start(t, { with: options });
  await started.reaches("open");
  return { ...started, clock, answers };
}

test("S7: a silent socket is replaced without its close event, after a jittered delay", async (t) => {
  const { peer, clock, connection, reaches } = await startWithHeartbeat(t);
  t.mock.method(Math, "random", () => 0.5);
  peer.sockets[0].pause();
  await clock.advance(34_999);
  assert.equal(connection.status, "open");
  await clock.advance(1);
  assert.equal(connection.status, "reconnecting");
  assert.ok([...clock.timers].some(({ at }) => at === clock.now + 750));
  await clock.advance(750);
  await reaches("open", 2);
  assert.equal(peer.sockets[0].readyState, WebSocket.OPEN);
});

test("S8: timers that tick once a minute do not make a healthy socket look dead", async (t) => {
  const { clock, statuses, answers } = await startWithHeartbeat(t);
  for (let minute = 1; minute <= 5; minute++) {
    clock.now += 60_000;
    await clock.advance(0);
    await until(() => answers.length === minute);
  }
  assert.deepEqual(statuses, ["open"]);
});

test("S8: nor does a page that freezes between a ping and its answer", async (t) => {
  const { peer, clock, statuses, answers } = await startWithHeartbeat(t);
  peer.sockets[0].pause();
  await clock.advance(25_000);
  clock.now += 300_000;
  await clock.advance(0);
  peer.sockets[0].resume();
  await until(() => answers.length === 2);
  await clock.advance(20_000);
  assert.deepEqual(statuses, ["open"]);
});

for (const [status, refusal] of [
  ["open", 0],
  ["reconnecting", 503],
]) {
  test(`after a close while ${status}, nothing keeps the process alive`, { timeout: 30_000 }, async (t) => {
    const peer = Object.assign(await socketServer(t), { refusal });
    const program = `
      import { connect } from "softland/recovery";
      import { WebSocket } from "ws";
      const long = ${NEVER_MS};
      const connection = connect("${peer.url}", {
        WebSocket, delayMs: long, maxDelayMs: long, graceMs: long, attemptTimeoutMs: long,
        heartbeat: { message: "ping", intervalMs: long },
        onStatus: (status) => status === "${status}" && connection.close(),
      });`;
    const child = spawn(process.execPath, ["--input-type=module", "--eval", program], { cwd: root, signal: t.signal });
    assert.deepEqual([await once(child, "exit"), peer.handshakes.length], [[0, null], 1]);
  });
}

test("a message during an outage dials at once, also after the last attempt, but a flood of them only once", async (t) => {
  for (const [maxAttempts, status] of [
    [20, "reconnecting"],
    [1, "failed"],
  ]) {
    const { peer, reaches, connection } = await start(
      t,
      { with: { maxAttempts, delayMs: NEVER_MS, maxDelayMs: NEVER_MS } },
      503,
    );
    await reaches(status);
    peer.refusal = 0;
    for (const data of ["a", "b", "c"]) connection.send(data);
    await until(() => peer.received.length === 3);
    assert.deepEqual([peer.received, peer.handshakes.length], [["a", "b", "c"], 2]);
  }
});

test("a message neither hurries a wait that the server asked for, nor undoes a refusal", async (t) => {
  for (const [code, reason, status] of [
    [4429, "Try again in 30s", "reconnecting"],
    [4401, "", "refused"],
  ]) {
    const { peer, reaches, connection } = await start(t);
    await reaches("open");
    peer.sockets[0].close(code, reason);
    await reaches(status);
    connection.send("a");
    await pause(50);
    assert.deepEqual([peer.handshakes.length, connection.status], [1, status]);
  }
});

test("a message that had no answer before a loss is handed back, or else the user is told", async (t) => {
  const handedBack = [];
  for (const onUnanswered of [undefined, (messages) => handedBack.push(...messages)]) {
    const answers = [];
    const { peer, reaches, connection, toast } = await start(t, {
      with: { onUnanswered, onMessage: (data) => answers.push(data) },
    });
    await reaches("open");
    connection.send("ping");
    await until(() => answers.length === 1);
    connection.send("lost");
    peer.sockets[0].terminate();
    await reaches("open", 2);
    assert.deepEqual(toast, onUnanswered ? [] : ["network"]);
  }
  assert.deepEqual(handedBack, ["lost"]);
});

test("a socket from before the sign-in that is closed with 4401 is only replaced", async (t) => {
  const { peer, reaches, dispatcher, report } = await start(t);
  await reaches("open");
  dispatcher.resolve("session_expired");
  peer.sockets[0].close(4401);
  await reaches("open", 2);
  assert.deepEqual(report, []);
  peer.sockets[1].close(4401);
  await reaches("refused");
});

test("a socket that can send the protocol's ping needs no heartbeat to find a dead peer", async (t) => {
  const clock = virtualTime(t);
  const { peer, reaches, connection } = await start(t, { with: { WebSocket, delayMs: 1000, maxDelayMs: 1000 } });
  await reaches("open");
  await clock.advance(25_000);
  await until(() => [...clock.timers].some(({ at }) => at === clock.now + 25_000));
  peer.sockets[0].pause();
  await clock.advance(34_999);
  assert.equal(connection.status, "open");
  await clock.advance(1);
  assert.deepEqual([connection.status, peer.received], ["reconnecting", []]);
});

test("nonsense is refused by name", async (t) => {
  const { url } = await socketServer(t);
  for (const bad of ["no url", undefined, "file:///socket"]) assert.throws(() => connect(bad), { field: "url" });
  for (const [field, options] of [
    ["graceMs", { graceMs: -1 }],
    ["maxAttempts", { maxAttempts: NaN }],
    ["heartbeat.message", { heartbeat: {} }],
    ["heartbeat.intervalMs", { heartbeat: { message: "ping", intervalMs: 0 } }],
    ["onmessage", { onmessage() {} }],
  ]) {
    assert.throws(() => connect(url, { WebSocket, ...options }), { code: "invalid_option", field });
  }
});
