// An MCP tool fails by returning `{ isError: true, content }`.
import type { Settings } from "../settings.js";
import { safely } from "../flatten.js";
import { isRecord } from "../options.js";
import { scrubWith } from "../sanitize.js";

interface Item {
  type?: unknown;
  data?: unknown;
  resource?: { blob?: unknown };
}

export function isErrorResult<Result>(result: Result): result is Result & object {
  return safely(() => isRecord(result) && result.isError) === true;
}

/** Base64 looks like a secret, and a client rejects the whole result if a placeholder stands in its place. */
function restoreBytes(cleaned: Item | null, original: Item | undefined): void {
  if (cleaned?.type === "image" || cleaned?.type === "audio") cleaned.data = original?.data;
  if (cleaned?.resource?.blob) cleaned.resource.blob = original?.resource?.blob;
}

/** A sanitized copy of the same shape. */
export function cleanErrorResult(result: { content?: Item[] }, settings: Settings): object {
  const cleaned = scrubWith(result, settings);
  // A text stands for all of it if the result is too large, or the engine cannot look.
  if (!isRecord(cleaned)) return { isError: true, content: [{ type: "text", text: String(cleaned) }] };
  if (Array.isArray(cleaned.content)) cleaned.content.forEach((item, at) => restoreBytes(item, result.content?.[at]));
  return cleaned;
}
