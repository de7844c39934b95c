// Keeps a notice's words true: in the language of the moment, and with a wait such as "in 21 seconds" counting down.
import type { Arrival } from "../dispatch/life-cycle.js";
import type { Settings } from "../settings.js";
import { wordsFor, type Words } from "../wording.js";

/** @internal */
export const waitLeftMs = ({ notice, date }: Arrival): number =>
  Math.max(0, Math.min(date - Date.now(), 0) + (notice.retryAfterMs ?? 0));

/** @internal `current` are the dispatcher's settings. */
export function wordsOf(arrival: Arrival, current: Settings): Words {
  const { notice, subject, settings, locale } = arrival;
  const isSameLanguage = locale === current.locale;
  if (isSameLanguage && !notice.retryAfterMs) return notice;
  return wordsFor(subject, waitLeftMs(arrival) || undefined, isSameLanguage ? settings : current);
}
