// Reads the patterns of the protocols' tables, which src/protocols/pattern.rs describes, on parsed events.

type Fields = Record<string, unknown>;

/** Where a pattern holds: the value of its last condition, and the object that has it. */
export interface Found {
  holder: Fields;
  value: unknown;
}

interface Condition {
  isNegated: boolean;
  /** The folded names of each step. `*` folds to the empty name. */
  steps: string[][];
  accepts(value: unknown): boolean;
}

/** A tree of the paths in each pattern's first condition, with the numbers of the patterns at its ends. */
interface Index {
  fields: Map<string, Index>;
  ends: [number: number, condition: Condition][];
  /** Those of `ends` that accept a text. An event's type comes again and again. */
  byLabel: Map<unknown, number[]>;
}

const MAX_LABEL_LENGTH = 96;

/** Past this many remembered answers, all are forgotten. */
const MAX_REMEMBERED = 512;

const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;

const isLabel = (value: unknown): boolean => !isObject(value) && String(value).length <= MAX_LABEL_LENGTH;

function remember<Answer>(answers: Map<unknown, Answer>, question: unknown, answer: Answer): Answer {
  if (answers.size >= MAX_REMEMBERED) answers.clear();
  if (isLabel(question)) answers.set(question, answer);
  return answer;
}

const folded = new Map<string, string>();

const fold = (name: string): string =>
  folded.get(name) ?? remember(folded, name, name.toLowerCase().replace(/[^a-z\d\x80-\uffff]/g, ""));

function hasContent(value: unknown, depth = 3): boolean {
  // An `Error` lists no fields, but it has a name.
  if (isObject(value))
    return depth === 0 || [value.name, ...Object.values(value)].some((item) => hasContent(item, depth - 1));
  const label = String(value ?? "");
  return (
    !isLabel(label) ||
    (label !== "" && !/^(00?|200|false|null|nil|none|na|ok|success(ful)?|succeeded|noerrors?)$/.test(fold(label)))
  );
}

const isFilled = (value: unknown): boolean =>
  typeof value === "number" ? value >= 400 && value < 600 : hasContent(value);

function valueTest(wanted: string): (value: unknown) => boolean {
  if (wanted === "{}") return (value) => isObject(value) && !Array.isArray(value);
  const source = wanted.replace(
    /./g,
    (it) => ({ "*": "\\S*", "#": "\\d", "@": "[A-Z]" })[it] ?? `[${it.toLowerCase()}${it.toUpperCase()}]`,
  );
  const wildcard = /[*#@]/.test(wanted) ? new RegExp(`^${source}$`) : undefined;
  return (value) => isLabel(value) && (wildcard?.test(String(value)) ?? fold(String(value)) === fold(wanted));
}

function conditionOf(source: string): Condition {
  const [path = "", values] = source.split("=");
  const tests = values?.split("|").map(valueTest) ?? [path.endsWith("?") ? (value) => value !== undefined : isFilled];
  return {
    isNegated: path.startsWith("!"),
    steps: path.split(".").map((step) => step.split("|").map(fold)),
    accepts: (value) => tests.some((test) => test(value)),
  };
}

function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*\{/.test(value) ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}

function follow(holder: unknown, condition: Condition, depth = 0): Found | undefined {
  const names = condition.steps[depth] as string[];
  if (!isObject(holder)) return undefined;
  for (const [key, value] of Object.entries(holder)) {
    if (names[0] && !names.includes(fold(key))) continue;
    const isLast = depth + 1 === condition.steps.length;
    const found = isLast ? condition.accepts(value) && { holder, value } : follow(parsed(value), condition, depth + 1);
    if (found) return found;
  }
  return undefined;
}

function find(event: Fields, pattern: string): Found | undefined {
  let found: Found | undefined;
  for (const source of pattern.split(" ")) {
    if (source === "(alone)") {
      if (Object.keys(event).length !== 1) return undefined;
      continue;
    }
    const condition = conditions.get(source) ?? conditionOf(source);
    conditions.set(source, condition);
    const here = follow(event, condition);
    if (!here !== condition.isNegated) return undefined;
    found = here ?? found;
  }
  return found;
}

const conditions = new Map<string, Condition>();

const newIndex = (): Index => ({ fields: new Map(), ends: [], byLabel: new Map() });

function add(index: Index, number: number, condition: Condition, depth = 0): void {
  const names = condition.steps[depth];
  if (!names) index.ends.push([number, condition]);
  for (const name of names ?? []) {
    const field = index.fields.get(name) ?? newIndex();
    index.fields.set(name, field);
    add(field, number, condition, depth + 1);
  }
}

function visit({ fields, ends, byLabel }: Index, value: unknown, candidates: number[]): void {
  if (ends.length > 0) {
    const accepting = (): number[] => ends.flatMap(([number, { accepts }]) => (accepts(value) ? number : []));
    for (const number of byLabel.get(value) ?? remember(byLabel, value, accepting())) {
      if (!candidates.includes(number)) candidates.push(number);
    }
  }
  if (fields.size === 0 || !isObject(value) || ArrayBuffer.isView(value)) return;
  const anyField = fields.get("");
  if (Array.isArray(value)) return anyField && value.forEach((item) => visit(anyField, item, candidates));
  for (const key in value) {
    const field = fields.get(fold(key));
    if (field) visit(field, value[key], candidates);
    if (anyField) visit(anyField, value[key], candidates);
  }
}

/** Makes a function that gives the rows which hold of an event, in their order. It reads an ordinary event once. */
export function matcher<Meaning>(
  rows: () => (readonly [pattern: string, meaning: Meaning])[],
): (event: object) => (Found & { meaning: Meaning })[] {
  let all: ReturnType<typeof rows> | undefined;
  const index = newIndex();
  return (event) => {
    if (!all)
      (all = rows()).forEach(([pattern], number) => add(index, number, conditionOf(pattern.split(" ")[0] as string)));
    const candidates: number[] = [];
    visit(index, event, candidates);
    if (candidates.length === 0) return [];
    return candidates
      .sort((a, b) => a - b)
      .flatMap((number) => {
        const [pattern, meaning] = all?.[number] as [string, Meaning];
        const found = find(event as Fields, pattern);
        return found ? { ...found, meaning } : [];
      });
  };
}
