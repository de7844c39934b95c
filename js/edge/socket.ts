import { safely } from "../flatten.js";
import { checkValue, codedError, having } from "../options.js";
import { Filter } from "./filter.js";
import { edgeOf, thrownCall, unreadIncident, type Incident } from "./server.js";
import { relayShapes, type RelayOptions } from "./stream.js";

/** The part of `WebSocket` that is used. Workers', Deno's and the `ws` package's all fit. */
interface ProxiedSocket {
  readonly readyState: number;
  /** Workers lack it. */
  readonly bufferedAmount?: number;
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

/** A frame that finds more than this waiting for a slow or connecting peer closes both sockets. */
const MAX_WAITING_BYTES = 16 << 20;
const MAX_WAITING_FRAMES = 1024;

const LOST: Close = { code: 1006, reason: "" };

/** The writing side of a socket. It throws nothing, whatever state the socket is in. */
function outlet(
  socket: ProxiedSocket,
  onOverflow: () => void,
): { send(frame: Frame): void; close(close: Close): void } {
  const waiting: (() => void)[] = [];
  let waitingBytes = 0;
  socket.addEventListener("open", () => {
    waitingBytes = 0;
    waiting.splice(0).forEach(safely);
  });
  return {
    send(frame) {
      const isFull =
        waitingBytes + (socket.bufferedAmount ?? 0) > MAX_WAITING_BYTES || waiting.length >= MAX_WAITING_FRAMES;
      if (isFull) return onOverflow();
      if (socket.readyState !== CONNECTING) return safely(() => socket.send(frame));
      waitingBytes += typeof frame === "string" ? frame.length : frame.byteLength;
      waiting.push(() => socket.send(frame));
    },
    close({ code, reason }) {
      const close = (): void => {
        try {
          socket.close(code, reason);
        } catch {
          // Some codes may not be sent, and a standard client may send only 1000 and those from 3000 up.
          safely(() => socket.close(1000, reason));
        }
      };
      if (socket.readyState === CONNECTING && waiting.length > 0) waiting.push(close);
      else close();
    },
  };
}

/** It throws rather than pass on what it could not check. */
function safeFrame(frame: Frame, filter: Filter): Frame {
  const bytes = typeof frame === "string" ? new TextEncoder().encode(frame) : new Uint8Array(frame);
  const parts: Uint8Array[] = [];
  filter.push(bytes, true, (part) => parts.push(part));
  if (parts[0] === bytes) return frame;
  const safe = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (safe.set(part, at), at + part.length), 0);
  return typeof frame === "string" ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(safe) : safe.buffer;
}

/**
 * Relays frames and closes between two sockets. Upstream's error frames and close reasons are rewritten on the way.
 * In a Worker it accepts both sockets itself.
 */
export function proxySocket(client: ProxiedSocket, upstream: ProxiedSocket, options: RelayOptions = {}): void {
  checkValue("client", client, having("addEventListener", "a WebSocket"));
  checkValue("upstream", upstream, having("addEventListener", "a WebSocket"));
  const edge = edgeOf(options, relayShapes);
  const { request } = options;
  const texts = new Filter(edge, "frames", { headers: [] }, request);
  const binaries = new Filter(edge, "binary-frames", { headers: [] }, request);
  const overflow = (): void => fail(codedError("unavailable", "a socket's peer reads too slowly"), 1013);
  const toClient = outlet(client, overflow);
  const toUpstream = outlet(upstream, overflow);
  let isOver = false;

  /** Both, because the socket that closed first waits for its answer. */
  function end(forClient: Close, forUpstream: Close): void {
    isOver = true;
    texts.free();
    binaries.free();
    toClient.close(forClient);
    toUpstream.close(forUpstream);
  }

  function closeFor(cause: unknown, call: string): void {
    if (isOver) return;
    const { incident, ...close } = edge.use<Close & { incident?: Incident }>(
      request,
      (server) => JSON.parse(server.close(call)),
      () => ({ code: 1011, reason: "", incident: unreadIncident() }),
    );
    if (incident) void edge.report(cause, incident, request);
    end(close, { code: 1000, reason: "" });
  }

  function fail(error: unknown, code: number): void {
    closeFor(error, thrownCall(error, undefined, { code }));
  }

  function onUpstreamFrame({ data }: { data: Frame }): void {
    try {
      if (!isOver) toClient.send(safeFrame(data, typeof data === "string" ? texts : binaries));
    } catch (error) {
      fail(error, 1011);
    }
  }

  const onUpstreamClose = ({ code, reason }: Close): void =>
    closeFor({ code, reason }, JSON.stringify({ code, reason }));
  const onClientClose = ({ code, reason }: Close): unknown => isOver || end({ code, reason }, { code, reason });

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
