// What telemetry learns of an error. Without the engine, that is only what needs no sanitizing.
import { TOO_LARGE, flatten, isError, safely, textOf } from "../flatten.js";
import { isRecord } from "../options.js";
import { compact, hasNamedSecret, plainId } from "../reading/basic.js";
import type { Reading } from "../reading/read.js";
import type { Settings } from "../settings.js";
import type { Notice } from "../types.js";
import { wordsFor } from "../wording.js";
import type { ErrorContext, ReportEvent } from "./types.js";

const MAX_STACK_LENGTH = 1 << 16;

/** Without the engine, only such an id is reported: a UUID, or one that is too short to be a key. */
const HARMLESS_ID = /^(.{1,19}|[\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8})$/;

/** @internal An `ErrorContext` as it was at the call, in plain data that is not yet sanitized. */
export interface Context {
  source: string;
  msgId: string;
  metadata: unknown;
  startedAt: number | undefined;
}

/** @internal */
export function contextOf(context: ErrorContext | undefined): Context {
  const field = (name: keyof ErrorContext): unknown => safely(() => context?.[name]);
  const [metadata, startedAt] = [field("metadata") ?? undefined, field("startedAt")];
  return {
    source: textOf(field("source")),
    msgId: textOf(field("msgId")),
    metadata: metadata === undefined ? metadata : JSON.parse(flatten(metadata) || `"${TOO_LARGE}"`),
    startedAt: typeof startedAt === "number" ? startedAt : undefined,
  };
}

/** @internal A source or a message's id, made safe. */
export function safeId(id: string, settings: Settings): string | undefined {
  if (!id) return undefined;
  return settings.loader.current()?.sanitize(id, settings) ?? (hasNamedSecret(id, settings) ? undefined : plainId(id));
}

/** The app's own words are shown as they are, but telemetry gets nothing unchecked. */
function checked(notice: Notice, settings: Settings): Notice {
  const scrubbed = settings.loader.current()?.scrub(notice, settings);
  if (isRecord(scrubbed)) return scrubbed as unknown as Notice;
  const { kind, severity, channel, retryable, count } = notice;
  return { kind, severity, channel, retryable, count, ...wordsFor({ kind }, undefined, settings) };
}

/** @internal `error` is for its stack. */
export function reportOf(
  notice: Notice,
  reading: Reading,
  context: Context,
  msgId: string | undefined,
  error: unknown,
): ReportEvent {
  const { settings, internals, isUnchecked } = reading;
  const engine = settings.loader.current();
  const stack = safely(() => (isError(error) ? error.stack?.slice(0, MAX_STACK_LENGTH) : undefined));
  const metadata = context.metadata === undefined ? {} : (engine?.scrub(context.metadata, settings) ?? {});
  const reported = (id: string | undefined): string | undefined =>
    engine || HARMLESS_ID.test(id ?? "") ? id : undefined;
  const shown = isUnchecked ? checked(notice, settings) : notice;
  return compact({
    ...shown,
    title: shown.title || wordsFor({ kind: notice.kind }, undefined, settings).title,
    ...internals,
    audience: settings.audience === "customer" ? settings.audience : undefined,
    msgId: reported(msgId),
    source: reported(safeId(context.source, settings)) ?? "unknown",
    stack: (typeof stack === "string" && engine?.stackFrames(stack, settings)) || [],
    metadata: isRecord(metadata) ? metadata : { value: metadata },
  });
}
