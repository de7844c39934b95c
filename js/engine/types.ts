// What the rest of the package may ask of the engine. Importing this brings no WebAssembly.
import type { Diagnosis, Finding, StackFrame } from "../reading/types.js";
import type { ExplainOptions } from "../types.js";

/** The default export of `softland/engine`. */
export interface Engine {
  /** Compiles the WebAssembly without blocking the page. A dispatcher calls it. */
  compile(): Promise<void>;
  /** @internal False if WebAssembly is blocked. It compiles at once if that has not been done. */
  isAvailable(): boolean;
  /** @internal Throws for an option that only the engine can judge. */
  check(settings: Settings): void;
  /** @internal Undefined after a trap. */
  readError(flattened: string, settings: Settings): Diagnosis | undefined;
  /** @internal Null for an ordinary frame, and undefined after a trap. */
  readFrame(text: string, settings: Settings): Finding | null | undefined;
  /** @internal */
  stackFrames(stack: string, settings: Settings): StackFrame[];
  /** @internal "[unavailable]" after a trap. */
  sanitize(text: string, settings: Settings): string;
  /** @internal "[unavailable]" after a trap. */
  scrub(value: unknown, settings: Settings): unknown;
}

/** @internal An engine that is here, on its way, or never coming. */
export interface EngineLoader {
  /** The engine, if it can run now. */
  current(): Engine | undefined;
  /**
   * Undefined if there is nothing to wait for. Otherwise it starts the load, and resolves when that has ended or after
   * a second. It never rejects.
   */
  wait(): Promise<void> | undefined;
  /** As `wait`, with no limit of time. */
  loaded(): Promise<void> | undefined;
}

/** Options that have been checked. */
export interface Settings extends Pick<ExplainOptions, "locale" | "patterns" | "audience" | "codes" | "kinds"> {
  /** Equal for equal options. */
  readonly key: string;
  /** The options that are plain data. */
  readonly json: string;
  /** @internal The engine that is to read errors. */
  readonly loader: EngineLoader;
}
