export { RateLimitObject, durableStore } from "./durable.js";
export type { FieldIssue, Problem } from "./problem.js";
export { rateLimit, type RateLimitOptions } from "./rate-limit.js";
export type { EdgeOptions, ErrorInfo } from "./server.js";
export { proxySocket } from "./socket.js";
export { filterStream, type RelayOptions } from "./stream.js";
export { toProblem, type ToProblemOptions } from "./to-problem.js";
export { withErrors, type WithErrorsOptions } from "./with-errors.js";
