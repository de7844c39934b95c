// Reasons, audiences and an app's own wording.
import assert from "node:assert/strict";
import { test } from "node:test";
import { REASONS, createDispatcher, explain } from "softland";
import de from "softland/locales/de";
import en from "softland/locales/en";
import { secret } from "../support/cases.js";

const words = (topic, { messages } = en) => ({
  title: messages[`${topic}.title`],
  message: messages[`${topic}.message`],
});

// An example, the action, whether to retry, and whether a customer can mend it.
const ADVICE = {
  model_not_found: ["The model `gpt-9` does not exist", "settings", false, false],
  endpoint_not_found: [`Unexpected token '<', "<!DOCTYPE "... is not valid JSON`, "settings", false, false],
  unsupported_input: ["400 This model does not support image input", "settings", false, true],
  unsupported_parameter: ["400 Unsupported parameter: 'max_tokens'", "settings", false, false],
  broken_history: ["400 roles must alternate between user and assistant", "new-chat", false, true],
  bad_attachment: ["400 image exceeds 5 MB maximum", "rephrase", false, true],
  out_of_memory: ["CUDA out of memory", "settings", false, false],
  model_crashed: ["llama runner process has terminated: exit status 2", "retry", true, false],
  local_server_down: ["connect ECONNREFUSED 127.0.0.1:11434", "retry", true, false],
  stream_interrupted: ["peer closed connection without sending complete message body", "retry", true, true],
  certificate: ["self-signed certificate in certificate chain", "settings", false, false],
  region_blocked: ["403 Country, region, or territory not supported", "settings", false, false],
  usage_window: ["You have reached your weekly usage limit", undefined, false, false],
  missing_key: ["OpenAI API key is missing", "settings", false, false],
  app_bug: ["TypeError: Cannot read properties of undefined (reading 'id')", "support", false, false],
  missing_dependency: ["ModuleNotFoundError: No module named 'torch'", "settings", false, false],
  outdated_client: ["This version of the app is no longer supported", undefined, false, true],
  stale_page: ["ChunkLoadError: Loading chunk 7 failed", "reload", false, true],
  browser_permission: [new DOMException("Permission denied", "NotAllowedError"), undefined, false, true],
  link_expired: [{ code: "otp_expired" }, undefined, false, true],
  bot_check: ["The CAPTCHA was not solved", "reload", false, true],
  plan_required: ["Your trial has ended", "billing", false, true],
  provider_login: ["invalid_grant", "settings", false, true],
  payment_declined: [{ code: "card_declined" }, "billing", false, true],
};

test("the table has every reason", () => assert.deepEqual(Object.keys(ADVICE), REASONS));

for (const [reason, [error, action, retryable, isMendable]] of Object.entries(ADVICE)) {
  test(`${reason} has its own advice, for each audience`, () => {
    const owners = explain(error);
    assert.partialDeepStrictEqual(owners, { reason, retryable, ...words(reason) });
    assert.equal(owners.action, action);
    assert.partialDeepStrictEqual(explain(error, { locale: de }), words(reason, de));

    const customers = explain(error, { audience: "customer" });
    assert.partialDeepStrictEqual(customers, { kind: owners.kind, reason, ...words(isMendable ? reason : "our_side") });
    assert.deepEqual([customers.action === "support", customers.details], [!isMendable, undefined]);
  });
}

test("a customer is told nothing of the key or the bill, and reports stay true", () => {
  const dispatcher = createDispatcher({ audience: "customer", codes: { NO_SEATS: "quota" } });
  const reports = [];
  dispatcher.on("report", ({ kind }) => reports.push(kind));
  for (const code of ["invalid_api_key", "insufficient_quota"]) {
    const notice = dispatcher.showChatError({ error: { code, message: "See your dashboard" } });
    assert.partialDeepStrictEqual(notice, { action: "support", ...words("our_side") });
    assert.equal(notice.details, undefined);
  }
  assert.deepEqual(reports, ["provider_auth", "quota"]);
  assert.partialDeepStrictEqual(dispatcher.trackError({ code: "NO_SEATS" }), { action: "billing", ...words("quota") });
  assert.partialDeepStrictEqual(dispatcher.trackError("prompt is too long"), words("context_length"));
  assert.equal(dispatcher.trackError({ status: 429 }).action, "retry");
});

test("a plan, a payment or a login is the operator's if a provider speaks of it", () => {
  for (const message of ["Your trial has ended", "Your payment was declined", "The OAuth token has expired"])
    assert.partialDeepStrictEqual(explain(`Anthropic: ${message}`, { audience: "customer" }), words("our_side"));
});

test("a customer's notice holds no internals, and the operator's report does", () => {
  const dispatcher = createDispatcher({ audience: "customer" });
  const reports = [];
  dispatcher.on("report", (report) => reports.push(report));
  const text = "EACCES: cannot write to the bucket invoices-eu";
  const notice = dispatcher.dispatch({ type: "tool-output-error", toolCallId: "1", errorText: text });
  assert.equal(notice.kind, "tool");
  assert.doesNotMatch(JSON.stringify(notice), /EACCES|invoices/);
  assert.match(JSON.stringify(reports), /invoices-eu/);
});

test("an app's own wording and action for a kind win over a reason's", () => {
  const [error] = ADVICE.model_not_found;
  const own = { title: "Gone", message: "Pick another.", action: "support" };
  assert.partialDeepStrictEqual(explain(error, { kinds: { not_found: own } }), { reason: "model_not_found", ...own });
  const messages = { "not_found.title": "Weg", "not_found.message": "Niet gevonden.", "server_error.title": "Storing" };
  const locale = { tag: "nl", messages };
  assert.partialDeepStrictEqual(explain(error, { locale }), words("not_found", locale));
  assert.equal(explain(error, { locale, audience: "customer" }).title, "Storing");
  assert.throws(() => explain(error, { kinds: { quota: { action: "pay" } } }), { field: "kinds.quota.action" });
});

test("only the user's own connection is theirs to check", () => {
  assert.match(explain(new TypeError("Failed to fetch")).message, /Check your connection/);
  const onServer = explain({ status: 500, body: '{"error":"getaddrinfo ENOTFOUND api.example.com"}' });
  assert.partialDeepStrictEqual(onServer, { kind: "network", ...words("upstream") });
});

test("a notice names its rule only when asked", () => {
  assert.equal("rule" in explain("request timed out"), false);
  const rules = ["request timed out", "CUDA out of memory"].map((error) => explain(error, { trace: true }).rule);
  assert.ok(rules.every(Boolean) && rules[0] !== rules[1], String(rules));
});

test("what is hidden where it stands does not come back as a code or an id", () => {
  const password = `Kq${secret("hex32").slice(0, 8)}Error`;
  for (const error of [
    `login failed with password=${password}`,
    { message: `rejected, password: ${password}`, code: password },
    { message: `Authorization: Bearer ${password}`, request_id: password },
  ]) {
    assert.doesNotMatch(JSON.stringify(explain(error)), new RegExp(password));
  }
  assert.equal(explain({ message: "no", code: password }).code, password);
});
