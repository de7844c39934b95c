// Where an event that is no failure stands in its stream.
import { isRecord } from "../options.js";
import { matcher } from "./pattern.js";
import { ABORTS, CUTS, ENDS, IDLE, STARTS } from "./tables.js";

/** src/protocols/table.rs explains each. Any other event is output. */
export type Position = "cut" | "abort" | "end" | "start" | "idle";

const match = /* @__PURE__ */ matcher(() =>
  Object.entries({ cut: CUTS, abort: ABORTS, end: ENDS, start: STARTS, idle: IDLE }).flatMap(([position, patterns]) =>
    patterns.map((pattern) => [pattern, position as Position] as const),
  ),
);

/** Where the protocols put a piece of the answer. */
const PIECES = ["choices", "candidates", "delta", "text", "content", "message", "response", "thinking"];

/** What stands beside a piece, and is none of it. */
const BESIDE_A_PIECE = /^(index|role|type|(native_)?finish_?reason|content_filter_results|safetyRatings)$/i;

/** Deep enough for Gemini's `candidates[].content.parts[].text`. */
function isBlank(value: unknown, depth = 5): boolean {
  if (typeof value !== "object" || value === null) return (value ?? "") === "";
  return depth > 0 && Object.entries(value).every(([key, it]) => BESIDE_A_PIECE.test(key) || isBlank(it, depth - 1));
}

/** An event that has places for a piece of the answer, and nothing in them, is idle. */
export function positionOf(event: unknown): Position | undefined {
  if (!isRecord(event)) return undefined;
  const pieces = PIECES.filter((key) => key in event);
  return (
    match(event)[0]?.meaning ?? (pieces.length > 0 && pieces.every((key) => isBlank(event[key])) ? "idle" : undefined)
  );
}

/** The index and the finish reason of each answer in an event of OpenAI's chat or of Gemini. */
export function choicesOf(event: unknown): [index: number, reason: unknown][] {
  const list = isRecord(event) && (event.choices ?? event.candidates);
  // A byte bounds what the reader of a stream has to remember.
  return Array.isArray(list)
    ? list.filter(isRecord).map((it) => [Number(it.index) & 255, it.finish_reason ?? it.finishReason])
    : [];
}
