import { safely } from "../flatten.js";
import { TEXT, checkOptions, optionError } from "../options.js";
import { VERSION } from "../version.js";
import type { Item } from "./format.js";
import { retryAfter, secondsAsMs, type Limit, type Service } from "./services.js";
import { ADDRESS, LEVELS, exceptionOf, extrasOf, following, labelsOf, post } from "./transports.js";
import type { Transport } from "./types.js";

export interface SentryTransportOptions {
  dsn: string;
  /** An address that relays envelopes to Sentry. One on the app's own origin gets past blockers. */
  tunnel?: string;
  release?: string;
  environment?: string;
}

/** Without this setting, Sentry stores the IP address of whoever sends a JavaScript event. */
const SDK = { name: "softland", version: VERSION, settings: { infer_ip: "never" } };

/** `seconds:category;category:scope:reason`, where no category means all. */
function limitsIn(text: string): Limit[] {
  const [seconds = "", list = ""] = text.toLowerCase().split(":");
  const waitMs = secondsAsMs(seconds);
  if (!list.trim()) return [{ waitMs }];
  return list.split(";").flatMap((name): Limit[] => {
    const category = name.trim();
    if (category === "feedback") return [{ type: "feedback", waitMs }];
    return category === "error" || category === "default" ? [{ type: "report", waitMs }] : [];
  });
}

const SENTRY: Service = {
  // An envelope holds one event.
  maxBatch: 1,
  gapMs: 100,
  // Sentry lets clients retry network failures only.
  failureOf: (status) => (status >= 400 ? "rejected" : "refused"),
  limitsOf(answer, now) {
    // They can come on any status.
    const limits = answer.header("x-sentry-rate-limits").split(",");
    const given = limits.filter((limit) => limit.trim());
    return given.length > 0 ? given.flatMap(limitsIn) : retryAfter(answer, now);
  },
};

/** `scheme://key[:secret]@host[/path]/project` */
function parseDsn(text: string): { dsn: string; endpoint: string } {
  const url = safely(() => new URL(text.trim()));
  const [, path, project] = url?.pathname.match(/^(.*)\/([^/]+)\/?$/) ?? [];
  if (!url?.username || !project || !/^https?:$/.test(url.protocol)) throw optionError("dsn", "must be a Sentry DSN");
  return {
    dsn: `${url.protocol}//${url.username}@${url.host}${path}/${project}`,
    endpoint: `${url.origin}${path}/api/${project}/envelope/?sentry_version=7&sentry_key=${url.username}`,
  };
}

/** A tag is one line of text. */
function tagsOf(values: Record<string, string | number | undefined>): object {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value).replace(/\s+/g, " ")]));
}

function payloadOf(item: Item): object {
  const { userId, sessionId, operation, metadata } = item.context;
  const user = userId ? { id: userId } : undefined;
  if (item.type === "feedback") {
    const { conversationId, eventId, rating, reason } = item;
    return {
      type: "feedback",
      level: "info",
      contexts: { feedback: { message: reason ?? `${rating}/5` } },
      tags: tagsOf({ conversationId, eventId, rating, sessionId, operation }),
      user,
      extra: { metadata },
    };
  }
  const { frames, ...exception } = exceptionOf(item);
  return {
    level: LEVELS[item.severity],
    fingerprint: item.fingerprint && [item.fingerprint],
    exception: { values: [{ ...exception, stacktrace: frames.length > 0 ? { frames } : undefined }] },
    tags: tagsOf({ ...labelsOf(item), sessionId, operation }),
    user,
    extra: { ...extrasOf(item), metadata },
  };
}

/** Sends each report or rating to Sentry in an envelope of its own. */
export function sentryTransport(options: SentryTransportOptions): Transport {
  checkOptions(options, { dsn: TEXT, tunnel: ADDRESS, release: TEXT, environment: TEXT });
  const { tunnel, release, environment } = options;
  const { dsn, endpoint } = parseDsn(options.dsn);
  return following(SENTRY, (items, signal) => {
    const item = items[0] as Item;
    const event_id = item.id.replaceAll("-", "");
    const timestamp = Date.parse(item.time) / 1000;
    const lines = [
      { event_id, sent_at: new Date().toISOString(), dsn: tunnel && dsn },
      { type: item.type === "report" ? "event" : "feedback" },
      { event_id, timestamp, platform: "javascript", sdk: SDK, release, environment, ...payloadOf(item) },
    ];
    // As plain text, which needs no preflight.
    return post(tunnel ?? endpoint, lines.map((line) => JSON.stringify(line)).join("\n"), signal);
  });
}
