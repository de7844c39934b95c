// One upload, and its answer.
import { safely } from "../flatten.js";
import { isResponse, readStart } from "../response.js";
import { within } from "../timers.js";
import { copyOf, type Item } from "./format.js";
import type { Answer } from "./services.js";
import type { Transport } from "./types.js";

/** Well within the 30 seconds that `waitUntil` gives a worker. */
export const MAX_UPLOAD_MS = 15_000;

/** Far more than is kept of an answer, so that this cut splits no secret in that part. */
const MAX_ANSWER_BYTES = 64 << 10;

export interface Exchange {
  /** Missing if the server was not reached. */
  answer?: Answer;
  /** Our own words for a failure. */
  summary?: string;
  /** The server's or the transport's words for it, not sanitized yet. */
  problem?: unknown;
}

async function exchangeOf(result: unknown): Promise<Exchange> {
  const response = await result;
  if (!isResponse(response)) return { answer: { status: 200, header: () => "" } };
  const { status, headers } = response;
  const answer: Answer = { status, header: (name) => safely(() => headers.get(name)) ?? "" };
  const body = await readStart(response, MAX_ANSWER_BYTES);
  return { answer, summary: status === 0 ? "Redirected" : `HTTP ${status}`, problem: body.trim() };
}

export async function upload(transport: Transport, items: Item[]): Promise<Exchange> {
  const controller = new AbortController();
  try {
    const exchange = exchangeOf(transport(copyOf(items), controller.signal));
    return (await within(MAX_UPLOAD_MS, exchange)) ?? { summary: "No answer in time" };
  } catch (problem) {
    return { problem };
  } finally {
    controller.abort();
  }
}
