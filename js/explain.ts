import { explainShapes, settingsOf, withEngine, type Settings } from "./engine/settings.js";
import { fallbackNotice } from "./fallback.js";
import { flattenError } from "./flatten.js";
import { flattenResponse } from "./response.js";
import type { ExplainOptions, Kind, Notice } from "./types.js";

export { flattenError };

function explained(json: string, settings: Settings, isOnServer: boolean): { notice: Notice; topic?: string } {
  return withEngine(
    settings,
    (engine, instance) => engine.explain(instance.input, instance.write(json), isOnServer),
    () => ({ notice: fallbackNotice(settings, json) }),
  );
}

/** @internal */
export function explainFlattened(json: string, settings: Settings): Notice {
  return explained(json, settings, false).notice;
}

/** @internal A notice that holds only the words of `settings` for a kind and a topic, and nothing of any error. */
export function adviceFor(
  kind: Kind,
  topic: string | undefined,
  waitMs: number | undefined,
  settings: Settings,
): Notice {
  return withEngine(
    settings,
    (engine) => engine.advice(kind, topic, waitMs),
    () => fallbackNotice(settings),
  );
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
  const { notice, topic } = explained(json, settings, true);
  const isOperatorFault = topic === "our_side" && settings.audience === "customer";
  const outward = isOperatorFault
    ? { ...adviceFor("server_error", topic, undefined, settings), retryable: false }
    : notice;
  return { notice, outward, isOperatorFault };
}

/** The notice for a thrown value, a text or an object that is known to be an error. */
export function explain(error: unknown, options?: ExplainOptions): Notice {
  return explainFlattened(flattenError(error), settingsOf(options, explainShapes));
}

/** The notice for a failed response. It reads at most 64 KiB of a copy, for at most a second; the body stays readable. */
export async function explainResponse(response: Response, options?: ExplainOptions): Promise<Notice> {
  const settings = settingsOf(options, explainShapes);
  return explainFlattened(await flattenResponse(response), settings);
}
