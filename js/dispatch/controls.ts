// What the other entries may do with a dispatcher. Importing this brings neither the dispatcher nor the engine.
import { optionError } from "../options.js";
import type { Settings } from "../settings.js";
import type { SanitizeOptions } from "../types.js";
import type { Problem } from "./delivery.js";
import type { LifeCycle } from "./life-cycle.js";
import type { Call } from "./run-state.js";
import type { Dispatcher } from "./types.js";

/** @internal */
export interface Controls {
  life: LifeCycle;
  settings(): Settings;
  /** From now on, the dispatcher also hides these. */
  hide(more: Pick<SanitizeOptions, "secrets" | "keys" | "patterns">): void;
  begin(): Call;
  problem(): Problem;
  /** Shows a task's failure and sets the state, unless that has just been done for the same `error`. */
  fail(error: unknown, flattened: string, settings: Settings, source?: string): void;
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
