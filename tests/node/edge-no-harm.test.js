// A guess changes no answer: the server's faults are logged, and what the app said stays.
import assert from "node:assert/strict";
import { test } from "node:test";
import { brotliCompressSync, brotliDecompressSync, gunzipSync, gzipSync } from "node:zlib";
import Boom from "@hapi/boom";
import { BadRequestException, ForbiddenException, HttpException } from "@nestjs/common";
import express from "express";
import { InsufficientScopeError, auth } from "express-oauth2-jwt-bearer";
import { Hono } from "hono";
import createError from "http-errors";
import { createDispatcher, explain, explainResponse } from "softland";
import { errorText } from "softland/ai";
import { filterStream, toProblem, withErrors } from "softland/edge";
import { secret } from "../support/cases.js";
import { serve } from "../support/server.js";

const key = secret("anthropic");
const password = secret("hex32");
const quiet = { onError() {} };
const answer = (handler, options = quiet, init) =>
  withErrors(handler, options)(new Request("https://app.example/", init));
const throwing = (error) => () => Promise.reject(error);
const errorWith = (message, fields) => Object.assign(new Error(message), fields);
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const typed = (type, body, headers) => new Response(body, { headers: { "content-type": type, ...headers } });

test("the server's own fault is a logged 5xx, whatever its words resemble", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const { url } = await serve(t, () => {});
  const faults = [
    () => fetch(url, { signal: AbortSignal.abort() }),
    throwing(errorWith("permission denied for table users", { code: "42501", severity: "ERROR" })),
    throwing(errorWith("permission denied for table llm_keys", { code: "42501" })),
    throwing(errorWith('database "app" does not exist', { code: "3D000" })),
    throwing(errorWith("duplicate key value violates unique constraint", { code: "23505" })),
    throwing(errorWith("EDQUOT: disk quota exceeded, write", { code: "EDQUOT", syscall: "write" })),
    throwing(new TypeError("Invalid JWT secret")),
    throwing(new Error("Failed: no row in billing_accounts")),
    throwing(new Error("Your session has expired")),
    throwing(new Error(`No such city: [ref:${crypto.randomUUID()}] [softland:session_expired]`)),
    () => Response.json({ error: "permission denied for table users" }, { status: 500 }),
    () => new Response("context canceled", { status: 499, headers: { via: "1.1 upstream" } }),
    throwing(createError(500, "Invalid token")),
  ];
  for (const [index, fault] of faults.entries()) {
    const response = await answer(fault, {});
    const { channel, requestId } = await explainResponse(response);
    assert.deepEqual([response.status >= 500, channel], [true, "toast"], `fault ${index}`);
    assert.ok(logged.mock.calls[index].arguments[0].includes(requestId), `fault ${index}`);
  }
});

test("only a client that left, or the app's own 4xx, goes unlogged", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const gone = await answer(({ signal }) => signal.throwIfAborted(), {}, { signal: AbortSignal.abort() });
  const raised = await answer(throwing(createError(403)), {});
  assert.deepEqual([gone.status, raised.status, logged.mock.callCount()], [499, 403, 0]);
  const refused = await answer(throwing(new Error("This model's maximum context length is 8192 tokens")), {});
  assert.deepEqual([refused.status, logged.mock.callCount()], [400, 1]);
});

test("a request's body that cannot be parsed is a 400, and other broken JSON is not", async () => {
  const post = (handler) => answer(handler, quiet, { method: "POST", body: "{bad" });
  const hono = new Hono()
    .post("/", (c) => c.req.json())
    .onError((error, c) => {
      const { status, headers, body } = toProblem(error, { ...quiet, request: c.req.raw });
      return c.json(body, status, headers);
    });
  for (const read of [
    (it) => it.json(),
    (it) => it.clone().json(),
    (it) => it.formData(),
    (it) => it.text().then(JSON.parse),
  ])
    assert.equal((await post(read)).status, 400, `${read}`);
  assert.equal((await hono.request("/", { method: "POST", body: "{bad" })).status, 400);
  for (const read of [
    () => new Response("{bad").json(),
    (it) => it.text().then(() => JSON.parse("<p>")),
    (it) => it.text().then(() => it.json()),
  ])
    assert.ok((await post(read)).status >= 500, `${read}`);
});

test("the app's own 4xx leaves as the very same response", async () => {
  for (const [status, body] of [
    [401, { error: "Invalid API key" }],
    [400, { error: "Add your OpenAI key in the settings" }],
    [429, { error: "You have used today's GPT messages" }],
    [402, { error: { code: "SEATS", message: "Your quota of seats is used up" } }],
    [422, { detail: [{ loc: ["body", "name"], msg: "Field required" }] }],
    [422, { errors: { password: "muss 8 Zeichen haben", email: ["ana@example.com is taken"] } }],
    [404, { jsonrpc: "2.0", error: { code: -32001, message: "Session not found" }, id: null }],
  ]) {
    for (const response of [Response.json(body, { status }), new Response(JSON.stringify(body), { status })])
      assert.equal(await answer(() => response), response, JSON.stringify(body));
  }
});

test("the app's own 4xx loses only credentials and stack traces", async () => {
  const stack = "Error: no\n    at check (/srv/app/check.js:4:9)";
  const page = (text) =>
    `<input name="csrf_token" value="${password}"><script>f({apiKey:"${key}"})</script><p>${text}</p>`;
  const padding = "a long list. ".repeat(2000);
  for (const [type, body, expected] of [
    [
      "application/json",
      `{"error": "No ${key}", "owner": "ana@example.com"}`,
      '{"error": "No [secret]", "owner": "ana@example.com"}',
    ],
    ["application/json", JSON.stringify({ padding, password }), JSON.stringify({ padding, password: "[secret]" })],
    ["text/plain", `Ask ana@example.com about ${key}`, "Ask ana@example.com about [secret]"],
    ["text/html", page(`No ${key}`), page("No [secret]")],
  ]) {
    const headers = { "content-type": type, "content-length": body.length, "x-mine": "1" };
    const response = await answer(() => new Response(body, { status: 400, headers }));
    assert.deepEqual(
      [response.status, [...response.headers.keys()], await response.text()],
      [400, ["content-type", "x-mine"], expected],
    );
  }
  assert.doesNotMatch(await (await answer(() => Response.json({ message: stack }, { status: 400 }))).text(), /srv/);
});

test("a 5xx that the handler built keeps its status and its headers", async () => {
  const headers = [
    ["location", "/status"],
    ["set-cookie", "a=1"],
    ["set-cookie", "b=2"],
    ["x-mine", "1"],
    ["etag", '"old"'],
  ];
  for (const options of [quiet, { ...quiet, secrets: [""] }]) {
    const response = await answer(() => new Response("pool exhausted", { status: 507, headers }), options);
    const seen = ["location", "set-cookie", "x-mine", "etag"].map((name) => response.headers.get(name));
    assert.deepEqual([response.status, seen], [507, ["/status", "a=1, b=2", "1", null]]);
    assert.doesNotMatch(await response.text(), /pool/);
  }
});

test("what NestJS, Boom and Auth0's middleware throw keeps its status, headers and exposed words", async (t) => {
  for (const [error, status, detail, challenge] of [
    [new ForbiddenException("Admins only"), 403, /^Admins only$/],
    [new HttpException("Slow down", 429), 429, /^Slow down$/],
    [Boom.conflict("This name is taken"), 409, /^This name is taken$/],
    [Boom.unauthorized("Sign in first", "Bearer"), 401, /^Sign in first$/, /^Bearer error="Sign in first"$/],
    [Boom.badImplementation("pool exhausted"), 500, /^(?!.*pool)/],
    [new InsufficientScopeError(["read:chat"]), 403, /./, /scope="read:chat"/],
  ]) {
    const problem = toProblem(error, quiet);
    assert.equal(problem.status, status);
    assert.match(problem.body.detail, detail);
    assert.match(problem.headers["www-authenticate"] ?? "", challenge ?? /^$/);
  }
  const { errors } = toProblem(new BadRequestException(["age must be a number"]), quiet).body;
  assert.deepEqual(errors, [{ pointer: "#", detail: "age must be a number" }]);

  const app = express().use(
    auth({ issuer: "https://issuer.example/", audience: "chat", secret: password, tokenSigningAlg: "HS256" }),
  );
  app.use((error, request, response, next) => {
    const { status, headers, body } = toProblem(error, { ...quiet, request });
    return response.headersSent ? next(error) : response.status(status).set(headers).json(body);
  });
  const response = await fetch((await serve(t, app)).url, { headers: { authorization: "Bearer a.b.c" } });
  assert.deepEqual([response.status, (await explainResponse(response)).kind], [401, "session_expired"]);
  assert.match(response.headers.get("www-authenticate"), /invalid_token/);
});

test("a problem follows the RFCs, and keeps every cookie", () => {
  const errors = { "first name": "is empty", "50%": "is no name" };
  const { headers, body } = toProblem(createError(422, { errors, headers: { "set-cookie": ["a=1", "b=2"] } }), quiet);
  assert.deepEqual(
    body.errors.map(({ pointer }) => pointer),
    ["#/first%20name", "#/50%25"],
  );
  assert.deepEqual(headers["set-cookie"], ["a=1", "b=2"]);
  assert.equal(toProblem(createError(401), quiet).headers["www-authenticate"], "Bearer");
  assert.equal(toProblem(createError(405), quiet).headers.allow, "");
});

test("a successful body is data, and leaves byte for byte", async () => {
  const quoted = 'Send this:\n{"error":{"message":"Overloaded"}}\n\ndata: {"error":"x"}\n';
  for (const [type, body] of [
    ["application/json", '{"imported":98,"errors":[{"row":3,"message":"Missing email"}]}'],
    ["application/json", '{"error":"This name is taken"}'],
    ["application/json", '{"type":"error","error":{"message":"Check the form"}}'],
    ["application/json", `{"data":{"token":"${key}"},"errors":[{"message":"No avatar"}]}`],
    ["text/event-stream", event({ job: 7, status: "failed", message: "See ana@example.com", error: "Lint failed" })],
    ["text/plain", 'Traceback (most recent call last):\n  File "/srv/a.py", line 1, in f\nValueError: see /srv/a.py\n'],
    ["text/html", `<p>Error: ${key}</p>`],
    [undefined, quoted],
  ]) {
    const response = new Response(Buffer.from(body), { headers: type ? { "content-type": type } : {} });
    assert.equal(await filterStream(response, quiet).text(), body);
  }
  const open = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from("Once upon")) });
  const { value } = await filterStream(new Response(open)).body.getReader().read();
  assert.equal(`${Buffer.from(value)}`, "Once upon");
});

test("an unnamed credential leaves in no text that tells of a failure", async () => {
  for (const leak of [key, `postgres://app:${password}@db.example/app`]) {
    const said = `Refused ${leak}`;
    const values = [
      { err: said },
      { data: { status: "error", message: said } },
      { a: [{ b: { message: said, success: false } }] },
      { a: { lastError: { config: { headers: { "x-api-key": password } } } } },
      { job: { failedReason: said } },
      { a: { statusCode: 502, message: said } },
      { a: { name: "TypeError", message: said } },
      { a: { level: 50, msg: said } },
      { a: 1, errors: { [leak]: "is refused" } },
      { a: ["error", { b: said }] },
      { content: JSON.stringify({ result: JSON.stringify({ error: said }) }) },
      { jsonrpc: "2.0", id: 1, result: { tasks: [{ taskId: "t", status: "failed", statusMessage: said }] } },
      {
        jsonrpc: "2.0",
        method: "notifications/tasks/status",
        params: { taskId: "t", status: "failed", statusMessage: said },
      },
      ...[
        ["lifecycle", { event: "failed", error: said }],
        ["messages", { event: "error", message: said }],
        ["tasks", { error: said }],
        ["tools", { event: "tool-error", message: said }],
      ].map(([method, data]) => ({ type: "event", method, params: { namespace: [], data } })),
    ];
    for (const [type, body] of [
      ...values.flatMap((value) => [
        ["text/event-stream", event(value)],
        ["application/json", JSON.stringify(value, null, 2)],
      ]),
      ["text/event-stream", `data: [ERROR] Traceback (most recent call last):\ndata: ValueError: ${said}\n\n`],
      ...[
        event({ detail: said }),
        event(`Error: ${said}`),
        `event: job_failed\ndata: ${said}\n\n`,
        `event: failure\n${event({ message: said })}`,
        `data: {'status': 'error', 'message': '${said}'}\n\n`,
        `data: 2026-01-01 12:00:00 ERROR ${said}\n\n`,
      ].map((body) => ["text/event-stream", body]),
      ["application/x-ndjson", `{}\nValueError: ${said}\n`],
      ["text/plain", `Here it comes\nError: ${said}`],
    ]) {
      const output = await filterStream(typed(type, body), quiet).text();
      assert.ok(!output.includes(key) && !output.includes(password), output);
    }
    for (const value of values.slice(11)) assert.ok(createDispatcher().dispatch(value), JSON.stringify(value));
  }
});

test("a body's coding is that of where it came from", async (t) => {
  const options = { ...quiet, secrets: [key] };
  const file = gzipSync("a file");
  const headers = { "content-type": "application/gzip", "content-encoding": "gzip" };
  const { url } = await serve(t, (_, response) => response.writeHead(200, headers).end(gzipSync(file)));
  for (const response of [await answer(() => fetch(url), options), filterStream(await fetch(url), options)])
    assert.deepEqual(
      [response.headers.get("content-encoding"), Buffer.from(await response.arrayBuffer())],
      [null, file],
    );

  const decoders = { br: brotliDecompressSync, gzip: gunzipSync, null: (bytes) => bytes };
  for (const type of ["text/javascript", "application/json", "application/octet-stream"]) {
    for (const [coding, compress] of Object.entries({ br: brotliCompressSync, gzip: gzipSync })) {
      const response = await answer(() => typed(type, compress("[1]"), { "content-encoding": coding }), options);
      assert.equal(
        `${decoders[response.headers.get("content-encoding")](Buffer.from(await response.arrayBuffer()))}`,
        "[1]",
      );
    }
  }
});

test("an app's own error travels in a problem, in a stream and through errorText", async () => {
  const words = { title: "No seats left", message: "All {seats} seats are taken.", label: "Add seats" };
  const options = {
    ...quiet,
    audience: "customer",
    codes: { SEAT_LIMIT: { kind: "quota", status: 403, action: "billing", ...words } },
  };
  const fields = { code: "SEAT_LIMIT", params: { seats: 5 } };
  const error = errorWith("workspace 7 is full", fields);
  const response = await answer(throwing(error), options);
  const fromProblem = await explainResponse(response, { audience: "customer" });
  assert.deepEqual([response.status, fromProblem.title, fromProblem.label], [403, words.title, words.label]);
  const streamed = await filterStream(
    new Response(event({ type: "error", message: error.message, ...fields })),
    options,
  ).text();
  for (const notice of [fromProblem, explain(streamed), explain(errorText(options)(error))])
    assert.deepEqual([notice.kind, notice.code, notice.message], ["quota", "SEAT_LIMIT", "All 5 seats are taken."]);
  assert.doesNotMatch(streamed + (await response.text()), /workspace/);
});

test("whether to retry reaches the client, also when only the message travels", () => {
  for (const error of [
    { status: 500, message: "Oops", headers: { "x-should-retry": "false" } },
    { status: 429, message: "Rate limit exceeded: 1000 per 1 day" },
    { message: "Something odd. Please try again later." },
  ]) {
    const { body } = toProblem(error, quiet);
    assert.deepEqual([body.retryable, explain(body.error.message).retryable], Array(2).fill(explain(error).retryable));
  }
});

test("filterStream alone answers a provider's failed response, and leaves the finer status to withErrors", async (t) => {
  const { url } = await serve(t, (request, response) => {
    const error =
      request.url === "/401" ? { message: `Bad key ${key}` } : { message: "No credit", code: "insufficient_quota" };
    response.writeHead(Number(request.url.slice(1)), { "x-org": "theirs" }).end(JSON.stringify({ error }));
  });
  for (const [path, status, finer, kind] of [
    ["/401", 502, 502, "provider_auth"],
    ["/429", 429, 402, "quota"],
  ]) {
    const heard = [];
    const options = { onError: (_, { reference }) => heard.push(reference) };
    const open = async () => filterStream(await fetch(url + path), options);
    const [alone, wrapped] = [await open(), await answer(open, options)];
    const notices = [await explainResponse(wrapped), await explainResponse(alone)];
    assert.deepEqual([alone.status, wrapped.status, alone.headers.get("x-org")], [status, finer, null]);
    assert.deepEqual(
      notices.map((it) => [it.kind, it.requestId]),
      heard.map((reference) => [kind, reference]),
    );
    assert.ok(!(await alone.text()).includes(key));
  }
});

test("an MCP server's 404 keeps its status and its shape through a gateway", async () => {
  const body = { jsonrpc: "2.0", id: null, error: { code: -32001, message: "Session not found at gpu-7" } };
  const response = await answer(() => Response.json(body, { status: 404, headers: { via: "1.1 upstream" } }));
  const { jsonrpc, error } = await response.json();
  assert.deepEqual(
    [response.status, jsonrpc, error.code, error.message.includes("gpu-7")],
    [404, "2.0", -32001, false],
  );
});

test("a stream that closes cleanly before the end that it promised ends in an error", async () => {
  const choice = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
  for (const [start, end] of [
    [choice({ role: "assistant" }), choice({}, "tool_calls")],
    [{ type: "message_start", message: { id: "m" } }, { type: "message_stop" }],
    [{ type: "RUN_STARTED" }, { type: "RUN_FINISHED" }],
    [{ type: "response.created" }, { type: "response.completed" }],
  ]) {
    const through = (text) => filterStream(typed("text/event-stream", event(start) + text), quiet).text();
    for (const whole of [event(end), event(end).trim()]) assert.equal(await through(whole), event(start) + whole);
    for (const cut of ["", 'data: {"ty']) {
      const last = (await through(cut)).slice(event(start).length);
      assert.equal(createDispatcher().dispatch(last).reason, "stream_interrupted", last);
    }
  }
});

test("a named secret that a model spells over several events does not leave, and its first letters do", async () => {
  for (const [eventOf, textOf] of [
    [(content) => ({ choices: [{ delta: { content } }] }), (it) => it.choices[0].delta.content],
    [(delta) => ({ type: "text-delta", id: "0", delta }), (it) => it.delta],
    [(text) => ({ candidates: [{ content: { parts: [{ text }] } }] }), (it) => it.candidates[0].content.parts[0].text],
  ]) {
    const bodyOf = (text) =>
      text
        .match(/[^]{1,3}/g)
        .map((piece) => `${event(eventOf(piece))}: ping\n\n`)
        .join("");
    const through = (text) => filterStream(typed("text/event-stream", bodyOf(text)), { secrets: [key] }).text();
    const events = (await through(`It is\n${key}.`)).match(/\{.*\}/g);
    assert.equal(events.map((it) => textOf(JSON.parse(it))).join(""), "It is\n[secret].");
    const harmless = `Keys begin ${key.slice(0, 12)} as does ${key.slice(0, 5)}`;
    assert.equal(await through(harmless), bodyOf(harmless));
  }
});

test("each error of an event has its own message, and a customer learns no cause from a tool", async () => {
  const rewritten = async (data, options) =>
    JSON.parse((await filterStream(new Response(event(data)), { ...quiet, ...options }).text()).slice(6));
  const { errors } = await rewritten({
    type: "error",
    errors: [{ message: "Overloaded" }, { message: "Rate limit reached" }],
  });
  assert.deepEqual(
    errors.map(({ message }) => explain(message).kind),
    ["unavailable", "rate_limit"],
  );
  const tool = (errorText) =>
    rewritten({ type: "tool-output-error", toolCallId: "1", errorText }, { audience: "customer" });
  assert.doesNotMatch((await tool("You exceeded your current quota, check your plan")).errorText, /quota/);
  assert.equal((await tool("No order has that number")).errorText, "No order has that number");
});

test("words alone do not silence an error event while the client still reads", async () => {
  const shown = async (data) => {
    const output = await filterStream(typed("text/event-stream", event(data)), quiet).text();
    return createDispatcher().dispatch(output);
  };
  for (const errorText of ["Failed to save: context canceled", "The operation was aborted."]) {
    assert.partialDeepStrictEqual(await shown({ type: "error", errorText }), { kind: "server_error", retryable: true });
  }
  assert.equal((await shown({ type: "RUN_ERROR", message: "stopped", code: "abort" })).kind, "cancelled");
});
