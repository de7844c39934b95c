// Turns what a socket delivers into what the engine reads, and passes over ordinary frames cheaply.
import { MAX_FRAME_LENGTH, withInstance, type Instance } from "../engine/instance.js";
import { decodeBytes, flatten, isPlain, safely } from "../flatten.js";

/** As deep as the engine looks into envelopes, and one more for what the last of them holds. */
const MAX_DEPTH = 5;

/** Past this many remembered answers, all are forgotten. */
const MAX_ANSWERS = 512;

const LOOK_CLOSER = 1;

function remembering<Answer>(ask: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    let answer = answers.get(text);
    if (answer === undefined) {
      if (answers.size >= MAX_ANSWERS) answers.clear();
      answer = ask(text);
      if (text.length <= 64) answers.set(text, answer);
    }
    return answer;
  };
}

/** Whether an object could matter, by the engine's word on each field's name and label. */
function objectFilter(instance: Instance): (frame: object) => boolean {
  const { api } = instance;
  const flagMatters = remembering((json) => api.frameMatters(instance.input, instance.write(json)));
  const interestIn = remembering(api.fieldInterest);
  const labelMatters = remembering(api.labelMatters);
  let budget = 0;

  function mayMatter(value: unknown, depth: number): boolean {
    if (typeof value === "string" || typeof value === "number") return labelMatters(String(value));
    if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return false;
    if (--budget < 0) return true;
    if (Array.isArray(value))
      return value.length > budget || value.some((item) => typeof item === "object" && mayMatter(item, depth + 1));
    if (!isPlain(value)) return true;
    for (const key in value) {
      const interest = interestIn(key);
      const field: unknown = interest && value[key as keyof object];
      if (!interest || field === null || field === undefined) continue;
      if (
        interest === LOOK_CLOSER
          ? mayMatter(field, depth + 1)
          : typeof field !== "boolean" || flagMatters(`{"${key}":${field}}`)
      )
        return true;
    }
    return false;
  }

  return (frame) => {
    budget = 10_000;
    return safely(() => mayMatter(frame, 0)) ?? true;
  };
}

/** Without the engine, only the plainest markers can be told from an ordinary frame. */
function looksLikeError(text: string): boolean {
  const parsed = JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  const { error, type, observation, code, reason } = parsed;
  return (
    Boolean(error) || /error$/i.test(type ?? observation) || (code > 1000 && code !== 1005 && reason !== undefined)
  );
}

/** The frame as the engine reads it, or undefined if it is ordinary. It is empty if it is too large. */
export function frameThatMatters(frame: unknown): string | undefined {
  let raw = typeof frame === "string" ? frame : decodeBytes(frame);
  if (raw === undefined) {
    const mayMatter = withInstance(
      (instance) =>
        typeof frame === "object" &&
        frame !== null &&
        instance.resident(objectFilter, () => objectFilter(instance))(frame),
      () => true,
    );
    if (!mayMatter) return undefined;
    raw = flatten(frame);
    if (!raw) return "";
  }
  if (raw.length > MAX_FRAME_LENGTH) return "";
  const matters = withInstance(
    (instance) => instance.api.frameMatters(instance.input, instance.write(raw)),
    () => safely(() => looksLikeError(raw)),
  );
  return matters ? raw : undefined;
}
