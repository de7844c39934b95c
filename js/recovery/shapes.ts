// Shapes of the options that several parts of this entry take.
import { layered } from "../combine.js";
import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher } from "../dispatch/types.js";
import type { EngineLoader } from "../engine/types.js";
import { COUNT, having, isRecord, type Shape } from "../options.js";
import { readingSettings } from "../reading/settings.js";
import { checkedSettings, explainShapes, type Settings } from "../settings.js";
import type { ExplainOptions } from "../types.js";

export const POSITIVE: Shape = [(value) => typeof value === "number" && value > 0, "a number above 0"];
export const QUEUE_LENGTH: Shape = [(value) => value === 0 || COUNT[0](value), "a whole number from 0 up"];
export const SIGNAL = /* @__PURE__ */ having("throwIfAborted", "an AbortSignal");
export const DISPATCHER: Shape = [(value) => Boolean(controlsOf(value as Dispatcher)), ""];

type Classifying = ExplainOptions & { dispatcher?: Dispatcher };

/** Asked at each failure, since a dispatcher's language can change. */
export type CurrentSettings = () => Settings;

/**
 * @internal Makes a function that checks options, which may include those of `explain`, and gives the settings to read
 * errors with: their own, on top of their dispatcher's. `loader` stands in where there is no dispatcher.
 */
export function optionsChecker(
  ownShapes: () => Record<string, Shape>,
): (options: Classifying, loader: EngineLoader) => CurrentSettings {
  let own: Map<string, Shape> | undefined;

  /** Also words the refusal of a bad option. */
  function compile(options: Classifying, loader: EngineLoader): CurrentSettings {
    const base = options?.dispatcher && controlsOf(options.dispatcher).settings;
    const settings = readingSettings(
      options,
      () => ({ ...explainShapes(), ...ownShapes() }),
      base ? base().loader : loader,
    );
    return () => (base ? layered(base(), settings) : settings);
  }

  // Most calls have no options of `explain`, and a call that succeeds should not pay for compiling none.
  return (options, loader) => {
    own ??= new Map(Object.entries(ownShapes()));
    if (!isRecord(options)) return compile(options, loader);
    for (const name in options) {
      const shape = own.get(name);
      const value = options[name];
      if (!shape || (value !== undefined && !shape[0](value))) return compile(options, loader);
    }
    const { dispatcher } = options as Classifying;
    return dispatcher ? controlsOf(dispatcher).settings : () => checkedSettings(undefined, explainShapes, loader);
  };
}
