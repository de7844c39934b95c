// Turns any value into JSON for the engine. Nothing that a value does can make this throw or run long.

/** No frame or flattened value is longer. */
export const MAX_FRAME_LENGTH = 32 << 20;

export const TOO_LARGE = "[input too large]";

/** What stands for a whole text when the engine cannot look at it. */
export const UNAVAILABLE = "[unavailable]";

const MAX_DEPTH = 64;

/** Each value counts as this many characters, which also bounds a graph that holds the same objects many times. */
const VALUE_COST = 64;

/** What errors, events and responses keep on their prototypes, or hide from `Object.keys`. */
const HIDDEN_KEYS = [
  "name",
  "message",
  "stack",
  "cause",
  "errors",
  "code",
  "type",
  "reason",
  "error",
  "data",
  "status",
  "statusText",
  "headers",
];

type Fields = Record<string, unknown>;

/** By tag, since `instanceof` fails across frames and test sandboxes. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function isError(value: unknown): value is Error {
  return value instanceof Error || /^(Error|DOMException)$/.test(tagOf(value));
}

export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function isBytes(value: unknown): value is ArrayBuffer | ArrayBufferView {
  return ArrayBuffer.isView(value) || tagOf(value) === "ArrayBuffer";
}

const decoders: Record<string, TextDecoder> = {};

/** Windows tools write UTF-16, and say so with a byte-order mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/** The text of `value`, if it is bytes. Too many are not decoded, and give a blank text that is too long. */
export function decodeBytes(value: unknown): string | undefined {
  return safely(() => {
    if (!isBytes(value)) return undefined;
    if (value.byteLength > MAX_FRAME_LENGTH) return " ".repeat(MAX_FRAME_LENGTH + 1);
    const bytes = ArrayBuffer.isView(value)
      ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
      : new Uint8Array(value);
    const encoding = encodingOf(bytes);
    return (decoders[encoding] ??= new TextDecoder(encoding)).decode(bytes);
  });
}

/** `read()`, or undefined if a getter or a proxy throws. */
export function safely<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The value as JSON, or "" if it is too large. What cannot be read is left out. */
export function flatten(root: unknown): string {
  const ancestors: object[] = [];
  let budget = MAX_FRAME_LENGTH;

  function write(value: unknown): string | undefined {
    budget -= VALUE_COST + (typeof value === "string" ? value.length : 0);
    if (budget < 0) return undefined;
    if (typeof value === "bigint") return `"${value}"`;
    if (typeof value !== "object" || value === null) return JSON.stringify(value) as string | undefined;
    if (ancestors.includes(value)) return '"[circular]"';
    if (ancestors.length >= MAX_DEPTH) return `"${TOO_LARGE}"`;
    ancestors.push(value);
    const json = safely(() => writeObject(value as Fields));
    ancestors.pop();
    return json;
  }

  function writeObject(value: Fields): string | undefined {
    if (Array.isArray(value) || tagOf(value) === "Set") {
      return `[${writeEach(value as unknown as Iterable<unknown>, (item) => write(item) ?? "null")}]`;
    }
    if (isPlain(value)) return writeFields(Object.keys(value), (key) => value[key]);
    if (isBytes(value)) return '"[binary]"';
    if (!isError(value)) {
      if (typeof value.toJSON === "function") return write(value.toJSON());
      // Map, Headers and their kin
      if (typeof value.entries === "function") {
        const map = value as unknown as Map<string, unknown>;
        return writeFields(map.keys(), (key) => map.get(key));
      }
      // Sockets, streams and DOM nodes lead to everything else in the program.
      if (value.pipe ?? value.addEventListener ?? value.addListener) return undefined;
    }
    return writeFields(new Set([...HIDDEN_KEYS, ...Object.keys(value)]), (key) => value[key]);
  }

  function writeFields(keys: Iterable<string>, read: (key: string) => unknown): string {
    return `{${writeEach(keys, (key) => {
      const json = write(safely(() => read(key)));
      budget -= String(key).length;
      return json && `${JSON.stringify(String(key))}:${json}`;
    })}}`;
  }

  function writeEach<Item>(items: Iterable<Item>, writeItem: (item: Item) => string | undefined): string {
    let list = "";
    for (const item of items) {
      const json = writeItem(item);
      if (budget < 0) break;
      if (json) list += list ? `,${json}` : json;
    }
    return list;
  }

  const json = write(root) ?? "null";
  return budget < 0 ? "" : json;
}

/** Any value where a text was expected: an error's own words, the text of bytes, or else its JSON. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return "";
  return safely(() => (isError(value) ? String(value) : decodeBytes(value))) ?? (flatten(value) || TOO_LARGE);
}

/** An error with no name or fields of its own, whose class may be the MCP SDK's: by its name, or since it is minified. */
const isBareSubclass = (error: unknown): boolean =>
  isError(error) &&
  error.name === "Error" &&
  /^(UnauthorizedError\d*|.{1,3})$/.test(error.constructor.name) &&
  Object.keys(error).length === 0;

/** An error as the engine reads it. */
export function flattenError(error: unknown): string {
  const json = flatten(decodeBytes(error) ?? error);
  return json.startsWith("{") && safely(() => isBareSubclass(error)) ? `{"isBareSubclass":true,${json.slice(1)}` : json;
}
