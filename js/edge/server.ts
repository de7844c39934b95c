// The server module, for one set of options. src/server describes the calls, and makes every decision.
import { guard } from "../engine/guard.js";
import { flattenError, safely } from "../flatten.js";
import { cleanTag, pickLocale } from "../locale.js";
import { FUNCTION, codedError, isRecord, oneOf, type Shape, type Shapes } from "../options.js";
import { checkedSettings, explainShapes, inLocale } from "../settings.js";
import type { Catalogue, ExplainOptions, Notice } from "../types.js";
import unknownWords from "../unknown-words.js";
import { compile, instantiate, type Classes } from "../wasm/edge.js";

export interface ErrorInfo {
  /** The id that the client receives. */
  reference: string;
  /** With sanitized details, whether or not the client receives them. */
  notice: Notice;
  request: Request | undefined;
}

export interface EdgeOptions extends ExplainOptions {
  /** Whether the client receives sanitized technical details. The default is false. */
  details?: boolean;
  /** Whose credentials a 401 is about. By default it is a provider's if it came from upstream. */
  unauthorized?: "app" | "provider";
  /** What the handler fetches. The responses of the app's own back end count as the handler's. The default is "provider". */
  upstream?: "app" | "provider";
  /** Catalogues to choose from by the request's `Accept-Language`. `locale` is for when none fits. */
  locales?: readonly Catalogue[];
  /** Gets each error as it came, secrets included. The default logs it, sanitized. */
  onError?: (error: unknown, info: ErrorInfo) => unknown;
}

/** A standard request, or one of Node's, Express's or Fastify's. */
export type AnyRequest =
  Request | { headers: Record<string, string | string[] | undefined>; socket?: { destroyed?: boolean } };

/** @internal */
export interface Incident {
  reference: string;
  notice: Notice;
  /** False if the client went away, the app answered with a 4xx itself, or a softland has logged it already. */
  isLogged: boolean;
  isMasked?: boolean;
  stack?: string;
}

/** @internal */
export interface Edge {
  hasSecrets: boolean;
  /** Equal for equal secrets. */
  secretsKey: string;
  /** Calls `act` with the server for the request's language, or `fallback` if WebAssembly is blocked or traps. */
  use<Result>(
    request: AnyRequest | undefined,
    act: (server: Classes.Server, instance: object) => Result,
    fallback: () => Result,
  ): Result;
  /** Settles when the app's hook has, and never rejects. */
  report(error: unknown, incident: Incident, request: AnyRequest | undefined): Promise<void>;
}

/** Past this many different sets of options, the oldest is freed, and compiled again if it is used again. */
const MAX_SERVERS = 32;

/** @internal Options outlive a trapped instance, and what was compiled of them does not. */
export const withInstance = /* @__PURE__ */ guard(compile, (module) => ({
  api: instantiate(module, TextEncoder, TextDecoder),
  servers: new Map<string, Classes.Server>(),
}));

export const edgeShapes = (): Shapes<EdgeOptions> => ({
  ...explainShapes(),
  upstream: oneOf("app", "provider"),
  locales: [(value) => Array.isArray(value) && value.every(isRecord), "a list of catalogues"],
  onError: FUNCTION,
});

export const unavailable = (): Error =>
  codedError("engine_missing", "WebAssembly could not run, so nothing could be checked");

const isStandard = (request: AnyRequest): request is Request => typeof request.headers.get === "function";

function languagesOf(request: AnyRequest): string | null | undefined {
  return isStandard(request) ? request.headers.get("accept-language") : request.headers["accept-language"]?.toString();
}

/** @internal The fields of a call about a thrown value. */
export function thrownCall(error: unknown, request: AnyRequest | undefined, more: object = {}): string {
  const isClientGone = safely(
    () => request && (isStandard(request) ? request.signal.aborted : request.socket?.destroyed),
  );
  return `{"error":${flattenError(error) || '"[input too large]"'},${JSON.stringify({ isClientGone: isClientGone === true, ...more }).slice(1)}`;
}

/** @internal What is known of any error without WebAssembly. */
export function unreadIncident(): Incident {
  const notice: Notice = {
    kind: "unknown",
    severity: "medium",
    channel: "toast",
    ...unknownWords,
    retryable: false,
    count: 1,
  };
  return { reference: crypto.randomUUID(), notice, isLogged: true };
}

/** The message is in the line before them. */
const framesOf = (stack = ""): string => stack.match(/\n +at .*/g)?.join("") ?? "";

/** Loading Intl's data takes milliseconds, and most errors name no wait. */
function waitFormat(tag: string): Pick<Intl.RelativeTimeFormat, "format"> {
  let format: Intl.RelativeTimeFormat | undefined;
  return { format: (amount, unit) => (format ??= new Intl.RelativeTimeFormat(cleanTag(tag))).format(amount, unit) };
}

/** `filterStream` is set up anew for each request, and would otherwise check every catalogue each time. */
const checkedCatalogues = new WeakSet<Catalogue>();

/** @internal Checks `options` against `shapes`. */
export function edgeOf(options: EdgeOptions, shapes: () => Record<string, Shape>): Edge {
  const usual = checkedSettings(options, shapes);
  const { locales = [], onError } = options;
  const isUpstreamTheApp = options.upstream === "app";
  const secrets = options.secrets?.filter(Boolean) ?? [];

  function withServer<Result>(
    locale: Catalogue | undefined,
    act: (server: Classes.Server, instance: object) => Result,
    fallback: () => Result,
  ): Result {
    const settings = locale ? inLocale(usual, locale) : usual;
    const key = `${settings.key} ${isUpstreamTheApp}`;
    return withInstance((instance) => {
      const { api, servers } = instance;
      let server = servers.get(key);
      if (!server) {
        const json = JSON.stringify({ ...JSON.parse(settings.json), locale: settings.locale });
        server = new api.Server(json, isUpstreamTheApp, waitFormat(settings.locale?.tag ?? "en"), settings.patterns);
        for (const [oldKey, oldest] of servers.set(key, server)) {
          if (servers.size <= MAX_SERVERS) break;
          servers.delete(oldKey);
          oldest.free();
        }
      }
      return act(server, instance);
    }, fallback);
  }

  // Compiling now makes a bad option throw now.
  for (const locale of [...locales.filter((it) => !checkedCatalogues.has(it)), undefined]) {
    withServer(
      locale,
      () => locale && checkedCatalogues.add(locale),
      () => undefined,
    );
  }

  return {
    hasSecrets: secrets.length > 0,
    secretsKey: JSON.stringify(secrets),
    use: (request, act, fallback) =>
      withServer(locales.length > 0 ? pickLocale(locales, request && languagesOf(request)) : undefined, act, fallback),
    async report(error, { reference, notice, isLogged, stack }, request) {
      try {
        if (onError)
          await onError(error, { reference, notice, request: request && isStandard(request) ? request : undefined });
        else if (isLogged)
          console.error(`softland: ${reference} ${notice.kind}: ${notice.details ?? notice.title}${framesOf(stack)}`);
      } catch (failure) {
        console.error(failure);
      }
    },
  };
}
