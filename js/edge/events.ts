// Rewrites the error events of a stream or a socket.
import { withEngine } from "../engine/settings.js";
import { flattenError } from "../explain.js";
import { having, type Shapes } from "../options.js";
import { sanitizeWith } from "../sanitize.js";
import { edgeShapes, incidentsOf, markedMessage, type EdgeOptions, type Incident } from "./incidents.js";
import { withEdge } from "./module.js";
import { problemOf } from "./problem.js";

export interface RelayOptions extends EdgeOptions {
  /** The client's request, for its language and for `onError`. */
  request?: Request;
}

const shapes = (): Shapes<RelayOptions> => ({
  ...edgeShapes(),
  request: [(value) => having("get", "")[0]((value as Request | null)?.headers), "a Request"],
});

/** @internal Explains an error of upstream's, and tells the server of it. */
export type Witness = (error: unknown) => Incident;

/** @internal Checks `options`. */
export function witnessOf(options: RelayOptions): Witness {
  const incidents = incidentsOf(options, shapes);
  return (error) => {
    const incident = incidents.open(flattenError(error), true, options.request);
    void incidents.report(error, incident);
    return incident;
  };
}

/** @internal An error event's payload in the form that most SDKs know, for when there is none to rewrite. */
export function plainError(incident: Incident): string {
  const { error, reference, cause } = problemOf(incident);
  return JSON.stringify({ type: "error", error: { ...error, reference, cause } });
}

function rewritePayload(payload: string, incident: Incident): string {
  const message = markedMessage(incident);
  if (!/^\s*[{["]/.test(payload)) return message.replace(/[\r\n]+/g, " ");
  const scrubbed = withEngine(
    incident.settings,
    (engine, instance) => engine.scrub(instance.input, instance.write(payload)),
    () => undefined,
  );
  if (scrubbed === undefined) return plainError(incident);
  return withEdge(
    (edge) => edge.rewrite(scrubbed, message, incident.details, incident.reference, incident.status),
    () => plainError(incident),
  );
}

/** @internal `frame` with the payload of each of its errors rewritten. */
export function rewriteFrame(frame: string, witness: Witness): string {
  const incident = witness(frame);
  const parts = withEdge<string[]>(
    (edge) => JSON.parse(edge.cut(frame)),
    () => [plainError(incident)],
  );
  if (parts.length === 1) return sanitizeWith(parts.join(""), incident.settings);
  return parts.map((part, at) => (at % 2 ? rewritePayload(part, incident) : part)).join("");
}
