// A fake OpenAI-compatible provider. It echoes your message, or fails if the message is one of the words below.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const event = (delta, finish_reason = null) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;

async function complete(request, response) {
  const text = (await json(request)).messages.at(-1).content;
  const key = request.headers.authorization.replace("Bearer ", "");

  function fail(status, code, message, headers) {
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify({ error: { message, type: code, param: null, code } }));
  }

  const word = text.trim().toLowerCase();
  if (word === "key") return fail(401, "invalid_api_key", `Incorrect API key provided: ${key}`);
  if (word === "busy") return fail(429, "rate_limit_exceeded", "Rate limit reached", { "retry-after": "2" });
  if (word === "credit") return fail(429, "insufficient_quota", "No credit left for ana@example.com");

  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const content of `You said: ${text}`.split(/(?= )/)) {
    response.write(event({ content }));
    await sleep(50);
  }
  if (word === "cut") return response.destroy();
  response.end(`${event({}, "stop")}data: [DONE]\n\n`);
}

export const provider = createServer((request, response) =>
  complete(request, response).catch(() => response.destroy()),
);
