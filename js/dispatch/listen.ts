// Feeds a socket's messages and failures to a dispatcher.
import { flatten, tagOf } from "../flatten.js";
import { FUNCTION, checkOptions, checkValue, having } from "../options.js";
import type { LastingToast } from "./controls.js";
import type { EventSocket, ListenOptions, Select, Socket, SocketIoClient } from "./types.js";

const ABNORMAL_CLOSE = 1006;

/** A server that hangs up on purpose is no fault of the user's connection. 1013 is "try again later". */
const HUNG_UP = { code: 1013, reason: "The server hung up" };

/** An EventSource gives a named event only to listeners of that name. These can hold an error or a state. */
const EVENT_NAMES = `exception failed failure status state update end lifecycle messages updates tools message_delta message-end
  RUN_ERROR RUN_STARTED RUN_FINISHED response.failed response.incomplete response.done session.error
  conversation.response.error thread.run.failed thread.run.expired`;

type Dispatch = (frame: unknown) => unknown;

/** @internal */
export const FROM_SOCKET = { source: "socket" };

/** @internal */
export function listen(
  socket: Socket,
  dispatch: Dispatch,
  outage: LastingToast,
  options: ListenOptions = {},
): () => void {
  checkOptions(options, { select: FUNCTION });
  if (having("onAny", "")[0](socket))
    return listenToSocketIo(socket as SocketIoClient, dispatch, outage, options.select);
  checkValue("socket", socket, having("addEventListener", "a WebSocket, an EventSource or a Socket.IO client"));
  return listenToEvents(socket as EventSocket, dispatch, options.select);
}

/** @internal The frames to dispatch of a message. If `select` throws, as on a message of another shape, the message itself. */
export function selected(data: unknown, select: Select | undefined): unknown[] {
  if (!select) return [data];
  try {
    return [select(data)].flat().filter((frame) => frame !== undefined);
  } catch (error) {
    console.error(error);
    return [data];
  }
}

/** Dispatches a message's data. Browsers deliver binary frames as blobs, which take a moment to read. */
export function dispatchData(data: unknown, dispatch: Dispatch): void {
  if (tagOf(data) === "Blob") (data as Blob).arrayBuffer().then(dispatch, () => undefined);
  else dispatch(data);
}

/** Calls `hear` with each name that the app listens to from now on, until the result is called. */
function onEventName(source: EventTarget, hear: (name: string) => void): () => void {
  const { addEventListener } = source;
  let isListening = true;
  source.addEventListener = (...args: Parameters<EventTarget["addEventListener"]>) => {
    if (isListening) hear(args[0]);
    addEventListener.apply(source, args);
  };
  return () => void (isListening = false);
}

function listenToEvents(socket: EventSocket, dispatch: Dispatch, select: Select | undefined): () => void {
  const source = "withCredentials" in socket ? (socket as EventSource) : undefined;
  const names = new Set<string>();

  function onEvent(event: unknown): void {
    const { type, data } = event as MessageEvent;
    if (type === "message" || (select && data && type !== "error"))
      dispatchData(data, (data) => names.size > 0 && selected(data, select).forEach((frame) => dispatch(frame)));
    // As the server sent it, since its name may be what marks the error.
    else if (typeof data === "string") dispatch(`event: ${type}\n${data.replace(/^/gm, "data: ")}`);
    else if (type === "close") dispatch(event);
    // A WebSocket's error says nothing, and its close follows. An EventSource's matters once it has given up.
    else if (type === "error" && source?.readyState === 2) dispatch({ code: ABNORMAL_CLOSE, reason: "" });
  }

  function hear(name: string): void {
    if (!names.has(name) && names.add(name)) socket.addEventListener(name as "message", onEvent);
  }

  ["message", "close", "error", ...(source ? EVENT_NAMES.split(/\s+/) : [])].forEach(hear);
  const stopLearning = source && onEventName(source, hear);
  return () => {
    stopLearning?.();
    for (const name of names) socket.removeEventListener(name as "message", onEvent);
    names.clear();
  };
}

function listenToSocketIo(
  socket: SocketIoClient,
  dispatch: Dispatch,
  outage: LastingToast,
  select: Select | undefined,
): () => void {
  // As the packet that it came in, since the event's name may be the marker.
  const onEvent = (...args: unknown[]): unknown =>
    select ? selected(args[1], select).forEach((frame) => dispatch(frame)) : dispatch(`42${flatten(args)}`);
  function onDisconnect(reason: unknown): void {
    if (reason === "io client disconnect") return;
    outage.show(reason === "io server disconnect" ? HUNG_UP : { code: ABNORMAL_CLOSE, reason }, FROM_SOCKET);
  }
  const listeners = [
    ["connect", outage.end],
    ["connect_error", dispatch],
    ["disconnect", onDisconnect],
  ] as const;
  socket.onAny(onEvent);
  for (const [event, listener] of listeners) socket.on(event, listener);
  return () => {
    socket.offAny(onEvent);
    for (const [event, listener] of listeners) socket.off(event, listener);
    outage.end();
  };
}
