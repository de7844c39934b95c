// The answer when WebAssembly is blocked or has trapped. No words of the error are read, and none are shown: only a
// status or a standard name can tell, so that a busy server is still retried and Stop stays quiet.
import type { Settings } from "./settings.js";
import { safely } from "./flatten.js";
import type { Kind, Notice } from "./types.js";

const KINDS: Record<string, Kind> = {
  AbortError: "cancelled",
  TimeoutError: "timeout",
  408: "timeout",
  429: "rate_limit",
  500: "server_error",
  502: "unavailable",
  503: "unavailable",
  504: "timeout",
  529: "unavailable",
};

/** @internal */
export function fallbackNotice({ locale }: Settings, flattened = ""): Notice {
  const error = safely(() => JSON.parse(flattened));
  const sign: unknown = error?.status ?? error?.statusCode ?? error?.name;
  const kind = (safely(() => Object.hasOwn(KINDS, sign as string)) && KINDS[sign as string]) || "unknown";
  const retryable = kind !== "unknown" && kind !== "cancelled";
  const retryAfterMs = 1000 * (safely(() => Number(error.headers["retry-after"])) ?? NaN);
  return {
    kind,
    severity: "medium",
    channel: kind === "cancelled" ? "none" : "toast",
    title: locale?.messages["unknown.title"] ?? "Something went wrong",
    message: locale?.messages["unknown.message"] ?? "An unexpected problem came up. Try again.",
    action: "retry",
    retryable,
    ...(retryable && Number.isFinite(retryAfterMs) && retryAfterMs >= 0 && { retryAfterMs }),
    count: 1,
  };
}
