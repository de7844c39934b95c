// Reads any stream as whole events.
import { safely } from "../flatten.js";
import { optionError } from "../options.js";
import { isResponse } from "../response.js";
import { abortable } from "../timers.js";
import { EventCutter, type StreamEvent } from "./event-cutter.js";

export type Source<Item> = Response | ReadableStream<Item> | AsyncIterable<Item>;

/** Safari cannot iterate over a `ReadableStream`. */
function iteratorOf(source: Source<unknown>): AsyncIterator<unknown> {
  const stream = isResponse(source) ? (source.body ?? new Blob().stream()) : source;
  if (typeof (stream as ReadableStream | undefined)?.getReader === "function") {
    const reader = (stream as ReadableStream<unknown>).getReader();
    return {
      next: () => reader.read() as Promise<IteratorResult<unknown>>,
      return: async () => ({ done: true, value: await reader.cancel() }),
    };
  }
  const iterator = (stream as AsyncIterable<unknown> | undefined)?.[Symbol.asyncIterator]?.();
  if (!iterator) throw optionError("open", "must return a Response, a ReadableStream or an async iterable");
  return iterator;
}

/** The source is cancelled when the reading stops, for whatever reason. */
export async function* eventsOf(source: Source<unknown>, signal: AbortSignal): AsyncGenerator<StreamEvent, void> {
  const iterator = iteratorOf(source);
  const cutter = new EventCutter((isResponse(source) && source.headers.get("content-type")) || "");
  try {
    for (;;) {
      const { done, value } = await abortable(iterator.next(), signal);
      if (done) return yield* cutter.end();
      if (ArrayBuffer.isView(value)) yield* cutter.push(value);
      else yield { value, isFramed: typeof value === "object" || value === "" };
    }
  } finally {
    // Not awaited: a generator that is stuck would never answer.
    safely(() => iterator.return?.().catch(() => undefined));
  }
}
