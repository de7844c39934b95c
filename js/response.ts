// Reads a failed response without using it up, and without waiting on a body that never ends.
import { flatten, safely } from "./flatten.js";

const MAX_BODY_BYTES = 64 << 10;
const MAX_READ_MS = 1000;

export function isResponse(value: unknown): value is Response {
  return (
    safely(() => typeof (value as Response).clone === "function" && typeof (value as Response).ok === "boolean") ===
    true
  );
}

/** @internal */
export async function readStart(response: Response, maxBytes: number): Promise<string> {
  let text = "";
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  // A copy's cancel settles only once the original is cancelled too, so it is not awaited.
  const stop = (): void => void reader?.cancel().catch(() => undefined);
  try {
    reader = response.clone().body?.getReader();
    if (!reader) return "";
    timer = setTimeout(stop, MAX_READ_MS);
    const decoder = new TextDecoder();
    // An empty chunk counts too, or a stream of them would never let the timer run.
    for (let left = maxBytes; left > 0;) {
      const { done, value } = await reader.read();
      if (done) break;
      text += decoder.decode(value.subarray(0, left), { stream: true });
      left -= value.length || 64;
    }
  } catch {
    // The body was used, or the connection broke. The status and what came so far still tell.
  }
  clearTimeout(timer);
  stop();
  return text;
}

/** The response as the engine reads it. */
export async function flattenResponse(response: Response, maxBodyBytes = MAX_BODY_BYTES): Promise<string> {
  if (!isResponse(response)) return flatten(response);
  const { status, headers, url } = response;
  return flatten({ status, headers, url, body: await readStart(response, maxBodyBytes) });
}
