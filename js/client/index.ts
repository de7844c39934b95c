// `softland/client`: the dispatcher and recovery, with no WebAssembly.
export type * from "../public-types.js";
export { pickLocale } from "../locale.js";
export type { Attempt } from "../recovery/attempt.js";
export type { ConnectionStatus, ConnectOptions } from "../recovery/connect-options.js";
export type { Connection } from "../recovery/connect.js";
export { retryStats, type RetryOptions, type RetryStats } from "../recovery/retry.js";
export type { WatchStreamOptions } from "../recovery/watch-stream.js";
export { KINDS, REASONS } from "../vocabulary.js";
export { createDispatcher, type ClientOptions } from "./create-dispatcher.js";
export { connect, retry, watchStream } from "./recovery.js";
