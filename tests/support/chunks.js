import { basename } from "node:path";
import { build } from "esbuild";
import { root } from "../../scripts/shell.js";

/** An app's scripts by their paths: `/app.js`, and a chunk for each dynamic import. */
export async function chunksOf(source) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: root },
    outdir: "chunks",
    entryNames: "app",
    format: "esm",
    ...{ bundle: true, splitting: true, minify: true, write: false },
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [`/${basename(path)}`, text]));
}

export const holdsEngine = (script) => script.includes("WebAssembly.Instance");

/** Answers with one of `chunks`, or else with a page that runs them. */
export function sendChunk(chunks, request, response) {
  const script = chunks[request.url.split("?")[0]];
  response.setHeader("content-type", script ? "text/javascript" : "text/html");
  response.end(script ?? '<!doctype html><meta charset="utf-8"><body><script type="module" src="/app.js"></script>');
}
