import { controlsOf } from "../dispatch/controls.js";
import type { Call } from "../dispatch/run-state.js";
import type { Dispatcher } from "../dispatch/types.js";
import type { CurrentSettings } from "./shapes.js";

/** @internal How one call of `retry` or `watchStream` keeps its dispatcher's state and notices up to date. */
export interface Follower extends Call {
  fails(error: unknown, flattened: string): void;
}

/** @internal */
export function follow(
  dispatcher: Dispatcher | undefined,
  settings: CurrentSettings,
  source: "retry" | "stream",
): Follower | undefined {
  if (!dispatcher) return undefined;
  const controls = controlsOf(dispatcher);
  return { ...controls.begin(), fails: (error, flattened) => controls.fail(error, flattened, settings(), source) };
}
