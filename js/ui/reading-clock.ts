// Times the toast at the front of the stack. Those behind it cannot be read, so they wait for their turn.
import type { CardContext } from "./card.js";
import type { ActiveNotice } from "./store.js";
import { waitLeftMs } from "./wording.js";

const MIN_READING_MS = 4000;
const MAX_READING_MS = 10_000;
const READING_MS_PER_CHARACTER = 60;

/** A toast stays through a countdown up to this long. */
const MAX_COUNTDOWN_MS = 60_000;

function readingMs({ notice }: ActiveNotice): number {
  const wanted = `${notice.title}${notice.message}`.length * READING_MS_PER_CHARACTER;
  return Math.min(Math.max(wanted, MIN_READING_MS), MAX_READING_MS);
}

/** Call the result whenever the front toast, or the user's attention, changes. A repeat starts the time anew. */
export function createReadingClock(context: CardContext): (front: ActiveNotice | undefined, isPaused: boolean) => void {
  let timed: ActiveNotice | undefined;
  let leftMs = 0;
  let running: { since: number; timer: ReturnType<typeof setTimeout> } | undefined;

  return (front, isPaused) => {
    if (running) leftMs -= performance.now() - running.since;
    clearTimeout(running?.timer);
    running = undefined;
    if (front && front.arrival !== timed?.arrival) leftMs = readingMs(front);
    timed = front;
    if (!front || isPaused || front.isLasting || context.handles(front)) return;
    if (waitLeftMs(front.arrival) > 0 && (front.notice.retryAfterMs ?? 0) <= MAX_COUNTDOWN_MS) return;
    running = { since: performance.now(), timer: setTimeout(() => context.expire(front), leftMs) };
  };
}
