// Recovery that reads errors as its dispatcher does, and with no dispatcher reads them without the engine.
import { NO_ENGINE } from "../engine/loader.js";
import type { Task } from "../recovery/attempt.js";
import type { ConnectOptions } from "../recovery/connect-options.js";
import { connectWith, type Connection } from "../recovery/connect.js";
import type { Source } from "../recovery/events.js";
import type { SocketUrl } from "../recovery/link.js";
import { retryWith, type RetryOptions } from "../recovery/retry.js";
import { watchStreamWith, type EventOf, type WatchStreamOptions } from "../recovery/watch-stream.js";

/**
 * Calls `fn` until it succeeds, or until another attempt cannot help. A failed `Response` counts as a failure: the
 * last one is returned unread, and the last thrown error is rethrown as it was.
 */
export function retry<Result>(fn: Task<Result>, options: RetryOptions = {}): Promise<Result> {
  return retryWith(NO_ENGINE, fn, options);
}

/**
 * The events of the stream that `open` gives. A failure is retried only while nothing has been delivered. Later ones
 * are thrown: an error event, a broken connection, and a close without the end marker.
 */
export function watchStream<Stream extends Source<unknown>>(
  open: Task<Stream>,
  options: WatchStreamOptions<EventOf<Stream>> = {},
): AsyncGenerator<EventOf<Stream>, void> {
  return watchStreamWith(NO_ENGINE, open, options);
}

/** A WebSocket that reconnects, and that feeds a dispatcher. */
export function connect(url: SocketUrl, options: ConnectOptions = {}): Connection {
  return connectWith(NO_ENGINE, url, options);
}
