// The engine's answers, as values.
import type { Diagnosis, Finding, StackFrame } from "../reading/types.js";
import type { Settings } from "../settings.js";
import { RUN_STATES } from "../vocabulary.js";
import { withEngine } from "./settings.js";

/** @internal */
export function readError(flattened: string, settings: Settings): Diagnosis | undefined {
  return withEngine(
    settings,
    (engine, instance) => JSON.parse(engine.readError(instance.input, instance.write(flattened))),
    () => undefined,
  );
}

/** @internal */
export function readFrame(text: string, settings: Settings): Finding | null | undefined {
  return withEngine(
    settings,
    (engine, instance) => {
      const answer = engine.readFrame(instance.input, instance.write(text));
      if (answer === 0) return null;
      if (answer > 0) return { state: RUN_STATES[answer - 1] };
      return { state: RUN_STATES[~answer - 1], error: JSON.parse(instance.input.takeDiagnosis()) };
    },
    () => undefined,
  );
}

/** @internal */
export function stackFrames(stack: string, settings: Settings): StackFrame[] {
  return withEngine(
    settings,
    (engine, instance) => JSON.parse(engine.stackFrames(instance.input, instance.write(stack))),
    () => [],
  );
}

/** @internal The text, sanitized and then cut. */
export function excerpt(text: string, characters: number, settings: Settings): string | undefined {
  return withEngine(
    settings,
    (engine, instance) => engine.excerpt(instance.input, instance.write(text), characters),
    () => undefined,
  );
}
