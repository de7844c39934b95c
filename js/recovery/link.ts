// One socket, from the first try to reach it until it is lost.
import { isPlannedClose } from "./planned-close.js";
import { heartbeatFor, type Heartbeat, type HeartbeatOptions } from "./heartbeat.js";
import { after } from "../timers.js";

export type SocketUrl = string | URL | (() => string | URL | PromiseLike<string | URL>);

export type SocketData = Parameters<WebSocket["send"]>[0];

export interface LinkOptions {
  protocols?: string | string[];
  /** A handshake that takes longer has failed. The default is 10,000. */
  attemptTimeoutMs?: number;
  /** Finds a socket that has died in silence. A browser needs it, since it lets no page send a ping of the protocol. */
  heartbeat?: HeartbeatOptions;
  /** For a runtime without a global `WebSocket`, such as that of the `ws` package. */
  WebSocket?: new (url: string, protocols?: string | string[]) => unknown;
}

/** How a socket was lost: by a close, or by what the URL function or the constructor threw. */
export interface Loss {
  code: number;
  reason: string;
  /** 0 if it never opened. */
  uptimeMs: number;
  /** The server had said that the session was at its limit of time. */
  wasAnnounced: boolean;
  /** When it began to connect, by `performance.now()`. */
  startedAt: number;
  /** What was sent lately with no message from the server after it. Nobody knows whether it arrived. */
  unanswered: SocketData[];
  error?: unknown;
}

export interface LinkEvents {
  onOpen(): void;
  onMessage(data: string | ArrayBuffer, isPlannedClose: boolean): void;
  onLost(loss: Loss): void;
}

export interface Link {
  /** False if the socket is not open. */
  send(data: SocketData): boolean;
  readonly hasOpened: boolean;
  probe(): void;
  /** Counts the socket as lost. */
  lose(): void;
  /** Closes the socket. No event follows. */
  drop(): void;
}

export const NORMAL_CLOSE = 1000;
export const ABNORMAL_CLOSE = 1006;
const OPEN = 1;

/** A message that was sent longer before a loss, or has this many after it, is taken to have arrived. */
const UNANSWERED_MS = 60_000;
const MAX_UNANSWERED = 100;

/** No event comes before this has returned. */
export function openLink(url: SocketUrl, options: LinkOptions, events: LinkEvents): Link {
  let socket: WebSocket | undefined;
  let heartbeat: Heartbeat | undefined;
  let openedAt: number | undefined;
  let isDropped = false;
  let wasAnnounced = false;
  let sent: { data: SocketData; at: number }[] = [];
  const startedAt = performance.now();
  const cancelTimeout = after(options.attemptTimeoutMs ?? 10_000, () => lose());

  function drop(): void {
    isDropped = true;
    cancelTimeout();
    heartbeat?.stop();
    socket?.close(NORMAL_CLOSE);
  }

  // Without waiting for the close event, which a half-open socket can take minutes to give.
  function lose(code = ABNORMAL_CLOSE, reason = "", error?: unknown): void {
    if (isDropped) return;
    drop();
    const uptimeMs = openedAt === undefined ? 0 : performance.now() - openedAt;
    const unanswered = sent.filter(({ at }) => performance.now() - at < UNANSWERED_MS).map(({ data }) => data);
    events.onLost({ code, reason, error, uptimeMs, wasAnnounced, startedAt, unanswered });
  }

  async function dial(): Promise<void> {
    const address = String(await (typeof url === "function" ? url() : url));
    if (isDropped) return;
    const opening = (socket = new (options.WebSocket ?? WebSocket)(address, options.protocols) as WebSocket);
    // A blob takes a moment to read, which would put messages out of order.
    opening.binaryType = "arraybuffer";
    opening.onopen = () => {
      if (isDropped) return;
      cancelTimeout();
      openedAt = performance.now();
      heartbeat = heartbeatFor(opening, options.heartbeat, () => lose());
      events.onOpen();
    };
    opening.onmessage = ({ data }) => {
      if (isDropped) return;
      heartbeat?.heard();
      if (sent.length > 0) sent = [];
      const isAnnouncement = isPlannedClose(data);
      wasAnnounced ||= isAnnouncement;
      events.onMessage(data, isAnnouncement);
    };
    opening.onclose = ({ code, reason }) => lose(code, reason);
    // Some versions of Node give no close after a failed handshake.
    opening.onerror = () => openedAt ?? lose();
  }

  dial().catch((error: unknown) => lose(ABNORMAL_CLOSE, "", error));
  return {
    send(data) {
      if (socket?.readyState !== OPEN) return false;
      socket.send(data);
      if (sent.push({ data, at: performance.now() }) > MAX_UNANSWERED) sent.shift();
      return true;
    },
    get hasOpened() {
      return openedAt !== undefined;
    },
    probe: () => heartbeat?.probe(),
    lose,
    drop,
  };
}
