// The TypeScript's reading of the protocols' tables agrees with the engine's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createDispatcher } from "softland";
import { meaningOf } from "../../pkg/esm/protocols/index.js";
import { packetOf } from "../../pkg/esm/protocols/packets.js";
import { readCases } from "../support/cases.js";

test("each row of a failure or a state decides its example", () => {
  const examples = readCases("events").filter(([meaning]) => !/^(start|idle|end|abort|cut)$/.test(meaning));
  assert.ok(examples.length > 80);
  for (const [expected, event] of examples) {
    const { meaning = "data", state } = meaningOf(event) ?? {};
    if (expected === "state:named") assert.ok(state, JSON.stringify(event));
    else assert.equal(expected.startsWith("state:") ? `state:${state}` : meaning, expected, JSON.stringify(event));
  }
});

test("an event leads to the same notice and state as an object and as text", () => {
  const states = ["idle", "Awaiting-User-Input", "error", "unheard of"].map((state) => ({ agent_state: state }));
  for (const event of [...readCases("events").map(([, event]) => event), ...states]) {
    const [fromObject, fromText] = [event, JSON.stringify(event)].map((frame) => {
      const dispatcher = createDispatcher();
      dispatcher.setState("loading");
      return [dispatcher.dispatch(frame), dispatcher.state];
    });
    assert.deepEqual(fromObject, fromText, JSON.stringify(event));
  }
});

test("an Error fills an error field", () => {
  for (const error of [new Error("Overloaded"), new DOMException("Overloaded")])
    for (const frame of [{ error }, { errors: [error] }, { type: "RUN_FINISHED", error }])
      assert.equal(createDispatcher().dispatch(frame)?.kind, "unavailable");
});

test("each recorded frame is a failure or not, as its label says", () => {
  const frames = ["errors", "more-errors", "codes"].flatMap(readCases).filter(({ input }) => input.type === "frame");
  for (const { id, input, expect } of frames) {
    const packets =
      typeof input.value === "string" ? input.value.split(/\n\n/).map(packetOf) : [{ event: input.value }];
    // Only the engine reads OpenManus's plain text.
    if (packets[0])
      assert.equal(
        packets.some((it) => meaningOf(it?.event)?.meaning),
        expect !== null,
        id,
      );
  }
});
