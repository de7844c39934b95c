// Cuts bytes into server-sent events, or else into lines. It is the client's counterpart of src/protocols/split.rs.
import { MAX_FRAME_LENGTH, safely } from "../flatten.js";
import { codedError } from "../options.js";
import { DATA_STREAM, SSE } from "../protocols/packets.js";

export interface StreamEvent {
  value: unknown;
  /** False for plain text, which is the model's own and can say anything. */
  isFramed: boolean;
  /** It is JSON in a body that calls itself plain text, so a model may only have quoted it. */
  isQuoted?: boolean;
  /** It is part of a text/plain answer, which has no end marker. */
  isProse?: boolean;
  /** The stream closed before this event's line end, or its blank line. */
  isUnterminated?: boolean;
}

const LINES = /(?!$)[^\r\n]*(\r\n?|\n)?/g;

/** NDJSON, or the AI SDK's older data stream. */
const isJsonLine = (line: string): boolean => line.startsWith("{") || DATA_STREAM.test(line);

/** Servers often leave out the last line end, so only a payload that is missing or broken shows a cut. */
function isWhole(event: string): boolean {
  const [, payload = ""] = /^(?:data:|error:|[\da-k]:|(?=\{))([^\r\n]*)/m.exec(event) ?? [];
  const text = payload.trim();
  return /^["{[]/.test(text) ? text === "[DONE]" || safely(() => JSON.parse(text)) !== undefined : text !== "";
}

export class EventCutter {
  readonly #decoder = new TextDecoder();
  /** The whole lines of the server-sent event under way. */
  #event = "";
  #line = "";
  /** A carriage return that ended a chunk, and may be half of a CRLF. */
  #pending = "";
  #hasLoneCr = false;
  /** By its first line. A body that opens as plain text stays that, whatever it quotes later. */
  #framing: "sse" | "json" | "text" | undefined;
  readonly #isPlainText: boolean;

  constructor(contentType: string) {
    this.#isPlainText = /^text\/plain/i.test(contentType);
    if (/event-stream/i.test(contentType)) this.#framing = "sse";
    else if (/json/i.test(contentType)) this.#framing = "json";
  }

  #isSse(line: string): boolean {
    return this.#framing !== "text" && SSE.test(line);
  }

  #eventOf(value: string): StreamEvent {
    const isFramed = this.#framing !== "text" && (SSE.test(value) || isJsonLine(value) || !value.trim());
    if (value.trim()) this.#framing ??= isFramed ? (SSE.test(value) ? "sse" : "json") : "text";
    const isProse = this.#isPlainText && this.#framing === "text";
    return { value, isFramed, isProse, isQuoted: this.#isPlainText && value.startsWith("{") };
  }

  *push(bytes: ArrayBufferView): Generator<StreamEvent, void> {
    const text = this.#pending + this.#decoder.decode(bytes, { stream: true });
    // Once a stream has shown that its lines end so, waiting would only make each event late.
    this.#hasLoneCr = /\r[^\n]/.test(text) || (this.#hasLoneCr && !text.includes("\n"));
    this.#pending = !this.#hasLoneCr && text.endsWith("\r") ? "\r" : "";
    yield* this.#cut(this.#pending ? text.slice(0, -1) : text);
  }

  /** What is left when the stream closes, unless it is half an event. */
  *end(): Generator<StreamEvent, void> {
    yield* this.#cut(this.#pending + this.#decoder.decode());
    const value = this.#event + this.#line;
    const last = this.#eventOf(value);
    const isHalf = (this.#framing === "sse" || last.isFramed) && !last.isQuoted && !isWhole(value);
    if (value && !isHalf) yield { ...last, isUnterminated: true };
  }

  *#cut(text: string): Generator<StreamEvent, void> {
    for (const [piece, lineEnd] of text.matchAll(LINES)) {
      this.#line += piece;
      if (this.#event.length + this.#line.length > MAX_FRAME_LENGTH)
        throw codedError("input_too_large", "an event is too large");
      if (!lineEnd) continue;
      const isBlank = !this.#line.trim();
      const isInEvent = this.#event !== "" || this.#isSse(this.#line);
      const value = this.#event + this.#line;
      this.#line = "";
      this.#event = isInEvent && !isBlank ? value : "";
      if (!this.#event) yield this.#eventOf(value);
    }
  }
}
