// Tells errors from ordinary frames, by the protocols' tables.
import { MAX_FRAME_LENGTH, decodeBytes, flattenError, isPlain, safely } from "../flatten.js";
import { nameIn } from "../names.js";
import { meaningOf, type Meaning } from "../protocols/index.js";
import { SSE, packetOf } from "../protocols/packets.js";
import type { Settings } from "../settings.js";
import type { RunState } from "../types.js";
import { RUN_STATES } from "../vocabulary.js";
import { diagnose } from "./basic.js";
import type { Finding, Scope } from "./types.js";

const SCOPES: Partial<Record<Meaning, Scope>> = { error: "app", "failed-step": "tool" };

/** @internal A text to read, which is empty if the frame is too large, or the state that is all that it holds. */
export type Frame = string | { state: RunState };

/** @internal Undefined if the frame cannot matter. */
export function frameOf(frame: unknown): Frame | undefined {
  const text = typeof frame === "string" ? frame : decodeBytes(frame);
  if (text !== undefined) return text.length > MAX_FRAME_LENGTH ? "" : text || undefined;
  if (typeof frame !== "object" || frame === null) return undefined;
  // Flattening costs far more than a look at the tables. An event object keeps its fields where they cannot see.
  const reading = safely(() => (isPlain(frame) || Array.isArray(frame)) && (meaningOf(frame) ?? null));
  if (reading === null) return undefined;
  const state = reading && !reading.meaning && nameIn(RUN_STATES, reading.state);
  return state ? { state } : flattenError(frame);
}

/** @internal Without the engine: what a parsed event holds. */
export function inEvent(event: unknown, settings: Settings, isStreamed = false): Finding | undefined {
  const { meaning, error, state } = meaningOf(event) ?? {};
  const finding = { state: nameIn(RUN_STATES, state) };
  if (!meaning) return finding.state && finding;
  const scope = SCOPES[meaning] ?? "conversation";
  const diagnosis = diagnose(error, isStreamed && scope === "app" ? "conversation" : scope, settings, finding.state);
  diagnosis.sparesTheRun ||= meaning === "survivable-error";
  return { ...finding, error: diagnosis };
}

/** @internal Without the engine: the first error and the last state in a frame, which may hold several events. */
export function inText(text: string, settings: Settings): Finding | undefined {
  const frame = text.trim();
  const isSse = SSE.test(frame);
  // In NDJSON every value begins a line, which no part of an indented value does.
  const events = frame.split(isSse ? /(?:\r\n|\r(?!\n)|\n){2}/ : /\n(?=\{|[\da-k]:)/);
  let all: Finding | undefined;
  for (const event of events) {
    const isStreamed = isSse || events.length > 1 || event[1] === ":";
    const finding = inEvent(packetOf(event)?.event, settings, isStreamed);
    if (finding) all = { error: all?.error ?? finding.error, state: finding.state ?? all?.state };
  }
  return all;
}
