// What the built-in transports share, and the one for the app's own endpoint.
import type { StackFrame } from "../dispatch/types.js";
import { safely } from "../flatten.js";
import { checkOptions, checkValue, isRecord, type Shape } from "../options.js";
import type { Severity } from "../types.js";
import { HTTP, type Service } from "./services.js";
import type { Report, Transport } from "./types.js";

/** Of the JSON that `httpTransport` sends. */
const WIRE_VERSION = 1;

/** As both vendors name them. */
export const LEVELS: Record<Severity, string> = { critical: "fatal", high: "error", medium: "error", low: "warning" };

/** The source of what `attach` catches with `uncaught`, by the event that brought it. */
export const UNCAUGHT_SOURCES = { error: "uncaught-error", unhandledrejection: "unhandled-rejection" };

/** A vendor's transport carries that vendor's rules. */
export const serviceOf = (transport: Transport & { service?: Service }): Service => transport.service ?? HTTP;

export const following = (service: Service, transport: Transport): Transport => Object.assign(transport, { service });

/** Relative addresses count only where there is a page to resolve them against. */
export const ADDRESS: Shape = [
  (value) => {
    const isGiven = value instanceof URL || (typeof value === "string" && value.trim() !== "");
    const url = isGiven ? safely(() => new URL(value, globalThis.location?.href)) : undefined;
    return url !== undefined && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  },
  "an HTTP address without credentials",
];

/**
 * Never with `keepalive`: its budget is shared with the whole page, and the outbox outlives the page anyway.
 * Never after a redirect: a sign-in page's 200 would pass for a delivery.
 */
export function post(url: string | URL, body: string, signal: AbortSignal, headers?: HeadersInit): Promise<Response> {
  return fetch(url, { method: "POST", body, headers, signal, redirect: "manual", referrerPolicy: "strict-origin" });
}

/** A report's short facts, which both vendors can search by. */
export function labelsOf(report: Report): Record<string, string | number | undefined> {
  const { source, kind, reason, severity, code, status, requestId, msgId, conversationId } = report;
  return { source, kind, reason, severity, code, status, requestId, msgId, conversationId };
}

export function extrasOf({ count, excerpt, page, browser, version }: Report): object {
  return { count, excerpt, page, browser, version };
}

/** A report in the shape that both vendors give an exception. `more` goes into each frame. */
export function exceptionOf(
  report: Report,
  more?: object,
): { type: string; value: string; mechanism: object; frames: object[] } {
  const frameOf = (frame: StackFrame): object => ({
    filename: frame.script,
    function: frame.function || "?",
    lineno: frame.line,
    colno: frame.column,
    in_app: true,
    ...more,
  });
  return {
    type: report.kind,
    value: report.details ?? report.message,
    mechanism: { type: "generic", handled: !Object.values(UNCAUGHT_SOURCES).includes(report.source) },
    frames: report.stack.map(frameOf).reverse(),
  };
}

export interface HttpTransportOptions {
  /** A function is asked before each upload, so that a token is fresh. Headers are never stored. */
  headers?: Record<string, string> | (() => Record<string, string> | Promise<Record<string, string>>);
}

/** Posts `{ version: 1, items }` as JSON to the app's own endpoint. */
export function httpTransport(url: string | URL, options: HttpTransportOptions = {}): Transport {
  // A page's module may also be loaded on a server, which has nothing to resolve a path against.
  if (typeof url !== "string" || !url.startsWith("/")) checkValue("url", url, ADDRESS);
  const areHeaders = (value: unknown): boolean => isRecord(value) && !!safely(() => new Headers(value as HeadersInit));
  checkOptions(options, {
    headers: [(value) => typeof value === "function" || areHeaders(value), "valid headers or a function"],
  });
  return async (items, signal) => {
    const headers = new Headers(typeof options.headers === "function" ? await options.headers() : options.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return post(url, JSON.stringify({ version: WIRE_VERSION, items }), signal, headers);
  };
}
