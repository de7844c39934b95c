// A call fails by throwing, or by returning a failed response.
import { flattenError, safely } from "../flatten.js";
import { handOut, noticeOf, readErrorSoon } from "../reading/read.js";
import { flattenResponse, isResponse } from "../response.js";
import type { Settings } from "../settings.js";
import type { Notice } from "../types.js";

export interface Failure {
  /** What was thrown, or the response. */
  cause: unknown;
  flattened: string;
  notice: Notice;
}

/** Not `!ok`, which also holds for a redirect, a 304, an upgrade and an opaque response. */
export function isFailedResponse(value: unknown): value is Response {
  if (typeof value !== "object" || value === null) return false;
  try {
    const { ok, status, type } = value as Response;
    return ok === false && (status >= 400 || type === "error") && isResponse(value);
  } catch {
    return false;
  }
}

export async function failureOf(cause: unknown, settings: Settings): Promise<Failure> {
  const flattened = isResponse(cause) ? await flattenResponse(cause) : flattenError(cause);
  return { cause, flattened, notice: handOut(await readErrorSoon(flattened, settings, cause)) };
}

/** Whatever reason the app gave, an abort is the user's stop, unless it came from `AbortSignal.timeout`. */
export function abortOf({ reason }: AbortSignal, settings: Settings): Failure {
  const flattened = flattenError(safely(() => reason.name) === "TimeoutError" ? reason : { name: "AbortError" });
  return { cause: reason, flattened, notice: noticeOf(flattened, settings) };
}

/** The status and the start of the body of a flattened response. */
export function wordsOfResponse(flattened: string): string {
  const { status, body } = JSON.parse(flattened);
  return `${status} ${body}`;
}

/** Frees the connection of a response that nobody will read. */
export function discard(value: unknown): void {
  if (isResponse(value)) safely(() => value.body?.cancel().catch(() => undefined));
}
