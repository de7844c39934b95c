import { safely } from "../flatten.js";
import { checkValue, codedError, having } from "../options.js";
import { sanitizeWith } from "../sanitize.js";
import { settingsOf, sanitizeShapes } from "../engine/settings.js";
import { rewriteFrame, witnessOf, type RelayOptions } from "./events.js";
import { markerOf } from "./incidents.js";
import { withEdge } from "./module.js";

/** The part of `WebSocket` that is used. Workers', Deno's and the `ws` package's all fit. */
interface ProxiedSocket {
  readonly readyState: number;
  binaryType: string;
  send(data: string | ArrayBuffer): void;
  close(code?: number, reason?: string): void;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each runtime has its own types of events.
  addEventListener(type: "open" | "message" | "close" | "error", listener: (event: any) => void): void;
  /** Workers only. */
  accept?(options: { allowHalfOpen: boolean }): void;
}

type Frame = string | ArrayBuffer;
type Close = { code: number; reason: string };

const CONNECTING = 0;

/** RFC 6455, section 5.5 */
const MAX_REASON_BYTES = 123;

/** Frames wait for a socket that is still connecting. One more than this closes both sockets. */
const MAX_WAITING_FRAMES = 1024;

const LOST: Close = { code: 1006, reason: "" };

function cutToBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

function sendableCode(code: number, isSessionExpired: boolean): number {
  return withEdge(
    (edge) => edge.closeCode(code, isSessionExpired),
    () => 1011,
  );
}

/** The writing side of a socket. It throws nothing, whatever state the socket is in. */
function outlet(
  socket: ProxiedSocket,
  onOverflow: () => void,
): { send(frame: Frame): void; close(close: Close): void } {
  const waiting: (() => void)[] = [];
  socket.addEventListener("open", () => waiting.splice(0).forEach(safely));
  return {
    send(frame) {
      if (socket.readyState !== CONNECTING) safely(() => socket.send(frame));
      else if (waiting.length < MAX_WAITING_FRAMES) waiting.push(() => socket.send(frame));
      else onOverflow();
    },
    close({ code, reason }) {
      const close = (): void => {
        try {
          socket.close(code, reason);
        } catch {
          // A standard client may send only 1000 and the codes from 3000 up.
          safely(() => socket.close(1000, reason));
        }
      };
      if (socket.readyState === CONNECTING && waiting.length > 0) waiting.push(close);
      else close();
    },
  };
}

/**
 * Relays frames and closes between two sockets. Upstream's error frames and close reasons are rewritten on the way.
 * In a Worker it accepts both sockets itself.
 */
export function proxySocket(client: ProxiedSocket, upstream: ProxiedSocket, options: RelayOptions = {}): void {
  checkValue("client", client, having("addEventListener", "a WebSocket"));
  checkValue("upstream", upstream, having("addEventListener", "a WebSocket"));
  const witness = witnessOf(options);
  const overflow = (): void => fail(codedError("unavailable", "too many frames waited for a connection"), 1013);
  const toClient = outlet(client, overflow);
  const toUpstream = outlet(upstream, overflow);
  let isOver = false;

  /** Both, because the socket that closed first waits for its answer. */
  function end(forClient: Close, forUpstream = forClient): void {
    isOver = true;
    toClient.close(forClient);
    toUpstream.close(forUpstream);
  }

  function fail(error: unknown, code: number): void {
    if (isOver) return;
    const { notice } = witness(error);
    const marker = ` ${markerOf(notice)}`;
    const reason = cutToBytes(notice.title, MAX_REASON_BYTES - marker.length) + marker;
    end({ code: sendableCode(code, notice.kind === "session_expired"), reason }, { code: 1000, reason: "" });
  }

  /** Undefined if WebAssembly is blocked. */
  function isError(frame: Frame): boolean | undefined {
    const bytes = typeof frame === "string" ? new TextEncoder().encode(frame) : new Uint8Array(frame);
    return withEdge(
      (edge) => edge.isErrorFrame(bytes),
      () => undefined,
    );
  }

  function onUpstreamFrame({ data }: { data: Frame }): void {
    if (isOver) return;
    const verdict = isError(data);
    if (verdict === undefined) return fail(codedError("engine_missing", "WebAssembly could not run"), 1011);
    if (!verdict) return toClient.send(data);
    if (typeof data === "string") return toClient.send(rewriteFrame(data, witness));
    toClient.send(new TextEncoder().encode(rewriteFrame(new TextDecoder().decode(data), witness)).buffer);
  }

  function onUpstreamClose({ code, reason }: Close): void {
    if (isOver) return;
    if (isError(JSON.stringify({ code, reason })) !== false) return fail({ code, reason }, code);
    const { disable, allow, keys, secrets, patterns } = options;
    const safe = sanitizeWith(reason, settingsOf({ disable, allow, keys, secrets, patterns }, sanitizeShapes));
    end({ code: sendableCode(code, false), reason: cutToBytes(safe, MAX_REASON_BYTES) });
  }

  function onClientClose({ code, reason }: Close): void {
    if (!isOver) end({ code: sendableCode(code, true), reason });
  }

  client.addEventListener("message", ({ data }: { data: Frame }) => isOver || toUpstream.send(data));
  client.addEventListener("close", onClientClose);
  client.addEventListener("error", () => onClientClose(LOST));
  upstream.addEventListener("message", onUpstreamFrame);
  upstream.addEventListener("close", onUpstreamClose);
  upstream.addEventListener("error", () => onUpstreamClose(LOST));
  for (const socket of [client, upstream]) {
    // A Blob is read asynchronously, and later frames would overtake it.
    socket.binaryType = "arraybuffer";
    // A socket from `new WebSocket()` needs no accepting, and refuses it.
    safely(() => socket.accept?.({ allowHalfOpen: true }));
  }
}
