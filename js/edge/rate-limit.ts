import { COUNT, DURATION, FUNCTION, TEXT, checkValue, codedError, having, type Shapes } from "../options.js";
import { rateLimiter, type RateLimitResult, type RateLimitStore } from "../recovery/rate-limiter.js";
import { isResponse } from "../response.js";
import { within } from "../timers.js";
import { filterResponse } from "./body.js";
import {
  addedHeaders,
  answerThrown,
  keepAlive,
  problemResponse,
  problemShapes,
  type ProblemOptions,
} from "./problem.js";
import { edgeOf } from "./server.js";

const DEFAULT_STORE_TIMEOUT_MS = 2000;

export interface RateLimitOptions<
  Incoming extends Request = Request,
  Rest extends unknown[] = unknown[],
> extends ProblemOptions {
  /** Such as "100/minute" or "10/second; 1000/day". */
  rate: string;
  /** Whose request this is. Requests without a key share one count. */
  key: (request: Incoming, ...rest: Rest) => string | null | undefined | PromiseLike<string | null | undefined>;
  /** Where the counts live. The default is this isolate's memory. */
  store?: RateLimitStore | ((request: Incoming, ...rest: Rest) => RateLimitStore);
  /** After this long the store counts as failed. The default is 2,000. */
  storeTimeoutMs?: number;
  /** How many keys the memory store holds. The default is 10,000. */
  maxKeys?: number;
}

const shapes = (): Shapes<RateLimitOptions> => ({
  ...problemShapes(),
  rate: TEXT,
  key: FUNCTION,
  store: [(value) => FUNCTION[0](value) || having("take", "")[0](value), "a store, or a function that returns one"],
  storeTimeoutMs: DURATION,
  maxKeys: COUNT,
});

function withCounts(response: Response, { limit, remaining, resetAt }: RateLimitResult): Response {
  // A fetched response's headers cannot be changed.
  const copy = new Response(response.body, response);
  copy.headers.set("x-ratelimit-limit", String(limit));
  copy.headers.set("x-ratelimit-remaining", String(remaining));
  copy.headers.set("x-ratelimit-reset", String(Math.ceil(resetAt / 1000)));
  if (copy.headers.has("access-control-allow-origin"))
    copy.headers.append("access-control-expose-headers", "x-ratelimit-limit, x-ratelimit-remaining, x-ratelimit-reset");
  return copy;
}

/** A fetch handler that answers 429, without calling `handler`, once a key is over its rate. */
export function rateLimit<Incoming extends Request, Rest extends unknown[]>(
  handler: (request: Incoming, ...rest: Rest) => Response | PromiseLike<Response>,
  options: RateLimitOptions<Incoming, Rest>,
): (request: Incoming, ...rest: Rest) => Promise<Response> {
  checkValue("handler", handler, FUNCTION);
  const edge = edgeOf(options, shapes);
  const { rate, key, store, maxKeys, storeTimeoutMs = DEFAULT_STORE_TIMEOUT_MS } = options;
  checkValue("key", key, FUNCTION);
  const limiter = rateLimiter(rate, { maxKeys, store: typeof store === "function" ? undefined : store });

  /** Undefined if the store failed. */
  async function count(request: Incoming, rest: Rest): Promise<RateLimitResult | undefined> {
    const name = (await key(request, ...rest)) ?? "";
    try {
      const taking = (
        typeof store === "function" ? rateLimiter(rate, { store: store(request, ...rest) }) : limiter
      ).take(name);
      const result = await (store ? within(storeTimeoutMs, taking) : taking);
      if (!result) throw codedError("timeout", "the rate limit's store did not answer");
      return result;
    } catch (error) {
      // Whatever its kind, this is the server's own failure, and is logged as one.
      const { incident } = answerThrown(edge, request, error, []);
      keepAlive(edge.report(error, { ...incident, isLogged: true }, request), rest);
      return undefined;
    }
  }

  return async function (this: unknown, request, ...rest) {
    // A browser shows no script the 429 of a preflight.
    const isPreflight = request.method === "OPTIONS" && request.headers.has("access-control-request-method");
    const result = isPreflight ? undefined : await count(request, rest);
    if (result && !result.allowed) {
      const refusal = { status: 429, expose: false, headers: { "retry-after-ms": Math.ceil(result.retryAfterMs) } };
      const answered = answerThrown(edge, request, refusal, addedHeaders(options, request));
      return withCounts(problemResponse(answered, request), result);
    }
    const answer = await handler.call(this, request, ...rest);
    const response = isResponse(answer) ? filterResponse(answer, "secrets", edge, request) : answer;
    // A copy of an error would hide from `withErrors` that it was fetched, and an upgrade cannot be copied.
    return result && Number.isFinite(result.limit) && response?.ok ? withCounts(response, result) : response;
  };
}
