import { withInstance } from "../engine/instance.js";
import type { EngineLoader } from "../engine/types.js";
import { flattenError, isError, safely, textOf } from "../flatten.js";
import { FUNCTION, checkValue, codedError } from "../options.js";
import { flattenResponse } from "../response.js";
import type { Task } from "./attempt.js";
import type { StreamEvent } from "./event-cutter.js";
import { eventsOf, type Source } from "./events.js";
import { abortOf, discard, isFailedResponse, wordsOfResponse } from "./failure.js";
import { follow } from "./follower.js";
import { retryChecked, retryShapes, type RetryOptions } from "./retry.js";
import { optionsChecker } from "./shapes.js";

/** Past this many events that are held back before the first output, they are delivered. */
const MAX_HELD = 64;

/** `Reading` of `src/stream.rs`. */
interface Reading {
  part: "preamble" | "output" | "end" | "cut" | "abort" | "failure";
  choices?: { index: number; hasFinished: boolean }[];
  error?: string;
}

export interface WatchStreamOptions<Event> extends RetryOptions {
  /** Whether an event says that the answer is complete. By default the markers of the common model APIs do. */
  isEnd?: (event: Event) => boolean;
}

/** Bytes come as text, an event at a time. */
export type EventOf<Stream> = Stream extends ReadableStream<infer Item> | AsyncIterable<infer Item>
  ? Item extends ArrayBufferView
    ? string
    : Item
  : string;

const checkStreamOptions = /* @__PURE__ */ optionsChecker(() => ({ ...retryShapes(), isEnd: FUNCTION }));

async function errorOf(response: Response): Promise<Error> {
  const flattened = await flattenResponse(response);
  discard(response);
  const { status, headers } = response;
  return Object.assign(new Error(wordsOfResponse(flattened)), { status, headers });
}

function read({ value, isFramed }: StreamEvent): Reading {
  return withInstance<Reading>(
    ({ api }) => (isFramed ? api.readEvent(textOf(value)) : { part: "output" }),
    // With no way to tell, a stream that closes has ended.
    () => ({ part: "end" }),
  );
}

const interruption = (): Error => codedError("stream_interrupted", "the stream closed before its end");

/** The error that an event is, if it ends the answer early. */
function errorIn(value: unknown, { part, error }: Reading): Error | undefined {
  if (safely(() => isError(value))) return value as Error;
  if (part === "failure") return new Error(error || textOf(value).trim(), { cause: value });
  if (part === "cut") return interruption();
  if (part !== "abort") return undefined;
  // Somebody has pressed Stop, unless the server says that its time was up.
  return /time(d )?out/i.test(textOf(value))
    ? new DOMException("The server's time for the answer was up.", "TimeoutError")
    : new DOMException("The server aborted the answer.", "AbortError");
}

/** Makes a test, to give each event to, of whether the end marker has come or every choice has finished. */
function endFinder(): (reading: Reading) => boolean {
  const finished = new Map<number, boolean>();
  let hasMarker = false;
  return ({ part, choices = [] }) => {
    // A choice can come again after its finish, with usage or a filter's verdict.
    for (const { index, hasFinished } of choices) finished.set(index, hasFinished || finished.get(index) === true);
    hasMarker ||= part === "end";
    return hasMarker || (finished.size > 0 && [...finished.values()].every(Boolean));
  };
}

/** Delivers nothing before the first output, and throws if an event ends the run or the end marker never comes. */
async function* checked<Event>(
  events: AsyncIterable<StreamEvent>,
  { isEnd, signal }: WatchStreamOptions<Event>,
): AsyncGenerator<Event, void> {
  const isComplete = endFinder();
  let held: Event[] | undefined = [];
  let hasEnded = false;
  let failure: Error | undefined;
  try {
    for await (const event of events) {
      const value = event.value as Event;
      const reading = read(event);
      if ((failure = errorIn(value, reading))) throw failure;
      hasEnded = isEnd ? hasEnded || isEnd(value) : isComplete(reading);
      if (event.isUnterminated && !hasEnded) break;
      if (!held) yield value;
      else if (held.push(value) >= MAX_HELD || reading.part !== "preamble" || hasEnded) {
        yield* held;
        held = undefined;
      }
    }
  } catch (error) {
    // A connection that breaks after the end marker has lost nothing.
    if (!hasEnded || failure || signal?.aborted) throw error;
  }
  if (!hasEnded) throw interruption();
}

/** @internal `loader` reads the errors if there is no dispatcher. */
export async function* watchStreamWith<Stream extends Source<unknown>>(
  loader: EngineLoader,
  open: Task<Stream>,
  options: WatchStreamOptions<EventOf<Stream>> = {},
): AsyncGenerator<EventOf<Stream>, void> {
  checkValue("open", open, FUNCTION);
  const settings = checkStreamOptions(options, loader);
  const { dispatcher, signal } = options;
  const start: Task<[AsyncGenerator<EventOf<Stream>, void>, IteratorResult<EventOf<Stream>, void>]> = async (
    attempt,
  ) => {
    const source = await open(attempt);
    if (isFailedResponse(source)) throw await errorOf(source);
    const events = checked(eventsOf(source, attempt.signal), options);
    return [events, await events.next()];
  };
  const follower = follow(dispatcher, settings, "stream");
  // The first output ends the waiting, but only the stream's end is a success.
  const untilOutput = follower && { ...follower, succeeds: () => follower.waits() };
  const [events, first] = await retryChecked(start, options, settings, untilOutput);
  let hasFailed = false;
  try {
    if (!first.done) yield first.value;
    for await (const event of events) {
      signal?.throwIfAborted();
      yield event;
    }
  } catch (error) {
    hasFailed = true;
    const flattened = signal?.aborted ? abortOf(signal, settings()).flattened : flattenError(error);
    // Framed as a stream's error event, it goes to the chat, beside the answer that it cut short.
    follower?.fails(error, `{"type":"error","error":${flattened || "{}"}}`);
    throw error;
  } finally {
    if (!hasFailed) follower?.succeeds();
    await events.return();
  }
}
