// The only maker of what the outbox accepts.
import type { Engine } from "../engine/types.js";
import { TOO_LARGE, UNAVAILABLE, textOf } from "../flatten.js";
import { optionsIn, type Settings } from "../settings.js";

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

/** No address, path or sentence has this shape, and most keys are longer. A UUID just fits. */
const PLAIN_ID = /^[\w#-]{1,36}$/;

export interface Cleaner {
  /** A placeholder without the engine. */
  text(value: unknown, maxLength?: number): Safe<string>;
  /** Undefined if it is empty, and without the engine. */
  optional(value: unknown, maxLength?: number): Safe<string> | undefined;
  /** As `optional`, but a plain id needs no engine. */
  id(value: unknown): Safe<string> | undefined;
  /** Undefined without the engine. */
  data(value: unknown): Safe<unknown> | undefined;
}

export function createCleaner(settings: () => Settings): Cleaner {
  const engine = (): Engine | undefined => settings().loader.current();

  function text(value: unknown, maxLength = MAX_LABEL_LENGTH): Safe<string> {
    const whole = engine()?.sanitize(textOf(value), settings()) ?? UNAVAILABLE;
    // Cut last, so that no half of a secret is left.
    const cut = whole.length > maxLength ? `${whole.slice(0, maxLength - 3)}...` : whole;
    return cut.replace(/\p{Surrogate}/gu, "\ufffd") as Safe<string>;
  }

  const optional: Cleaner["optional"] = (value, maxLength) => (engine() && text(value, maxLength)) || undefined;

  return {
    text,
    optional,
    id(value) {
      if (engine()) return optional(value);
      const id = textOf(value);
      const isSecret = optionsIn(settings().json).secrets?.some((secret) => secret && id.includes(secret));
      return PLAIN_ID.test(id) && !isSecret ? (id as Safe<string>) : undefined;
    },
    data(value) {
      const scrubbed = engine()?.scrub(value, settings());
      return (JSON.stringify(scrubbed ?? null).length > MAX_DATA_LENGTH ? TOO_LARGE : scrubbed) as Safe<unknown>;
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
