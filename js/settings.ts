// The options of reading and wording, checked once. Importing this brings no WebAssembly.
import type { Settings } from "./engine/types.js";
import { NO_ENGINE } from "./engine/loader.js";
import { cleanTag } from "./locale.js";
import {
  BOOLEAN,
  OBJECT,
  TEXT,
  TEXTS,
  checkOptions,
  having,
  oneOf,
  optionError,
  type Shape,
  type Shapes,
} from "./options.js";
import type { Catalogue, ExplainOptions, SanitizeOptions } from "./types.js";

export type { Settings };

const DATA_OPTIONS = [
  "disable",
  "allow",
  "keys",
  "secrets",
  "details",
  "codes",
  "phrases",
  "kinds",
  "unauthorized",
  "audience",
  "trace",
] as const;

export const sanitizeShapes = (): Shapes<SanitizeOptions> => ({
  disable: TEXTS,
  allow: TEXTS,
  keys: TEXTS,
  secrets: TEXTS,
  patterns: having("findRanges", "the result of compilePatterns"),
});

export const explainShapes = (): Shapes<ExplainOptions> => ({
  ...sanitizeShapes(),
  locale: OBJECT,
  details: BOOLEAN,
  codes: OBJECT,
  phrases: OBJECT,
  kinds: OBJECT,
  unauthorized: oneOf("app", "provider"),
  audience: oneOf("owner", "customer"),
  trace: BOOLEAN,
});

const ids = new WeakMap<object, number>();
let lastId = 0;

/** Catalogues and patterns are too large to compare on each call, so they count by identity. */
function idOf(value: object | undefined): number | undefined {
  if (value && !ids.has(value)) ids.set(value, ++lastId);
  return value && ids.get(value);
}

function checkCatalogue(locale: Catalogue): void {
  checkOptions(locale, { tag: TEXT, dir: oneOf("ltr", "rtl"), translation: TEXT, messages: OBJECT }, "locale.");
  try {
    Intl.getCanonicalLocales(cleanTag(locale.tag));
  } catch {
    throw optionError("locale.tag", "must be a language tag");
  }
}

/** @internal The same settings with this catalogue, which is checked the first time. */
export function inLocale(settings: Omit<Settings, "key">, locale: Catalogue | undefined): Settings {
  if (locale && !ids.has(locale)) checkCatalogue(locale);
  return { ...settings, locale, key: `${settings.json}${idOf(locale)} ${idOf(settings.patterns)}` };
}

/** @internal Checks `options` against `shapes`. If the loader has an engine, that checks their values too. */
export function checkedSettings(
  options: ExplainOptions | undefined,
  shapes: () => Record<string, Shape>,
  loader = NO_ENGINE,
): Settings {
  if (options === undefined) return { key: "", json: "{}", loader };
  checkOptions(options, shapes());
  const { locale, patterns, audience, codes, kinds } = options;
  const json = JSON.stringify(Object.fromEntries(DATA_OPTIONS.map((name) => [name, options[name]])));
  const settings = inLocale({ json, patterns, audience, codes, kinds, loader }, locale);
  loader.current()?.check(settings);
  return settings;
}

/** @internal JSON has made `null` of a list's unset items, which are left out. */
export const optionsIn = (json: string): ExplainOptions =>
  JSON.parse(json, (_, value) => (Array.isArray(value) ? value.filter(Boolean) : value));
