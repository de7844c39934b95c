import { controlsOf } from "../dispatch/controls.js";
import type { Request } from "../dispatch/life-cycle.js";
import type { Progress } from "../dispatch/run-state.js";
import type { Dispatcher } from "../dispatch/types.js";
import { safely } from "../flatten.js";
import { isResponse } from "../response.js";
import type { CurrentSettings } from "./shapes.js";

/** @internal How one call of `retry` or `watchStream` keeps its dispatcher's state and notices up to date. */
export interface Follower {
  /** An attempt begins. */
  tries(): void;
  /** Whether the user has signed in since that attempt began. */
  isOutdated(): boolean;
  /** With `progress`, the call is waiting out a rate limit. Without it, the wait is over. */
  waits(progress?: Progress): void;
  succeeds(result?: unknown): void;
  fails(error: unknown, flattened: string): void;
}

/** @internal With `fn`, the call is a request of its own. Without, it is a turn of the conversation. */
export function follow(
  dispatcher: Dispatcher | undefined,
  settings: CurrentSettings,
  source: "retry" | "stream",
  fn?: Request["fn"],
): Follower | undefined {
  if (!dispatcher) return undefined;
  const controls = controlsOf(dispatcher);
  const call = controls.begin();
  let startedAt: number | undefined;
  const requestOf = (outcome: unknown): Request | undefined =>
    fn && { fn, url: isResponse(outcome) ? safely(() => outcome.url) : undefined, isInTask: call.isInTask };
  return {
    tries: () => void (startedAt = performance.now()),
    isOutdated: () => controls.life.isBeforeSignIn(startedAt),
    waits: call.waits,
    succeeds: (result) => call.succeeds(requestOf(result)),
    fails: (error, flattened) =>
      controls.fail(error, { flattened, settings, source, startedAt, request: requestOf(error) }),
  };
}
