import { controlsOf } from "../dispatch/controls.js";
import { callApp } from "../dispatch/events.js";
import { selected } from "../dispatch/listen.js";
import type { EngineLoader } from "../engine/types.js";
import { checkedSettings, explainShapes } from "../settings.js";
import { checkSetUp, type ConnectionStatus, type ConnectOptions } from "./connect-options.js";
import { Dialer } from "./dialer.js";
import type { SocketData, SocketUrl } from "./link.js";
import { FROM_SOCKET, LOST, outageNotice } from "./outage.js";

/** Past this many messages that wait for a socket, `send` refuses more. */
const DEFAULT_MAX_QUEUE = 100;

export interface Connection {
  /** Sends now, or once a socket is open, which it then tries for at once. False means that the queue is full or the connection is closed. */
  send(data: SocketData): boolean;
  /** Opens a new socket at once, whatever the status, with a fresh set of attempts. */
  reconnect(): void;
  /** Closes the socket, forgets the queue and stops all timers. */
  close(): void;
  readonly status: ConnectionStatus;
}

/** @internal `loader` reads the errors if there is no dispatcher. */
export function connectWith(loader: EngineLoader, url: SocketUrl, options: ConnectOptions): Connection {
  checkSetUp(url, options);
  const { dispatcher, onMessage, onStatus, onUnanswered, select, maxQueue = DEFAULT_MAX_QUEUE } = options;
  const controls = dispatcher && controlsOf(dispatcher);
  const settings = controls?.settings ?? (() => checkedSettings(undefined, explainShapes, loader));
  const outage = outageNotice(dispatcher, options.graceMs);
  const queue: SocketData[] = [];
  let unanswered: SocketData[] = [];
  let status: ConnectionStatus = "connecting";

  /** The app's callback may close or reconnect, so timers are set before this is called. */
  function setStatus(next: ConnectionStatus): void {
    if (next !== status) callApp(onStatus, (status = next));
  }

  function close(): void {
    dialer.stop();
    outage.end();
    queue.length = unanswered.length = 0;
    setStatus("closed");
  }

  const dialer = new Dialer(url, options, settings, {
    onMessage(data, isPlannedClose) {
      // A new session follows a planned close, so the user has nothing to do about it.
      const frames = dispatcher && !isPlannedClose ? selected(data, select) : [];
      const notices = frames.map((frame) => dispatcher?.dispatch(frame, FROM_SOCKET));
      callApp(onMessage, data, notices.find(Boolean) ?? null);
    },
    isBeforeSignIn: (startedAt) => controls?.life.isBeforeSignIn(startedAt) ?? false,
    onUnanswered: (messages) => (unanswered = messages),
    onOpen() {
      const doubtful = unanswered.splice(0);
      setStatus("open");
      if (doubtful.length > 0) callApp(onUnanswered, doubtful);
      while (queue.length > 0 && dialer.send(queue[0] as SocketData)) queue.shift();
      outage.end();
      // Sending them again could do their work twice, so that is for the user to choose.
      if (doubtful.length > 0 && !onUnanswered) dispatcher?.showErrorToast(LOST, FROM_SOCKET);
    },
    onRetry() {
      outage.begin();
      setStatus("reconnecting");
    },
    onGiveUp() {
      setStatus("failed");
      if (status === "failed") outage.show();
    },
    onRefusal(cause) {
      setStatus("refused");
      if (status === "refused") outage.show(cause);
      // The app has closed or reconnected already, so the notice need not last.
      else dispatcher?.showErrorToast(cause, FROM_SOCKET);
    },
    onDone: close,
  });
  dialer.start();

  return {
    send(data) {
      if (dialer.send(data)) return true;
      const isQueued = status !== "closed" && queue.length < maxQueue && queue.push(data) > 0;
      dialer.hurry();
      return isQueued;
    },
    reconnect() {
      dialer.start();
      setStatus("connecting");
    },
    close,
    get status() {
      return status;
    },
  };
}
