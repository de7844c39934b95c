// Starts each fuzzer's corpus from the cases.
import { mkdirSync, writeFileSync } from "node:fs";
import { fill } from "../tests/cases/secrets.mjs";
import { readCases, readLeakCases } from "../tests/support/cases.js";

function seed(target, cases, textOf) {
  const folder = new URL(`corpus/${target}/`, import.meta.url);
  mkdirSync(folder, { recursive: true });
  for (const item of cases) writeFileSync(new URL(item.id, folder), textOf(item));
}

seed("sanitize", readLeakCases(), (item) => fill(item, 1).text);
seed("decode", [...readCases("errors"), ...readCases("more-errors")], ({ input }) =>
  typeof input.value === "string" ? input.value : JSON.stringify(input.value ?? input),
);
seed(
  "server",
  readCases("events").map(([, event], id) => ({ id: `${id}`, event })),
  ({ id, event }) => `\0\x10${id.at(-1)}data: ${JSON.stringify(event)}\n\n`,
);
