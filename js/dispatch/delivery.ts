// Tells a dispatcher's listeners of an error.
import type { Settings } from "../engine/settings.js";
import { flattenError } from "../explain.js";
import { sanitizeWith } from "../sanitize.js";
import type { Notice } from "../types.js";
import { callApp, type Emit } from "./events.js";
import { deliveryOf, type Arrival, type LifeCycle } from "./life-cycle.js";
import { contextOf, flattened, route, type Occurrence, type Routed } from "./route.js";
import type { Run } from "./run-state.js";
import type { DispatcherOptions, ErrorContext, ReportEvent } from "./types.js";

/** @internal */
export interface Parts {
  emit: Emit;
  run: Run;
  life: LifeCycle;
  settings: Settings;
  options: DispatcherOptions | undefined;
}

function reportOf({ notice, topic, msgId, source, stack, metadata, excerpt }: Routed, settings: Settings): ReportEvent {
  // The app's own words are shown as they are, but telemetry gets nothing unchecked.
  const words = topic === "apps_own" && {
    title: sanitizeWith(notice.title, settings),
    message: sanitizeWith(notice.message, settings),
  };
  return { ...notice, ...words, ...(msgId && { msgId }), ...(excerpt && { excerpt }), source, stack, metadata };
}

function originOf({ via, words }: Occurrence): Arrival["origin"] {
  if (via === "replay") return "history";
  return (via === "frame" || via === "task") && !words ? "run" : "app";
}

/** @internal Null if the error says nothing new. */
export function deliver(parts: Parts, occurrence: Occurrence, settings = parts.settings): Notice | null {
  const { emit, run, life, options } = parts;
  const { via, words, holder } = occurrence;
  const routed = route(occurrence, run.state, settings);
  const { notice, state, msgId, topic } = routed;
  const { channel, kind, retryAfterMs } = notice;
  const origin = originOf(occurrence);
  if (origin === "history" && channel !== "chat") return notice;
  if (routed.isRedundant && life.isFresh) return null;

  const { locale } = parts.settings;
  const arrival: Arrival = {
    notice,
    subject: { kind, topic, words },
    msgId,
    topic,
    words,
    settings,
    locale,
    origin,
    date: Date.now(),
  };
  const entry = life.admit(arrival, holder);
  if (origin !== "history" && kind !== "cancelled") arrival.report = reportOf(routed, settings);
  const waits = state === "rate_limited" && via === "frame" && retryAfterMs !== undefined;
  const pauses = state === "paused" && run.state !== "paused";
  if (state !== run.state || waits) run.move(state, waits ? { nextTryAt: arrival.date + retryAfterMs } : undefined);

  const isRepeatedSignIn = channel === "session-expired" && notice.count > 1;
  if (channel !== "none" && !isRepeatedSignIn) emit(channel, notice, deliveryOf(entry.id, msgId));
  if (pauses && kind === "max_steps") callApp(options?.onMaxSteps, notice);
  if (arrival.report) emit("report", arrival.report);
  return notice;
}

/** @internal A problem whose end its owner will learn of, such as a socket's outage. */
export interface Problem {
  /** Shows a toast that lasts. The same error again brings it back if it was dismissed, and another replaces it. */
  show(error: unknown, context?: ErrorContext): void;
  end(): void;
}

/** @internal */
export function problemOf(parts: Parts): Problem {
  let shown: string | undefined;
  const problem: Problem = {
    show(error, context) {
      const text = flattenError(error);
      if (text === shown && parts.life.recall(problem)) return;
      problem.end();
      shown = text;
      deliver(parts, { ...flattened("toast", text, error), context: contextOf(context), holder: problem });
    },
    end: () => parts.life.release(problem),
  };
  return problem;
}
