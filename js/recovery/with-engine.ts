// Recovery that reads errors as its dispatcher does, and with no dispatcher reads them with the engine.
import { BUNDLED } from "../engine/engine.js";
import type { Task } from "./attempt.js";
import type { ConnectOptions } from "./connect-options.js";
import { connectWith, type Connection } from "./connect.js";
import type { Source } from "./events.js";
import type { SocketUrl } from "./link.js";
import { retryWith, type RetryOptions } from "./retry.js";
import { watchStreamWith, type EventOf, type WatchStreamOptions } from "./watch-stream.js";

/**
 * Calls `fn` until it succeeds, or until another attempt cannot help. A failed `Response` counts as a failure: the
 * last one is returned unread, and the last thrown error is rethrown as it was.
 */
export function retry<Result>(fn: Task<Result>, options: RetryOptions = {}): Promise<Result> {
  return retryWith(BUNDLED, fn, options);
}

/**
 * The events of the stream that `open` gives. A failure is retried only while nothing has been delivered. Later ones
 * are thrown: an error event, a broken connection, and a close without the end marker.
 */
export function watchStream<Stream extends Source<unknown>>(
  open: Task<Stream>,
  options: WatchStreamOptions<EventOf<Stream>> = {},
): AsyncGenerator<EventOf<Stream>, void> {
  return watchStreamWith(BUNDLED, open, options);
}

/** A WebSocket that reconnects, and that feeds a dispatcher. */
export function connect(url: SocketUrl, options: ConnectOptions = {}): Connection {
  return connectWith(BUNDLED, url, options);
}
