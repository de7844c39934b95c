// What a parsed event means, by the same tables as the engine's and with no WebAssembly.
import type { RunState } from "../types.js";
import type { Meaning } from "./meaning.js";
import { matcher } from "./pattern.js";
import { COMMON_FAILURES, FAILURES, LISTED, SCOPES, STATES } from "./tables.js";

export type { Meaning };

export interface EventReading {
  /** Only if it is a failure. */
  meaning?: Meaning;
  /** The object that says so. */
  error?: Record<string, unknown>;
  /** What it says of the run. It is as the event spells it, so it may be no `RunState`. */
  state?: RunState | (string & {});
}

type Row = { failure?: Meaning | "data"; isCommon?: boolean; state?: RunState | "named" };

const matchRows = /* @__PURE__ */ matcher<Row>(() => [
  ...FAILURES.map(([pattern, failure]) => [pattern, { failure }] as const),
  ...COMMON_FAILURES.map(([pattern, failure]) => [pattern, { failure, isCommon: true }] as const),
  ...STATES.map(([pattern, state]) => [pattern, { state }] as const),
]);

const matchListed = /* @__PURE__ */ matcher(() => LISTED.map((pattern) => [pattern, true]));
const matchScopes = /* @__PURE__ */ matcher(() => SCOPES);

/** A server-sent event as its clients hand it on, with the payload's own fields beside. */
export function named(payload: unknown, name: string | undefined): unknown {
  if (!name || name === "message") return payload;
  return { data: payload, ...(typeof payload === "object" && payload), event: name };
}

/** The failure in an event or a list of them, and the state that it announces. Undefined for an ordinary one. */
export function meaningOf(event: unknown, isListed = false): EventReading | undefined {
  if (typeof event !== "object" || event === null) return undefined;
  if (Array.isArray(event)) {
    const readings = event.flatMap((item) => (Array.isArray(item) ? [] : (meaningOf(item, true) ?? [])));
    return readings.find(({ meaning }) => meaning) ?? readings.at(-1);
  }
  const found = matchRows(event);
  if (found.length === 0) return undefined;
  const isRow = isListed && matchListed(event).length === 0;
  const failure = found.find(({ meaning }) => meaning.failure && !(isRow && meaning.isCommon));
  const announcement = found.find(({ meaning }) => meaning.state);
  const state = announcement?.meaning.state === "named" ? String(announcement.value) : announcement?.meaning.state;
  if (!failure || failure.meaning.failure === "data") return state ? { state } : undefined;
  const isUnscoped = failure.meaning.isCommon && failure.meaning.failure === "error";
  const meaning = (isUnscoped && matchScopes(event)[0]?.meaning) || failure.meaning.failure;
  return { meaning, error: failure.holder, state };
}
