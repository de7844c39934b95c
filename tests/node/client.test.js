// One dispatcher, whether its engine is present, late, failing to load or absent.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createDispatcher as createFull, explain } from "softland";
import { KINDS, REASONS, connect, createDispatcher, retry, watchStream } from "softland/client";
import * as engine from "softland/engine";
import de from "softland/locales/de";
import { readCases, revive } from "../support/cases.js";
import { httpError, until, virtualTime } from "../support/recovery.js";
import { socketServer } from "../support/socket-server.js";

const ROUTING = JSON.parse(readFileSync(new URL("../cases/dispatch.json", import.meta.url)));
const RAW = "No credit left for ana@example.com: insufficient_quota";
const codes = {
  SEAT_LIMIT: { kind: "quota", action: "billing", label: "Add seats", message: "All {seats} seats are taken." },
  TRIAL_OVER: "forbidden",
};

const MODES = {
  present: createFull,
  late: (options) => createDispatcher({ ...options, engine: () => nextTurn(engine) }),
  failing: (options) => createDispatcher({ ...options, engine: () => Promise.reject(new TypeError("Load failed")) }),
  absent: createDispatcher,
};

/** `settled` resolves once the events so far are out: they are in order, so one of its own comes last. */
function watch(dispatcher) {
  const [shown, reports, states] = [[], [], []];
  for (const channel of ["session-expired", "toast", "chat"])
    dispatcher.on(channel, (notice, delivery) => shown.push({ ...notice, ...delivery }));
  dispatcher.on("report", (report) => reports.push(report));
  dispatcher.on("state", (state) => states.push(state));
  const settled = () =>
    new Promise((resolve) => {
      dispatcher.on("resolved", resolve);
      dispatcher.resolve("git_auth");
    });
  return { dispatcher, shown, reports, states, settled };
}

const problem = (kind, fields) => ({ type: `urn:softland:${kind}`, reference: "r1", ...fields });
const sse = (...events) => new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
const drain = (events) => Array.fromAsync(events).then(String, () => "threw");

for (const [mode, create] of Object.entries(MODES)) {
  const hasEngine = mode === "present" || mode === "late";

  describe(`with the engine ${mode}`, () => {
    for (const [name, steps] of Object.entries(ROUTING)) {
      test(name, async (t) => {
        let now = 0;
        t.mock.method(performance, "now", () => now);
        const { dispatcher, shown, reports, settled } = watch(create());
        for (const { atMs, frame, resolve, notice, state } of steps) {
          now = atMs ?? now;
          const before = reports.length;
          const returned = resolve ? dispatcher.resolve(resolve) : dispatcher.dispatch(frame);
          await settled();
          if (resolve) continue;
          // A cancel has no event, and a repeated 401 only a report.
          const last = reports.length > before ? reports.at(-1) : returned?.kind === "cancelled" && returned;
          const { id } = shown.findLast(({ kind }) => kind === last?.kind) ?? {};
          const number = [...new Set(shown.map(({ id }) => id))].indexOf(id) + 1;
          const seen = last ? `${number} ${last.channel} ${last.kind} x${last.count}` : null;
          assert.deepEqual([seen, dispatcher.state], [notice, state], JSON.stringify(frame));
        }
      });
    }

    test("statuses, waits, aborts, timeouts, failed fetches and the app's codes are read", async () => {
      const timeout = new DOMException("signal timed out", "TimeoutError");
      const seats = Object.assign(new Error("workspace 7 is full"), { code: "seat-limit", params: { seats: 5 } });
      for (const [error, expected] of [
        [httpError(429, { "Retry-After": "120" }), { message: /in 2 minutes/, retryAfterMs: 120_000, retryable: true }],
        [httpError(503, { "retry-after-ms": "20" }), { kind: "unavailable", retryAfterMs: 20 }],
        [
          httpError(503, { date: "Wed, 21 Oct 2026 07:28:00 GMT", "retry-after": "Wed, 21 Oct 2026 07:28:30 GMT" }),
          { retryAfterMs: 30_000 },
        ],
        [new Response(null, { status: 401 }), { channel: "session-expired", action: "sign-in" }],
        [new Error("Request failed with status code 401"), { channel: "session-expired" }],
        [Object.assign(httpError(401), { code: "invalid_api_key" }), { kind: "provider_auth", channel: "toast" }],
        [new Error("401 contacts could not be imported"), { channel: "toast" }],
        [httpError(500, { "x-should-retry": "false" }), { kind: "server_error", retryable: false }],
        [timeout, { kind: "timeout" }],
        [new Error("Request timed out.", { cause: AbortSignal.abort().reason }), { kind: "timeout" }],
        [new Error("Operation aborted: checksum mismatch"), { channel: "toast" }],
        [new TypeError("Failed to fetch"), { kind: "network", message: /your connection/ }],
        [seats, { kind: "quota", message: "All 5 seats are taken.", label: "Add seats", code: "SEAT_LIMIT" }],
        [{ error: { code: "TRIAL_OVER" } }, { kind: "forbidden" }],
        [AbortSignal.abort().reason, undefined],
      ]) {
        const { dispatcher, shown, settled } = watch(create({ codes }));
        dispatcher.showErrorToast(error);
        await settled();
        assert.equal(shown.length, expected ? 1 : 0, String(error));
        for (const [field, value] of Object.entries(expected ?? {}))
          (value instanceof RegExp ? assert.match : assert.equal)(shown[0][field], value, `${field} of ${error}`);
      }
    });

    test("a raw error's words need the engine, and no secret leaves without it", async () => {
      const key = `ghp_${randomBytes(18).toString("hex")}`;
      const { dispatcher, shown, reports, settled } = watch(create());
      const metadata = { step: 2 };
      dispatcher.showChatError(new Error(`${RAW} ${key}`), { source: "upload", msgId: "m1", metadata });
      metadata.step = 3;
      dispatcher.show({ message: "Ask ana@example.com." }, { source: key, msgId: key });
      await settled();
      assert.deepEqual(
        [shown[0].kind, shown[0].msgId, reports[0].source, reports[0].metadata],
        [hasEngine ? "quota" : "unknown", "m1", "upload", hasEngine ? { step: 2 } : {}],
      );
      assert.equal(shown[1].message, "Ask ana@example.com.");
      assert.doesNotMatch(JSON.stringify([shown[0], reports]), new RegExp(`ana@|${key}`));
    });

    test("retry reads as its dispatcher does", async () => {
      const { dispatcher, shown } = watch(create());
      let attempts = 0;
      const send = () => ++attempts && new Response("You exceeded your current quota", { status: 429 });
      await dispatcher.run(() => retry(send, { dispatcher, delayMs: 0 }));
      assert.deepEqual(
        [attempts, shown.map(({ kind }) => kind), dispatcher.state],
        hasEngine ? [1, ["quota"], "error"] : [3, ["rate_limit"], "error"],
      );
    });

    test("a stream that fails or is cut is never a success", async () => {
      const delta = { type: "text-delta", id: "1", delta: "Hi" };
      for (const [ending, kinds, state] of [
        [[{ type: "error", errorText: "Used up. [ref:r1] [softland:quota]" }], ["quota"], "error"],
        [[{ type: "error", errorText: "zyx" }], ["unknown"], "error"],
        [[{ type: "finish", finishReason: "content-filter" }], ["content_policy"], "error"],
        [[], ["network"], "error"],
        [[{ type: "finish" }], [], "finished"],
      ]) {
        const { dispatcher, shown } = watch(create());
        await dispatcher.run(() => drain(watchStream(() => sse(delta, ...ending), { dispatcher })));
        assert.deepEqual([shown.map(({ kind }) => kind), dispatcher.state], [kinds, state], JSON.stringify(ending));
      }
    });

    test("connect stops at a refusal, and reads a close's reason if it can", async (t) => {
      for (const [code, reason, status] of [
        [4401, "", "refused"],
        [4000, "Your session has expired", hasEngine ? "refused" : "reconnecting"],
        [1012, "restart", "reconnecting"],
      ]) {
        const peer = await socketServer(t);
        const { dispatcher, shown, settled } = watch(create());
        const statuses = [];
        const connection = connect(peer.url, { dispatcher, onStatus: (next) => statuses.push(next) });
        t.after(connection.close);
        await until(() => statuses.length > 0);
        peer.sockets[0].close(code, reason);
        await until(() => statuses.length > 1).then(settled);
        assert.deepEqual([statuses[1], shown.length], [status, Number(status === "refused")], reason);
      }
    });

    test("a customer sees no internals, and the operator's report keeps them", async () => {
      const { dispatcher, shown, reports, settled } = watch(create({ audience: "customer" }));
      dispatcher.showErrorToast(problem("storage", { cause: { message: "The bucket is full" } }));
      await settled();
      assert.deepEqual([shown[0].title, shown[0].details], ["A problem on our side", undefined]);
      assert.partialDeepStrictEqual(reports, [
        { kind: "storage", details: "The bucket is full", audience: "customer" },
      ]);
    });

    test("a notice is shown as it is, also after a trip through JSON", async () => {
      const notice = explain({ status: 429, code: "insufficient_quota", requestID: "req_1" }, { locale: de });
      for (const given of [notice, JSON.parse(JSON.stringify(notice))]) {
        for (const method of ["show", "showErrorToast"]) {
          const { dispatcher, shown } = watch(create());
          assert.deepEqual([dispatcher[method](given), shown], [notice, [{ ...notice, id: 1 }]]);
        }
      }
      const { dispatcher, shown } = watch(create());
      await assert.rejects(retry(() => Promise.reject(notice), { dispatcher }));
      assert.partialDeepStrictEqual(shown, [notice]);
    });

    test("a bad table throws at set-up", () => {
      for (const [options, field] of [
        [{ codes: { A: "qouta" } }, "codes"],
        [{ codes: { A: { kind: "quota", status: 200 } } }, "codes.A.status"],
        [{ kinds: { quota: { channel: "mail" } } }, "kinds.quota.channel"],
        [{ locale: { tag: "nl", messages: { "timout.title": "x" } } }, "locale.messages.timout.title"],
      ])
        assert.throws(() => create(options), { code: "invalid_option", field });
    });
  });
}

describe("an engine on its way", () => {
  function start(options) {
    const loads = [];
    const load = () => loads[loads.push(Promise.withResolvers()) - 1].promise;
    return { loads, ...watch(createDispatcher({ ...options, engine: load })) };
  }

  test("a verdict, a cancel and an ordinary frame do not wait for it", () => {
    const { dispatcher, shown, loads } = start();
    for (const frame of [{ delta: "Hi" }, AbortSignal.abort().reason, { error: "No. [softland:quota]" }])
      dispatcher.dispatch(frame);
    assert.deepEqual([shown.length, loads.length], [1, 0]);
  });

  test("an error waits with all that follows it; calls give the reading without, and events the final one", async () => {
    const { dispatcher, shown, states, loads, settled } = start();
    dispatcher.setState("running");
    assert.equal(dispatcher.dispatch({ type: "RUN_ERROR", message: RAW }).kind, "unknown");
    dispatcher.dispatch({ type: "RUN_STARTED" });
    dispatcher.dispatch("Error: only the engine takes this for an error");
    dispatcher.clear({ kind: "quota" });
    dispatcher.setState("stopped");
    const removed = [];
    dispatcher.on("removed", ({ id }) => removed.push(id));
    assert.deepEqual([shown, states], [[], ["running"]]);
    loads[0].resolve(engine);
    await settled();
    assert.deepEqual([shown[0].kind, shown.length, removed], ["quota", 2, [shown[0].id]]);
    assert.deepEqual([states.slice(0, 3), states.at(-1)], [["running", "error", "running"], "stopped"]);
  });

  test("a load that hangs costs one second in all, and counts when it ends", async (t) => {
    const clock = virtualTime(t);
    const { dispatcher, shown, loads } = start();
    dispatcher.showErrorToast(RAW);
    await clock.advance(999);
    assert.equal(shown.length, 0);
    await clock.advance(1);
    dispatcher.showChatError(RAW);
    assert.deepEqual([shown.map(({ kind }) => kind), loads.length], [["unknown", "unknown"], 1]);
    loads[0].resolve(engine);
    await until(() => dispatcher.explain(RAW).kind === "quota");
  });

  test("a flood of frames ends the wait", () => {
    const { dispatcher, shown } = start();
    dispatcher.dispatch({ error: RAW });
    for (let frame = 0; frame < 1000; frame++) dispatcher.dispatch('{"delta":"a"}');
    assert.equal(shown.length, 1);
  });

  test("a failed load is tried again by a later error", async (t) => {
    const clock = virtualTime(t);
    const { dispatcher, shown, loads, settled } = start();
    dispatcher.showErrorToast(RAW);
    loads[0].reject(new TypeError("Load failed"));
    await settled();
    dispatcher.showErrorToast(RAW);
    assert.deepEqual([shown.length, loads.length], [2, 1]);
    clock.now += 5000;
    dispatcher.showErrorToast(RAW);
    loads[1].resolve(engine);
    await settled();
    assert.equal(shown[2].kind, "quota");
  });

  test("an option that only the engine can judge is logged, and no text is shown", async (t) => {
    const logged = t.mock.method(console, "error", () => {});
    const { dispatcher, shown, loads, settled } = start({ disable: ["everything"] });
    dispatcher.showErrorToast(RAW);
    loads[0].resolve(engine);
    await settled();
    assert.deepEqual([logged.mock.calls[0].arguments[0].field, shown[0].details], ["disable", undefined]);
  });
});

describe("the reading without the engine", () => {
  test("gives every verdict the notice that the engine gives it", () => {
    const own = { code: "SEAT_LIMIT", title: "Full", detail: "Five are taken.", params: { seats: "5" }, label: "Buy" };
    const sentence = "Only the owner can delete this project.";
    const kinds = { quota: { action: "support", title: "Empty" }, tool: { channel: "none", severity: "high" } };
    const errors = [
      ...KINDS.flatMap((kind) => [
        problem(kind),
        problem(kind, { retryable: false }),
        problem(kind, { retryable: true, retryAfterMs: 90_000, status: 503 }),
        problem(kind, { detail: sentence, cause: { message: sentence } }),
        problem(kind, own),
        `It failed. (errno 5) [ref:r1] [softland:${kind}:3000]`,
        `Five are taken. [code:SEAT_LIMIT] [ref:r1] [softland:${kind}]`,
      ]),
      ...REASONS.flatMap((reason) => [problem("config", { reason }), `No. [reason:${reason}] [softland:quota]`]),
    ];
    const FIELDS = "kind reason severity channel title message action label retryable retryAfterMs requestId";
    const fieldsOf = (notice) => Object.fromEntries(FIELDS.split(" ").map((field) => [field, notice[field]]));
    for (const options of [{}, { audience: "customer" }, { locale: de, codes }, { kinds, details: false }]) {
      const [light, full] = [createDispatcher(options), createFull(options)];
      for (const error of errors)
        assert.deepEqual(
          { error, options: Object.keys(options), ...fieldsOf(light.explain(error)) },
          { error, options: Object.keys(options), ...fieldsOf(full.explain(error)) },
        );
    }
  });

  test("tells the cases' errors from their ordinary frames, and shows none of their text", () => {
    for (const { id, input, expect } of ["errors", "codes", "reported"].flatMap(readCases)) {
      const dispatcher = createDispatcher();
      const isFrame = input.type === "frame";
      const notice = isFrame ? dispatcher.dispatch(input.value) : dispatcher.explain(input.value ?? revive(input));
      if (isFrame && typeof input.value === "object") assert.equal(notice === null, expect === null, id);
      if (notice && !JSON.stringify(input).includes("softland:"))
        assert.deepEqual([notice.details, notice.code, notice.requestId], [undefined, undefined, undefined], id);
    }
  });

  test("leaves out a verdict's text that holds a secret which the app has named", () => {
    const notice = createDispatcher({ secrets: ["opaque"] }).explain(
      problem("quota", { cause: { message: "opaque" } }),
    );
    assert.deepEqual([notice.kind, notice.details], ["quota", undefined]);
  });
});
