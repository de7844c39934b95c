// Prints the cases with what the npm package makes of each, for test_same_results.py.
import { explain, explainResponse, sanitize, scrub, userMessage, KINDS } from "softland";
import { toProblem } from "softland/edge";
import german from "softland/locales/de";
import { fill } from "../../tests/cases/secrets.mjs";
import { readCases, readLeakCases, revive } from "../../tests/support/cases.js";

const SETS = ["errors", "more-errors", "codes", "lookalikes", "causes", "reported", "long-tail", "own-sentences"];

const ERROR_OF = {
  frame: ({ value }) => value,
  text: ({ value }) => value,
  close: ({ code, reason }) => ({ code, reason }),
  http: ({ body, status, headers }) => new Response(body ? Buffer.from(body) : null, { status, headers }),
  thrown: revive,
};

const errors = [];
for (const { id, input, expect } of SETS.flatMap(readCases)) {
  if (expect === null) continue;
  const error = ERROR_OF[input.type](input);
  const read = (options) => (input.type === "http" ? explainResponse : explain)(error, options);
  const problem = input.type === "http" ? undefined : toProblem(error, { onError() {} }).body;
  errors.push({ id, input, owner: await read(), customer: await read({ audience: "customer" }), problem });
}

const leaks = [...readLeakCases(), ...readCases("program-leaks")].map((template) => {
  const { text } = fill(template, 1);
  return { id: template.id, text, sanitized: sanitize(text), logged: scrub({ text }, { preset: "logs" }) };
});

const parts = { operation: "save the file", details: "EACCES at /srv/app/notes.txt" };
const messages = [...KINDS, "llm_timeout", "other"].map((type) => ({
  type,
  parts,
  english: userMessage(type, parts),
  german: userMessage(type, { ...parts, locale: german }),
}));

console.log(JSON.stringify({ errors, leaks, messages }));
