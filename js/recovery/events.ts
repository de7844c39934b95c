// Reads any stream as whole events.
import { MAX_FRAME_LENGTH } from "../engine/instance.js";
import { safely } from "../flatten.js";
import { codedError, optionError } from "../options.js";
import { isResponse } from "../response.js";
import { abortable } from "../timers.js";

export type Source<Item> = Response | ReadableStream<Item> | AsyncIterable<Item>;

export interface StreamEvent {
  value: unknown;
  /** False for plain text, which is the model's own and can say anything. */
  isFramed: boolean;
}

const SSE_LINE = /^(data|event|id|retry)?:/;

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

/** Cuts bytes into server-sent events, or else into lines. Called without bytes, it gives up what is left. */
function eventCutter(): (bytes?: ArrayBufferView) => Iterable<StreamEvent> {
  const decoder = new TextDecoder();
  let event = "";
  let line = "";
  return function* (bytes) {
    for (const piece of decoder.decode(bytes, { stream: Boolean(bytes) }).split(/(?<=\n)/)) {
      line += piece;
      if (event.length + line.length > MAX_FRAME_LENGTH) throw codedError("input_too_large", "an event is too large");
      if (bytes && !piece.endsWith("\n")) continue;
      const isOpen = bytes && (event ? line.trim() !== "" : SSE_LINE.test(line));
      [event, line] = [event + line, ""];
      if (isOpen || !event) continue;
      yield { value: event, isFramed: SSE_LINE.test(event) || event.startsWith("{") };
      event = "";
    }
  };
}

/** The source is cancelled when the reading stops, for whatever reason. */
export async function* eventsOf(source: Source<unknown>, signal: AbortSignal): AsyncGenerator<StreamEvent, void> {
  const iterator = iteratorOf(source);
  const cut = eventCutter();
  try {
    for (;;) {
      const { done, value } = await abortable(iterator.next(), signal);
      if (done) return yield* cut();
      if (ArrayBuffer.isView(value)) yield* cut(value);
      else yield { value, isFramed: typeof value === "object" };
    }
  } finally {
    // Not awaited: a generator that is stuck would never answer.
    safely(() => iterator.return?.().catch(() => undefined));
  }
}
