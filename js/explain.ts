import { BUNDLED } from "./engine/engine.js";
import { readError } from "./engine/read.js";
import { flattenError } from "./flatten.js";
import { adviceFor as blank } from "./reading/basic.js";
import { explainWith, noticeOf, worded } from "./reading/read.js";
import { readingSettings } from "./reading/settings.js";
import { flattenResponse } from "./response.js";
import { explainShapes, type Settings } from "./settings.js";
import type { ExplainOptions, Kind, Notice } from "./types.js";

export { flattenError };

/** @internal */
export const explainFlattened = (json: string, settings: Settings): Notice =>
  noticeOf(json, { ...settings, loader: BUNDLED });

/** @internal A notice that holds only the words of `settings` for a kind and a topic, and nothing of any error. */
export function adviceFor(
  kind: Kind,
  topic: string | undefined,
  waitMs: number | undefined,
  settings: Settings,
): Notice {
  const { notice } = blank({ kind, retryable: topic === "our_side" ? false : undefined }, "app", settings, true);
  return worded({ notice: { ...notice, ...(waitMs && { retryAfterMs: waitMs }) }, topic }, settings).notice;
}

/** @internal */
export interface ServerVerdict {
  /** The truth, with its details, for the server's log. */
  notice: Notice;
  /** What the client may learn: the same, unless the fault is the operator's and the client a customer. */
  outward: Notice;
  isOperatorFault: boolean;
}

/** @internal Explains an error that happened on this server. */
export function explainOnServer(json: string, settings: Settings): ServerVerdict {
  const diagnosis = readError(json, settings, true);
  const notice = diagnosis ? worded(diagnosis, settings).notice : noticeOf(json, settings);
  const isOperatorFault = diagnosis?.topic === "our_side" && settings.audience === "customer";
  const outward = isOperatorFault ? adviceFor("server_error", "our_side", undefined, settings) : notice;
  return { notice, outward, isOperatorFault };
}

/** The notice for a thrown value, a text or an object that is known to be an error. */
export function explain(error: unknown, options?: ExplainOptions): Notice {
  return explainWith(error, readingSettings(options, explainShapes, BUNDLED));
}

/** The notice for a failed response. It reads at most 64 KiB of a copy, for at most a second; the body stays readable. */
export async function explainResponse(response: Response, options?: ExplainOptions): Promise<Notice> {
  const settings = readingSettings(options, explainShapes, BUNDLED);
  return noticeOf(await flattenResponse(response), settings);
}
