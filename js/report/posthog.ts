import { checkOptions, checkValue, type Shape } from "../options.js";
import type { Item } from "./format.js";
import { HTTP, type Service } from "./services.js";
import { ADDRESS, LEVELS, exceptionOf, extrasOf, following, labelsOf, post } from "./transports.js";
import type { Transport } from "./types.js";

export interface PosthogTransportOptions {
  /** The project's public token. */
  apiKey: string;
  /** The default is "https://us.i.posthog.com". A proxy on the app's own origin gets past blockers. */
  host?: string;
}

const TOKEN: Shape = [(value) => typeof value === "string" && value.trim() !== "", "a project's token"];

/** Over its quota, the capture endpoint drops events behind a plain 200, so there is no limit to read there. */
const POSTHOG: Service = {
  ...HTTP,
  failureOf: (status) => (status >= 400 && HTTP.failureOf(status) === "refused" ? "rejected" : HTTP.failureOf(status)),
};

function propertiesOf(item: Item): object {
  if (item.type === "feedback") {
    const { conversationId, eventId, rating, reason } = item;
    return { conversationId, eventId, rating, reason };
  }
  const { frames, mechanism, ...exception } = exceptionOf(item, { platform: "web:javascript" });
  return {
    $exception_list: [
      {
        ...exception,
        mechanism: { ...mechanism, synthetic: false, exception_id: 0 },
        stacktrace: frames.length > 0 ? { type: "raw", frames } : undefined,
      },
    ],
    $exception_fingerprint: item.fingerprint,
    $exception_level: LEVELS[item.severity],
    ...labelsOf(item),
    ...extrasOf(item),
  };
}

function eventOf(item: Item): object {
  const { userId, sessionId } = item.context;
  return {
    event: item.type === "report" ? "$exception" : "feedback submitted",
    uuid: item.id,
    timestamp: item.time,
    // A placeholder such as `[email]` would make one person of many.
    distinct_id: [userId, sessionId].find((id) => id && !id.includes("[")) ?? item.id,
    properties: { ...item.context, ...propertiesOf(item), $lib: "softland", $process_person_profile: false },
  };
}

/** Sends reports as `$exception` events, and ratings as `feedback submitted`, to PostHog's batch endpoint. */
export function posthogTransport(options: PosthogTransportOptions): Transport {
  checkOptions(options, { apiKey: TOKEN, host: ADDRESS });
  const { apiKey, host = "https://us.i.posthog.com" } = options;
  checkValue("apiKey", apiKey, TOKEN);
  const url = `${String(host).trim().replace(/\/$/, "")}/batch/`;
  return following(POSTHOG, (items, signal) => {
    // Without `sent_at`, which would shift the timestamps, and so hide that a resend is the same event.
    const body = JSON.stringify({ api_key: apiKey.trim(), batch: items.map(eventOf) });
    return post(url, body, signal, { "content-type": "application/json" });
  });
}
