import { safely } from "./flatten.js";
import { checkValue, isRecord } from "./options.js";
import type { Catalogue } from "./types.js";

/** A header of any length is cut here. */
const MAX_WISHES = 32;

/** People write `zh_cn`, and POSIX `zh_CN.UTF-8`, for `zh-CN`. */
export function cleanTag(tag: string): string {
  return tag
    .trim()
    .replace(/[.@].*/, "")
    .replaceAll("_", "-");
}

/** `Accept-Language` in the order of its weights (RFC 9110, section 12.5.4). */
function wishesIn(header: string): string[] {
  const weighted = header.split(",", MAX_WISHES).map((part) => {
    const [tag = "", weight = "1"] = part.split(/;\s*q\s*=/i);
    return { tag, weight: Number(weight) };
  });
  return weighted
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ tag }) => tag);
}

/**
 * The best of `catalogues` for `navigator.languages` or an `Accept-Language` header. Undefined means English,
 * which is built in: the user prefers it, or none of the catalogues fits.
 */
export function pickLocale(
  catalogues: readonly Catalogue[],
  languages: readonly string[] | string | null | undefined,
): Catalogue | undefined {
  checkValue("catalogues", catalogues, [
    (value) => Array.isArray(value) && value.every(isRecord),
    "a list of catalogues",
  ]);
  const expand = (tag: string): Intl.Locale | undefined => safely(() => new Intl.Locale(cleanTag(tag)).maximize());
  const offers = catalogues.map(({ tag }) => expand(tag));
  const wishes =
    typeof languages === "string"
      ? wishesIn(languages)
      : Array.isArray(languages)
        ? languages.slice(0, MAX_WISHES)
        : [];
  for (const wish of wishes.map(expand)) {
    // The language and script must match, but not the region: pt-PT gets pt-BR, and zh-TW does not get zh-CN.
    const readable = catalogues.filter(
      (_, at) => wish && offers[at]?.language === wish.language && offers[at].script === wish.script,
    );
    const best = readable.find(({ tag }) => expand(tag)?.region === wish?.region) ?? readable[0];
    if (best || wish?.language === "en") return best;
  }
  return undefined;
}
