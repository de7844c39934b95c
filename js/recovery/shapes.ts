// Shapes of the options that several parts of this entry take.
import { layered } from "../combine.js";
import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher } from "../dispatch/types.js";
import { explainShapes, settingsOf, type Settings } from "../engine/settings.js";
import { COUNT, having, isRecord, type Shape } from "../options.js";
import type { ExplainOptions } from "../types.js";

export const POSITIVE: Shape = [(value) => typeof value === "number" && value > 0, "a number above 0"];
export const QUEUE_LENGTH: Shape = [(value) => value === 0 || COUNT[0](value), "a whole number from 0 up"];
export const SIGNAL = /* @__PURE__ */ having("throwIfAborted", "an AbortSignal");
export const DISPATCHER: Shape = [(value) => Boolean(controlsOf(value as Dispatcher)), ""];

type Classifying = ExplainOptions & { dispatcher?: Dispatcher };

/** Asked at each failure, since a dispatcher's language can change. */
export type CurrentSettings = () => Settings;

const defaults: CurrentSettings = () => settingsOf(undefined, explainShapes);

/**
 * Makes a function that checks options, which may include those of `explain`, and gives the settings to classify with:
 * their own, on top of their dispatcher's. It loads the engine only if there are settings to compile.
 */
export function optionsChecker(ownShapes: () => Record<string, Shape>): (options: Classifying) => CurrentSettings {
  let own: Map<string, Shape> | undefined;

  /** Also words the refusal of a bad option. */
  function compile(options: Classifying): CurrentSettings {
    const settings = settingsOf(options, () => ({ ...explainShapes(), ...ownShapes() }));
    const { dispatcher } = options;
    return () => (dispatcher ? layered(controlsOf(dispatcher).settings(), settings) : settings);
  }

  return (options) => {
    own ??= new Map(Object.entries(ownShapes()));
    if (!isRecord(options)) return compile(options);
    for (const name in options) {
      const shape = own.get(name);
      const value = options[name];
      if (!shape || (value !== undefined && !shape[0](value))) return compile(options);
    }
    const { dispatcher } = options as Classifying;
    return dispatcher ? controlsOf(dispatcher).settings : defaults;
  };
}
