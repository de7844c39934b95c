import type { EngineLoader } from "../engine/types.js";
import { flattenError } from "../flatten.js";
import { FUNCTION, checkValue } from "../options.js";
import { flattenResponse } from "../response.js";
import type { Settings } from "../settings.js";
import type { Task } from "./attempt.js";
import { eventsOf, type Source } from "./events.js";
import { abortOf, discard, isFailedResponse } from "./failure.js";
import { follow } from "./follower.js";
import { retryChecked, retryShapes, type RetryOptions } from "./retry.js";
import { optionsChecker } from "./shapes.js";
import { checked, safeError } from "./stream-check.js";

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

async function errorOf(response: Response, settings: Settings): Promise<Error> {
  const { body } = JSON.parse(await flattenResponse(response));
  discard(response);
  const { status, headers } = response;
  return Object.assign(safeError(body || `${status}`, settings), { status, headers, body });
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
    if (isFailedResponse(source)) throw await errorOf(source, settings());
    const events = checked(eventsOf(source, attempt.signal), options, settings);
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
