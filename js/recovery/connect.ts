import { callApp, controlsOf } from "../dispatch/dispatcher.js";
import type { Dispatcher } from "../dispatch/types.js";
import { explainShapes, settingsOf } from "../engine/settings.js";
import { explainFlattened, flattenError } from "../explain.js";
import { safely } from "../flatten.js";
import { DURATION, FUNCTION, OBJECT, TEXT, TEXTS, checkOptions, checkValue, type Shapes } from "../options.js";
import type { Notice } from "../types.js";
import { backoffShapes, nextWaitMs, type BackoffOptions } from "./backoff.js";
import { NORMAL_CLOSE, openLink } from "./link.js";
import type { Link, LinkOptions, Loss, SocketData, SocketUrl } from "./link.js";
import { denialOf, onWake, outageNotice } from "./outage.js";
import { withPolicies } from "./policies.js";
import { DISPATCHER, POSITIVE, QUEUE_LENGTH } from "./shapes.js";
import { after, type Cancel } from "../timers.js";

/** Past this many messages that wait for a socket, `send` refuses more. */
const DEFAULT_MAX_QUEUE = 100;

/** `failed`: the attempts are used up. `refused`: the server turned the user away. `closed`: either side was done. */
export type ConnectionStatus = "connecting" | "open" | "reconnecting" | "failed" | "refused" | "closed";

export interface ConnectOptions extends BackoffOptions, LinkOptions {
  /** Gets every message, and shows outages and refusals. */
  dispatcher?: Dispatcher;
  /** Gets every message, with its notice if the dispatcher found it to be an error. */
  onMessage?: (data: string | ArrayBuffer, notice: Notice | null) => void;
  /** What it sends on `open` goes ahead of the queue. */
  onStatus?: (status: ConnectionStatus) => void;
  /** Called when attempts keep failing. False, or a 401 or 403 that it returns or throws, ends them. */
  checkSession?: () => unknown;
  /** An outage that is over sooner shows nothing. The default is 3,000. */
  graceMs?: number;
  /** How many messages can wait for a socket. The default is 100. */
  maxQueue?: number;
}

export interface Connection {
  /** Sends now, or once a socket is open. False means that the queue is full or the connection is closed. */
  send(data: SocketData): boolean;
  /** Opens a new socket at once, whatever the status, with a fresh set of attempts. */
  reconnect(): void;
  /** Closes the socket, forgets the queue and stops all timers. */
  close(): void;
  readonly status: ConnectionStatus;
}

const connectShapes = (): Shapes<ConnectOptions> => ({
  ...backoffShapes(),
  protocols: [(value) => TEXT[0](value) || TEXTS[0](value), "a string or a list of strings"],
  attemptTimeoutMs: POSITIVE,
  heartbeat: OBJECT,
  WebSocket: FUNCTION,
  dispatcher: DISPATCHER,
  onMessage: FUNCTION,
  onStatus: FUNCTION,
  checkSession: FUNCTION,
  graceMs: DURATION,
  maxQueue: QUEUE_LENGTH,
});

function isUrl(url: unknown): boolean {
  if (typeof url !== "string" && !(url instanceof URL)) return typeof url === "function";
  return /^(ws|http)s?:$/.test(safely(() => new URL(url, globalThis.location?.href).protocol) ?? "");
}

function checkSetUp(url: SocketUrl, options: ConnectOptions): void {
  checkValue("url", url, [isUrl, "a WebSocket's URL, or a function that gives one"]);
  checkOptions(options, connectShapes());
  checkValue("WebSocket", options.WebSocket ?? globalThis.WebSocket, [FUNCTION[0], "given, as this runtime has none"]);
  if (!options.heartbeat) return;
  checkOptions(options.heartbeat, { message: TEXT, intervalMs: POSITIVE, timeoutMs: POSITIVE }, "heartbeat.");
  checkValue("heartbeat.message", options.heartbeat.message, TEXT);
}

/** A WebSocket that reconnects, and that feeds a dispatcher. */
export function connect(url: SocketUrl, options: ConnectOptions = {}): Connection {
  checkSetUp(url, options);
  const { dispatcher, onMessage, onStatus, checkSession, maxQueue = DEFAULT_MAX_QUEUE } = options;
  const settings = dispatcher ? controlsOf(dispatcher).settings() : settingsOf(undefined, explainShapes);
  const outage = outageNotice(dispatcher, options.graceMs);
  const queue: SocketData[] = [];
  let status: ConnectionStatus = "connecting";
  let link: Link | undefined;
  let failures = 0;
  /** Changes when a socket opens or the app steps in, which makes an earlier session check old news. */
  let epoch = 0;
  let cancelWait: Cancel | undefined;
  let stopWaking: Cancel | undefined;

  /** The app's callback may close or reconnect, so timers are set before this is called. */
  function setStatus(next: ConnectionStatus): void {
    if (next !== status) callApp(onStatus, (status = next));
  }

  function hangUp(): void {
    cancelWait?.();
    link?.drop();
    link = undefined;
  }

  function dial(): void {
    hangUp();
    stopWaking ??= onWake(wake);
    link = openLink(url, options, { onOpen, onLost, onMessage: receive });
  }

  function receive(data: string | ArrayBuffer): void {
    callApp(onMessage, data, dispatcher?.dispatch(data) ?? null);
  }

  function onOpen(): void {
    epoch++;
    setStatus("open");
    while (queue.length > 0 && link?.send(queue[0] as SocketData)) queue.shift();
    outage.end();
  }

  function onLost({ code, reason, uptimeMs, error }: Loss): void {
    link = undefined;
    if (code === NORMAL_CLOSE) return close();
    const cause = error ?? { code, reason };
    const explain = (value: unknown): Notice => explainFlattened(flattenError(value), settings);
    const [byCode, notice] = [explain({ code, reason: "" }), explain(cause)];
    const isFinal = withPolicies(
      (policies) => {
        failures = policies.countFailure(failures, uptimeMs);
        return policies.isFinalClose(byCode.kind, notice.kind);
      },
      () => false,
    );
    if (isFinal) return refuse(cause);

    const waitMs = nextWaitMs("socket", options, failures, notice.retryAfterMs);
    void checkSessionIfDue(waitMs === undefined);
    if (waitMs === undefined) {
      setStatus("failed");
      if (status === "failed") outage.show();
    } else {
      cancelWait = after(waitMs, dial);
      outage.begin();
      setStatus("reconnecting");
    }
  }

  /** The attempts go on meanwhile, so a check that hangs holds nothing up. */
  async function checkSessionIfDue(isLast: boolean): Promise<void> {
    const isDue = withPolicies(
      (policies) => policies.isSessionCheckDue(failures, isLast),
      () => isLast,
    );
    if (!checkSession || !isDue) return;
    const askedIn = epoch;
    const denial = await denialOf(checkSession, settings);
    if (denial && epoch === askedIn) refuse(denial);
  }

  function wake(isNewNetwork: boolean): void {
    if (status === "open") return link?.probe();
    // A handshake that began on the old network will not finish.
    if (link && !isNewNetwork) return;
    failures = 0;
    dial();
    if (status === "failed") setStatus("reconnecting");
  }

  function stop(): void {
    epoch++;
    hangUp();
    stopWaking?.();
    stopWaking = undefined;
    outage.end();
  }

  function refuse(cause: unknown): void {
    stop();
    setStatus("refused");
    dispatcher?.showErrorToast(cause, { source: "websocket" });
  }

  function close(): void {
    stop();
    queue.length = 0;
    setStatus("closed");
  }

  dial();
  return {
    send(data) {
      if (link?.send(data)) return true;
      return status !== "closed" && queue.length < maxQueue && queue.push(data) > 0;
    },
    reconnect() {
      stop();
      failures = 0;
      dial();
      setStatus("connecting");
    },
    close,
    get status() {
      return status;
    },
  };
}
