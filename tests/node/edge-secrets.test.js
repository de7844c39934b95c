// The edge fails closed, and harms no good data.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { brotliCompressSync, deflateSync, gzipSync, inflateSync, zstdCompressSync } from "node:zlib";
import { UrlElicitationRequiredError } from "@modelcontextprotocol/sdk/types.js";
import createError from "http-errors";
import OpenAI from "openai";
import { filterStream, proxySocket, rateLimit, toProblem, withErrors } from "softland/edge";
import { WebSocket, WebSocketServer } from "ws";
import { root } from "../../scripts/shell.js";
import { secret } from "../support/cases.js";
import { checkProperties } from "../support/edge-properties.js";
import { serve } from "../support/server.js";

/** No rule knows this one. */
const named = "plain words only";
const key = secret("anthropic");
const quiet = { onError() {} };
const options = { ...quiet, secrets: [named] };
const request = () => new Request("https://app.example/");
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const typed = (type, body, headers) => new Response(body, { headers: { "content-type": type, ...headers } });
const filtered = async (data, more) =>
  JSON.parse((await filterStream(new Response(event(data)), { ...quiet, ...more }).text()).slice(6));

function breaking(...chunks) {
  const pull = (controller) =>
    chunks.length ? controller.enqueue(Buffer.from(chunks.shift())) : controller.error(new TypeError("terminated"));
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

test("no named secret leaves, and what has neither error nor secret passes byte for byte", async () => {
  const { faults, checked, hidden } = await checkProperties(400);
  assert.deepEqual(faults.slice(0, 3), []);
  assert.ok(checked === 1600 && hidden > 1000, `${hidden} of ${checked}`);
});

test("a named secret leaves in no header, status text or body of any response", async () => {
  const headers = { "x-note": `a ${encodeURIComponent(named)}`, "access-control-allow-origin": named, vary: named };
  const response = (status) => new Response(`<p>${named}</p>`, { status, statusText: named, headers });
  const raised = createError(400, "No", { headers, errors: { [named]: "is wrong" } });
  const answers = [
    ...[200, 302, 400, 500].map((status) => filterStream(response(status), options)),
    ...[200, 302, 500].map((status) => withErrors(() => response(status), options)(request())),
    withErrors(() => response(422), { ...options, passThrough: () => true })(request()),
    withErrors(() => Promise.reject(raised), { ...options, kinds: { validation: { title: named } } })(request()),
    rateLimit(() => response(200), { ...options, rate: "1/hour", key: () => "" })(request()),
    Response.json(toProblem(raised, options)),
  ];
  for (const answer of await Promise.all(answers)) {
    const all = `${answer.statusText} ${[...answer.headers]} ${await answer.text()}`;
    assert.match(all, /\[secret\]/);
    assert.doesNotMatch(all, /plain.{1,3}words/);
  }
});

test("a binary frame keeps its length, and a close reason loses its secret", async (t) => {
  const { server, url } = await serve(t);
  new WebSocketServer({ server }).on("connection", (socket, { url: path }) => {
    if (path === "/proxy") return proxySocket(socket, new WebSocket(url), options);
    socket.send(Buffer.concat([Buffer.of(0xff), Buffer.from(named, "utf16le")]));
    socket.close(1000, `bye ${named}`);
  });
  const browser = new WebSocket(`${url}/proxy`);
  const [[data], [, reason]] = await Promise.all([once(browser, "message"), once(browser, "close")]);
  assert.deepEqual([data.subarray(1).toString("utf16le"), `${reason}`], ["*".repeat(named.length), "bye [secret]"]);
});

test("tokens stream as they come, but for what could begin a secret, which a break loses", async () => {
  const body = filterStream(typed("text/plain", breaking("Some", " pla", "ce, plain words on")), options).body;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (const expected of ["Some", " ", "place, "]) assert.equal((await reader.read()).value, expected);
  await assert.rejects(reader.read(), /\[softland:network\]$/);
});

test("a body that is still compressed is decoded and checked", async (t) => {
  const text = event({ delta: named }) + event({ error: `Overloaded ${key}` });
  const codings = [
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
    ["zstd", zstdCompressSync],
  ];
  for (const [coding, compress] of codings) {
    const headers = { "content-type": "text/event-stream", "content-encoding": coding };
    const { url } = await serve(t, (_, response) => response.writeHead(200, headers).end(compress(text)));
    for (const response of [new Response(compress(text), { headers }), await fetch(url)]) {
      const safe = filterStream(response, options);
      // Node cannot decode zstd but in `fetch`, so the handler's own stays as it is.
      const isLeftAlone = coding === "zstd" && !response.url;
      assert.equal(safe.headers.get("content-encoding"), isLeftAlone ? coding : null);
      if (isLeftAlone) assert.deepEqual(Buffer.from(await safe.arrayBuffer()), compress(text));
      else
        assert.match(
          await safe.text(),
          /^data: \{"delta":"\[secret\]"\}\n\ndata: \{"error":"[^"]+unavailable\]"\}\n\n$/,
          coding,
        );
    }
  }
  const body = deflateSync(JSON.stringify({ error: { code: "insufficient_quota", message: named } }), { level: 0 });
  const failed = () => new Response(body, { status: 429, headers: { "content-encoding": "deflate" } });
  assert.equal((await (await withErrors(failed, quiet)(request())).json()).kind, "quota");
  const again = inflateSync(await filterStream(failed(), options).arrayBuffer());
  assert.equal(JSON.parse(again).error.message, "[secret]");
});

test("a code that is a secret elsewhere in its error does not leave", async () => {
  const error = { code: "Tr0ub4dor_x9", type: "invalid_request_error", message: "Bad login: password=Tr0ub4dor_x9" };
  const problem = await withErrors(() => Response.json({ error }, { status: 400 }), quiet)(request());
  assert.doesNotMatch(await problem.text(), /Tr0ub/);
  const safe = await filtered({ error });
  assert.doesNotMatch(JSON.stringify(safe), /Tr0ub/);
  assert.equal(safe.error.type, error.type);
});

test("in other data only a credential in an error changes, and every byte beside it stays", async () => {
  const good =
    '{"id": 12345678901234567890, "title": "\\u00e9 /srv/a.py", "owner": "ana@example.com", "token": "abc123"}';
  for (const shape of [
    `{"data": ${good}, "errors": ["ERROR"]}`,
    `[${good}, ${good.replace("}", ', "error": "ERROR"}')}]`,
    `{\n  "messages": [${good}],\n  "content": "Hi",\n  "error": "ERROR"\n}`,
  ]) {
    const output = await filterStream(
      typed("application/json", shape.replace("ERROR", `Overloaded ${key}`)),
      quiet,
    ).text();
    assert.equal(output.replace("Overloaded [secret]", "ERROR"), shape);
  }
});

test("a plain answer that quotes an error is the model's own", async () => {
  const quoted = '{"error":{"message":"Overloaded"}}\n';
  for (const answer of [quoted, `It looks so:\n${quoted}\nevent: error\ndata: ${quoted}\n`]) {
    assert.equal(await filterStream(typed("text/plain; charset=utf-8", answer)).text(), answer);
  }
});

test("a JSON body that breaks off still fails", async () => {
  for (const chunks of [[], ['{"choices":[{"message":'], ['{\n  "choices": [],\n']]) {
    const fetch = async () => filterStream(typed("application/json", breaking(...chunks)), quiet);
    const openai = new OpenAI({ apiKey: "unused", fetch, maxRetries: 0 });
    await assert.rejects(openai.chat.completions.create({ model: "m", messages: [] }));
  }
  await assert.rejects(new Response(filterStream(breaking('{"choices":'), quiet)).text());
  await assert.rejects(filterStream(typed("application/json", '{"error":"cut'), quiet).json());
});

test("fields that a protocol needs stay", async () => {
  const url = `https://mcp.example/connect?token=${secret("hex32")}`;
  const { code, message, data } = new UrlElicitationRequiredError([
    { mode: "url", elicitationId: "1", url, message: "Sign in" },
  ]);
  const mcp = await filtered({ jsonrpc: "2.0", id: 4, error: { code, message, data: { ...data, host: "gpu-7" } } });
  assert.deepEqual([mcp.id, mcp.error.code, mcp.error.data], [4, -32042, data]);
  const realtime = await filtered({ type: "error", event_id: "event_1", error: { message: "No", event_id: "mine_7" } });
  assert.deepEqual([realtime.event_id, realtime.error.event_id], ["event_1", "mine_7"]);
});

test("no event leaves the module with 64 MiB", (t) => {
  const program = `
    const memories = [];
    WebAssembly.Instance = class extends WebAssembly.Instance {
      constructor(...parts) { memories.push(super(...parts).exports.memory); }
    };
    const { filterStream } = await import("softland/edge");
    const fill = (text, bytes) => text.repeat(bytes / Buffer.byteLength(text));
    const tool = (content) => JSON.stringify({ type: "tool", status: "error", content });
    const events = [
      () => JSON.stringify({ error: { message: fill("a@b.co é ", 7e6) } }),
      () => JSON.stringify({ error: { message: fill("word ", 13e6) } }),
      () => \`[\${["%2525 ", "\\\\\\\\\\\\\\\\n", "a@b.co ", "&amp;amp;"].map((text) => tool(fill(text, 26e4)))},\${tool(fill("%2525 a@b.co ", 52e4))}]\`,
      () => \`{"image":"\${fill("A", 16.7e6)}","error":{"message":"No ${key}"}}\`,
      () => JSON.stringify({ error: { message: fill("a@b.co %2525 ", 2e6) } }),
      () => \`{"errors":[\${fill('"a@b.co",', 2e7)}1]}\`,
      () => \`{"a":[\${fill("\\ndata: 1,", 16e6)}1]}\`,
      () => Buffer.concat([Buffer.from('{"error":"'), Buffer.alloc(16e6, 0xff), Buffer.from('"}')]),
    ];
    const outputs = [];
    for (const event of events) {
      const body = new Blob(["data: ", event(), "\\n\\n"]).stream();
      const output = await new Response(filterStream(body, { onError() {}, details: true, secrets: ["${named}"] })).text();
      outputs.push(output.slice(0, 6) + output.slice(-120));
    }
    console.log(JSON.stringify({ outputs, bytes: memories.map(({ buffer }) => buffer.byteLength) }));`;
  const run = execFileSync(process.execPath, ["--input-type=module", "--eval", program], { cwd: root });
  const { outputs, bytes } = JSON.parse(run);
  t.diagnostic(`MiB of each module: ${bytes.map((it) => (it / 2 ** 20).toFixed(1)).join(", ")}`);
  for (const output of outputs) assert.match(output, /^data: /);
  assert.match(outputs[3], /"No \[secret\]"/);
  assert.ok(bytes.length === 1 && bytes[0] < 64 << 20, `${bytes}`);
});
