// Writes a wasm module as an ASCII string that compresses almost as well as the bytes do.
//
// Base64 shifts bytes across characters, which hides repeats from gzip and costs a third more. Here each byte keeps
// its own spelling: the commonest take one character and the rest take two.

/** `%` to `~`, less what could end a double-quoted string, a template or a script element. */
const SYMBOLS = Array.from({ length: 90 }, (_, index) => String.fromCharCode(37 + index)).filter(
  (it) => !"\\`<".includes(it),
);
const PREFIXES = ["!", "#"];

/** The source of a function that returns `bytes`. */
export function inlineSource(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte] += 1;
  const commonestFirst = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = ["", ...PREFIXES].flatMap((prefix) => SYMBOLS.map((symbol) => prefix + symbol));
  const spellingOf = new Map(commonestFirst.map((byte, rank) => [byte, spellings[rank]]));
  const spell = (values) => Array.from(values, (byte) => spellingOf.get(byte)).join("");

  // The text opens with every byte in order, which teaches the decoder the spellings.
  return `() => {
  const text = "${spell(counts.keys())}${spell(bytes)}";
  const byteOf = new Uint8Array(${(Math.max(...PREFIXES.map((it) => it.charCodeAt(0))) + 1) << 7});
  const bytes = new Uint8Array(${bytes.length});
  for (let at = 0, index = -256; at < text.length; index++) {
    let code = text.charCodeAt(at++);
    if (code < 37) code = (code << 7) | text.charCodeAt(at++);
    if (index < 0) byteOf[code] = index + 256;
    else bytes[index] = byteOf[code];
  }
  return bytes;
}`;
}
