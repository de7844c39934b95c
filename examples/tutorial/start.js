// Starts the fake provider, the back end, and Vite for the page, all on loopback.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { createAdaptorServer } from "@hono/node-server";
import { createServer } from "vite";
import { provider } from "./provider.js";

const host = "127.0.0.1";

async function listen(server) {
  await once(server.listen(0, host), "listening");
  return `http://${host}:${server.address().port}`;
}

process.env.PROVIDER_URL = await listen(provider);
process.env.PROVIDER_KEY = randomUUID();

const { chat } = await import("./server.js");
const backEnd = await listen(createAdaptorServer({ fetch: chat }));

const vite = await createServer({
  root: fileURLToPath(new URL(".", import.meta.url)),
  server: { host, proxy: { "/api": backEnd } },
});
await vite.listen();
console.log(`Open ${vite.resolvedUrls.local[0]}`);
