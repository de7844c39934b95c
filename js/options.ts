// The shapes of options. What their values may mean is checked in Rust.

/** A test of a value, and the words that finish "must be". */
export type Shape = readonly [fits: (value: unknown) => boolean, expected: string];

export type Shapes<Options> = { readonly [Name in keyof Options]-?: Shape };

/** An error with a stable `code`. */
export function codedError(code: string, message: string): Error {
  return Object.assign(new Error(`softland: ${message}`), { code });
}

/** Names the field and never repeats its value, which may be a secret. */
export function optionError(field: string, problem: string): Error {
  return Object.assign(codedError("invalid_option", `${field} ${problem}`), { field });
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const TEXT: Shape = [(value) => typeof value === "string", "a string"];
export const BOOLEAN: Shape = [(value) => typeof value === "boolean", "true or false"];
export const FUNCTION: Shape = [(value) => typeof value === "function", "a function"];
export const OBJECT: Shape = [isRecord, "an object"];
export const ANYTHING: Shape = [() => true, ""];
export const DURATION: Shape = [(value) => typeof value === "number" && value >= 0, "a number from 0 up"];
export const COUNT: Shape = [
  (value) => value === Infinity || (Number.isInteger(value) && (value as number) > 0),
  "a whole number from 1 up",
];
export const TEXTS: Shape = [
  (value) => Array.isArray(value) && value.every((item) => item === undefined || typeof item === "string"),
  "a list of strings",
];

export function oneOf(...choices: string[]): Shape {
  return [(value) => choices.includes(value as string), `one of "${choices.join('", "')}"`];
}

export function having(method: string, name: string): Shape {
  return [(value) => typeof (value as Record<string, unknown> | null)?.[method] === "function", name];
}

export function checkValue(field: string, value: unknown, [fits, expected]: Shape): void {
  if (!fits(value)) throw optionError(field, `must be ${expected}`);
}

/** Refuses unknown names too: a misspelt `secrets` would hide nothing, in silence. */
export function checkOptions(options: unknown, shapes: Readonly<Record<string, Shape>>, path = ""): void {
  if (!isRecord(options)) throw optionError(path.slice(0, -1) || "options", "must be an object");
  for (const name in options) {
    const shape = Object.hasOwn(shapes, name) ? shapes[name] : undefined;
    if (!shape) throw optionError(path + name, "is not an option");
    if (options[name] !== undefined) checkValue(path + name, options[name], shape);
  }
}
