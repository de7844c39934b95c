import { settingsOf, withEngine } from "./engine/settings.js";
import { TOO_LARGE, UNAVAILABLE, flatten, textOf } from "./flatten.js";
import { oneOf, type Shapes } from "./options.js";
import { sanitizeShapes, type Settings } from "./settings.js";
import type { SanitizeOptions } from "./types.js";

/** A part of a text that `sanitize` hides, in UTF-16 offsets. */
export interface Redaction {
  start: number;
  end: number;
  /** The rule's id, as `docs/sanitizing.md` lists it. */
  rule: string;
}

export interface ScrubOptions extends SanitizeOptions {
  /** `"logs"` keeps stack frames, and drops the bodies of requests and responses. */
  preset?: "logs";
}

const scrubShapes = (): Shapes<ScrubOptions> => ({ ...sanitizeShapes(), preset: oneOf("logs") });

/** The engine refuses longer text; this spares copying it there first. */
export const MAX_TEXT_LENGTH = 4 << 20;

type Rule = [id: string, placeholder: string];

/** By the number that the engine gives them. */
const rules: Rule[] = [];

/** Calls `visit` with each redaction, in order. Returns false if the engine could not look. */
function scan(
  text: string,
  settings: Settings,
  visit: (start: number, end: number, id: string, placeholder: string) => void,
): boolean {
  if (text.length > MAX_TEXT_LENGTH) {
    visit(0, text.length, "too-large", TOO_LARGE);
    return true;
  }
  return withEngine(
    settings,
    (engine, instance) => {
      let at = engine.redactions(instance.input, instance.write(text), text.length) >>> 2;
      if (at === 0) return true;
      for (let left = instance.words[at] as number; left > 0; left--, at += 3) {
        const { words, api } = instance;
        const start = words[at + 1] as number;
        const end = words[at + 2] as number;
        const number = words[at + 3] as number;
        const rule = (rules[number] ??= [api.rule(number, true), api.rule(number, false)]);
        visit(start, end, rule[0], rule[1]);
      }
      return true;
    },
    () => false,
  );
}

/** @internal */
export function sanitizeWith(text: string, settings: Settings): string {
  let output = "";
  let copied = 0;
  const looked = scan(text, settings, (start, end, _id, placeholder) => {
    output += text.slice(copied, start) + placeholder;
    copied = end;
  });
  return looked ? output + text.slice(copied) : UNAVAILABLE;
}

/** @internal */
export function scrubWith(value: unknown, settings: Settings, isForLogs = false): unknown {
  const json = flatten(value);
  if (!json) return TOO_LARGE;
  return withEngine(
    settings,
    (engine, instance) => JSON.parse(engine.scrub(instance.input, instance.write(json), isForLogs)),
    () => UNAVAILABLE,
  );
}

/** `text` with secrets, paths, stack frames, private hosts and personal data hidden. Harmless text stays as it is. */
export function sanitize(text: string, options?: SanitizeOptions): string {
  return sanitizeWith(textOf(text), settingsOf(options, sanitizeShapes));
}

/** The parts of `text` that `sanitize` hides: in order, and apart. */
export function redactions(text: string, options?: SanitizeOptions): Redaction[] {
  const source = textOf(text);
  const found: Redaction[] = [];
  const looked = scan(source, settingsOf(options, sanitizeShapes), (start, end, rule) =>
    found.push({ start, end, rule }),
  );
  return looked ? found : [{ start: 0, end: source.length, rule: "unavailable" }];
}

/** A copy of `value` as JSON data, with what its keys and its texts give away hidden. */
export function scrub(value: unknown, options?: ScrubOptions): unknown {
  const settings = settingsOf(options, scrubShapes);
  return value === undefined ? undefined : scrubWith(value, settings, options?.preset === "logs");
}
