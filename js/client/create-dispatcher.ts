import { createDispatcherWith } from "../dispatch/dispatcher.js";
import type { Dispatcher, DispatcherOptions } from "../dispatch/types.js";
import { NO_ENGINE, onDemand, type ImportEngine } from "../engine/loader.js";
import { FUNCTION, OBJECT, checkValue } from "../options.js";

export interface ClientOptions extends DispatcherOptions {
  /**
   * `() => import("softland/engine")`, to read raw errors too. It loads when the page is idle, or at the first error
   * that needs it.
   */
  engine?: ImportEngine | undefined;
}

/** The dispatcher of `softland`, without its WebAssembly. By itself it reads softland's verdicts, codes and statuses. */
export function createDispatcher(options: ClientOptions = {}): Dispatcher {
  checkValue("options", options, OBJECT);
  const { engine, ...rest } = options;
  if (engine === undefined) return createDispatcherWith(() => NO_ENGINE, rest);
  checkValue("engine", engine, [FUNCTION[0], '() => import("softland/engine")']);
  return createDispatcherWith((settings) => onDemand(engine, (loaded) => loaded.check(settings())), rest);
}
