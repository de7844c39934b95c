import { after, type Cancel } from "../timers.js";

export interface HeartbeatOptions {
  /** What to send. Any message from the server counts as the answer. */
  message: string;
  /** From an answer to the next ping. The default is 25,000. */
  intervalMs?: number;
  /** How long an answer may take. The default is 10,000. */
  timeoutMs?: number;
}

export interface Heartbeat {
  heard(): void;
  /** Pings now, unless a ping is under way. */
  probe(): void;
  stop(): void;
}

/** Only a ping that went unanswered counts against a socket, so slow timers cannot make a healthy one look dead. */
function startHeartbeat(
  send: () => void,
  { intervalMs = 25_000, timeoutMs = 10_000 }: Partial<HeartbeatOptions>,
  onDead: () => void,
): Heartbeat {
  let unanswered = 0;
  let cancel: Cancel = after(intervalMs, ping);

  function ping(): void {
    const sentAt = performance.now();
    unanswered++;
    cancel();
    cancel = after(timeoutMs, () => {
      // If this timer ran late, the page was frozen and the answer may still be on its way: ping once more.
      if (unanswered > 1 || performance.now() - sentAt < 2 * timeoutMs) onDead();
      else ping();
    });
    send();
  }

  return {
    heard() {
      if (unanswered === 0) return;
      unanswered = 0;
      cancel();
      cancel = after(intervalMs, ping);
    },
    probe() {
      if (unanswered === 0) ping();
    },
    stop: () => cancel(),
  };
}

/** A socket of the `ws` package. */
interface Pingable {
  ping(): void;
  on(event: "pong", listener: () => void): unknown;
}

/** With the app's own message, or else with the protocol's ping, which every server answers. */
export function heartbeatFor(
  socket: WebSocket & Partial<Pingable>,
  options: HeartbeatOptions | undefined,
  onDead: () => void,
): Heartbeat | undefined {
  if (options) return startHeartbeat(() => socket.send(options.message), options, onDead);
  if (!socket.ping || !socket.on) return undefined;
  const heartbeat = startHeartbeat(() => socket.ping?.(), {}, onDead);
  socket.on("pong", heartbeat.heard);
  return heartbeat;
}
