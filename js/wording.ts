// The words of a notice, from the catalogue and the app's own tables. It follows `src/notice/`.
import english from "./english.js";
import { safely } from "./flatten.js";
import { cleanTag } from "./locale.js";
import { lookUp } from "./names.js";
import type { Settings } from "./settings.js";
import type { Catalogue, Kind, MessageKey } from "./types.js";

/** @internal */
export interface Words {
  title: string;
  message: string;
  label?: string;
}

/** @internal All that decides a notice's words, in any language. */
export interface Subject {
  kind: Kind;
  /** The beginning of its keys in a catalogue, if they are finer than the kind's. */
  topic?: string | undefined;
  /** Words that no catalogue has: the error's own sentence, a server's words, or those given to `show`. */
  words?: Partial<Words> | undefined;
  /** The key of an app's own error, and the names and values that fill its words. */
  ownCode?: string | undefined;
  params?: [name: string, value: string][] | undefined;
}

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** Making one costs more than all the rest of wording. */
let latest: { tag: string; format: Intl.RelativeTimeFormat } | undefined;

/** "in 2 minutes", rounded up so that nobody comes back too early. */
function phraseWait(waitMs: number, tag = "en"): string | undefined {
  const seconds = Math.max(Math.ceil(waitMs / 1000), 1);
  const [unit, size] = UNITS.find(([, size]) => seconds === size || seconds > 1.5 * size) ?? ["second", 1];
  if (latest?.tag !== tag) latest = safely(() => ({ tag, format: new Intl.RelativeTimeFormat(cleanTag(tag)) }));
  return latest?.format.format(Math.ceil(seconds / size), unit);
}

/** @internal */
export const PLACEHOLDER = /\{([^{}]*)\}/g;

/** @internal Puts a value in place of each `{name}`. Undefined if one has no value. */
export function fill(template: string | undefined, params: Subject["params"] = []): string | undefined {
  let isComplete = true;
  const text = template?.replace(PLACEHOLDER, (_, name) => {
    const value = params.find((param) => param[0] === name)?.[1];
    isComplete &&= value !== undefined;
    return value ?? "";
  });
  return isComplete ? text : undefined;
}

function catalogueWords({ kind, topic }: Subject, waitMs: number | undefined, locale: Catalogue | undefined): Words {
  const own = (key: string): string | undefined => locale?.messages[key as MessageKey];
  // The language's own words for the kind are better than finer ones in English.
  const coarser = topic === "our_side" ? "server_error" : kind;
  const stem = (field: string): string =>
    topic && (own(topic + field) || (english[topic + field] && !own(coarser + field))) ? topic : coarser;
  const [title, message, wait] = [`${stem(".title")}.title`, `${stem(".message")}.message`, `${stem(".message")}.wait`];
  // And its own plain message is better than an English one that names the wait.
  const template = own(wait) ?? (own(message) ? undefined : english[wait]);
  const when = template && waitMs !== undefined && phraseWait(waitMs, locale?.tag);
  return {
    title: own(title) ?? (english[title] as string),
    message: (when && fill(template, [["when", when]])) || (own(message) ?? (english[message] as string)),
  };
}

/** One text of an app's own error: its translation, or else its entry's. */
function ownErrorText(
  { ownCode, params }: Subject,
  field: keyof Words,
  { locale, codes }: Settings,
): string | undefined {
  if (!ownCode) return undefined;
  const key = `${ownCode}.${field}`;
  const entry = lookUp(codes, ownCode);
  // A code that is spelled like a kind must not get that kind's words.
  const translation = lookUp(english, key) ? undefined : lookUp(locale?.messages, key);
  return fill(translation, params) ?? fill(typeof entry === "object" ? entry[field] : undefined, params);
}

/** @internal Each text is the first there is of: an app's own error's, the given words, `kinds`, and the catalogue. */
export function wordsFor(subject: Subject, waitMs: number | undefined, settings: Settings): Words {
  const usual = catalogueWords(subject, waitMs, settings.locale);
  const overrides = lookUp(settings.kinds, subject.kind);
  const own = (field: keyof Words): string | undefined =>
    ownErrorText(subject, field, settings) ?? subject.words?.[field];
  const label = own("label");
  return {
    title: own("title") ?? overrides?.title ?? usual.title,
    message: own("message") ?? overrides?.message ?? usual.message,
    ...(label && { label }),
  };
}
