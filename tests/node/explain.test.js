import assert from "node:assert/strict";
import { test } from "node:test";
import { createDispatcher, explain, explainResponse } from "softland";
import { readFileSync } from "node:fs";
import { leaked } from "../cases/secrets.mjs";
import { readCases, revive, secret } from "../support/cases.js";
import { serve } from "../support/server.js";

const SETS = ["errors", "more-errors", "codes", "lookalikes", "causes", "reported", "long-tail", "own-sentences"];
const MISSED = JSON.parse(readFileSync(new URL("../cases/missed.json", import.meta.url)));
const cases = SETS.flatMap(readCases);
const dispatch = (frame) => createDispatcher().dispatch(frame);
const NOTICE_FOR = {
  frame: ({ value }) => dispatch(value),
  close: ({ code, reason }) => dispatch(new CloseEvent("close", { code, reason })),
  http: ({ body, status, headers }) => explainResponse(new Response(body || null, { status, headers })),
  text: ({ value }) => explain(value),
  thrown: (input) => explain(revive(input)),
};

function faultsOf(notice, { expect, gist }) {
  if (expect === null || notice === null) return expect === notice ? [] : ["kind"];
  const faults = ["kind", "reason", "retryable", "retryAfterMs"].filter(
    (field) => field in expect && ![expect[field]].flat().includes(notice[field] ?? null),
  );
  const shown = expect.sentence ? [notice.message] : [notice.message, notice.details];
  return gist && !shown.some((text) => text?.includes(gist)) ? [...faults, "details"] : faults;
}

for (const set of SETS) {
  test(`error cases: ${set}`, async () => {
    const missed = {};
    for (const item of readCases(set)) {
      const notice = await NOTICE_FOR[item.input.type](item.input);
      const faults = faultsOf(notice, item);
      if (faults.length > 0) missed[item.id] = faults.join(" ");
      if (!(set in MISSED))
        assert.doesNotMatch(notice?.details ?? "", /"(error|message)":|<\/(html|title|h1)>|\[object Object\]/, item.id);
    }
    assert.deepEqual(missed, MISSED[set] ?? {});
  });
}

test("a frame reads the same as text, bytes or an object, with CRLF or a byte-order mark", () => {
  for (const { id, input } of cases.filter(({ input }) => input.type === "frame")) {
    const text = typeof input.value === "string" ? input.value : JSON.stringify(input.value, null, 1);
    const bytes = new TextEncoder().encode(text);
    for (const form of [text, bytes, bytes.buffer, `\ufeff${text}`, new MessageEvent("message", { data: text })]) {
      assert.deepEqual(dispatch(form), dispatch(input.value), id);
    }
    assert.equal(dispatch(text.replace(/\r?\n/g, "\r\n"))?.kind, dispatch(text)?.kind, id);
  }
});

const sentences = cases.filter(({ input }) => input.type === "text" && !input.value.includes("{"));

test("a terminal's colours change nothing of a notice", () => {
  for (const { id, input } of sentences) {
    const coloured = input.value.replace(/[A-Z]\w+/g, "\u001b[1;31m$&\u001b[0m");
    assert.deepEqual(explain(coloured), explain(input.value), id);
  }
  const log = "\u001b[33mWARN\u001b[0m rate limit at 80%\n\u001b[31mFATAL\u001b[0m out of memory";
  assert.equal(explain(log).details, "FATAL out of memory");
});

test("no-break spaces change no advice", () => {
  const adviceFor = (text, options) => {
    const { kind, reason, retryAfterMs } = explain(text, options);
    return { kind, reason, retryAfterMs };
  };
  for (const { id, input } of sentences) {
    assert.deepEqual(adviceFor(input.value.replaceAll(" ", "\u00a0")), adviceFor(input.value), id);
  }
  for (const text of ["Forfait épuisé", "Forfait\u00a0épuisé"]) {
    assert.equal(adviceFor(text, { phrases: { "forfait\u00a0épuisé": "quota" } }).kind, "quota");
  }
});

test("a notice has the design's fields", async () => {
  const body = { error: { message: "No credit for ana@example.com", code: "insufficient_quota" } };
  const response = Response.json(body, { status: 429, headers: { "X-Request-Id": "req_42" } });
  assert.deepEqual(await explainResponse(response), {
    kind: "quota",
    severity: "medium",
    channel: "toast",
    title: "Usage limit reached",
    message: "The credit or quota for this service is used up. Check your plan and billing to continue.",
    details: "No credit for [email]",
    action: "billing",
    retryable: false,
    code: "insufficient_quota",
    status: 429,
    requestId: "req_42",
    count: 1,
  });
  assert.deepEqual(await response.json(), body);
  assert.equal(explain("vector store error: gone").code, "vector_store");
});

test("N1: no input yields [object Object] or an empty notice", () => {
  const cycle = {};
  cycle.error = cycle;
  for (const value of [
    {},
    [],
    [{}],
    null,
    undefined,
    "",
    0,
    cycle,
    { detail: { a: {} } },
    new Error(String({})),
    { message: {} },
  ]) {
    const notice = explain(value);
    assert.deepEqual([notice.title, notice.details], ["Something went wrong", undefined]);
  }
  assert.equal(explain({ detail: [{ msg: "Field required" }] }).details, "Field required");
});

test("N3, N4: JSON or a page inside a message is read like the response that it came from", () => {
  const body = JSON.stringify({ error: { type: "overloaded_error", message: "Busy now" } });
  for (const error of [
    `Request failed: ${body} (attempt 2)`,
    new Error(body),
    new Error(JSON.stringify({ detail: body })),
  ]) {
    assert.partialDeepStrictEqual(explain(error), {
      kind: "unavailable",
      title: "Service unavailable",
      details: "Busy now",
    });
  }
  assert.partialDeepStrictEqual(explain(new Error("<html><title>504 Gateway Time-out</title></html>")), {
    kind: "timeout",
    status: 504,
    details: "504 Gateway Time-out",
  });
});

test("N5: a page parsed as JSON gives server trouble, without the parser's text", async () => {
  const notice = explain(await new Response("<!DOCTYPE html><html>").json().catch((error) => error));
  assert.deepEqual([notice.kind, notice.details], ["unavailable", undefined]);
});

test("N6: keys, key hashes and internal URLs reach no field of a notice or a report", () => {
  const planted = [secret("openai_project"), secret("hex64"), "llm-gw.corp.internal"];
  const message = `Received API Key = ${planted[0]}, Key Hash (Token) =${planted[1]}. api_base: https://${planted[2]}/v1`;
  const dispatcher = createDispatcher();
  const seen = [];
  dispatcher.on("report", (report) => seen.push(report));
  seen.push(
    dispatcher.showErrorToast(
      { message, code: planted[0], request_id: planted[0] },
      { source: message, msgId: planted[0], metadata: { message } },
    ),
  );
  assert.equal(seen.length, 2);
  for (const value of planted) assert.ok(!leaked(JSON.stringify(seen), value));
});

test("N10: a provider's 401 asks for a key, and the app can say whose a 401 is", async () => {
  const kindOf = async (body, options) => (await explainResponse(new Response(body, { status: 401 }), options)).kind;
  assert.partialDeepStrictEqual(explain({ status: 401, message: "Incorrect API key provided" }), {
    kind: "provider_auth",
    channel: "toast",
    action: "settings",
  });
  assert.equal(await kindOf("Unauthorized"), "session_expired");
  assert.equal(await kindOf("Unauthorized", { unauthorized: "provider" }), "provider_auth");
  assert.equal(await kindOf("Invalid API key", { unauthorized: "app" }), "session_expired");
  assert.equal(explain({ status: 401, url: "https://api.mistral.ai/v1/chat" }).kind, "provider_auth");
  assert.equal(dispatch({ result: { isError: true, content: [{ text: "401 session expired" }] } }).kind, "tool");
});

test("R5: an overload in a stream is the same as a 529", async () => {
  const streamed = dispatch('event: error\ndata: {"type":"error","error":{"type":"overloaded_error"}}\n\n');
  const refused = await explainResponse(new Response(null, { status: 529 }));
  assert.deepEqual([streamed.kind, streamed.retryable, streamed.channel], [refused.kind, true, "chat"]);
});

test("R10: a wait in prose is used, and the organisation beside it is hidden", () => {
  assert.partialDeepStrictEqual(explain("Rate limit reached in organization org-example. Please try again in 634ms."), {
    retryAfterMs: 634,
    details: "Rate limit reached in organization [account]. Please try again in 634ms.",
  });
});

test("R11: Gemini's quotaId decides whether to wait or stop", () => {
  const limited = (quotaId) => {
    const details = [{ violations: [{ quotaId }] }, { retryDelay: "7s" }];
    const { kind, retryAfterMs } = explain({
      error: { code: 429, message: "You exceeded your current quota", details },
    });
    return [kind, retryAfterMs];
  };
  assert.deepEqual(limited("GenerateRequestsPerMinutePerProject"), ["rate_limit", 7000]);
  assert.deepEqual(limited("GenerateRequestsPerDayPerProject"), ["quota", undefined]);
});

test("waits are taken in the stated order, and a date without a Date header counts from now", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.UTC(2030, 0, 1) });
  const waitOf = async (headers) =>
    (await explainResponse(new Response("Try again in 3s", { status: 429, headers }))).retryAfterMs;
  assert.equal(await waitOf({ "Retry-After": "2", "Retry-After-Ms": "1500" }), 1500);
  assert.equal(await waitOf({ "Retry-After": "2" }), 2000);
  assert.equal(await waitOf({ "Retry-After": "Tue, 01 Jan 2030 00:01:00 GMT" }), 60_000);
  assert.equal(await waitOf({ "Retry-After": "soon" }), 3000);
});

test("a 429 without Retry-After takes its wait from the limit that was hit", async (t) => {
  const now = Date.UTC(2030, 0, 1);
  t.mock.timers.enable({ apis: ["Date"], now });
  for (const headers of [
    { RateLimit: '"day";r=900;t=50000, "minute";r=0;t=30' },
    { RateLimit: "limit=100, remaining=0, reset=30" },
    { "RateLimit-Reset": "30" },
    { "X-RateLimit-Reset": String(now / 1000 + 30), "X-RateLimit-Remaining": "0" },
    { "X-RateLimit-Reset": String(now + 30_000) },
    { "x-ratelimit-reset-requests-day": "33011.4", "x-ratelimit-reset-tokens-minute": "30.0" },
    {
      "anthropic-ratelimit-requests-remaining": "0",
      "anthropic-ratelimit-requests-reset": "2030-01-01T00:00:30Z",
      "anthropic-ratelimit-tokens-remaining": "9000",
      "anthropic-ratelimit-tokens-reset": "2030-01-01T00:00:02Z",
    },
    {
      "x-ratelimit-remaining-requests": "59",
      "x-ratelimit-reset-requests": "120ms",
      "x-ratelimit-remaining-tokens": "212",
      "x-ratelimit-reset-tokens": "30s",
    },
  ]) {
    const { retryAfterMs } = await explainResponse(new Response(null, { status: 429, headers }));
    assert.equal(retryAfterMs, 30_000, JSON.stringify(headers));
  }
});

test("what echoes the user or the model is no evidence", () => {
  for (const error of [
    { status: 422, detail: [{ msg: "Field required", input: "rate limit exceeded" }] },
    { status: 400, message: 'Unknown option "rate limit exceeded"' },
    { status: 400, message: 'Bad call, arguments: {"message": "rate limit exceeded"}' },
    { status: 400, requestBodyValues: { message: "rate limit exceeded" }, config: { data: "rate limit exceeded" } },
    { status: 400, errors: [{ message: "Bad field" }], data: { message: "rate limit exceeded" } },
  ]) {
    assert.equal(explain(error).kind, "validation", JSON.stringify(error));
  }
});

test("an app's codes, phrases and kinds come first", () => {
  const options = {
    codes: { SEAT_LIMIT: "quota", 418: "config" },
    phrases: { "Trial has ended": "quota" },
    kinds: { quota: { severity: "critical", channel: "chat", title: "Upgrade", message: "Pick a plan." } },
    details: false,
  };
  for (const error of [
    { code: "seatLimit", status: 429, headers: { "retry-after": "5" } },
    "Timed out: your TRIAL has\nended",
  ]) {
    const { kind, severity, channel, title, message, details } = explain(error, options);
    assert.deepEqual(
      [kind, severity, channel, title, message, details],
      ["quota", "critical", "chat", "Upgrade", "Pick a plan.", undefined],
    );
  }
  assert.equal(explain({ status: 418 }, options).kind, "config");
  assert.throws(() => explain("", { kinds: { quoat: {} } }), { field: "kinds.quoat" });
  assert.throws(() => createDispatcher({ kinds: { quota: { channel: "popup" } } }), { field: "kinds.quota.channel" });
  assert.throws(() => explain("", { codes: { A: "nope" } }), { field: "codes" });
});

test("an error frame with a 6 MB screenshot is still read", () => {
  const frame = { screenshot: "A".repeat(6e6), observation: "error", content: "Element not visible" };
  for (const form of [frame, JSON.stringify(frame)])
    assert.partialDeepStrictEqual(dispatch(form), { kind: "tool", details: "Element not visible" });
});

test("explainResponse ends on a body that never does, fast or stalled", async (t) => {
  const { url } = await serve(t, (request, response) => {
    response.writeHead(503).write('{"error":{"message":"Overloaded","padding":"');
    const flood = () => response.write("x".repeat(1 << 16), (error) => error || setImmediate(flood));
    if (request.url === "/fast") flood();
  });
  for (const path of ["/fast", "/stalled"]) {
    const response = await fetch(url + path);
    assert.partialDeepStrictEqual(await explainResponse(response), { kind: "unavailable", details: "Overloaded" });
    await response.body.cancel();
  }
});

test("explainResponse still has the status of a body that was used", async () => {
  const response = new Response("gone", { status: 404 });
  await response.text();
  assert.equal((await explainResponse(response)).kind, "not_found");
});
