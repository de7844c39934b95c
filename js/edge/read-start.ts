import { decode } from "./codings.js";

/** This much of an error response is read. More would eat into a free Worker's 10 ms of CPU. */
const MAX_BODY_BYTES = 8 << 10;
const MAX_READ_MS = 1000;

/** @internal The start of a copy of the body, or what comes of it within a second. */
export async function readStart(response: Response): Promise<{ body: string; isCut: boolean }> {
  const decoder = new TextDecoder();
  const start = { body: "", isCut: false };
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  const cut = (): void => {
    start.isCut = true;
    // A copy's cancel settles only once the original is cancelled too, so it is not awaited.
    reader?.cancel().catch(() => undefined);
  };
  const timer = setTimeout(cut, MAX_READ_MS);
  try {
    const { body } = response.clone();
    reader = body ? decode(response, true).decoded(body).getReader() : undefined;
    for (let left = MAX_BODY_BYTES; reader && !start.isCut;) {
      const { done, value } = await reader.read();
      if (done) break;
      start.body += decoder.decode(value.subarray(0, left), { stream: true });
      // An empty chunk counts too, or a stream of them would never let the timer run.
      left -= value.length || 64;
      if (left < 0) cut();
    }
  } catch {
    // The body was used, or the connection broke. The status and what came so far still tell.
    cut();
  }
  clearTimeout(timer);
  return start;
}
