import { flatten } from "../flatten.js";
import { checkValue, codedError, having, optionError } from "../options.js";
import { isResponse } from "../response.js";
import { plainError, rewriteFrame, witnessOf, type RelayOptions, type Witness } from "./events.js";
import { isRelayed, safeHeaders, withEdge } from "./module.js";

/** An event is held until it is complete. A longer one ends the stream with an error. */
const MAX_EVENT_BYTES = 16 << 20;

/** A longer chunk is read in slices, since WebAssembly's memory never shrinks. */
const MAX_SLICE_BYTES = 256 << 10;

const OPENING_BRACE = 0x7b;

function unavailable(): never {
  throw codedError("engine_missing", "WebAssembly could not run, so the stream could not be checked");
}

/** Turns chunks into whole, safe events. It throws rather than pass on what it could not check. */
class EventFilter {
  readonly #witness: Witness;
  #place = 0;
  /** The start of an event, in a buffer that doubles: a list of tiny chunks would cost many times their bytes. */
  #held = new Uint8Array();
  #heldLength = 0;

  constructor(witness: Witness) {
    this.#witness = witness;
  }

  push(chunk: Uint8Array, output: Uint8Array[]): void {
    for (let at = 0; at < chunk.length; at += MAX_SLICE_BYTES) {
      const slice = chunk.subarray(at, at + MAX_SLICE_BYTES);
      const packed = withEdge((edge) => edge.lastEnd(slice, this.#place), unavailable);
      const end = packed >>> 3;
      this.#place = packed & 7;
      if (end > 0 && this.#heldLength > 0) {
        this.#hold(slice.subarray(0, end));
        this.flush(output);
      } else if (end > 0) {
        this.#emit(slice.subarray(0, end), output);
      }
      this.#hold(slice.subarray(end));
      if (this.#heldLength > MAX_EVENT_BYTES) throw codedError("input_too_large", "an event is longer than 16 MiB");
    }
  }

  flush(output: Uint8Array[]): void {
    const events = this.#held.subarray(0, this.#heldLength);
    this.#held = new Uint8Array();
    this.#heldLength = 0;
    this.#emit(events, output);
  }

  #hold(bytes: Uint8Array): void {
    const length = this.#heldLength + bytes.length;
    if (length > this.#held.length) {
      const larger = new Uint8Array(Math.max(length, Math.min(2 * this.#held.length, MAX_EVENT_BYTES)));
      larger.set(this.#held);
      this.#held = larger;
    }
    this.#held.set(bytes, this.#heldLength);
    this.#heldLength = length;
  }

  #emit(events: Uint8Array, output: Uint8Array[]): void {
    const bounds = withEdge((edge) => edge.errorEvents(events), unavailable);
    let copied = 0;
    for (let at = 0; at < bounds.length; at += 2) {
      const [start, end] = [bounds[at] as number, bounds[at + 1] as number];
      const safe = rewriteFrame(new TextDecoder().decode(events.subarray(start, end)), this.#witness);
      if (start > copied) output.push(events.subarray(copied, start));
      output.push(new TextEncoder().encode(safe));
      copied = end;
    }
    if (events.length > copied) output.push(events.subarray(copied));
  }
}

function filterBytes(
  source: ReadableStream<Uint8Array>,
  witness: Witness,
  isNdjson?: true,
): ReadableStream<Uint8Array> {
  const reader = source.getReader();
  const filter = new EventFilter(witness);
  let isLines: boolean | undefined = isNdjson;
  let isCancelled = false;

  /** Reads until there is something to pass on. Returns whether the stream is over. */
  async function fill(output: Uint8Array[]): Promise<boolean> {
    try {
      while (output.length === 0) {
        const { done, value } = await reader.read();
        if (done) return (filter.flush(output), true);
        if (!ArrayBuffer.isView(value)) throw optionError("source", "must give its chunks as Uint8Array");
        if (value.length > 0) isLines ??= value[0] === OPENING_BRACE;
        filter.push(value, output);
      }
      return false;
    } catch (error) {
      if (isCancelled) return true;
      // A stream that merely stopped could pass for a finished answer.
      const payload = plainError(witness(error));
      output.push(new TextEncoder().encode(isLines ? `${payload}\n` : `event: error\ndata: ${payload}\n\n`));
      reader.cancel(error).catch(() => undefined);
      return true;
    }
  }

  return new ReadableStream(
    {
      async pull(controller) {
        const output: Uint8Array[] = [];
        const isOver = await fill(output);
        if (isCancelled) return;
        for (const bytes of output) controller.enqueue(bytes);
        if (isOver) controller.close();
      },
      cancel(reason) {
        isCancelled = true;
        return reader.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
}

/**
 * A successful response with the error events of its SSE or NDJSON body rewritten, and without upstream's revealing
 * headers. Any other response is returned as it is, for `withErrors`.
 */
export function filterStream(response: Response, options?: RelayOptions): Response;
/** The bytes of an SSE or NDJSON stream, with only its error events rewritten. */
export function filterStream(stream: ReadableStream<Uint8Array>, options?: RelayOptions): ReadableStream<Uint8Array>;
export function filterStream(
  source: Response | ReadableStream<Uint8Array>,
  options: RelayOptions = {},
): Response | ReadableStream<Uint8Array> {
  const witness = witnessOf(options);
  if (!isResponse(source)) {
    checkValue("source", source, having("getReader", "a Response or a ReadableStream"));
    return filterBytes(source, witness);
  }
  if (!source.ok) return source;
  const { url, headers, status, body } = source;
  const type = headers.get("content-type") ?? "";
  // Audio and images have no events, and might never reach a line break.
  const isText = /^$|^\s*text\/|json/i.test(type);
  return new Response(body && isText ? filterBytes(body, witness, /json/i.test(type) || undefined) : body, {
    status,
    headers: safeHeaders(headers, false, isRelayed(flatten({ url, headers }), true)),
  });
}
