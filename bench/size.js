import { BUDGETS, gzipped, sizeOf } from "../tests/support/sizes.js";
import { printTable } from "./measure.js";

const rows = [];
for (const [entry, budget] of Object.entries(BUDGETS))
  rows.push([entry.startsWith("softland") ? `+ ${entry}` : entry, await sizeOf(entry), budget]);
for (const [peer, path] of [
  ["@redactpii/node", "@redactpii/node/lib/index.js"],
  ["redact-pii (its offline redactor)", "redact-pii/lib/SyncCompositeRedactor.js"],
]) {
  rows.push([peer, (await gzipped(`export * from "./bench/node_modules/${path}"`, { platform: "node" })) / 1000, ""]);
}
printTable("Size", [["", "Minified and gzipped, kB", "Budget"], ...rows]);
