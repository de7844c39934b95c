// How many harmless messages the sanitizer changes, of those that installed programs ship for translation.
// It reads the installed gettext catalogues, or those under LOCALE_DIR. VERBOSE=1 prints each change.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { redactions, sanitize } from "../pkg/esm/index.js";
import { printTable } from "./measure.js";

const LOCALE_DIR = process.env.LOCALE_DIR ?? "/usr/share/locale";
const LANGUAGES = ["de", "es", "fr", "ja", "zh_CN"];
/** Rules were adjusted after reading what they changed in these. */
const TUNED =
  /^(git|gnupg2|(postgres|psql|libpq5|initdb|plpgsql|pg_\w+)-\d+|Linux-PAM|shadow|wget|coreutils|apt|glib20)\.mo$/;
/** Names of countries, keyboards and file types are no messages, and would only flatter the figure. */
const LISTS = /^(iso_|xkeyboard|shared-mime|xdg-user)/;

/** The English messages of a .mo file, and their translations: https://www.gnu.org/software/gettext/manual/html_node/MO-Files.html */
function readCatalogue(path) {
  const file = readFileSync(path);
  const column = (table, decoder) =>
    Array.from({ length: file.readUInt32LE(8) }, (_, row) => {
      const entry = file.readUInt32LE(table) + 8 * row;
      const start = file.readUInt32LE(entry + 4);
      return decoder.decode(file.subarray(start, start + file.readUInt32LE(entry)));
    });
  // The first row is the header. NUL parts plural forms.
  const decoder = new TextDecoder(/charset=([\w-]+)/.exec(column(16, new TextDecoder())[0])[1]);
  return [12, 16].map((table) =>
    column(table, decoder)
      .slice(1)
      .flatMap((forms) => forms.split("\0")),
  );
}

function messagesOf(isWanted) {
  const messages = new Set();
  for (const folder of LANGUAGES.map((it) => join(LOCALE_DIR, it, "LC_MESSAGES")).filter(existsSync)) {
    for (const name of readdirSync(folder).filter((it) => it.endsWith(".mo") && !LISTS.test(it) && isWanted(it))) {
      for (const text of readCatalogue(join(folder, name)).flat()) messages.add(text);
    }
  }
  return [...messages];
}

/** Help texts name real paths and addresses, which the sanitizer is meant to hide. */
const isPathOrAddress = ({ rule }) => rule === "path" || rule === "email";

const rows = [
  ["Not tuned on", messagesOf((name) => !TUNED.test(name))],
  ["Tuned on", messagesOf((name) => TUNED.test(name))],
].map(([name, texts]) => {
  const changed = texts.filter((text) => sanitize(text) !== text);
  if (process.env.VERBOSE) for (const text of changed) console.log(JSON.stringify([text, sanitize(text)]));
  const others = changed.filter((text) => !redactions(text).every(isPathOrAddress));
  const share = ({ length }) => [length, texts.length && (100 * length) / texts.length];
  return [name, String(texts.length), ...share(changed), ...share(others)];
});
printTable("Harmless messages", [
  ["Catalogues", "Messages", "Changed", "%", "Other than by a path or an e-mail address", "%"],
  ...rows,
]);
