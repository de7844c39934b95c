// Hostile values, the stated limits, and an engine that is blocked or traps.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import {
  createDispatcher,
  engineStatus,
  explain,
  explainResponse,
  redactions,
  sanitize,
  scrub,
  userMessage,
} from "softland";
import { root } from "../../scripts/shell.js";

function hostileValues() {
  const fail = () => assert.fail("trap");
  const cycle = new Error("loop");
  cycle.cause = cycle;
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  let shared = {};
  for (let level = 0; level < 50; level++) shared = { error: shared, cause: shared };
  const endless = () =>
    new Proxy(
      {},
      {
        ownKeys: () => ["error"],
        getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
        get: endless,
      },
    );
  return [
    ...[cycle, revoked.proxy, shared, endless(), new Proxy({}, new Proxy({}, { get: () => fail }))],
    Object.defineProperty(new Error(), "message", { get: fail }),
    Object.defineProperty({}, "error", { get: fail, enumerable: true }),
    Object.assign(new Error("x"), { name: Symbol(), stack: 5 }),
    Object.assign(Object.create({}), { toJSON: fail, toString: fail }),
    ...[
      10n,
      Symbol("s"),
      fail,
      NaN,
      undefined,
      null,
      Object.create(null),
      new Array(1e9),
      new Uint8Array([0xff, 0x7b]),
    ],
    ...["\ud800", '{"error": "\\ud800', '{"error":'.repeat(1e4), "[".repeat(1e5), "\0"],
  ];
}

test("N2: no value makes a call throw or the engine fall back, and the next notice still shows", async (t) => {
  engineStatus();
  const instantiate = t.mock.method(WebAssembly, "Instance");
  const dispatcher = createDispatcher();
  for (const [index, value] of hostileValues().entries()) {
    const shown = [
      sanitize(value),
      redactions(value),
      scrub(value),
      userMessage(value, { details: value }),
      explain(value),
      await explainResponse(value),
    ];
    dispatcher.dispatch(value);
    dispatcher.showChatError(value, value);
    dispatcher.trackError("x", { source: value, msgId: value, metadata: value });
    assert.doesNotMatch(JSON.stringify(shown), /unavailable|\[object Object\]/, `value ${index}`);
    assert.equal(dispatcher.showErrorToast({ status: 401 }).count, index + 1);
  }
  assert.equal(instantiate.mock.callCount(), 0, "the engine trapped");
});

test("past a limit, the answer says that the input was too large", () => {
  const MIB = 1 << 20;
  assert.equal(sanitize(" ".repeat(4 * MIB)).length, 4 * MIB);
  for (const text of [" ".repeat(4 * MIB + 1), "é".repeat(2 * MIB + 1)])
    assert.equal(sanitize(text), "[input too large]");

  const dispatcher = createDispatcher();
  assert.equal(dispatcher.dispatch(" ".repeat(32 * MIB)), null);
  for (const frame of [" ".repeat(32 * MIB + 1), new Uint8Array(32 * MIB + 1), { error: " ".repeat(33 * MIB) }]) {
    assert.partialDeepStrictEqual(dispatcher.dispatch(frame), {
      kind: "validation",
      code: "input_too_large",
      details: "[input too large]",
    });
  }

  const nested = (depth) => (depth === 0 ? "end" : [nested(depth - 1)]);
  assert.equal(scrub(nested(64)).flat(Infinity)[0], "end");
  assert.equal(scrub(nested(65)).flat(Infinity)[0], "[input too large]");
  assert.equal(engineStatus(), "ready");
});

function inNewProcess(program) {
  const source = `import * as softland from "softland"; console.log(JSON.stringify((${program})(softland)));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "--eval", source], { cwd: root }));
}

test("N13: with WebAssembly blocked, no text of an error shows, and ordinary frames stay quiet", () => {
  const answers = inNewProcess((softland) => {
    let tries = 0;
    WebAssembly.Module = function () {
      tries += 1;
      throw new WebAssembly.CompileError("refused by policy");
    };
    const raw = "raw /srv/app/a.txt";
    const { dispatch, showChatError } = softland.createDispatcher({ secrets: ["opaque"] });
    return {
      status: softland.engineStatus(),
      texts: [softland.sanitize(raw), softland.scrub({ raw }), softland.userMessage("timeout", { details: raw })],
      notices: [
        softland.explain(raw),
        dispatch({ error: raw }),
        dispatch(`data: {"type":"error","errorText":"${raw}"}`),
      ],
      chat: showChatError(raw).channel,
      ordinary: [dispatch({ message: "error", error: null }), dispatch("hello"), dispatch({ code: 1000, reason: "" })],
      tries,
    };
  });
  const message = "An unexpected problem came up. Try again.";
  const generic = {
    kind: "unknown",
    severity: "medium",
    channel: "toast",
    title: "Something went wrong",
    message,
    action: "retry",
    retryable: false,
    count: 1,
  };
  assert.deepEqual(answers, {
    status: "unavailable",
    texts: ["[unavailable]", "[unavailable]", userMessage("timeout")],
    notices: [generic, generic, { ...generic, channel: "chat" }],
    chat: "chat",
    ordinary: [null, null, null],
    tries: 1,
  });
});

test("importing does no work, and a trapped instance is replaced with its options intact", () => {
  const answers = inNewProcess((softland) => {
    const instances = [];
    WebAssembly.Instance = class extends WebAssembly.Instance {
      constructor(...args) {
        super(...args);
        instances.push(this);
      }
    };
    const options = { secrets: ["opaque"] };
    const before = softland.sanitize("an opaque", options);
    // Corrupt memory makes the next call trap for real.
    new Uint8Array(instances[0].exports.memory.buffer).fill(0xfe);
    return [before, softland.sanitize("an opaque", options), softland.sanitize("an opaque", options), instances.length];
  });
  assert.deepEqual(answers, ["an [secret]", "[unavailable]", "an [secret]", 2]);
});

test("a first call on a nearly full stack does not keep the next from loading the engine", () => {
  const answers = inNewProcess(({ sanitize }) => {
    const seen = [];
    // On the way back up, each call has a little more room than the last.
    (function dive() {
      try {
        dive();
      } catch {
        // The stack is full.
      }
      if (seen.at(-1) !== "no [path]") seen.push(sanitize("no /srv/app/a.txt"));
    })();
    return [...new Set(seen)];
  });
  assert.deepEqual(answers, ["[unavailable]", "no [path]"]);
});
