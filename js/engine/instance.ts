import { compile, compileAsync, instantiate, type Classes } from "../wasm/engine.js";
import { guard } from "./guard.js";
import { textCodecs } from "./utf8.js";

const USUAL_INPUT_BYTES = 64 << 10;

/** Up to here, copying ASCII costs less than a call of the encoder. */
const SHORT_TEXT_LENGTH = 32;

/** One instance of the engine, and all that is lost with it. */
export class Instance {
  readonly api: ReturnType<typeof instantiate>;
  readonly input: Classes.Input;
  /** Compiled options, by their key, oldest first. */
  readonly engines = new Map<string, Classes.Engine>();
  readonly #encoder: Pick<TextEncoder, "encodeInto">;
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

  /** Puts text in the engine's input buffer, and returns its length in bytes. */
  write(text: string): number {
    const input = this.#reserve(text.length);
    if (text.length <= SHORT_TEXT_LENGTH) {
      let units = 0;
      for (let at = 0; at < text.length; at++) units |= input[at] = text.charCodeAt(at);
      if (units < 0x80) return text.length;
    }
    const { read, written } = this.#encoder.encodeInto(text, input);
    if (read === text.length) return written;
    const rest = this.#reserve(written + 3 * (text.length - read)).subarray(written);
    return written + this.#encoder.encodeInto(text.slice(read), rest).written;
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

/** The outcome of `precompile`: it gives the module, or throws the refusal again. */
let precompiled: (() => WebAssembly.Module) | undefined;
let precompiling: Promise<void> | undefined;

export const withInstance = /* @__PURE__ */ guard(
  () => (precompiled ?? compile)(),
  (module) => new Instance(module),
);

/** Compiles off the main thread, so that the first call need not. */
export function precompile(): Promise<void> {
  return (precompiling ??= compileAsync().then(
    (module) => void (precompiled = () => module),
    (refusal: unknown) => {
      precompiled = () => {
        throw refusal;
      };
    },
  ));
}

/** Whether WebAssembly runs here. Without it, errors are read as by `softland/client`, and a sanitized text is a placeholder. */
export function engineStatus(): "ready" | "unavailable" {
  return withInstance(
    () => "ready",
    () => "unavailable",
  );
}
