// An app's own errors, and an error's own sentence.
import assert from "node:assert/strict";
import { test } from "node:test";
import { explain, explainResponse } from "softland";
import { errorText } from "softland/ai";
import en from "softland/locales/en";
import { secret } from "../support/cases.js";

const is = (notice, expected) => assert.partialDeepStrictEqual(notice, expected);
const respond = (status, body, options, headers) => explainResponse(Response.json(body, { status, headers }), options);
const customer = { audience: "customer" };

const seats = { kind: "quota", action: "billing", label: "Add seats", title: "No seats left" };
const codes = { SEAT_LIMIT: { ...seats, status: 402, message: "All {seats} seats are taken." } };
const locale = {
  tag: "de",
  messages: { "SEAT_LIMIT.title": "Keine Plätze frei", "SEAT_LIMIT.message": "Alle {seats} Plätze sind belegt." },
};
const raised = (params) => Object.assign(new Error("workspace 7 is full"), { code: "SEAT_LIMIT", params });
const problem = {
  type: "urn:softland:quota",
  code: "SEAT_LIMIT",
  title: "No seats left",
  detail: "All 5 seats are taken.",
  label: "Add seats",
  action: "billing",
  params: { seats: "5" },
};

test("an entry of codes words its error, for either audience", () => {
  const expected = { ...seats, message: "All 5 seats are taken.", code: "SEAT_LIMIT", retryable: false };
  is(explain(raised({ seats: 5 }), { codes }), { ...expected, details: "workspace 7 is full" });
  const notice = explain(raised({ seats: 5 }), { codes, ...customer });
  is(notice, expected);
  assert.equal(notice.details, undefined);
  is(explain(raised({ seats: 5 }), { codes, locale }), { message: "Alle 5 Plätze sind belegt.", label: "Add seats" });
});

test("what an entry leaves out is its kind's", () => {
  const notice = explain({ code: "BUSY" }, { codes: { BUSY: { kind: "unavailable" } } });
  is(notice, { title: en.messages["unavailable.title"], action: "retry", retryable: true, code: "BUSY" });
  const lasting = explain({ code: "BUSY" }, { codes: { BUSY: { kind: "unavailable", retryable: false } } });
  assert.deepEqual([lasting.retryable, lasting.action], [false, undefined]);
});

test("params are sanitized and stay text, and a missing one leaves no placeholder", () => {
  const messageFor = (params) => explain(raised(params), { codes }).message;
  assert.equal(messageFor({ seats: "{seats} <b>$&" }), "All {seats} <b>$& seats are taken.");
  assert.equal(messageFor({ seats: "ana@example.com" }), "All [email] seats are taken.");
  for (const params of [undefined, {}, { seats: { count: 5 } }, { seats: null }])
    assert.equal(messageFor(params), en.messages["quota.message"]);
  const own = { codes: { SEAT_LIMIT: { kind: "quota", message: "Not {password}." } } };
  assert.equal(explain(raised({ password: "tulip" }), own).message, "Not [secret].");
});

test("the words travel in a problem, and a client that has the table uses its own language", async () => {
  is(await respond(402, problem, customer), { ...seats, message: "All 5 seats are taken.", code: "SEAT_LIMIT" });
  is(await respond(402, problem, { codes, locale }), {
    title: "Keine Plätze frei",
    message: "Alle 5 Plätze sind belegt.",
  });
});

test("the code and the message travel in a marker", () => {
  const text = "All 5 seats (of 5) are taken. [code:SEAT_LIMIT] [ref:r-1] [softland:quota]";
  const expected = { kind: "quota", code: "SEAT_LIMIT", message: "All 5 seats (of 5) are taken.", requestId: "r-1" };
  is(explain(text, customer), expected);
  is(explain(text, { codes, locale }), { ...expected, title: "Keine Plätze frei", label: "Add seats" });
});

test("a bad entry or key is refused by name", () => {
  for (const [entry, name] of [
    [{}, "kind"],
    [{ kind: "quota", status: 200 }, "status"],
    [{ kind: "quota", action: "pay" }, "action"],
    [{ kind: "quota", mesage: "No." }, "mesage"],
  ])
    assert.throws(() => explain("", { codes: { A: entry } }), { field: `codes.A.${name}` });
  assert.throws(() => explain("", { locale: { tag: "de", messages: { "qouta.title": "Aus" } } }), {
    field: "locale.messages.qouta.title",
  });
});

test("the plain sentence of an app's refusal is the message, in any language, with no action that it lacks", async () => {
  for (const detail of [
    "A board can have at most twelve columns.",
    "Read https://example.com/boards to learn why.",
    "Only JSON files can go in this folder",
    "Tahtada en fazla on iki sütun olabilir.",
    "На доске не больше двенадцати колонок.",
    "列は十二個までです。",
    "กระดานมีได้ไม่เกินสิบสองคอลัมน์",
  ]) {
    for (const options of [undefined, customer]) {
      const { message, action } = await respond(400, { detail }, options);
      assert.deepEqual([message, action], [detail, undefined]);
    }
  }
  is(await respond(402, { error: "Your credit is used up." }), {
    message: "Your credit is used up.",
    action: "billing",
  });
});

test("what is not plain, or not the app's, leaves the catalogue's message", async () => {
  const detail = "A board can have at most twelve columns.";
  for (const notice of await Promise.all([
    ...[
      "Bad Request",
      "invalid request",
      "board_id is wrong here",
      "It threw a BoardError again",
      "Cannot call getColumns on this",
      'We got {"columns": 13} from you',
      "Request failed with status code 400",
      `The value ${secret("openai_project")} is wrong`,
      "No board belongs to ana@example.com",
    ].map((text) => respond(400, { detail: text })),
    respond(400, { detail }, { details: false }),
    respond(400, { error: { type: "invalid_request_error", message: detail } }),
    respond(400, { detail }, undefined, { "openai-version": "1" }),
    respond(401, { detail }),
    respond(500, { detail }),
    respond(403, { code: "42501", message: "new row breaks a rule of this table", details: null, hint: null }),
    respond(429, { detail: "Rate limit reached" }, undefined, { "retry-after": "20" }),
  ])) {
    const usual = [
      en.messages[`${notice.kind}.message`],
      "The service has reached its rate limit. Try again in 20 seconds.",
    ];
    assert.ok(usual.includes(notice.message), notice.message);
  }
});

test("an owner reads a plain sentence where softland can only guess, and a customer does not", () => {
  for (const [error, message] of [
    [new Error("The moon is in the way."), "The moon is in the way."],
    ["com.example.AppException: The moon is in the way. (trace 3fa9c01b77)", "The moon is in the way."],
    ["Only the owner can delete this project", "Only the owner can delete this project"],
  ]) {
    const notice = explain(error);
    assert.deepEqual([notice.message, notice.action], [message, undefined]);
    assert.doesNotMatch(JSON.stringify(explain(error, customer)), /moon|owner/);
  }
  assert.equal(explain("Unexpected end of JSON input").message, en.messages["llm_parse.message"]);
});

test("a sentence that the app exposed is the message, whatever the status and the audience", async () => {
  const detail = "The mill is closed for the night.";
  const exposed = { type: "urn:softland:unavailable", detail, cause: { message: detail } };
  is(await respond(503, exposed, customer), { message: detail, details: detail, action: "retry" });
  is(explain(Object.assign(new Error(detail), { status: 503, expose: true }), customer), { message: detail });
  const passedOn = await respond(503, { ...exposed, detail: "Busy." }, customer);
  assert.doesNotMatch(JSON.stringify(passedOn), /mill/);
});

test("a faint guess does not hide a plain sentence, even if it has a reason", () => {
  const message = "Voices of this sort are for Premium";
  is(explain(message), { reason: "plan_required", message });
});

test("complaints that are listed with nothing around them are shown", async () => {
  const message = "A board can have at most twelve columns.";
  is(await respond(400, { non_field_errors: [message] }), { message });
  is(await respond(400, [message]), { message });
  is(await respond(400, { columns: [message] }), { message: `columns: ${message}` });
});

test("errorText carries an error that the app defined, whatever its kind", () => {
  for (const kind of ["validation", "not_found", "conflict", "quota"]) {
    const codes = { FULL: { kind, message: "A board has at most twelve columns." } };
    const text = errorText({ codes, onError() {} })(Object.assign(new Error("shard 2 is full"), { code: "FULL" }));
    is(explain(text), { kind, code: "FULL", message: codes.FULL.message });
    assert.doesNotMatch(text, /shard/);
  }
});
