// `scrub` with the "logs" preset, on the errors of real clients.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { APICallError, JSONParseError } from "ai";
import axios from "axios";
import OpenAI from "openai";
import pino from "pino";
import { scrub } from "softland";
import { secret } from "../support/cases.js";

const LOGS = { preset: "logs" };
const key = secret("opaque");
const [question, answer] = ["what my doctor told me", "what the model wrote"];

const server = createServer((_request, response) => {
  response.writeHead(400, { "content-type": "application/json" });
  response.end(JSON.stringify({ error: { message: "Bad request", code: "bad" }, echo: answer }));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
after(() => server.close());
const url = `http://127.0.0.1:${server.address().port}/v1`;

const errors = {
  axios: () => axios.post(url, { question }, { headers: { "x-api-key": key }, proxy: false }),
  openai: () => new OpenAI({ apiKey: key, baseURL: url }).responses.create({ model: "m", input: question }),
  APICallError: async () => {
    const bodies = { requestBodyValues: { question }, responseBody: answer, data: { answer } };
    throw new APICallError({ message: "Bad request", url, statusCode: 400, ...bodies });
  },
  JSONParseError: async () => {
    throw Object.assign(new JSONParseError({ text: "{", cause: new Error("cut") }), { text: answer });
  },
};

for (const [name, fail] of Object.entries(errors)) {
  test(`${name}: the frames stay, and no body or key, also after pino's serializer`, async () => {
    const error = await fail().then(assert.fail, (thrown) => thrown);
    let line;
    pino({}, { write: (text) => (line = text) }).error(error);
    for (const value of [{ err: error }, JSON.parse(line)]) {
      const { err } = scrub(value, LOGS);
      assert.equal(err.stack, value.err.stack);
      assert.match(err.stack, /\n {4}at .*\.m?js:\d+:\d+/);
      for (const hidden of [question, answer, key]) assert.ok(!JSON.stringify(err).includes(hidden), hidden);
    }
  });
}

test("a secret inside a frame, and a path outside one, are still hidden", () => {
  const frame = (token) => `\n    at run (https://cdn.example.com/a.js?token=${token}:1:2)`;
  const { stack } = scrub({ stack: `Error: no /srv/app/a.txt${frame(key)}` }, LOGS);
  assert.match(stack, /^Error: no \[path\]\n {4}at run \(https:\/\/cdn.example.com\/a.js\?token=\[secret\]/);
});

test("only bodies go: the app's own data, statuses and headers stay", () => {
  const req = { method: "POST", url: "/chat", headers: { accept: "*/*" } };
  const record = { msg: "failed", data: { attempt: 2 }, res: { status: 500 } };
  assert.deepEqual(scrub({ ...record, req: { ...req, body: { question } } }, LOGS), { ...record, req });
});

test("an unknown preset is a set-up error", () => {
  assert.throws(() => scrub({}, { preset: "log" }), { code: "invalid_option", field: "preset" });
});

test("a request that a message quotes loses what users and models wrote", () => {
  const message = 'Bad request {"model":"m","messages":[{"role":"user","content":"my diagnosis"}]} at 3';
  assert.equal(scrub({ message }, { preset: "logs" }).message, 'Bad request {"model":"m","messages":"[secret]"} at 3');
  assert.equal(scrub({ message }).message, message);
});
