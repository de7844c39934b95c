import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv";
import { createDispatcher, explain, explainResponse } from "softland";
import * as client from "softland/client";
import { toProblem } from "softland/edge";
import schema from "../../docs/wire-format.schema.json" with { type: "json" };
import vectors from "../../docs/wire-format.vectors.json" with { type: "json" };

const isProblem = new Ajv().compile(schema);
const pick = (object, like) => Object.fromEntries(Object.keys(like).map((name) => [name, object[name]]));

test("the schema has every kind, and refuses what is no problem", () => {
  assert.deepEqual(schema.definitions.kind.enum, client.KINDS);
  for (const body of [{}, { type: "about:blank" }, { type: "urn:softland:quota", retryable: "no" }])
    assert.ok(!isProblem(body));
});

for (const { name, options, response, message, notice } of vectors.read) {
  test(`a client reads ${name}, with the engine and without`, async () => {
    const source = () => (response ? Response.json(response.body, response) : new Error(message));
    const notices = [response ? await explainResponse(source(), options) : explain(source(), options)];
    for (const dispatcher of [createDispatcher(options), client.createDispatcher(options)]) {
      for (const channel of ["toast", "chat", "session-expired"]) dispatcher.on(channel, (it) => notices.push(it));
      const fail = () => (response ? source() : Promise.reject(source()));
      await client.retry(fail, { dispatcher, maxAttempts: 1 }).catch(() => {});
    }
    assert.deepEqual(
      notices.map((it) => pick(it, notice)),
      [notice, notice, notice],
    );
    assert.ok(!response || isProblem(response.body));
  });
}

for (const { name, options, error, problem, tags = "]" } of vectors.write) {
  test(`a server writes ${name}`, () => {
    const { status, body } = toProblem(Object.assign(new Error(), error), { ...options, onError() {} });
    assert.deepEqual([status, pick(body, problem)], [problem.status, problem]);
    assert.ok(body.error.message.endsWith(tags), body.error.message);
    assert.ok(isProblem(body), JSON.stringify(isProblem.errors));
  });
}
