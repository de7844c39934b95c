// The words of a notice, from the catalogue and the app's own tables. It follows `src/notice/message.rs`.
import english from "./english.js";
import { safely } from "./flatten.js";
import { cleanTag } from "./locale.js";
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
}

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "in 2 minutes", rounded up so that nobody comes back too early. */
function phraseWait(waitMs: number, tag = "en"): string | undefined {
  const seconds = Math.max(Math.ceil(waitMs / 1000), 1);
  const [unit, size] = UNITS.find(([, size]) => seconds === size || seconds > 1.5 * size) ?? ["second", 1];
  return safely(() => new Intl.RelativeTimeFormat(cleanTag(tag)).format(Math.ceil(seconds / size), unit));
}

/** @internal Puts values in the places that name them. */
export const fill = (template: string, values: Readonly<Record<string, string>>): string =>
  template.replace(/\{(\w+)\}/g, (place, name: string) =>
    Object.hasOwn(values, name) ? (values[name] as string) : place,
  );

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
    message: when ? fill(template, { when }) : (own(message) ?? (english[message] as string)),
  };
}

/** @internal */
export function wordsFor(subject: Subject, waitMs: number | undefined, { locale, kinds }: Settings): Words {
  const usual = catalogueWords(subject, waitMs, locale);
  const { words } = subject;
  const overrides = kinds?.[subject.kind];
  return {
    title: words?.title ?? overrides?.title ?? usual.title,
    message: words?.message ?? overrides?.message ?? usual.message,
  };
}
