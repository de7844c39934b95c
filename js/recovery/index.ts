export {
  rateLimiter,
  type Rate,
  type RateCount,
  type RateLimiter,
  type RateLimiterOptions,
  type RateLimitResult,
  type RateLimitStore,
} from "./rate-limiter.js";
