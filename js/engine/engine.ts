import { sanitizeWith, scrubWith } from "../sanitize.js";
import { checkedSettings, explainShapes } from "../settings.js";
import { sleep } from "../timers.js";
import { wordsFor } from "../wording.js";
import { engineStatus, precompile } from "./instance.js";
import { atOnce } from "./loader.js";
import { readError, readFrame, stackFrames } from "./read.js";
import { check } from "./settings.js";
import type { Engine } from "./types.js";

/** Inputs for the warm-up. Together they run most of the engine's code. */
const SAMPLES = [
  "ok",
  '{"error":{"code":"busy"}}',
  '{"error":"429: retry in 2s, key=a1b2 at /srv/app/a.js:1:2 https://example.com/?a=b"}',
];

/**
 * A browser compiles each function, and loads Intl's data, at the first use. Samples in tasks of their own spare the
 * first error that cost.
 */
async function warmUp(): Promise<void> {
  const settings = checkedSettings(undefined, explainShapes);
  for (const sample of SAMPLES) await sleep(0).then(() => readFrame(sample, settings));
  await sleep(0).then(() => wordsFor({ kind: "rate_limit" }, 1000, settings));
}

export const engine: Engine = {
  compile: () => precompile().then(() => void warmUp()),
  isAvailable: () => engineStatus() === "ready",
  check,
  readError,
  readFrame,
  stackFrames,
  sanitize: sanitizeWith,
  scrub: scrubWith,
};

/** @internal For the entries that bring the engine with them. */
export const BUNDLED = /* @__PURE__ */ atOnce(engine);
