// Serves the demo on loopback, and lets agent.js answer its socket.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { WebSocketServer } from "ws";
import { isReachable, playAgent } from "./agent.js";

const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
// With splitting, the engine is a chunk that the page fetches when it is idle.
const { outputFiles } = await build({
  entryPoints: [here("app.js"), here("gallery.js")],
  outdir: here("."),
  bundle: true,
  splitting: true,
  format: "esm",
  write: false,
});
const files = new Map([
  ...outputFiles.map(({ path, contents }) => [`/${basename(path)}`, ["text/javascript", contents]]),
  ["/", ["text/html", readFileSync(here("index.html"))]],
  ["/gallery", ["text/html", readFileSync(here("gallery.html"))]],
  ["/style.css", ["text/css", readFileSync(here("style.css"))]],
  ["/icon.svg", ["image/svg+xml", readFileSync(here("icon.svg"))]],
]);

const server = createServer((request, response) => {
  // A real server would store what it accepts.
  if (request.method === "POST" && request.url === "/reports") return response.writeHead(204).end();
  const [type, body] = files.get(request.url.split("?")[0]) ?? [];
  if (!body) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "content-security-policy": POLICY }).end(body);
});

const sockets = new WebSocketServer({ noServer: true, maxPayload: 64 << 10 }).on("connection", playAgent);
server.on("upgrade", (request, socket, head) => {
  if (!isReachable()) return socket.destroy();
  sockets.handleUpgrade(request, socket, head, (client) => sockets.emit("connection", client));
});

server.on("error", ({ code }) => {
  console.error(`The demo cannot listen (${code}). Choose another port, as in: PORT=8081 npm start`);
  process.exit(1);
});
server.listen(Number(process.env.PORT ?? 8080), "127.0.0.1", () =>
  console.log(`The softland demo is at http://127.0.0.1:${server.address().port}/`),
);
