import { safely } from "../flatten.js";
import { isRecord, type Shapes } from "../options.js";
import { isResponse } from "../response.js";
import { addedHeaders, answer, answerThrown, headersOf, problemShapes, type Answer, type Problem } from "./problem.js";
import { edgeOf, type AnyRequest, type EdgeOptions } from "./server.js";

export interface ToProblemOptions extends EdgeOptions {
  /** The client's request, for its language and to tell whether it was aborted. `onError` gets a standard `Request`. */
  request?: AnyRequest;
  /** Further headers for the answer. */
  headers?: HeadersInit;
}

const shapes = (): Shapes<ToProblemOptions> => ({
  ...problemShapes(),
  request: [(value) => isRecord(value) && isRecord(value.headers), "a request"],
});

/**
 * The parts of a safe `application/problem+json` answer, for the error handler of Express, Fastify, Hono or the like.
 * Of several `Set-Cookie` headers, `headers` has a list, as all three take it.
 */
export function toProblem(
  error: unknown,
  options: ToProblemOptions = {},
): { status: number; headers: Record<string, string> & { "set-cookie"?: string | string[] }; body: Problem } {
  const edge = edgeOf(options, shapes);
  const { request } = options;
  const added = addedHeaders(options, request);
  const response = isResponse(error) && {
    status: error.status,
    url: error.url,
    headers: safely(() => [...error.headers]),
  };
  const answered = response
    ? (answer(edge, request, JSON.stringify({ response, headers: added, needsProblem: true }), added) as Answer)
    : answerThrown(edge, request, error, added);
  void edge.report(error, answered.incident, request);
  const headers = headersOf(answered);
  const cookies = headers.getSetCookie();
  return {
    status: answered.status,
    headers: Object.assign(Object.fromEntries(headers), cookies.length > 1 && { "set-cookie": cookies }),
    body: JSON.parse(answered.body),
  };
}
