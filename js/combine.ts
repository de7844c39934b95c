// Makes one set of settings out of several. With a pass for each, a rule could hide a part of a secret that only a
// later pass knows whole.
import { NO_ENGINE } from "./engine/loader.js";
import { checkedSettings, explainShapes, optionsIn, sanitizeShapes, type Settings } from "./settings.js";
import type { ExplainOptions, Patterns, SanitizeOptions } from "./types.js";

function joinPatterns(settings: Settings[]): Patterns | undefined {
  const all = [...new Set(settings.flatMap(({ patterns }) => patterns ?? []))];
  if (all.length < 2) return all[0];
  return {
    sources: all.flatMap(({ sources }) => sources),
    findRanges(text) {
      const ends = all.flatMap((patterns) => [...patterns.findRanges(text)]);
      const ranges = Array.from({ length: ends.length / 2 }, (_, index) => ends.slice(2 * index, 2 * index + 2));
      return Uint32Array.from(ranges.sort(([a = 0], [b = 0]) => a - b).flat());
    },
  };
}

/** Settings that hide whatever any of the given ones hides, with the first of their engines. */
export function strictest(all: Settings[]): Settings {
  const options: SanitizeOptions[] = all.map(({ json }) => optionsIn(json));
  const inAny = <Value>(pick: (options: SanitizeOptions) => readonly Value[] | undefined): Value[] => [
    ...new Set(options.flatMap((it) => pick(it) ?? [])),
  ];
  const inAll: typeof inAny = (pick) => inAny(pick).filter((value) => options.every((it) => pick(it)?.includes(value)));
  const merged: SanitizeOptions = {
    secrets: inAny((it) => it.secrets),
    keys: inAny((it) => it.keys),
    allow: inAll((it) => it.allow),
    disable: inAll((it) => it.disable),
    patterns: joinPatterns(all),
  };
  const loaders = all.map(({ loader }) => loader).filter((loader) => loader !== NO_ENGINE);
  return checkedSettings(merged, sanitizeShapes, loaders.find((loader) => loader.current()) ?? loaders[0]);
}

/** The lists and tables of `own` add to those of `base`, and its other options take their place. */
export function layered(base: Settings, own: Settings): Settings {
  const merged: Record<string, object | undefined> = {};
  for (const [name, value] of [base, own].flatMap(({ json }) => Object.entries(optionsIn(json)))) {
    if (Array.isArray(value)) merged[name] = [...new Set([merged[name] ?? [], value].flat())];
    else merged[name] = typeof value === "object" ? { ...merged[name], ...value } : value;
  }
  const options: ExplainOptions = { ...merged, locale: own.locale ?? base.locale, patterns: joinPatterns([base, own]) };
  return checkedSettings(options, explainShapes, base.loader);
}
