// When the uploader runs. A worker ends a request's promises and timers without settling them, so nothing here is
// waited on for ever.
import { MAX_TIMER_MS, within } from "../timers.js";

/** A timer that is this late has been dropped. */
const MAX_TIMER_DELAY_MS = 1000;

export interface Turns {
  /** Runs `task` once the one before it has ended, or has had its time. */
  take<Result>(task: () => Promise<Result>): Promise<Result>;
  isTaken(): boolean;
}

export function createTurns(maxTurnMs: number): Turns {
  let turn: { done: Promise<unknown>; until: number } | undefined;
  const leftMs = (): number => (turn ? turn.until - Date.now() : 0);

  return {
    async take(task) {
      while (turn && leftMs() > 0) await within(leftMs(), turn.done);
      const done = task().finally(() => turn?.done === done && (turn = undefined));
      turn = { done, until: Date.now() + maxTurnMs };
      return done;
    },
    isTaken: () => leftMs() > 0,
  };
}

export interface Alarm {
  /** Fires in `waitMs`, unless it is already set to fire sooner. */
  set(waitMs: number): void;
  /** Stops it permanently. */
  stop(): void;
}

export function createAlarm(ring: () => void): Alarm {
  let pending: { timer: ReturnType<typeof setTimeout>; at: number } | undefined;
  let isStopped = false;

  function onTime(): void {
    pending = undefined;
    ring();
  }

  return {
    set(waitMs) {
      const now = Date.now();
      if (isStopped || (pending && pending.at <= now + waitMs && pending.at > now - MAX_TIMER_DELAY_MS)) return;
      clearTimeout(pending?.timer);
      pending = { timer: setTimeout(onTime, Math.min(waitMs, MAX_TIMER_MS)), at: now + waitMs };
      // A backoff must not keep Node running.
      if (waitMs > 0) (pending.timer as { unref?(): void }).unref?.();
    },
    stop() {
      isStopped = true;
      clearTimeout(pending?.timer);
    },
  };
}
