import { guard } from "../engine/guard.js";
import { textCodecs } from "../engine/utf8.js";
import { compile, instantiate } from "../wasm/recovery.js";

/** The policies keep no state, so a trap loses nothing. */
export const withPolicies = /* @__PURE__ */ guard(compile, (module) => instantiate(module, ...textCodecs()));
