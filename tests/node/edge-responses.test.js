import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import OpenAI from "openai";
import { explainResponse } from "softland";
import { rateLimit, withErrors } from "softland/edge";
import de from "softland/locales/de";
import { KINDS } from "../../pkg/esm/vocabulary.js";
import { root } from "../../scripts/shell.js";
import { readCases, secret } from "../support/cases.js";
import { serve } from "../support/server.js";

const request = (init) => new Request("https://app.example/", init);
const quiet = { onError() {} };
const answer = (handler, options, init) => withErrors(handler, { ...quiet, ...options })(request(init));
const throwing = (error) => () => Promise.reject(error);
const key = secret("anthropic");

test("explainResponse reads every kind back exactly", async () => {
  assert.equal(KINDS.length, 28);
  for (const kind of KINDS) {
    for (const options of [{}, { locale: de, details: true }]) {
      const response = await answer(throwing({ code: "MINE", message: "rate limit" }), {
        codes: { MINE: kind },
        ...options,
      });
      const notice = await explainResponse(response);
      const problem = await response.json();
      assert.deepEqual([notice.kind, notice.requestId, problem.status], [kind, problem.reference, response.status]);
      assert.equal(response.status === 401, kind === "session_expired");
    }
  }
});

test("every recorded response keeps its kind and its wait", async () => {
  const cases = readCases("errors").filter(
    ({ input }) => input.status >= 400 && input.status !== 499 && "body" in input,
  );
  assert.ok(cases.length > 40);
  for (const { id, input } of cases) {
    const body = typeof input.body === "string" ? input.body : JSON.stringify(input.body);
    const make = () => new Response(body, { ...input, headers: { ...input.headers, via: "1.1 upstream" } });
    const options = { unauthorized: "provider" };
    const [before, after] = [
      await explainResponse(make(), options),
      await explainResponse(await answer(make, options)),
    ];
    assert.deepEqual([after.kind, after.retryable], [before.kind, before.retryable], id);
    assert.equal(after.retryAfterMs, before.retryAfterMs, id);
  }
});

test("N6 details go to the hook, and to the client only if the app asks, sanitized", async () => {
  const error = new Error(`pool exhausted, using ${key}`);
  const heard = [];
  const plain = await answer(throwing(error), { onError: (...call) => heard.push(call) });
  const [[raw, { reference, notice }]] = heard;
  assert.equal(raw, error);
  assert.equal(plain.headers.get("content-type"), "application/problem+json");
  assert.equal(plain.headers.get("x-request-id"), reference);
  assert.doesNotMatch(await plain.text(), /pool/);
  assert.match(notice.details, /^pool exhausted, using \[\w+\]$/);
  assert.equal((await explainResponse(await answer(throwing(error), { details: true }))).details, notice.details);
});

test("the hook can read a raw response, is kept alive, and may fail", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  let body, work;
  const onError = async (response) => {
    body = await response.text();
    throw new Error("the log is down");
  };
  const handler = withErrors(() => new Response(key, { status: 503 }), { onError });
  assert.equal((await handler(request(), {}, { waitUntil: (promise) => (work = promise) })).status, 503);
  await work;
  assert.deepEqual([body, logged.mock.callCount()], [key, 1]);
});

test("without a hook, the server's own failures are logged, sanitized", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  await withErrors(() => new Response("", { status: 404 }))(request());
  const { reference } = await (await withErrors(throwing(new Error(`oops ${key}`)))(request())).json();
  assert.equal(logged.mock.callCount(), 1);
  assert.match(
    logged.mock.calls[0].arguments[0],
    new RegExp(`${reference} unknown: oops \\[secret\\]\n +at .*edge-responses`),
  );
});

test("N10 upstream's 401 is no expired session, however it is passed on", async (t) => {
  const { url } = await serve(t, (_, response) =>
    response.writeHead(401, { "content-type": "application/json" }).end('{"detail":"Unauthorized"}'),
  );
  const ways = [
    (upstream) => upstream,
    (upstream) => new Response(upstream.body, upstream),
    (upstream) => new Response(upstream.body, { status: upstream.status }),
    async (upstream) => new Response(await upstream.text(), { status: upstream.status }),
    (upstream) => Promise.reject(upstream),
    (upstream) => Promise.reject(new Error(`Upstream answered ${upstream.status} ${upstream.statusText}`)),
    () => new OpenAI({ baseURL: url, apiKey: key }).models.list(),
    () => Response.json({ error: { message: "Incorrect API key provided" } }, { status: 401 }),
  ];
  for (const way of ways) {
    const response = await answer(async () => way(await fetch(url)));
    assert.deepEqual([response.status, (await response.json()).kind], [502, "provider_auth"], `${way}`);
  }
  assert.equal((await answer(() => fetch(url), { unauthorized: "app" })).status, 401);
});

test("the handler's own 401 is an expired session", async () => {
  const headers = { "www-authenticate": "Bearer", "set-cookie": "session=; Max-Age=0" };
  const own = () => new Response("Unauthorized", { status: 401, headers });
  for (const handler of [
    own,
    () => new Response(null, { status: 401 }),
    () => Response.json({ error: "Unauthorized" }, { status: 401 }),
    () => new Response(JSON.stringify({ error: "Unauthorized" }), { status: 401 }),
    throwing(Object.assign(new Error("Unauthorized"), { status: 401 })),
  ]) {
    const response = await answer(handler);
    assert.deepEqual([response.status, (await explainResponse(response)).kind], [401, "session_expired"], `${handler}`);
  }
  const response = await answer(own);
  for (const name in headers) assert.equal(response.headers.get(name), headers[name]);
  assert.equal((await answer(own, { unauthorized: "provider" })).status, 502);
});

test("upstream's headers go, and the app's CORS headers stay", async (t) => {
  const revealing = { server: "gpu-7", "set-cookie": "a=b", "x-ratelimit-limit-tokens": "9", "x-request-id": "theirs" };
  const { url } = await serve(t, (_, response) => response.writeHead(429, { ...revealing, "retry-after": "3" }).end());
  const { headers } = await answer(async () => {
    const upstream = await fetch(url);
    const copy = new Response(upstream.body, upstream);
    copy.headers.set("access-control-allow-origin", "https://app.example");
    return copy;
  });
  for (const name in revealing) assert.notEqual(headers.get(name), revealing[name]);
  assert.deepEqual(
    [headers.get("access-control-allow-origin"), headers.get("retry-after")],
    ["https://app.example", "3"],
  );
  assert.match(headers.get("access-control-expose-headers"), /retry-after/);

  const cors = (request) => ({ "access-control-allow-origin": request.headers.get("x-origin") });
  const thrown = await answer(throwing("x"), { headers: cors }, { headers: { "x-origin": "https://b.example" } });
  assert.equal(thrown.headers.get("access-control-allow-origin"), "https://b.example");
});

test("the message is in the request's language", async () => {
  const init = { headers: { "Accept-Language": "fi, DE-at;q=0.8, en;q=0.5" } };
  const response = await answer(throwing({ status: 402 }), { locales: [de] }, init);
  assert.equal(response.headers.get("content-language"), "de");
  assert.equal((await response.json()).detail, de.messages["quota.message"]);
});

test("successes, redirects and chosen responses pass untouched", async () => {
  const form = Response.json({ email: "is taken" }, { status: 422 });
  const passThrough = ({ status }) => status === 422;
  for (const response of [new Response(new ReadableStream()), Response.redirect("https://app.example/in"), form]) {
    assert.equal(await answer(() => response, { passThrough }), response);
    assert.equal(await answer(throwing(response), { passThrough }), response);
    assert.equal(response.bodyUsed, false);
  }
  const redirect = Object.assign(new Error("NEXT_REDIRECT"), { digest: "NEXT_REDIRECT;replace;/in;307;" });
  await assert.rejects(answer(throwing(redirect)), redirect);
});

test("N1 whatever a handler throws or returns, there is an answer", async () => {
  const cycle = {};
  cycle.cause = cycle;
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  for (const value of [undefined, null, 1n, cycle, proxy]) assert.equal((await answer(throwing(value))).status, 500);
  for (const value of [undefined, Response.error()]) assert.equal((await answer(() => value)).status, 500);
  assert.equal((await answer(throwing("x"), {}, { method: "HEAD" })).body, null);
});

test("a bad option throws at set-up", () => {
  const handler = () => new Response();
  for (const [field, setUp] of [
    ["handler", () => withErrors({})],
    ["secret", () => withErrors(handler, { secret: [] })],
    ["headers", () => withErrors(handler, { headers: { "a b": "c" } })],
    ["locale.tag", () => withErrors(handler, { locales: [{ tag: "?", messages: {} }] })],
    ["rate", () => rateLimit(handler, { rate: "fast", key: () => "" })],
    ["key", () => rateLimit(handler, { rate: "1/second" })],
  ]) {
    assert.throws(setUp, { code: "invalid_option", field });
  }
});

test("rateLimit counts each key, and answers 429 with its headers", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1_000_000 });
  const limited = rateLimit(() => new Response("ok"), {
    rate: "2/minute",
    key: ({ headers }) => headers.get("x-user"),
  });
  const wrapped = withErrors(limited, { locale: de, ...quiet });
  const as = (user, handler = limited) => handler(request({ headers: { "x-user": user } }));
  const counts = ({ status, headers }) => [
    status,
    ...["x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset", "retry-after"].map((it) => headers.get(it)),
  ];
  assert.deepEqual(counts(await as("ana")), [200, "2", "1", "1060", null]);
  await as("ana");
  t.mock.timers.tick(20_500);
  for (const handler of [limited, wrapped]) {
    const refusal = await as("ana", handler);
    assert.deepEqual(counts(refusal), [429, "2", "0", "1060", "40"]);
    assert.equal((await explainResponse(refusal)).retryAfterMs, 39_500);
  }
  assert.equal((await as("ben")).status, 200);
  const preflight = { method: "OPTIONS", headers: { "x-user": "ana", "access-control-request-method": "POST" } };
  assert.equal((await limited(request(preflight))).status, 200);
  t.mock.timers.tick(40_000);
  assert.equal((await as("ana")).status, 200);
});

test("if the store fails or hangs, the request goes through and the failure is reported", async () => {
  const down = new Error("the store is down");
  const heard = [];
  for (const take of [throwing(down), () => new Promise(() => {})]) {
    const options = {
      rate: "1/hour",
      key: () => "",
      store: { take },
      storeTimeoutMs: 5,
      onError: (it) => heard.push(it),
    };
    assert.equal(await (await rateLimit(() => new Response("ok"), options)(request())).text(), "ok");
  }
  assert.deepEqual([heard[0], heard[1].code], [down, "timeout"]);
});

test("N13 without WebAssembly, nothing unchecked gets through", () => {
  const program = `
    WebAssembly.Module = function () { throw new WebAssembly.CompileError("blocked"); };
    const { filterStream, withErrors } = await import("softland/edge");
    const options = { onError() {}, details: true };
    const failed = () => new Response("leak", { status: 401, headers: { "x-debug": "leak" } });
    const response = await withErrors(failed, options)(new Request("https://app.example/"));
    const stream = filterStream(new Response('data: {"error":"leak"}\\n\\n'), options);
    console.log(response.status, [...response.headers].join(), await response.text(), await stream.text().catch(String));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "--eval", program], { cwd: root }).toString();
  assert.match(output, /^500 .*urn:softland:unknown.*WebAssembly could not run/);
  assert.doesNotMatch(output, /leak/);
});

test("an error that looks like a response and has no headers is still answered", async () => {
  const response = await answer(throwing({ ok: false, status: 503, clone() {} }));
  assert.equal((await response.json()).kind, "unavailable");
});
