import { createDispatcherWith } from "./dispatch/dispatcher.js";
import type { Dispatcher, DispatcherOptions } from "./dispatch/types.js";
import { BUNDLED } from "./engine/engine.js";

/** Routes errors to the session dialog, toasts and the chat, keeps their notices true, and tracks the run's state. */
export function createDispatcher(options?: DispatcherOptions): Dispatcher {
  return createDispatcherWith(() => BUNDLED, options);
}
