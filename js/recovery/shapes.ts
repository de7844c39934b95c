// Shapes of the options that several parts of this entry take.
import { controlsOf } from "../dispatch/dispatcher.js";
import type { Dispatcher } from "../dispatch/types.js";
import { explainShapes, settingsOf, type Settings } from "../engine/settings.js";
import { having, isRecord, type Shape } from "../options.js";
import type { ExplainOptions } from "../types.js";

export const POSITIVE: Shape = [(value) => typeof value === "number" && value > 0, "a number above 0"];
export const SIGNAL = /* @__PURE__ */ having("throwIfAborted", "an AbortSignal");
export const DISPATCHER: Shape = [(value) => Boolean(controlsOf(value as Dispatcher)), ""];

type Classifying = ExplainOptions & { dispatcher?: Dispatcher };

/**
 * Makes a function that checks options, which may include those of `explain`, and gives the settings to classify with:
 * their own, or else their dispatcher's. It loads the engine only if there are settings to compile.
 */
export function optionsChecker(ownShapes: () => Record<string, Shape>): (options: Classifying) => Settings {
  let own: Map<string, Shape> | undefined;
  const allShapes = (): Record<string, Shape> => ({ ...explainShapes(), ...ownShapes() });
  return (options) => {
    own ??= new Map(Object.entries(ownShapes()));
    if (!isRecord(options)) return settingsOf(options, allShapes);
    for (const name in options) {
      const shape = own.get(name);
      const value = options[name];
      // The slower way also words the refusal.
      if (!shape || (value !== undefined && !shape[0](value))) return settingsOf(options, allShapes);
    }
    const { dispatcher } = options as Classifying;
    return dispatcher ? controlsOf(dispatcher).settings() : settingsOf(undefined, allShapes);
  };
}
