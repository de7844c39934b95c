// What the other entries may do with a dispatcher. Importing this brings neither the dispatcher nor the engine.
import { optionError } from "../options.js";
import type { Settings } from "../settings.js";
import type { Channel, SanitizeOptions } from "../types.js";
import type { LifeCycle, Request } from "./life-cycle.js";
import type { Call } from "./run-state.js";
import type { Dispatcher, ErrorContext } from "./types.js";

/** @internal The toast of a problem whose end its owner will learn of, such as a socket's outage. */
export interface LastingToast {
  /** Shows the toast, even if it was dismissed. A different error replaces the one that it shows. */
  show(error: unknown, context?: ErrorContext): void;
  end(): void;
}

/** @internal How a task has failed. */
export interface TaskFailure extends ErrorContext {
  /** What is to be read in place of the error. */
  flattened?: string;
  /** Settings to use instead of the dispatcher's. */
  settings?: () => Settings;
  channel?: Channel;
  request?: Request | undefined;
}

/** @internal */
export interface Controls {
  life: LifeCycle;
  settings(): Settings;
  /** Adds secrets, keys and patterns to those that the dispatcher hides. */
  hide(more: Pick<SanitizeOptions, "secrets" | "keys" | "patterns">): void;
  begin(): Call;
  lastingToast(): LastingToast;
  /** Shows a task's failure and sets the state, unless that has just been done for the same `error`. */
  fail(error: unknown, failure: TaskFailure): void;
  /** As `dispatch`, with other settings. */
  route(frame: string, settings: Settings, source?: string): void;
}

const controls = new WeakMap<Dispatcher, Controls>();

/** @internal */
export function controlsOf(dispatcher: Dispatcher): Controls {
  const found = controls.get(dispatcher);
  if (!found) throw optionError("dispatcher", "must be the result of createDispatcher");
  return found;
}

/** @internal */
export const registerControls = (dispatcher: Dispatcher, own: Controls): void => void controls.set(dispatcher, own);
