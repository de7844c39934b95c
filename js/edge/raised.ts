// Errors that an app or its middleware throws on purpose, to give the client a status.
import { flatten, safely } from "../flatten.js";
import { isRecord } from "../options.js";

type Fields = Record<string, unknown>;

interface Raised {
  status: unknown;
  headers?: unknown;
  isExposed: boolean;
  /** By default the error's own. */
  message?: unknown;
  issues?: unknown;
}

/** Undefined if no framework made the error. A status alone is no sign, since providers' SDKs set one too. */
function byFramework(error: Fields): Raised | undefined {
  const status = (error.statusCode ?? error.status) as number;
  const { headers } = error;
  // http-errors, Koa and @fastify/sensible
  if (typeof error.expose === "boolean") return { status, headers, isExposed: error.expose };
  if (error.isBoom === true && isRecord(error.output)) {
    const { statusCode, headers, payload } = error.output;
    return { status: statusCode, headers, isExposed: statusCode !== 500, message: (payload as Fields).message };
  }
  // NestJS, whose validation gives a list of messages
  if (typeof error.getStatus === "function")
    return { status, isExposed: true, issues: (error.response as Fields).message };
  // Hono
  if (typeof error.getResponse === "function")
    return { status, headers: (error.res as Response | undefined)?.headers, isExposed: true };
  if (error.name === "FastifyError" || "validationContext" in error)
    return { status, headers, isExposed: status < 500 };
  // Auth middleware, such as Auth0's
  return pairsOf(headers).some(([name]) => /^www-authenticate$/i.test(name))
    ? { status, headers, isExposed: false }
    : undefined;
}

function pairsOf(headers: unknown): [string, string][] {
  if (!isRecord(headers) || Symbol.iterator in headers) return [...new Headers(headers as HeadersInit | undefined)];
  // Node takes a list for a header that repeats.
  return Object.entries(headers).flatMap(([name, values]) =>
    [values].flat().map((it): [string, string] => [name, `${it}`]),
  );
}

/** @internal The `raised` of a call to the server, if a framework made the error. */
export function raisedOf(error: unknown): object | undefined {
  return safely(() => {
    const raised = isRecord(error) ? byFramework(error) : undefined;
    if (!raised) return undefined;
    const fields = error as Fields;
    const { status, isExposed, message = fields.message } = raised;
    const issues = fields.validation ?? fields.issues ?? fields.errors ?? raised.issues;
    return {
      status,
      url: (fields.res as Response | undefined)?.url,
      headers: safely(() => pairsOf(raised.headers)),
      ...(isExposed && JSON.parse(flatten({ message, issues }))),
    };
  });
}
