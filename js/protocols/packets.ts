// Takes the wire's framing off one event, as src/protocols/packets.rs does.
import { safely } from "../flatten.js";
import { named } from "./index.js";

export const SSE = /^(data:|event:|id:|retry:|:|error: \{)/i;

/** The AI SDK's older stream, and the names that its parts have in the newer one. */
export const DATA_STREAM = /^([03g]:"|[28]:\[|[9a-k]:\{)/;
const PART_NAMES: Record<string, string> = { 3: "error", d: "finish", f: "start-step" };

const SOCKET_IO = /^4(?:([2-4])|([56])\d+-)(?:\/[^,]*,)?\d*(?=["{[])/;

export interface Packet {
  /** Empty if it has none. It is `error` wherever the framing itself calls the payload one. */
  name: string;
  /** JSON, or plain text. */
  payload: string;
  /** For `meaningOf`. */
  event: unknown;
}

function packet(name: string, payload: string): Packet {
  return { name, payload, event: named(/^\s*["{[]/.test(payload) ? safely(() => JSON.parse(payload)) : payload, name) };
}

function serverSentEvent(text: string): Packet {
  let name = "";
  const data: string[] = [];
  for (const [, field = "", value = ""] of text.matchAll(/^(event|data|error): ?([^\r\n]*)/gim)) {
    if (field.toLowerCase() === "event") name = value.trim();
    else data.push(value);
    if (field === "error") name = field;
  }
  return packet(name, data.join("\n"));
}

function socketIoPacket(type: string, json: string): Packet {
  const list: unknown = safely(() => JSON.parse(json));
  if (!Array.isArray(list)) return packet(type === "4" ? "error" : "", json);
  const isError = /[25]/.test(type) && /^(error|connect_error|exception)$/i.test(list.shift());
  return packet(isError ? "error" : "", JSON.stringify(list.find((argument) => argument !== null)) ?? "");
}

/** Undefined if the event is plain text. */
export function packetOf(event: string): Packet | undefined {
  const text = event.trim();
  if (/^[{[]/.test(text)) return packet("", text);
  if (DATA_STREAM.test(text)) return packet(PART_NAMES[text.charAt(0)] ?? "data-part", text.slice(2));
  const [opening, plain, withAttachments] = SOCKET_IO.exec(text) ?? [];
  if (opening) return socketIoPacket(plain ?? withAttachments ?? "", text.slice(opening.length));
  return SSE.test(text) ? serverSentEvent(text) : undefined;
}
