import { checkValue, having, type Shapes } from "../options.js";
import { isResponse } from "../response.js";
import { filterBody, filterResponse } from "./body.js";
import { standInFor } from "./failed-response.js";
import { Filter } from "./filter.js";
import { edgeOf, edgeShapes, type EdgeOptions } from "./server.js";

export interface RelayOptions extends EdgeOptions {
  /** The client's request, for its language and for `onError`. If its body is unread, for the id of an MCP call too. */
  request?: Request;
}

/** @internal */
export const relayShapes = (): Shapes<RelayOptions> => ({
  ...edgeShapes(),
  request: [(value) => having("get", "")[0]((value as Request | null)?.headers), "a Request"],
});

/**
 * A successful response with the errors in its events rewritten, and without upstream's revealing headers. A failed
 * one is answered as by `withErrors`, which knows its status better.
 */
export function filterStream(response: Response, options?: RelayOptions): Response;
/** The bytes of an SSE or NDJSON stream, with only its errors and the named secrets rewritten. */
export function filterStream(stream: ReadableStream<Uint8Array>, options?: RelayOptions): ReadableStream<Uint8Array>;
export function filterStream(
  source: Response | ReadableStream<Uint8Array>,
  options: RelayOptions = {},
): Response | ReadableStream<Uint8Array> {
  const edge = edgeOf(options, relayShapes);
  const { request } = options;
  if (isResponse(source) && source.status >= 400) return standInFor(source, edge, request);
  if (isResponse(source)) return filterResponse(source, source.ok ? "errors" : "secrets", edge, request);
  checkValue("source", source, having("getReader", "a Response or a ReadableStream"));
  return filterBody(source, new Filter(edge, "errors", { headers: [] }, request), edge, request);
}
