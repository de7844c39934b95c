// Settings for reading and wording. Their tables are checked here, so that a mistake throws at set-up even when the
// engine comes late.
import type { EngineLoader } from "../engine/types.js";
import english from "../english.js";
import labels from "../labels.js";
import { nameIn } from "../names.js";
import { BOOLEAN, TEXT, checkOptions, checkValue, isRecord, optionError, type Shape } from "../options.js";
import { checkedSettings, explainShapes, optionsIn, type Settings } from "../settings.js";
import type { Catalogue, ExplainOptions } from "../types.js";
import { ACTIONS, CHANNELS, KINDS } from "../vocabulary.js";
import { PLACEHOLDER } from "../wording.js";

/** @internal */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;

const named = (names: readonly string[], what: string): Shape => [(value) => Boolean(nameIn(names, value)), what];

const checkedCatalogues = new WeakSet<Catalogue>();

function checkMessages({ messages }: Catalogue, codes: Settings["codes"] = {}): void {
  checkValue("locale.messages", messages, [isRecord, "an object"]);
  const placeholders = (text: string): string => [...new Set(text.match(PLACEHOLDER))].join(" ") || "no placeholder";
  const usual = new Map(Object.entries({ ...english, ...labels }));
  for (const [key, message] of Object.entries(messages)) {
    const [field, original] = [`locale.messages.${key}`, usual.get(key)];
    if (message === undefined) continue;
    if (!message || typeof message !== "string") throw optionError(field, "must be a text");
    if (original && placeholders(message) !== placeholders(original))
      throw optionError(field, `has ${placeholders(message)}, but must have ${placeholders(original)}`);
    // A key in lower case is taken for a misspelling, unless it names one of `codes`.
    const [, code] = /^(.+)\.(?:title|message|label)$/.exec(key) ?? [];
    if (!original && !(code && (/[^a-z_]/.test(code) || code in codes)))
      throw optionError(field, "is not a message key");
  }
}

function checkTables({ codes = {}, kinds = {} }: Settings): void {
  const kind = named(KINDS, "a kind");
  const words = { title: TEXT, message: TEXT, action: named(ACTIONS, "an action") };
  const status: Shape = [(value) => /^[45]\d\d$/.test(JSON.stringify(value)), "from 400 to 599"];
  for (const [code, entry] of Object.entries(codes)) {
    if (isRecord(entry)) {
      checkOptions(entry, { ...words, kind, status, retryable: BOOLEAN, label: TEXT }, `codes.${code}.`);
      checkValue(`codes.${code}.kind`, entry.kind, kind);
    } else if (entry !== undefined) checkValue("codes", entry, [kind[0], "a table of kinds"]);
  }
  for (const [name, overrides] of Object.entries(kinds)) {
    checkValue(`kinds.${name}`, name, kind);
    const shapes = { ...words, severity: named(SEVERITIES, "a severity"), channel: named(CHANNELS, "a channel") };
    checkOptions(overrides, shapes, `kinds.${name}.`);
  }
}

/** @internal */
export function readingSettings(
  options: ExplainOptions | undefined,
  shapes: () => Record<string, Shape>,
  loader: EngineLoader,
): Settings {
  const settings = checkedSettings(options, shapes, loader);
  const { locale, codes, kinds } = settings;
  if (codes ?? kinds) checkTables(settings);
  if (locale && !checkedCatalogues.has(locale)) {
    checkMessages(locale, codes);
    checkedCatalogues.add(locale);
  }
  return settings;
}

/** @internal */
export function withLocale({ json, patterns, loader }: Settings, locale: Catalogue | undefined): Settings {
  return readingSettings({ ...optionsIn(json), patterns, locale }, explainShapes, loader);
}
