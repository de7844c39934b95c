// The only maker of what the outbox accepts.
import type { Settings } from "../engine/settings.js";
import { TOO_LARGE, textOf } from "../flatten.js";
import { sanitizeWith, scrubWith } from "../sanitize.js";

declare const brand: unique symbol;

/** Has been through the sanitizer. */
export type Safe<Value> = Value & { readonly [brand]: true };

/** Fields that are all safe: outside text is not, unless it went through a `Cleaner`. */
type SafeFields<Value> = {
  [Name in keyof Value]: NonNullable<Value[Name]> extends number
    ? Value[Name]
    : NonNullable<Value[Name]> extends (infer Element)[]
      ? Safe<Element>[]
      : Safe<Value[Name]> | (undefined & Value[Name]);
};

/** PostHog and Sentry cut ids and tags here. */
const MAX_LABEL_LENGTH = 200;

/** The most that Sentry takes as feedback. */
export const MAX_PROSE_LENGTH = 4096;

/** Of JSON. */
const MAX_DATA_LENGTH = 64 << 10;

export interface Cleaner {
  text(value: unknown, maxLength?: number): Safe<string>;
  /** As `text`, but nothing stays nothing. */
  optional(value: unknown, maxLength?: number): Safe<string> | undefined;
  data(value: unknown): Safe<unknown>;
}

export function createCleaner(settings: () => Settings): Cleaner {
  function text(value: unknown, maxLength = MAX_LABEL_LENGTH): Safe<string> {
    const whole = sanitizeWith(textOf(value), settings());
    // Cut last, so that no half of a secret is left.
    const cut = whole.length > maxLength ? `${whole.slice(0, maxLength - 3)}...` : whole;
    return cut.replace(/\p{Surrogate}/gu, "\ufffd") as Safe<string>;
  }

  return {
    text,
    optional: (value, maxLength) => text(value, maxLength) || undefined,
    data(value) {
      const scrubbed = scrubWith(value, settings());
      return (JSON.stringify(scrubbed).length > MAX_DATA_LENGTH ? TOO_LARGE : scrubbed) as Safe<unknown>;
    },
  };
}

/** An object of safe fields is safe. Those that are unset are left out. */
export function assemble<Value>(fields: SafeFields<Value>): Safe<Value> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Safe<Value>;
}

/** For text that this library wrote itself. */
export function ours<Text extends string>(text: Text): Safe<Text> {
  return text as Safe<Text>;
}
