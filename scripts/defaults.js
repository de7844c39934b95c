// Prints the tables of `js/reading/defaults.d.ts`. Each entry is the built engine's own answer, so the reading
// without the engine has no second copy of a kind's defaults or of what a status means.
import { readError } from "../pkg/esm/engine/read.js";
import { KINDS, REASONS } from "../pkg/esm/vocabulary.js";
import { plainName } from "../pkg/esm/names.js";

/** Codes of softland's own errors, of aborts and timeouts, and of failed finishes; then a few that a 400 or a 429 hides. */
const CODES = `stream_interrupted circuit_open rate_limited input_too_large session_expired mcp
  ERR_CANCELED ABORT_ERR ETIMEDOUT ECONNABORTED ECONNREFUSED ECONNRESET ENOTFOUND
  content_filter refusal SAFETY server_error
  invalid_api_key insufficient_quota context_length_exceeded rate_limit_exceeded overloaded_error`.split(/\s+/);

const CLASSES = ["AbortError", "CanceledError", "TimeoutError"];

/** What browsers, Node, React Native, axios and the model SDKs say of an abort, a timeout and a failed fetch. */
const SENTENCES = [
  ...["Request was aborted.", "Request timed out.", "Connection error.", "Network Error"],
  ...["Failed to fetch", "NetworkError when attempting to fetch resource.", "Load failed", "fetch failed"],
  ...["Network request failed", "terminated", "Error in input stream"],
];

function diagnose(error, options = {}) {
  const json = JSON.stringify(options);
  const diagnosis = readError(JSON.stringify(error), { key: json, json });
  if (!diagnosis) throw new Error("the engine did not run");
  return diagnosis;
}

const isEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function defaultsOf(kind, reason) {
  const problem = { type: `urn:softland:${kind}`, reason, reference: "r" };
  const adviceIn = ({ topic, notice }) => ({ topic, action: notice.action });
  const { notice } = diagnose(problem);
  const usual = adviceIn(diagnose(problem));
  const ifOther = (advice) => (isEqual(advice, usual) ? undefined : advice);
  return {
    ...usual,
    ...(!reason && { severity: notice.severity, channel: notice.channel === "toast" ? undefined : notice.channel }),
    retryable: notice.retryable || undefined,
    ifLasting: ifOther(adviceIn(diagnose({ ...problem, retryable: false }))),
    forCustomer: ifOther(adviceIn(diagnose(problem, { audience: "customer" }))),
  };
}

function verdictOf(error) {
  const { kind, reason, retryable } = diagnose(error).notice;
  const isUsual = retryable === (DEFAULTS[reason ?? kind].retryable ?? false);
  return { kind, reason, retryable: isUsual ? undefined : retryable };
}

/** The verdicts that differ from that of `usual`. */
function exceptions(from, to, usual, errorOf) {
  const numbers = Array.from({ length: to - from + 1 }, (_, at) => from + at);
  const fallback = verdictOf(errorOf(usual));
  const all = numbers.map((number) => [number, verdictOf(errorOf(number))]);
  return Object.fromEntries(all.filter(([number, verdict]) => number === usual || !isEqual(verdict, fallback)));
}

const DEFAULTS = Object.fromEntries([
  ...KINDS.map((kind) => [kind, defaultsOf(kind)]),
  ...REASONS.map((reason) => [reason, defaultsOf("unknown", reason)]),
]);
const ofStatus = (status) => ({ status, headers: {} });
const STATUSES = { ...exceptions(400, 499, 400, ofStatus), ...exceptions(500, 599, 500, ofStatus) };
const CLOSES = exceptions(1001, 4999, 1006, (code) => ({ type: "close", code, reason: "" }));
const NAMES = Object.fromEntries(
  [
    ...CODES.map((code) => [code, { code }]),
    ...CLASSES.map((name) => [name, { name }]),
    ...SENTENCES.map((message) => [message, { name: "TypeError", message }]),
  ]
    .map(([name, error]) => [plainName(name), verdictOf(error)])
    .filter(([, { kind }]) => kind !== "unknown"),
);

console.log(JSON.stringify({ DEFAULTS, STATUSES, CLOSES, NAMES }));
