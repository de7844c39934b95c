import { once } from "node:events";
import { createServer } from "node:http";

/** A real HTTP server on loopback. It closes when the test `t` ends. */
export async function serve(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}
