// Takes one error, or one frame, from its reading to the dispatcher's listeners.
import { flattenError } from "../flatten.js";
import { adviceFor, compact } from "../reading/basic.js";
import { handOut, readError, worded, type Found, type Reading } from "../reading/read.js";
import type { Settings } from "../settings.js";
import type { Notice } from "../types.js";
import { wordsFor } from "../wording.js";
import type { LastingToast } from "./controls.js";
import { callApp, type Emit } from "./events.js";
import { deliveryOf, type Arrival, type LifeCycle, type Request } from "./life-cycle.js";
import type { Queue } from "./queue.js";
import { contextOf, reportOf, safeId, type Context } from "./report.js";
import { isRedundant, nextState, placed, type Course } from "./route.js";
import type { Run } from "./run-state.js";
import type { DispatcherOptions } from "./types.js";

/** @internal */
export interface Parts {
  emit: Emit;
  run: Run;
  life: LifeCycle;
  queue: Queue;
  settings: Settings;
  options: DispatcherOptions | undefined;
}

/** @internal */
export interface Occurrence extends Omit<Course, "announced"> {
  /** Reads the error. It is called a second time if the engine loads while the error waits. */
  read(): Found | undefined;
  context: Context;
  /** What was thrown or given. */
  error?: unknown;
  /** Keeps its toast until the problem is over. */
  holder?: object;
  request?: Request | undefined;
}

/** @internal The part of an occurrence for a value that is known to be an error. */
export function ofError(
  error: unknown,
  settings: () => Settings,
  flattened = flattenError(error),
): Pick<Occurrence, "read" | "error"> {
  return { error, read: () => ({ error: readError(flattened, settings(), error) }) };
}

/** A request that left with the old session's credentials says nothing of the new one. It only has to be sent again. */
function unlessStale(reading: Reading, { startedAt }: Context, life: LifeCycle): Reading {
  const { notice, settings, isInConversation } = reading;
  if (notice.kind !== "session_expired" || !life.isBeforeSignIn(startedAt)) return reading;
  const advice = adviceFor({ kind: "unknown", retryable: true }, isInConversation ? "conversation" : "app", settings);
  return worded({ ...advice, internals: reading.internals }, settings);
}

/** Drops the wait, which for a replayed error has long passed. */
function withoutWait(reading: Reading): Reading {
  const words = wordsFor(reading.subject, undefined, reading.settings);
  return { ...reading, notice: compact({ ...reading.notice, ...words, retryAfterMs: undefined }) };
}

/** The notice, once it is shown. Null if there is no error, or it says nothing new. */
function deliver(parts: Parts, occurrence: Occurrence, found: Found | undefined): Notice | null {
  const { emit, run, life, options } = parts;
  const { via, context, holder, request } = occurrence;
  if (!found?.error) {
    if (found?.state && via === "frame") run.announce(found.state);
    return null;
  }
  const course = { ...occurrence, announced: found.state };
  if (isRedundant(found.error, course, run.state) && life.isFresh) {
    if (run.state === "rate_limited") run.move("error");
    return null;
  }
  const reading = via === "replay" ? withoutWait(found.error) : unlessStale(found.error, context, life);
  const { subject, settings, internals } = reading;
  const notice = handOut({ ...reading, notice: placed(reading, course) });
  const { channel, kind, retryAfterMs } = notice;
  const origin = via === "replay" ? "history" : via === "app" ? via : "run";
  if (origin === "history" && channel !== "chat") return notice;

  const msgId = safeId(context.msgId, settings) ?? (reading.msgId || undefined);
  const [details, { locale }] = [internals?.details ?? notice.details, parts.settings];
  const arrival: Arrival = { notice, subject, details, msgId, settings, locale, origin, request, date: Date.now() };
  const entry = life.admit(arrival, holder);
  if (origin !== "history" && kind !== "cancelled")
    arrival.report = reportOf(notice, reading, context, msgId, occurrence.error);

  const state = nextState(reading, course, run.state);
  const waits = state === "rate_limited" && via === "frame" && retryAfterMs !== undefined;
  const pauses = state === "paused" && run.state !== "paused";
  if (state !== run.state || waits) run.move(state, waits ? { nextTryAt: arrival.date + retryAfterMs } : undefined);

  const isRepeatedSignIn = channel === "session-expired" && notice.count > 1;
  if (channel !== "none" && !isRepeatedSignIn) emit(channel, notice, deliveryOf(entry.id, msgId));
  if (pauses && kind === "max_steps") callApp(options?.onMaxSteps, notice);
  if (arrival.report) emit("report", arrival.report);
  return notice;
}

/**
 * @internal Delivers now, or in its turn if this or an earlier error waits for the engine. The result is then the
 * reading without it. `around` may leave the delivery out.
 */
export function submit(
  parts: Parts,
  occurrence: Occurrence,
  found = occurrence.read(),
  around = (step: () => void): void => step(),
): Notice | null {
  const { queue } = parts;
  const error = found?.error;
  // Metadata cannot be reported without the engine.
  if (error && (error.needsEngine || occurrence.context.metadata !== undefined))
    queue.hold(error.settings.loader.wait());
  if (queue.isHeld) {
    queue.add(() => around(() => deliver(parts, occurrence, occurrence.read())));
    return error ? handOut({ ...error, notice: placed(error, occurrence) }) : null;
  }
  let notice: Notice | null = null;
  around(() => (notice = deliver(parts, occurrence, found)));
  return notice;
}

/** @internal */
export function lastingToast(parts: Parts): LastingToast {
  const { life, queue } = parts;
  let shown: string | undefined;
  const holder: LastingToast = {
    show(error, context) {
      const text = flattenError(error);
      const read = ofError(error, () => parts.settings, text);
      const occurrence: Occurrence = { ...read, via: "app", channel: "toast", context: contextOf(context), holder };
      submit(parts, occurrence, occurrence.read(), (showAnew) => {
        if (text === shown && life.recall(holder)) return;
        life.release(holder);
        shown = text;
        showAnew();
      });
    },
    end: () => queue.add(() => life.release(holder)),
  };
  return holder;
}
