// Reads an error with the engine of its settings, or else without one. Importing this brings no WebAssembly.
import { flattenError, safely } from "../flatten.js";
import { isRecord } from "../options.js";
import type { Settings } from "../settings.js";
import type { Notice, RunState } from "../types.js";
import { CHANNELS, KINDS } from "../vocabulary.js";
import { wordsFor, type Subject } from "../wording.js";
import { compact, diagnose } from "./basic.js";
import { inEvent, inText, type Frame } from "./frames.js";
import { SEVERITIES } from "./settings.js";
import type { Diagnosis } from "./types.js";

/** @internal A diagnosis whose notice has its words. */
export interface Reading extends Diagnosis {
  subject: Subject;
  /** The settings that it was worded with. */
  settings: Settings;
  /** The app gave the words, so they have not been sanitized. */
  isUnchecked?: boolean;
}

/** @internal What a frame holds, or the one error that was given. */
export interface Found {
  error?: Reading | undefined;
  state?: RunState | undefined;
}

/** What each notice that was handed out was made from, in case it comes back to be shown. */
const readings = new WeakMap<Notice, Reading>();

/** @internal */
export function worded(diagnosis: Diagnosis, settings: Settings): Reading {
  const { notice, topic, ownCode, params } = diagnosis;
  const words = { title: notice.title || undefined, message: notice.message || undefined, label: notice.label };
  const subject = { kind: notice.kind, topic, words, ownCode, params };
  return {
    ...diagnosis,
    notice: { ...notice, ...wordsFor(subject, notice.retryAfterMs, settings) },
    subject,
    settings,
  };
}

/** @internal A copy of the notice for the app, which may change it. */
export function handOut(reading: Reading): Notice {
  const notice = { ...reading.notice };
  readings.set(notice, reading);
  return notice;
}

/** @internal By its shape, since a notice is plain data that may have come through JSON or from a worker. */
export function isNotice(value: unknown): value is Notice {
  const fits = ({ kind, severity, channel, title, message, retryable, count }: Notice): boolean =>
    KINDS.includes(kind) &&
    SEVERITIES.includes(severity) &&
    CHANNELS.includes(channel) &&
    [typeof title, typeof message, typeof retryable, typeof count].join() === "string,string,boolean,number";
  return safely(() => isRecord(value) && fits(value as unknown as Notice)) === true;
}

/** @internal A notice is a value: it is not classified again. */
export function asItIs(given: Notice, settings: Settings): Reading {
  const notice = { ...given, count: 1 };
  const known = readings.get(given);
  const isUnchanged = (field: keyof Notice): boolean => known?.notice[field] === given[field];
  if (known && (["kind", "title", "message", "label", "details"] as const).every(isUnchanged))
    return { ...known, notice };
  const { kind, title, message, label } = notice;
  return { notice, subject: { kind, words: { title, message, label } }, settings, isUnchecked: true };
}

/** A notice of unknown origin may have come with an error's body, so its texts get what any error's would. */
function sanitized(reading: Reading): Reading {
  const { notice, settings, isUnchecked } = reading;
  const engine = isUnchecked && settings.loader.current();
  if (!engine) return reading;
  const safe = engine.scrub(compact(notice), settings);
  return isNotice(safe) ? asItIs(safe, settings) : reading;
}

function diagnoseWithoutEngine(flattened: string, settings: Settings): Diagnosis {
  const error: unknown = flattened ? JSON.parse(flattened) : { code: "input_too_large" };
  const isThrown = safely(() => "stack" in (error as object) || "headers" in (error as object));
  const inFrame = typeof error === "string" ? inText(error, settings) : isThrown ? undefined : inEvent(error, settings);
  return inFrame?.error ?? diagnose(error, "app", settings);
}

/** @internal `error` is the value that `flattened` was made from, if that is at hand. */
export function readError(flattened: string, settings: Settings, error?: unknown): Reading {
  if (isNotice(error)) return sanitized(asItIs(error, settings));
  const diagnosis = settings.loader.current()?.readError(flattened, settings);
  return worded(diagnosis ?? diagnoseWithoutEngine(flattened, settings), settings);
}

/** @internal Undefined for an ordinary frame. */
export function readFrame(frame: Frame, settings: Settings): Found | undefined {
  if (typeof frame !== "string") return frame;
  if (frame === "") return { error: readError(frame, settings) };
  const byEngine = settings.loader.current()?.readFrame(frame, settings);
  const finding = byEngine === undefined ? safely(() => inText(frame, settings)) : byEngine;
  return finding ? { error: finding.error && worded(finding.error, settings), state: finding.state } : undefined;
}

/** @internal The notice for a flattened error, at once. */
export const noticeOf = (flattened: string, settings: Settings): Notice => handOut(readError(flattened, settings));

/** @internal The notice for any value that is known to be an error, at once. */
export const explainWith = (error: unknown, settings: Settings): Notice =>
  handOut(readError(flattenError(error), settings, error));

/** @internal As `readError`, but an error that needs the engine waits for it, for at most a second. */
export async function readErrorSoon(flattened: string, settings: Settings, error?: unknown): Promise<Reading> {
  const reading = readError(flattened, settings, error);
  const wait = reading.needsEngine && settings.loader.wait();
  return wait ? wait.then(() => readError(flattened, settings, error)) : reading;
}
