// Settings, compiled for the engine. They stay in JavaScript too, so that they outlive a trapped instance.
import type { Shape } from "../options.js";
import { checkedSettings, type Settings } from "../settings.js";
import type { ExplainOptions } from "../types.js";
import type { Classes } from "../wasm/engine.js";
import { withInstance, type Instance } from "./instance.js";

/** Past this many different sets of options, the oldest is freed, and compiled again if it is used again. */
const MAX_ENGINES = 32;

/** @internal Throws for an option that only the engine can judge. */
export function check(settings: Settings): void {
  withEngine(
    settings,
    () => undefined,
    () => undefined,
  );
}

/** @internal For functions that call the engine themselves, and so need no loader. */
export function settingsOf(options: ExplainOptions | undefined, shapes: () => Record<string, Shape>): Settings {
  const settings = checkedSettings(options, shapes);
  if (options) check(settings);
  return settings;
}

function engineOf(instance: Instance, settings: Settings): Classes.Engine {
  const { engines } = instance;
  let engine = engines.get(settings.key);
  if (!engine) {
    engines.set(settings.key, (engine = new instance.api.Engine(settings.json, settings.patterns)));
    for (const [key, oldest] of engines) {
      if (engines.size <= MAX_ENGINES) break;
      engines.delete(key);
      oldest.free();
    }
  }
  return engine;
}

/** @internal Calls `act` with the engine for these settings, or `fallback` if WebAssembly is blocked or traps. */
export function withEngine<Result>(
  settings: Settings,
  act: (engine: Classes.Engine, instance: Instance) => Result,
  fallback: () => Result,
): Result {
  return withInstance((instance) => act(engineOf(instance, settings), instance), fallback);
}
