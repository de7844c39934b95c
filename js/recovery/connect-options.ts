import type { Dispatcher, ListenOptions } from "../dispatch/types.js";
import { safely } from "../flatten.js";
import { DURATION, FUNCTION, OBJECT, TEXT, TEXTS, checkOptions, checkValue, type Shapes } from "../options.js";
import type { Notice } from "../types.js";
import { backoffShapes } from "./backoff.js";
import type { DialerOptions } from "./dialer.js";
import type { SocketData, SocketUrl } from "./link.js";
import { DISPATCHER, POSITIVE, QUEUE_LENGTH } from "./shapes.js";

/** `failed`: the attempts are used up. `refused`: the server turned the user away. `closed`: either side was done. */
export type ConnectionStatus = "connecting" | "open" | "reconnecting" | "failed" | "refused" | "closed";

export interface ConnectOptions extends DialerOptions, ListenOptions {
  /** Gets every message, and shows outages and refusals. */
  dispatcher?: Dispatcher;
  /** Gets every message, with the notice of the first error that the dispatcher found in it. */
  onMessage?: (data: string | ArrayBuffer, notice: Notice | null) => void;
  /** What it sends on `open` goes ahead of the queue. */
  onStatus?: (status: ConnectionStatus) => void;
  /**
   * Once a new socket is open, gets the messages that were sent just before the loss and had no answer. By default
   * the dispatcher tells the user to try again.
   */
  onUnanswered?: (messages: SocketData[]) => void;
  /** An outage that is over sooner shows nothing. The default is 3,000. */
  graceMs?: number;
  /** How many messages can wait for a socket. The default is 100. */
  maxQueue?: number;
}

const connectShapes = (): Shapes<ConnectOptions> => ({
  ...backoffShapes(),
  protocols: [(value) => TEXT[0](value) || TEXTS[0](value), "a string or a list of strings"],
  attemptTimeoutMs: POSITIVE,
  heartbeat: OBJECT,
  WebSocket: FUNCTION,
  dispatcher: DISPATCHER,
  select: FUNCTION,
  onMessage: FUNCTION,
  onStatus: FUNCTION,
  onUnanswered: FUNCTION,
  checkSession: FUNCTION,
  graceMs: DURATION,
  maxQueue: QUEUE_LENGTH,
});

function isUrl(url: unknown): boolean {
  if (typeof url !== "string" && !(url instanceof URL)) return typeof url === "function";
  return /^(ws|http)s?:$/.test(safely(() => new URL(url, globalThis.location?.href).protocol) ?? "");
}

export function checkSetUp(url: SocketUrl, options: ConnectOptions): void {
  checkValue("url", url, [isUrl, "a WebSocket's URL, or a function that gives one"]);
  checkOptions(options, connectShapes());
  checkValue("WebSocket", options.WebSocket ?? globalThis.WebSocket, [FUNCTION[0], "given, as this runtime has none"]);
  if (!options.heartbeat) return;
  checkOptions(options.heartbeat, { message: TEXT, intervalMs: POSITIVE, timeoutMs: POSITIVE }, "heartbeat.");
  checkValue("heartbeat.message", options.heartbeat.message, TEXT);
}
