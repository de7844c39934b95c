// The answer to a failed request: RFC 9457's problem details.
import { safely } from "../flatten.js";
import type { Shapes } from "../options.js";
import type { Action, Kind, Reason } from "../types.js";
import type { Purpose } from "./filter.js";
import { raisedOf } from "./raised.js";
import { isRequestBodyError } from "./request-body.js";
import {
  edgeShapes,
  thrownCall,
  unreadIncident,
  type AnyRequest,
  type Edge,
  type EdgeOptions,
  type Incident,
} from "./server.js";

/** What is wrong with one field of a request. */
export interface FieldIssue {
  /** The field, as a JSON Pointer in a URI fragment: `#/address/city`. */
  pointer: string;
  detail: string;
}

/** The body of an error response. `docs/wire-format.md` describes it. */
export interface Problem {
  type: `urn:softland:${Kind}`;
  title: string;
  status: number;
  /** What happened and what to do: from the catalogue, or in the app's own words. */
  detail: string;
  kind: Kind;
  /** The finer cause, where there is one. */
  reason?: Reason;
  retryable: boolean;
  retryAfterMs?: number;
  /** The id that `onError` gets too. */
  reference: string;
  /** These four are only of an app's own error. */
  code?: string;
  params?: Record<string, string>;
  label?: string;
  action?: Action;
  /** Sanitized technical details, if the `details` option is true; or `detail` again, if the app exposed that. */
  cause?: { message: string };
  /** The fields that the app's own validation refused. */
  errors?: FieldIssue[];
  /** The same, where model providers' SDKs look for it. */
  error: { message: string; type: Kind; code: string };
}

export interface ProblemOptions extends EdgeOptions {
  /** Headers for every error response, such as CORS headers, which a thrown error cannot bring along. */
  headers?: HeadersInit | ((request: Request) => HeadersInit);
}

/** @internal */
export interface Answer {
  status: number;
  headers: [string, string][];
  body: string;
  incident: Incident;
}

export const problemShapes = (): Shapes<ProblemOptions> => ({
  ...edgeShapes(),
  headers: [
    (value) => typeof value === "function" || safely(() => new Headers(value as HeadersInit)) !== undefined,
    "headers, or a function that returns them",
  ],
});

/** @internal The headers that the options give every error response. */
export function addedHeaders({ headers }: ProblemOptions, request: AnyRequest | undefined): [string, string][] {
  try {
    return headers ? [...new Headers(typeof headers === "function" ? headers(request as Request) : headers)] : [];
  } catch (failure) {
    console.error(failure);
    return [];
  }
}

function unreadAnswer(added: [string, string][]): Answer {
  const incident = unreadIncident();
  const { reference, notice } = incident;
  const { kind, title, message } = notice;
  const error = { message: `${message} [softland:${kind}]`, type: kind, code: kind };
  const body: Problem = {
    type: `urn:softland:${kind}`,
    title,
    status: 500,
    detail: message,
    kind,
    retryable: false,
    reference,
    error,
  };
  const headers: Answer["headers"] = [
    ...added,
    ["content-type", "application/problem+json"],
    ["cache-control", "no-store"],
  ];
  return { status: 500, headers, body: JSON.stringify(body), incident };
}

/** @internal `Server::answer` describes `call` and the result. */
export function answer(
  edge: Edge,
  request: AnyRequest | undefined,
  call: string,
  added: [string, string][],
): Answer | { purpose: Purpose } {
  return edge.use(
    request,
    (server) => JSON.parse(server.answer(call)),
    () => unreadAnswer(added),
  );
}

/** @internal */
export function answerThrown(
  edge: Edge,
  request: AnyRequest | undefined,
  error: unknown,
  headers: [string, string][],
): Answer {
  const more = { raised: raisedOf(error), isRequestBody: safely(() => isRequestBodyError(error, request)), headers };
  return answer(edge, request, thrownCall(error, request, more), headers) as Answer;
}

/** @internal A header that the app wrote wrongly is left out, rather than be the next error. */
export function headersOf({ headers }: Answer): Headers {
  const all = new Headers();
  for (const [name, value] of headers) safely(() => all.append(name, value));
  return all;
}

/** @internal */
export function problemResponse(answer: Answer, request: Request | undefined): Response {
  return new Response(request?.method === "HEAD" ? null : answer.body, {
    status: answer.status,
    headers: headersOf(answer),
  });
}

/** @internal Workers and Next pass an object with `waitUntil` to a handler. Without it they may cut `work` short. */
export function keepAlive(work: Promise<unknown>, handlerArguments: unknown[]): void {
  for (const context of handlerArguments) {
    safely(() => (context as { waitUntil?(work: Promise<unknown>): void }).waitUntil?.(work));
  }
}
