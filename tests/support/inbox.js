import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "./server.js";

/**
 * A loopback server that takes reports, and serves `files` by path. Its `answer(upload)` gives a status,
 * `{ status, headers, body }`, "drop" to break the connection, or a promise of one of them.
 */
export async function startInbox(t, files = {}) {
  const inbox = { uploads: [], accepted: [], answer: () => 204 };
  const { url } = await serve(t, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    if (request.method !== "POST") {
      const type = pathname.endsWith(".js") ? "text/javascript" : "text/html";
      return response.writeHead(pathname in files ? 200 : 404, { "content-type": type }).end(files[pathname]);
    }
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const items = pathname === "/reports" ? JSON.parse(body).items : [];
    const upload = { path: pathname, query: Object.fromEntries(searchParams), headers: request.headers, body, items };
    inbox.uploads.push(upload);
    const answer = await inbox.answer(upload);
    if (answer === "drop") return request.socket.destroy();
    const status = answer.status ?? answer;
    if (status < 300) inbox.accepted.push(...items);
    // Browsers quietly repeat a request that fails on a connection that they reused.
    response.writeHead(status, { connection: "close", ...answer.headers }).end(answer.body);
  });
  return Object.assign(inbox, { url, endpoint: `${url}/reports` });
}

export async function until(isDone) {
  for (let tries = 0; !(await isDone()); tries++) {
    if (tries > 3000) throw new Error(`never came true: ${isDone}`);
    await sleep(10);
  }
}
