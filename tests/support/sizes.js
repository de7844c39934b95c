import { gzipSync } from "node:zlib";
import { bundle } from "./browser.js";

export const CORE = 'export { createDispatcher, explain, sanitize, userMessage } from "softland";';

/** Bytes of a minified, gzipped browser bundle. */
export async function gzipped(source, options) {
  return gzipSync(await bundle(source, { minify: true, target: "es2022", external: ["react"], ...options }), {
    level: 9,
  }).length;
}

/** What all of an entry, or of several that are joined by "and", adds to the core. */
export async function addedBy(entries) {
  const exports = entries.split(" and ").map((entry, at) => `export * as entry${at} from "${entry}";`);
  return (await gzipped(CORE + exports.join(""))) - (await gzipped(CORE));
}

const TOTALS = {
  "light client": 'export { createDispatcher } from "softland/client"; export { mountNotices } from "softland/ui";',
  "whole client": `export * from "softland/client";
    export * from "softland/react";
    export { mountNotices } from "softland/ui";
    export { chatHandlers } from "softland/ai";`,
  core: CORE,
  "core with ui, recovery and report": `${CORE}
    export * as ui from "softland/ui";
    export * as recovery from "softland/recovery";
    export * as report from "softland/report";`,
  edge: 'export * from "softland/edge";',
};

/** In kB of 1,000 bytes: the totals, then what each entry adds to the core's four functions. */
export const BUDGETS = {
  "light client": 25,
  "whole client": 35,
  core: 130,
  "core with ui, recovery and report": 175,
  edge: 160,
  softland: 2,
  "softland/locales/ar": 4.5,
  "softland/patterns": 45,
  "softland/recovery": 10,
  "softland/ui": 9,
  "softland/react": 3,
  "softland/ui and softland/report": 23,
};

/** The entries that miss their budget, and the size that each may not grow past. docs/benchmarks.md says what the bytes buy. */
export const MISSED = {
  "light client": 30.1,
  "whole client": 39.3,
  core: 146.7,
  "core with ui, recovery and report": 178.1,
  edge: 174.9,
  "softland/locales/ar": 4.7,
  "softland/recovery": 10.4,
};

export const sizeOf = async (entry) => (await (entry in TOTALS ? gzipped(TOTALS[entry]) : addedBy(entry))) / 1000;
