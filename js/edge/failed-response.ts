// What the client gets of a response with a failing status.
import { safely } from "../flatten.js";
import { filterResponse, filtered } from "./body.js";
import { answer, headersOf, problemResponse } from "./problem.js";
import { readStart } from "./read-start.js";
import type { Edge } from "./server.js";

type Pairs = [string, string][];

/** By the body of each stand-in: the response that it stands for, and the names of the headers that it began with. */
const standIns = new WeakMap<ReadableStream, { original: Response; names: string[] }>();

const headOf = (response: Response): object => ({
  status: response.status,
  url: response.url,
  headers: safely(() => [...response.headers]),
});

const discard = (response: Response): unknown => safely(() => response.body?.cancel().catch(() => undefined));

/** The app's own values come first. */
function withHeaders(response: Response, added: Pairs): Response {
  const missing = added.filter(([name]) => !response.headers.has(name));
  const copy = missing.length > 0 ? new Response(response.body, response) : response;
  for (const [name, value] of missing) copy.headers.append(name, value);
  return copy;
}

/** @internal `reported` settles when the app's hook has. `sent` is what the client has of the answer already. */
export async function answerFailed(
  response: Response,
  edge: Edge,
  request: Request | undefined,
  headers: Pairs,
  sent?: { status: number; reference: string },
): Promise<{ safe: Response; reported?: Promise<unknown> }> {
  const call = { response: { ...headOf(response), ...(await readStart(response)) }, headers, sent };
  const answered = answer(edge, request, JSON.stringify(call), headers);
  if ("purpose" in answered)
    return { safe: withHeaders(filterResponse(response, answered.purpose, edge, request), headers) };
  // An unread body would hold upstream's connection open. One that the hook has begun to read refuses the cancel.
  const reported = edge.report(response, answered.incident, request).then(() => discard(response));
  return { safe: problemResponse(answered, request), reported };
}

/**
 * @internal A safe response at once. Its status and headers rest on the original's alone, so `withErrors`, which can
 * wait for the body, goes back to the original.
 */
export function standInFor(original: Response, edge: Edge, request: Request | undefined): Response {
  const first = answer(edge, request, JSON.stringify({ response: headOf(original) }), []);
  if ("purpose" in first) return filterResponse(original, "refusal", edge, request);
  const sent = { status: first.status, reference: first.incident.reference };
  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const { safe } = await answerFailed(original, edge, request, [], sent);
    controller.enqueue(new Uint8Array(await safe.arrayBuffer()));
    controller.close();
  }
  const body = new ReadableStream({ pull, cancel: () => void discard(original) }, { highWaterMark: 0 });
  const headers = headersOf(first);
  // Only the body can tell a quota from a rate limit.
  headers.delete("x-should-retry");
  filtered.set(body, edge.secretsKey);
  standIns.set(body, { original, names: [...headers.keys()] });
  return new Response(body, { status: first.status, headers });
}

/** @internal The response that this one stands in for, or else itself; and the headers that the app has added since. */
export function originalOf(response: Response): [Response, Pairs] {
  const standIn = response.body && !response.bodyUsed ? standIns.get(response.body) : undefined;
  if (!standIn) return [response, []];
  return [standIn.original, [...response.headers].filter(([name]) => !standIn.names.includes(name))];
}
