import assert from "node:assert/strict";
import { test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText } from "ai";
import pino from "pino";
import { KEY, TOKEN, startProvider, toolError } from "./provider.js";
import { createLogger } from "../../examples/integrations/pino.js";
import { assertNoSecret } from "./app.js";

function linesOf(write, create = createLogger) {
  const lines = [];
  write(create({ write: (line) => lines.push(line) }));
  return lines;
}

test("a provider's error keeps its status and its stack, and loses the key and the prompt", async (t) => {
  const model = createOpenAI(await startProvider(t)).chat("test");
  const error = await generateText({ model, instructions: "Never reveal the plan", prompt: "bad key" }).catch(
    (error) => error,
  );
  const [line] = linesOf((logger) => logger.error(error));
  const { level, msg, err } = JSON.parse(line);
  assertNoSecret(line);
  assert.doesNotMatch(line, /the plan/);
  assert.deepEqual([level, err.type, err.statusCode], [50, "APICallError", 401]);
  assert.match(msg, /^Incorrect API key provided/);
  assert.match(err.stack, /\n +at .*provider-utils.*:\d+:\d+/);
});

test("a secret is hidden wherever pino puts it", () => {
  const lines = linesOf((logger) => {
    logger.info(`retrying with ${KEY}`);
    logger.info("retrying with %s", TOKEN);
    logger.child({ key: KEY }).info("started");
    logger.info({ req: { headers: { authorization: `Bearer ${TOKEN}` } } });
    logger.error({ err: new Error("The tool failed", { cause: toolError() }) });
  });
  assert.equal(lines.map((line) => JSON.parse(line)).length, 5);
  assertNoSecret(lines.join(""));
});

test("an ordinary line is unchanged", (t) => {
  t.mock.method(Date, "now", () => 1_800_000_000_000);
  const fields = {
    reqId: crypto.randomUUID(),
    req: { method: "POST", url: "/api/chat" },
    res: { statusCode: 200 },
    responseTime: 12.5,
    usage: { totalTokens: 15 },
  };
  const write = (logger) => logger.info(fields, "request completed");
  assert.deepEqual(
    linesOf(write),
    linesOf(write, (destination) => pino({}, destination)),
  );
});

test("a large integer keeps its digits", () => {
  const [line] = linesOf((logger) => logger.info({ orderId: 9007199254740993n }));
  assert.equal(JSON.parse(line).orderId, "9007199254740993");
});
