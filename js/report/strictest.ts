// One pass for all options. In several, a rule could hide a part of a secret that only a later pass knows whole.
import { sanitizeShapes, settingsOf, type Settings } from "../engine/settings.js";
import type { Patterns, SanitizeOptions } from "../types.js";

function joinPatterns(all: Patterns[]): Patterns | undefined {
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

/** Settings that hide whatever any of the given ones hides. */
export function strictest(all: Settings[]): Settings {
  const options: SanitizeOptions[] = all.map(({ json }) => JSON.parse(json));
  const inAny = <Value>(pick: (options: SanitizeOptions) => readonly Value[] | undefined): Value[] => [
    ...new Set(options.flatMap((it) => pick(it) ?? []).filter(Boolean)),
  ];
  const inAll: typeof inAny = (pick) => inAny(pick).filter((value) => options.every((it) => pick(it)?.includes(value)));
  const merged: SanitizeOptions = {
    secrets: inAny((it) => it.secrets),
    keys: inAny((it) => it.keys),
    allow: inAll((it) => it.allow),
    disable: inAll((it) => it.disable),
    patterns: joinPatterns([...new Set(all.flatMap(({ patterns }) => patterns ?? []))]),
  };
  return settingsOf(merged, sanitizeShapes);
}
