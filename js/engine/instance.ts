import { compile, instantiate, type Classes } from "../wasm/engine.js";
import { guard } from "./guard.js";
import { textCodecs } from "./utf8.js";

export { MAX_FRAME_LENGTH } from "../flatten.js";

const USUAL_INPUT_BYTES = 64 << 10;

/** One instance of the engine, and all that is lost with it. */
export class Instance {
  readonly api: ReturnType<typeof instantiate>;
  readonly input: Classes.Input;
  /** Compiled options, by their key, oldest first. */
  readonly engines = new Map<string, Classes.Engine>();
  readonly #encoder: Pick<TextEncoder, "encodeInto">;
  readonly #residents = new WeakMap<object, unknown>();
  #input: Uint8Array<ArrayBuffer> = new Uint8Array();
  #words = new Uint32Array();
  #address = 0;
  #capacity = 0;

  constructor(module: WebAssembly.Module) {
    const [Encoder, Decoder] = textCodecs();
    this.api = instantiate(module, Encoder, Decoder);
    this.input = new this.api.Input();
    this.#encoder = new Encoder();
  }

  /** What `owner` keeps in this instance. After a trap it starts afresh. */
  resident<Value>(owner: object, create: (api: Instance["api"]) => Value): Value {
    let value = this.#residents.get(owner) as Value | undefined;
    if (value === undefined) this.#residents.set(owner, (value = create(this.api)));
    return value;
  }

  /** Puts text in the engine's input buffer, and returns its length in bytes. */
  write(text: string): number {
    const input = this.#reserve(text.length);
    const { read, written } = this.#encoder.encodeInto(text, input);
    if (read === text.length) return written;
    const rest = this.#reserve(written + 3 * (text.length - read)).subarray(written);
    return written + this.#encoder.encodeInto(text.slice(read), rest).written;
  }

  /** Has the engine read a flattened error, for `route`, and returns its length in bytes. */
  readError(flattened: string): number {
    const length = this.write(flattened);
    this.input.readError(length);
    return length;
  }

  /** The engine's memory as 32-bit words. Growing the memory empties any earlier view. */
  get words(): Uint32Array {
    return this.#words.length > 0 ? this.#words : (this.#words = new Uint32Array(this.api.memory.buffer));
  }

  #reserve(bytes: number): Uint8Array<ArrayBuffer> {
    const wanted = Math.max(bytes, USUAL_INPUT_BYTES);
    const resizes = wanted > this.#capacity || wanted * 32 < this.#capacity;
    if (resizes) this.#address = this.input.resize((this.#capacity = wanted));
    if (resizes || this.#input.length === 0)
      this.#input = new Uint8Array(this.api.memory.buffer, this.#address, this.#capacity);
    return this.#input;
  }
}

export const withInstance = /* @__PURE__ */ guard(compile, (module) => new Instance(module));

/** Whether WebAssembly runs here. Without it, every answer is a fixed generic notice or placeholder. */
export function engineStatus(): "ready" | "unavailable" {
  return withInstance(
    () => "ready",
    () => "unavailable",
  );
}
