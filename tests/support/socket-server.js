import { WebSocketServer } from "ws";
import { serve } from "./server.js";

/** A WebSocket server on loopback that answers "ping". Set `refusal` to a status, or "hang", to fail handshakes. */
export async function socketServer(t, handler) {
  const { server, url } = await serve(t, handler);
  const sockets = new WebSocketServer({ noServer: true });
  const peer = { pageUrl: url, url: url.replace("http", "ws"), handshakes: [], sockets: [], received: [], refusal: 0 };
  server.on("upgrade", (request, wire, head) => {
    peer.handshakes.push(request.url);
    t.after(() => wire.destroy());
    wire.on("error", () => undefined);
    if (peer.refusal === "hang") return;
    if (peer.refusal) return wire.end(`HTTP/1.1 ${peer.refusal} No\r\nContent-Length: 0\r\n\r\n`);
    sockets.handleUpgrade(request, wire, head, (socket) => {
      peer.sockets.push(socket);
      socket.on(
        "message",
        (data) => peer.received.push(String(data)) && String(data) === "ping" && socket.send("pong"),
      );
    });
  });
  return peer;
}
