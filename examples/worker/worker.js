// A gateway to an OpenAI-compatible API. The provider's key stays here, and so do its errors.
/* global WebSocketPair */
import { env } from "cloudflare:workers";
import { durableStore, filterStream, proxySocket, rateLimit, withErrors } from "softland/edge";
import de from "softland/locales/de";
import ja from "softland/locales/ja";

export { RateLimitObject } from "softland/edge";

const options = {
  locales: [de, ja],
  secrets: [env.UPSTREAM_KEY],
  onError: (error, { reference, notice }) => console.log(reference, notice.kind, notice.details ?? ""),
};

const authorization = `Bearer ${env.UPSTREAM_KEY}`;
const cors = { "access-control-allow-origin": env.ALLOWED_ORIGIN };

async function complete(request) {
  const upstream = await fetch(`${env.UPSTREAM_URL}/v1/chat/completions`, {
    method: "POST",
    headers: { authorization, "content-type": "application/json" },
    body: await request.arrayBuffer(),
  });
  const response = filterStream(upstream, { ...options, request });
  if (response.ok) response.headers.set("access-control-allow-origin", env.ALLOWED_ORIGIN);
  return response;
}

async function realtime(request) {
  const upstream = await fetch(`${env.UPSTREAM_URL}/v1/realtime`, { headers: { authorization, upgrade: "websocket" } });
  if (!upstream.webSocket) return upstream;
  const [browser, client] = Object.values(new WebSocketPair());
  proxySocket(client, upstream.webSocket, { ...options, request });
  return new Response(null, { status: 101, webSocket: browser });
}

function route(request) {
  const { pathname } = new URL(request.url);
  if (request.method === "OPTIONS") {
    return new Response(null, {
      status: 204,
      headers: { ...cors, "access-control-allow-headers": "*, authorization" },
    });
  }
  if (request.method === "POST" && pathname === "/v1/chat/completions") return complete(request);
  if (request.headers.get("upgrade") === "websocket" && pathname === "/v1/realtime") return realtime(request);
  return new Response("No such route", { status: 404 });
}

const limited = rateLimit(route, {
  ...options,
  rate: env.RATE,
  key: (request) => request.headers.get("cf-connecting-ip"),
  store: (request, env) => durableStore(env.LIMITS),
});

export default { fetch: withErrors(limited, { ...options, headers: cors }) };
