// Follows a stream's events to its end, and throws if it fails or is cut. Only structure decides.
import { flatten, flattenError, isError, safely, textOf } from "../flatten.js";
import { codedError } from "../options.js";
import { meaningOf } from "../protocols/index.js";
import { packetOf } from "../protocols/packets.js";
import { choicesOf, positionOf, type Position } from "../protocols/position.js";
import { noticeOf } from "../reading/read.js";
import type { Settings } from "../settings.js";
import type { StreamEvent } from "./event-cutter.js";

/** Past this many events that are held back before the first output, they are delivered. */
const MAX_HELD = 64;

const interruption = (): Error => codedError("stream_interrupted", "the stream closed before its end");

/** @internal Apps print `message`, so it is sanitized, or left out if there is no engine to do that. */
export function safeError(words: string, settings: Settings): Error {
  return new Error(settings.loader.current()?.sanitize(words, settings) ?? "The stream failed.");
}

function read({ value, isFramed }: StreamEvent): { event: unknown; position?: Position; payload?: string } {
  if (!isFramed) return { event: undefined };
  if (typeof value !== "string") return { event: value, position: safely(() => positionOf(value)) };
  const { name = "", payload = "", event = undefined } = packetOf(value) ?? {};
  const position = payload.trim() === "[DONE]" ? "end" : name || payload.trim() ? positionOf(event) : "idle";
  return { event, position, payload };
}

/** The app's `codes` may say that an error is only a tool's, after which the run goes on. */
function isOwnToolError(error: unknown, settings: Settings): boolean {
  if (!settings.codes) return false;
  const { kind, code = "" } = noticeOf(flatten(error), settings);
  return kind === "tool" && Object.keys(settings.codes).some((it) => it.toLowerCase() === code.toLowerCase());
}

/** The error that an event is, if it ends the answer early. */
function errorIn(
  { value, isQuoted }: StreamEvent,
  { event, position, payload }: ReturnType<typeof read>,
  settings: Settings,
): Error | undefined {
  if (safely(() => isError(value))) return value as Error;
  const { meaning, error } = (!isQuoted && safely(() => meaningOf(event))) || {};
  if (meaning && meaning !== "failed-step" && meaning !== "survivable-error" && !isOwnToolError(error, settings)) {
    const isText = payload !== undefined && !/^\s*[{[]/.test(payload);
    const words = isText ? (safely(() => JSON.parse(payload)) ?? payload) : error;
    return Object.assign(safeError(textOf(words), settings), { error: words, cause: value });
  }
  if (position === "cut") return interruption();
  if (position !== "abort") return undefined;
  // Somebody has pressed Stop, unless the server says that its time was up.
  return /time(d )?out/i.test(textOf(value))
    ? new DOMException("The server's time for the answer was up.", "TimeoutError")
    : new DOMException("The server aborted the answer.", "AbortError");
}

/** Whether the answer is complete so far. */
class Completion {
  #hasMarker = false;
  /** The finish reason of each choice seen. */
  readonly #reasons = new Map<number, unknown>();

  add(event: unknown, position: Position | undefined): void {
    const choices = safely(() => choicesOf(event)) ?? [];
    // An agent's stream may hold several answers. A choice also comes again after its finish, but then with no output.
    const isReopened = position === "start" || (choices.length > 0 && !position);
    this.#hasMarker = position === "end" || (this.#hasMarker && !isReopened);
    for (const [index, reason] of choices)
      this.#reasons.set(index, reason || (!isReopened && this.#reasons.get(index)));
  }

  get isComplete(): boolean {
    return this.#hasMarker || (this.#reasons.size > 0 && [...this.#reasons.values()].every(Boolean));
  }

  /** After a call of a tool, more may have been due. */
  get isFinal(): boolean {
    return this.#hasMarker || (this.isComplete && ![...this.#reasons.values()].some((it) => /_calls?$/.test(`${it}`)));
  }
}

/** @internal Delivers nothing before the first output, and throws if an event ends the run or the end never comes. */
export async function* checked<Event>(
  events: AsyncIterable<StreamEvent>,
  { isEnd, signal }: { isEnd?: (event: Event) => boolean; signal?: AbortSignal },
  settings: () => Settings,
): AsyncGenerator<Event, void> {
  const completion = new Completion();
  let held: Event[] | undefined = [];
  let hasEnded = false;
  /** `isEnd` has returned false at least once, so it is a real test and not `() => true`. */
  let isEndARealTest = false;
  let failure: Error | undefined;
  try {
    for await (const item of events) {
      const value = item.value as Event;
      const reading = read(item);
      if ((failure = errorIn(item, reading, settings()))) throw failure;
      completion.add(reading.event, reading.position);
      hasEnded = isEnd ? hasEnded || isEnd(value) : item.isProse === true || completion.isComplete;
      isEndARealTest ||= !hasEnded;
      if (item.isUnterminated && !hasEnded) break;
      const isOutput = hasEnded || (reading.position !== "start" && reading.position !== "idle");
      if (!held) yield value;
      // Keep-alives can go on for minutes, and nothing is lost with them.
      else if (held.length >= MAX_HELD && !isOutput && reading.position === "idle") continue;
      else if (held.push(value) > MAX_HELD || isOutput) {
        yield* held;
        held = undefined;
      }
    }
  } catch (error) {
    // A connection that breaks after a real end has lost nothing.
    const isFinal = hasEnded && (isEnd ? isEndARealTest : completion.isFinal);
    if (!isFinal || failure || signal?.aborted || noticeOf(flattenError(error), settings()).kind !== "network")
      throw error;
  }
  if (!hasEnded) throw interruption();
}
