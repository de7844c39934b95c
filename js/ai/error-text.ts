// The server's side of the AI SDK: the text that stands for an error in a UI message stream.
import { edgeOf, thrownCall, unreadIncident, type Incident } from "../edge/server.js";
import { flattenError, safely, textOf } from "../flatten.js";
import { FUNCTION, checkOptions, type Shapes } from "../options.js";
import { explainShapes } from "../settings.js";
import type { ExplainOptions, Notice } from "../types.js";
import { originOf } from "./origin.js";
import { remember } from "./recent.js";

export interface ErrorTextOptions extends ExplainOptions {
  /** True adds a provider's sanitized words. False leaves out a tool's too. By default only a tool's are sent. */
  details?: boolean;
  /** Gets each error as it came, secrets included. The default logs it, sanitized. */
  onError?: (error: unknown, info: { reference: string; notice: Notice }) => unknown;
}

const shapes = (): Shapes<ErrorTextOptions> => ({ ...explainShapes(), onError: FUNCTION });

/** Texts that were sent. A stream with an `onEnd` hands each back to `onError`, as a new error. */
const sent = /* @__PURE__ */ new Set<string>();

interface Worded {
  text: string;
  incident: Incident;
}

function unread(): Worded {
  const incident = unreadIncident();
  return { text: `${incident.notice.message} [ref:${incident.reference}] [softland:unknown]`, incident };
}

/** For the AI SDK's `onError` on the server: a failed model call as a notice, and a failed tool in its own safe words. */
export function errorText(options: ErrorTextOptions = {}): (error: unknown) => string {
  checkOptions(options, shapes());
  const edge = edgeOf({ ...options, unauthorized: options.unauthorized ?? "provider" }, shapes);

  function modelText(error: unknown, { text, incident }: Worded): string {
    remember(sent, text);
    void edge.report(error, incident, undefined);
    return text;
  }

  function toolText(error: unknown, isWithheld: boolean): string {
    const [json, words] = [flattenError(error) || "true", isWithheld ? "" : textOf(error)];
    const { text, incident } = edge.use<Worded>(
      undefined,
      (server) => JSON.parse(server.toolText(json, words)),
      unread,
    );
    void edge.report(error, incident, undefined);
    return text;
  }

  return (error) => {
    const message = safely(() => (error as Error).message);
    if (message && sent.has(message)) return message;
    const call = thrownCall(error, undefined);
    const worded = edge.use<Worded>(undefined, (server) => JSON.parse(server.errorText(call)), unread);
    if (originOf(error, worded.incident.notice, options.codes) === "model") return modelText(error, worded);
    return toolText(error, options.details === false || worded.incident.isMasked === true);
  };
}
