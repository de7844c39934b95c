import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { createDispatcher, explain, pickLocale, userMessage } from "softland";
import en from "softland/locales/en";

const tags = readdirSync(new URL("../../locales", import.meta.url)).map((file) => file.replace(".json", ""));
const catalogues = await Promise.all(tags.map(async (tag) => (await import(`softland/locales/${tag}`)).default));
const [de, ja] = ["de", "ja"].map((tag) => catalogues[tags.indexOf(tag)]);

// The design's table: severity, whether to retry, and the action.
const KINDS =
  `session_expired high no sign-in; forbidden high no; provider_auth high no settings; git_auth high no settings;
  config high no settings; rate_limit low yes retry; quota medium no billing; content_policy medium no rephrase;
  context_length medium no new-chat; timeout medium yes retry; network medium yes retry; unavailable high yes retry;
  server_error critical yes retry; runtime critical yes retry; validation medium no rephrase; patch medium no rephrase;
  not_found medium no; conflict low yes retry; llm_parse low yes retry; tool low no; tool_not_found low no;
  max_steps medium no resume; storage medium no; retrieval medium no; workflow high no support; mcp medium no settings;
  cancelled low no; unknown medium no retry`
    .split(";")
    .map((row) => row.trim().split(" "));

test("each kind has its defaults and its own wording, and the Kind type lists them all", () => {
  for (const [kind, severity, retry, action] of KINDS) {
    const notice = explain({ code: "X" }, { codes: { X: kind } });
    assert.deepEqual([notice.severity, notice.retryable, notice.action], [severity, retry === "yes", action], kind);
    assert.deepEqual([notice.title, notice.message], [en.messages[`${kind}.title`], en.messages[`${kind}.message`]]);
    assert.equal(userMessage(kind.toUpperCase()), notice.message);
  }
  const declared = /type Kind =([^;]+);/
    .exec(readFileSync(new URL("../../src/wasm/model.d.ts", import.meta.url), "utf8"))[1]
    .match(/\w+/g);
  assert.deepEqual(
    declared,
    KINDS.map(([kind]) => kind),
  );
});

test("userMessage knows the older names, and words the rest as a failed operation", () => {
  for (const [name, kind] of Object.entries({
    LLM_Parse_Error: "llm_parse",
    validation_error: "validation",
    patch_error: "patch",
    llm_timeout: "timeout",
    llm_rate_limit: "rate_limit",
  })) {
    assert.equal(userMessage(name), en.messages[`${kind}.message`]);
  }
  assert.equal(userMessage("nope"), "Failed to process the request. Try again.");
  assert.equal(userMessage("", { operation: "save {it}" }), "Failed to save {it}. Try again.");
});

test("an app's messages replace only their own kinds, and only when they say something", () => {
  const options = { llmParseMessage: "Unreadable.", validationMessage: "" };
  assert.equal(userMessage("llm_parse_error", options), "Unreadable.");
  assert.equal(userMessage("validation", options), en.messages["validation.message"]);
  assert.equal(userMessage("timeout", options), en.messages["timeout.message"]);
});

test("details are sanitized, then cut at a word and never inside a character", () => {
  const detailsOf = (details) => userMessage("timeout", { details }).split("\n\nTechnical details: ")[1];
  assert.equal(detailsOf("no /srv/app/a.txt"), "no [path]");
  assert.equal(detailsOf("x".repeat(200)), "x".repeat(200));
  assert.equal(detailsOf("word ".repeat(100)), `${"word ".repeat(39)}word...`);
  assert.equal(detailsOf("😀".repeat(300)), `${"😀".repeat(200)}...`);
  assert.equal(detailsOf(`x${"🇧🇷".repeat(150)}`), `x${"🇧🇷".repeat(99)}...`);
  assert.equal(detailsOf(`x${"e\u0301".repeat(150)}`), `x${"e\u0301".repeat(99)}...`);
  for (const nothing of ["", " \n", "    at f (/srv/a.js:1:2)", undefined]) assert.equal(detailsOf(nothing), undefined);
});

test("all eight catalogues are complete, and the translations are marked", () => {
  assert.deepEqual(tags.toSorted(), ["ar", "de", "en", "es", "fr", "ja", "pt-BR", "zh-CN"]);
  for (const locale of catalogues) {
    assert.deepEqual(Object.keys(locale.messages), Object.keys(en.messages), locale.tag);
    assert.equal(locale.translation, locale === en ? undefined : "model-translated");
    assert.equal(explain("request timed out", { locale }).title, locale.messages["timeout.title"]);
  }
  assert.doesNotMatch(JSON.stringify(en), /\\/, "the engine reads English without unescaping it");
});

test("waits read naturally", () => {
  const limited = { status: 429, headers: { "retry-after": "120" } };
  assert.match(explain(limited).message, /Try again in 2 minutes\.$/);
  assert.match(explain(limited, { locale: de }).message, /in 2 Minuten/);
  assert.match(explain(limited, { locale: ja }).message, /2 分後/);
});

test("a partial catalogue falls back key by key, and a dispatcher can change its language", () => {
  const dispatcher = createDispatcher({ locale: { tag: "nl_nl", messages: { "timeout.title": "Geen antwoord" } } });
  assert.partialDeepStrictEqual(dispatcher.trackError("timed out"), {
    title: "Geen antwoord",
    message: en.messages["timeout.message"],
  });
  dispatcher.setLocale(de);
  assert.equal(dispatcher.trackError("timed out").title, de.messages["timeout.title"]);
});

test("a misspelt key or placeholder is a set-up error that names it", () => {
  const withMessages = (messages) => () => createDispatcher({ locale: { tag: "nl", messages } });
  assert.throws(withMessages({ "timout.title": "x" }), { code: "invalid_option", message: /timout\.title/ });
  assert.throws(withMessages({ "rate_limit.wait": "Probeer {wen}" }), { message: /rate_limit\.wait.*\{wen\}/ });
  assert.throws(withMessages({ "details.line": "Details" }), { message: /details\.line.*\{details\}/ });
  assert.throws(() => explain("", { locale: { tag: "not a tag", messages: {} } }), { field: "locale.tag" });
});

test("pickLocale follows the user's order, in any spelling", () => {
  const offered = catalogues.filter((it) => it !== en);
  for (const [languages, tag] of [
    [["nl", "de-AT", "fr"], "de"],
    [["zh_cn"], "zh-CN"],
    ["zh", "zh-CN"],
    ["zh-TW, ja;q=0.5", "ja"],
    ["fr;q=0.4, PT-pt ; Q=0.9, de;q=0", "pt-BR"],
    ["es_MX.UTF-8", "es"],
    ["en-GB,de;q=0.9", undefined],
    ["*, ;;, ???", undefined],
    [null, undefined],
  ]) {
    assert.equal(pickLocale(offered, languages)?.tag, tag, String(languages));
  }
});
