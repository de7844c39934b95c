import { safely } from "../flatten.js";
import type { Notice } from "../types.js";

interface Sent {
  method?: string;
  headers?: Headers | Record<string, unknown>;
}

/** With these, the server says that it has not acted on the request. */
const REFUSALS = [408, 409, 429, 503, 529];

/** The request never left. */
const UNSENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/;

/**
 * Whether the server may have acted on a request that is not safe to repeat (RFC 9110, section 9.2.2). The errors of
 * axios, got, ofetch and ky hold their request. A `Response` does not, so nothing is known of `fetch`.
 */
export function mayRunTwice(error: unknown, { status }: Notice): boolean {
  const isAtRisk = (): boolean => {
    const { config, options, request, code } = error as Record<"config" | "options" | "request", Sent> & {
      code: string;
    };
    const { method = "", headers = {} } = config ?? options ?? request;
    const names =
      headers instanceof Headers ? [...(headers as unknown as Map<string, string>).keys()] : Object.keys(headers);
    const hasKey = names.some((name) => /idempotency-key$/i.test(name));
    return /^(post|patch)$/i.test(method) && !hasKey && !UNSENT.test(code);
  };
  return !REFUSALS.includes(status ?? 0) && safely(isAtRisk) === true;
}
