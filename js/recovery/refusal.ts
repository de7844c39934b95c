// Tells a server that has turned the user away from one that is only down.
import { safely } from "../flatten.js";
import { explainWith } from "../reading/read.js";
import type { Settings } from "../settings.js";
import type { Kind } from "../types.js";
import { discard, failureOf, isFailedResponse } from "./failure.js";
import { NORMAL_CLOSE, type Loss } from "./link.js";

/** Trying again cannot help with these. */
const DENIALS: readonly Kind[] = ["session_expired", "forbidden", "provider_auth", "quota"];

const GOING_AWAY = 1001;
const POLICY_VIOLATION = 1008;

export type Ending =
  { is: "done" } | { is: "refusal"; cause: unknown; kind: Kind } | { is: "outage"; retryAfterMs?: number | undefined };

/** What the loss of a socket means. */
export function endingOf({ code, reason, error, wasAnnounced }: Loss, settings: Settings): Ending {
  const isRoutine = wasAnnounced
    ? [NORMAL_CLOSE, GOING_AWAY, POLICY_VIOLATION].includes(code)
    : code === POLICY_VIOLATION && reason.includes("GoAway");
  if (isRoutine) return { is: "outage" };
  if (code === NORMAL_CLOSE) return { is: "done" };
  const cause = error ?? { code, reason };
  const byCode = explainWith({ code, reason: "" }, settings);
  const { kind, retryAfterMs } = explainWith(cause, settings);
  // A close's reason is free text, so it counts only if it is a denial.
  const isFinal = DENIALS.includes(kind) || (!byCode.retryable && byCode.kind !== "unknown");
  return isFinal ? { is: "refusal", cause, kind } : { is: "outage", retryAfterMs };
}

/** The error to show if the app's check says that the user is turned away. A check that cannot tell gives none. */
export async function denialOf(checkSession: () => unknown, settings: Settings): Promise<unknown> {
  let cause: unknown;
  try {
    cause = await checkSession();
    if (cause === false) return { code: "session_expired" };
    if (!isFailedResponse(cause)) return discard(cause);
  } catch (error) {
    cause = error;
  }
  const { notice, flattened } = await failureOf(cause, settings);
  discard(cause);
  return DENIALS.includes(notice.kind) && safely(() => JSON.parse(flattened));
}
