export { RateLimitObject, durableStore } from "./durable.js";
export type { EdgeOptions, ErrorInfo } from "./incidents.js";
export type { Problem } from "./problem.js";
export { rateLimit, type RateLimitOptions } from "./rate-limit.js";
export { proxySocket } from "./socket.js";
export { filterStream } from "./stream.js";
export type { RelayOptions } from "./events.js";
export { withErrors, type WithErrorsOptions } from "./with-errors.js";
