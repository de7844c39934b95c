// `softland/engine`: the WebAssembly that reads raw errors and sanitizes their text.
import { explainFlattened } from "../explain.js";
import { sanitizeWith, scrubWith } from "../sanitize.js";
import { engineStatus } from "./instance.js";
import { atOnce } from "./loader.js";
import { check } from "./settings.js";
import type { Engine } from "./types.js";

export type { Engine };

const engine: Engine = {
  compile: async () => undefined,
  isAvailable: () => engineStatus() === "ready",
  check,
  explain: explainFlattened,
  sanitize: sanitizeWith,
  scrub: scrubWith,
};

export default engine;

/** @internal For the entries that bring the engine with them. */
export const BUNDLED = /* @__PURE__ */ atOnce(engine);
