import { safely } from "../flatten.js";
import { FUNCTION, checkValue, codedError, type Shapes } from "../options.js";
import { isResponse } from "../response.js";
import { filterResponse } from "./body.js";
import { answerFailed, originalOf } from "./failed-response.js";
import {
  addedHeaders,
  answerThrown,
  keepAlive,
  problemResponse,
  problemShapes,
  type ProblemOptions,
} from "./problem.js";
import { watchBody } from "./request-body.js";
import { edgeOf } from "./server.js";

export interface WithErrorsOptions extends ProblemOptions {
  /** Chooses error responses to leave exactly as they are, but for named secrets. */
  passThrough?: (response: Response, request: Request) => boolean | PromiseLike<boolean>;
}

const shapes = (): Shapes<WithErrorsOptions> => ({ ...problemShapes(), passThrough: FUNCTION });

/** It has a reference, since a Worker may make no random value while it starts. */
const SAMPLE = JSON.stringify({
  error: `Busy (key a=1 at /srv/a.js) [ref:${"0".repeat(36)}] [softland:rate_limit:2000]`,
});

/** Next throws to redirect, and must catch that itself. */
function isNextSignal(thrown: unknown): boolean {
  return safely(() => (thrown as { digest: string }).digest.startsWith("NEXT_")) === true;
}

/**
 * A fetch handler that answers with a safe `application/problem+json` where `handler` throws, fails or passes on a
 * provider's error. The handler's own 4xx stays as it is, but for credentials and stack traces.
 */
export function withErrors<Incoming extends Request, Rest extends unknown[]>(
  handler: (request: Incoming, ...rest: Rest) => Response | PromiseLike<Response>,
  options: WithErrorsOptions = {},
): (request: Incoming, ...rest: Rest) => Promise<Response> {
  checkValue("handler", handler, FUNCTION);
  const edge = edgeOf(options, shapes);
  // The first error compiles the module's code and loads Intl's data. A Worker's start has a second for that, and a
  // request does not.
  edge.use(
    undefined,
    (server) => server.answer(SAMPLE),
    () => undefined,
  );

  async function isLeftAlone(response: Response, request: Request): Promise<boolean> {
    try {
      return Boolean(await options.passThrough?.(response, request));
    } catch (failure) {
      console.error(failure);
      return false;
    }
  }

  async function answerResponse(given: Response, request: Request, rest: Rest): Promise<Response> {
    const [response, added] = originalOf(given);
    if (response.status > 0 && (await isLeftAlone(response, request)))
      return filterResponse(response, "secrets", edge, request);
    const { safe, reported } = await answerFailed(response, edge, request, [
      ...added,
      ...addedHeaders(options, request),
    ]);
    if (reported) keepAlive(reported, rest);
    return safe;
  }

  return async function (this: unknown, request, ...rest) {
    let outcome: unknown;
    try {
      if (request.method !== "GET") watchBody(request);
      outcome = await handler.call(this, request, ...rest);
      if (!edge.hasSecrets && outcome instanceof Response && outcome.ok) return outcome;
      if (!isResponse(outcome)) outcome = codedError("no_response", "the handler returned no Response");
    } catch (thrown) {
      if (isNextSignal(thrown)) throw thrown;
      outcome = thrown;
    }
    try {
      // `Response.error()` has the status 0.
      if (isResponse(outcome) && outcome.status > 0 && outcome.status < 400)
        return filterResponse(outcome, "secrets", edge, request);
      if (isResponse(outcome)) return await answerResponse(outcome, request, rest);
    } catch (failure) {
      // Its body was used, so it can be neither checked nor sent.
      outcome = failure;
    }
    const answered = answerThrown(edge, request, outcome, addedHeaders(options, request));
    keepAlive(edge.report(outcome, answered.incident, request), rest);
    return problemResponse(answered, request);
  };
}
