// Passes a body through a filter, only as fast as its reader reads.
import { safely } from "../flatten.js";
import { optionError } from "../options.js";
import { within } from "../timers.js";
import { decode } from "./codings.js";
import { Filter, type Purpose } from "./filter.js";
import type { Edge } from "./server.js";

const MAX_REQUEST_READ_MS = 1000;

/** @internal The secrets that a body was filtered for, so that wrappers around one another read it once. */
export const filtered = new WeakMap<ReadableStream, string>();

/** The request's JSON, if its body is unread. It may show the protocol, and has the id of a JSON-RPC call. */
async function callOf(request: Request | undefined): Promise<unknown> {
  try {
    return request?.bodyUsed === false ? await within(MAX_REQUEST_READ_MS, request.clone().json()) : undefined;
  } catch {
    return undefined;
  }
}

/** @internal It frees the filter. */
export function filterBody(
  source: ReadableStream<Uint8Array>,
  filter: Filter,
  edge: Edge,
  request: Request | undefined,
): ReadableStream<Uint8Array> {
  const reader = source.getReader();
  let controller: ReadableStreamDefaultController<Uint8Array>;
  let hasSent = false;
  let isCancelled = false;

  function send(bytes: Uint8Array): void {
    hasSent = true;
    controller.enqueue(bytes);
  }

  async function fail(error: unknown): Promise<void> {
    reader.cancel(error).catch(() => undefined);
    const call = await callOf(request);
    if (isCancelled) return;
    const last = filter.fail(error, call);
    filter.free();
    if (last instanceof Error) throw last;
    if (last.length > 0) send(last);
    controller.close();
  }

  async function pull(): Promise<void> {
    try {
      for (hasSent = false; !hasSent;) {
        const { done, value = new Uint8Array() } = await reader.read();
        if (isCancelled) return;
        if (!ArrayBuffer.isView(value)) throw optionError("source", "must give its chunks as Uint8Array");
        filter.push(value, done, send);
        if (!done) continue;
        filter.free();
        return controller.close();
      }
    } catch (error) {
      return fail(error);
    }
  }

  function cancel(reason: unknown): Promise<void> {
    isCancelled = true;
    filter.free();
    return reader.cancel(reason);
  }

  const body = new ReadableStream<Uint8Array>(
    { start: (it) => void (controller = it), pull, cancel },
    { highWaterMark: 0 },
  );
  filtered.set(body, edge.secretsKey);
  return body;
}

/** Without WebAssembly no header can be checked, and the body will fail. */
const isPlainHeader = ([name]: [string, string]): boolean => /^(access-control-allow-|vary$|content-type$)/.test(name);

/** @internal `response`, or a copy whose headers and body have been through a filter. */
export function filterResponse(
  response: Response,
  purpose: Purpose,
  edge: Edge,
  request: Request | undefined,
): Response {
  const { status, statusText, url } = response;
  // An upgrade cannot be copied, nor can `Response.error()`.
  if (!(status >= 200) || (purpose === "secrets" && !edge.hasSecrets)) return response;
  const isChecked = purpose === "secrets" && response.body !== null && filtered.get(response.body) === edge.secretsKey;
  const decoding = decode(response, purpose === "errors");
  // Compressed bytes hold no events.
  const filter = new Filter(
    edge,
    decoding.isEncoded ? "secrets" : purpose,
    { status, url, headers: decoding.headers },
    request,
  );
  const { headers, changesBody } = filter.head() ?? {
    headers: decoding.headers.filter(isPlainHeader),
    changesBody: true,
  };
  let body = response.body && decoding.decoded(response.body);
  if (body && changesBody && !isChecked) body = filterBody(body, filter, edge, request);
  else filter.free();

  const safeText = edge.hasSecrets
    ? edge.use(
        request,
        (server) => server.hideSecrets(statusText),
        () => "",
      )
    : statusText;
  // In a Worker, only a response itself passes on whether its body is compressed already.
  const copy = new Response(
    body && decoding.encoded(body),
    safeText === statusText ? response : { status, statusText: safeText },
  );
  for (const name of [...copy.headers.keys()]) copy.headers.delete(name);
  for (const [name, value] of [...headers, ...decoding.restored]) safely(() => copy.headers.append(name, value));
  // A copy has no `url`, by which a wrapper around this one knows that it was fetched.
  return url && purpose !== "errors" ? Object.defineProperty(copy, "url", { value: url }) : copy;
}
