import { guard } from "../engine/guard.js";
import { textCodecs } from "../engine/utf8.js";
import { checkValue, codedError, optionError } from "../options.js";
import type { Patterns } from "../types.js";
import { compile, instantiate, type Classes } from "../wasm/patterns.js";

const withModule = /* @__PURE__ */ guard(compile, (module) => ({
  api: instantiate(module, ...textCodecs()),
  compiled: new WeakMap<object, Classes.Patterns>(),
}));

function sourceOf(pattern: string | RegExp, index: number): string {
  if (typeof pattern === "string") return pattern;
  if (!(pattern instanceof RegExp)) throw optionError(`patterns[${index}]`, "must be a string or a RegExp");
  const flags = pattern.flags.replace(/[^ims]/g, "");
  return flags ? `(?${flags})${pattern.source}` : pattern.source;
}

/**
 * Compiles the app's own regular expressions, for the `patterns` option. Each match becomes `[redacted]`.
 * They run on regex-lite, which cannot backtrack, and so has no look-around and no back-references.
 */
export function compilePatterns(patterns: readonly (string | RegExp)[]): Patterns {
  checkValue("patterns", patterns, [Array.isArray, "a list"]);
  const sources = patterns.map(sourceOf);
  const search = (text: string): Uint32Array | undefined =>
    withModule(
      ({ api, compiled }) => {
        const regexes = compiled.get(sources) ?? new api.Patterns(JSON.stringify(sources));
        compiled.set(sources, regexes);
        return regexes.find(text);
      },
      () => undefined,
    );
  // Compiling now makes a bad pattern throw now.
  search("");
  return {
    sources,
    findRanges(text) {
      const found = search(text);
      // The engine's caller catches this and answers with its placeholder: text that was not searched is not shown.
      if (!found) throw codedError("unavailable", "patterns could not run");
      return found;
    },
  };
}
