export type { Attempt } from "./attempt.js";
export { catchTool, type CatchToolOptions, type ToolFailure } from "./catch-tool.js";
export {
  circuitBreaker,
  type CircuitBreaker,
  type CircuitBreakerOptions,
  type CircuitState,
} from "./circuit-breaker.js";
export type { ConnectionStatus, ConnectOptions } from "./connect-options.js";
export type { Connection } from "./connect.js";
export { withFallbacks, type FallbackOptions } from "./fallbacks.js";
export {
  rateLimiter,
  type Rate,
  type RateCount,
  type RateLimiter,
  type RateLimiterOptions,
  type RateLimitResult,
  type RateLimitStore,
} from "./rate-limiter.js";
export { retryStats, type RetryOptions, type RetryStats } from "./retry.js";
export { tokenBucket, type TokenBucket, type TokenBucketOptions } from "./token-bucket.js";
export type { WatchStreamOptions } from "./watch-stream.js";
export { connect, retry, watchStream } from "./with-engine.js";
