// A fake model provider. The model's name chooses how it fails, and every failure gives away the key that it was sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";

const WORDS = ["Hello", " from", " the", " fake", " model."];

const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const chunk = (content) => event({ object: "chat.completion.chunk", choices: [{ index: 0, delta: { content } }] });
const errorOf = (code, words, key) => ({
  error: { message: `${words} (key ${key}, host gpu-7.internal, /srv/model/serve.py)`, type: code, code },
});

function refuse(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function begin(response) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const word of WORDS) response.write(chunk(word));
  return response;
}

export const MODELS = {
  fine: (response) => begin(response).end("data: [DONE]\n\n"),
  "bad-key": (response, key) => refuse(response, 401, errorOf("invalid_api_key", "Incorrect API key provided", key)),
  "no-credit": (response, key) => refuse(response, 429, errorOf("insufficient_quota", "No credit left", key)),
  busy: (response, key) =>
    refuse(response, 429, errorOf("rate_limit_exceeded", "Slow down", key), { "retry-after": 7 }),
  "proxy-page": (response, key) =>
    response.writeHead(502, { "content-type": "text/html" }).end(`<html><h1>Bad Gateway</h1>${key}</html>`),
  "fails-midway": (response, key) => begin(response).end(event(errorOf("overloaded_error", "Overloaded", key))),
  "drops-midway": (response, key) =>
    begin(response).write(`data: {"error":{"message":"${key}`, () => response.socket.end()),
};

async function complete(request, response) {
  const key = request.headers.authorization;
  const [, model] = /"model"\s*:\s*"([^"]*)"/.exec(await text(request)) ?? [];
  response.setHeader("x-debug-authorization", key).setHeader("openai-organization", "org-example");
  if (Object.hasOwn(MODELS, model)) MODELS[model](response, key);
  else refuse(response, 404, errorOf("model_not_found", `There is no model ${model}`, key));
}

/** Echoes each frame, except "fail", "close" and "drop". */
function converse(socket, { headers: { authorization: key } }) {
  socket.on("message", (data, binary) => {
    if (`${data}` === "fail")
      socket.send(JSON.stringify({ type: "error", ...errorOf("server_error", "Crashed", key) }));
    else if (`${data}` === "close") socket.close(4401, `Unauthorized: ${key}`.slice(0, 120));
    else if (`${data}` === "drop") socket.terminate();
    else socket.send(data, { binary });
  });
}

export async function startUpstream() {
  const server = createServer(complete).listen(0, "127.0.0.1");
  new WebSocketServer({ server }).on("connection", converse);
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}
