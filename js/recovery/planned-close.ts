// Voice APIs cap a session's length, and say so before they hang up.
import { decodeBytes, safely } from "../flatten.js";

/** Such a message is short, so audio is never decoded or searched. */
const MAX_LENGTH = 1024;

/** Whether this is Gemini Live's `goAway`, which comes as bytes, or OpenAI Realtime's `session_expired`. */
export function isPlannedClose(data: string | ArrayBuffer): boolean {
  const text = typeof data === "string" ? data : data.byteLength <= MAX_LENGTH && decodeBytes(data);
  if (!text || text.length > MAX_LENGTH || !/"(goAway|session_expired)"/.test(text)) return false;
  const { goAway, error } = safely(() => JSON.parse(text)) ?? {};
  if (error?.code !== "session_expired") return Boolean(goAway);
  // An app's own `session_expired` has neither Realtime's type nor its words, and is a sign-out.
  return error.type === "invalid_request_error" || /maximum (session )?duration/i.test(error.message);
}
