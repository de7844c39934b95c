// The edge fails closed in workerd too.
import assert from "node:assert/strict";
import { test } from "node:test";
import { brotliCompressSync, deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { startWorkerd, workerModules } from "../../scripts/workerd.js";
import { serve } from "../support/server.js";

const named = "plain words only";

async function start(t, source) {
  const modules = await workerModules(source);
  const workerd = await startWorkerd({ name: "worker", modules, unsafeDirectSockets: [{ port: 0 }] });
  t.after(() => workerd.dispose());
  return workerd.unsafeGetDirectURL("worker");
}

const startGateway = (t, upstream) =>
  start(
    t,
    `import { filterStream, withErrors } from "softland/edge";
    const options = { secrets: ["${named}"], onError() {} };
    const handler = async ({ url }) => filterStream(await fetch("${upstream}" + new URL(url).pathname), options);
    export default { fetch: withErrors(handler, { ...options, passThrough: ({ status }) => status === 422 }) };`,
  );

test("no named secret leaves, and what has neither error nor secret passes byte for byte", async (t) => {
  const url = await start(
    t,
    `import { checkProperties } from "./tests/support/edge-properties.js";
    export default { fetch: async () => Response.json(await checkProperties(100)) };`,
  );
  const { faults, checked, hidden } = await (await fetch(url)).json();
  assert.deepEqual(faults.slice(0, 3), []);
  assert.ok(checked === 400 && hidden > 250, `${hidden} of ${checked}`);
});

test("a coding that workerd does not decode is decoded, or not passed on", async (t) => {
  const CODINGS = { gzip: gzipSync, br: brotliCompressSync, deflate: deflateSync, zstd: zstdCompressSync };
  const upstream = await serve(t, ({ url }, response) => {
    const [, status, coding] = url.split("/");
    response.writeHead(Number(status), { "content-type": "text/event-stream", "content-encoding": coding });
    response.end(CODINGS[coding](`data: ${named}\n\n`));
  });
  const url = await startGateway(t, upstream.url);
  const read = (path) =>
    fetch(url + path)
      .then((response) => response.text())
      .catch(() => "");
  for (const coding of ["gzip", "br", "deflate"]) {
    for (const status of [200, 422]) assert.equal(await read(`${status}/${coding}`), "data: [secret]\n\n", coding);
  }
  assert.match(await read("200/zstd"), /^event: error\ndata: \{.+\}\n\n$/);
  assert.equal(await read("422/zstd"), "");
});

test("a JSON body that breaks off fails in the client", async (t) => {
  const upstream = await serve(t, (_, response) => {
    response.writeHead(200, { "content-type": "application/json" }).write('{"choices":', () => response.socket.end());
  });
  const url = await startGateway(t, upstream.url);
  await assert.rejects(fetch(url).then((response) => response.json()));
});

test("the handler's own compressed body is compressed once", async (t) => {
  const url = await start(
    t,
    `import { withErrors } from "softland/edge";
    const headers = { "content-type": "text/javascript", "content-encoding": "br" };
    const asset = Uint8Array.from(${JSON.stringify([...brotliCompressSync("let a;")])});
    const handler = ({ url }) =>
      url.endsWith("manual") ? new Response(asset, { headers, encodeBody: "manual" }) : new Response("${named}", { headers });
    export default { fetch: withErrors(handler, { secrets: ["${named}"] }) };`,
  );
  assert.equal(await (await fetch(`${url}manual`)).text(), "let a;");
  assert.equal(await (await fetch(url)).text(), "[secret]");
});

test("a request's body that cannot be parsed is a 400, and the request can still be passed on", async (t) => {
  const upstream = await serve(t, (request, response) => request.pipe(response));
  const url = await start(
    t,
    `import { withErrors } from "softland/edge";
    const handler = (request) => (request.url.endsWith("on") ? fetch("${upstream.url}", request) : request.json());
    export default { fetch: withErrors(handler) };`,
  );
  const post = (path) => fetch(url + path, { method: "POST", body: "{bad" });
  assert.deepEqual([(await post("")).status, await (await post("on")).text()], [400, "{bad"]);
});
