// Codes and the names of kinds are compared without their letter case and punctuation, as in the crate.

export const plainName = (name: string): string => name.replace(/[^a-z\d\x80-\uffff]/gi, "").toLowerCase();

/** The member of `names` that `wanted` spells. */
export function nameIn<Name extends string>(names: readonly Name[], wanted: unknown): Name | undefined {
  if (typeof wanted !== "string") return undefined;
  if (names.includes(wanted as Name)) return wanted as Name;
  const plain = plainName(wanted);
  return names.find((name) => plainName(name) === plain);
}

export function lookUp<Value>(table: Readonly<Record<string, Value>> | undefined, wanted: string): Value | undefined {
  const key = table && nameIn(Object.keys(table), wanted);
  return key ? table[key] : undefined;
}
