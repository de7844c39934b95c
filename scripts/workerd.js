import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { Miniflare, convertV4MiniflareOptions } from "miniflare";
import { root } from "./shell.js";

/** A worker's modules, bundled as wrangler does: by the `workerd` condition, with each `.wasm` as a module. */
export async function workerModules(source, resolveDir = root) {
  const wasm = new Map();
  const keepWasm = ({ onResolve }) =>
    onResolve({ filter: /\.wasm$/ }, ({ path, resolveDir }) => {
      wasm.set(basename(path), readFileSync(join(resolveDir, path)));
      return { path: `./${basename(path)}`, external: true };
    });
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir },
    bundle: true,
    format: "esm",
    write: false,
    conditions: ["workerd", "worker"],
    external: ["cloudflare:*"],
    plugins: [{ name: "wasm", setup: keepWasm }],
  });
  return [
    { type: "ESModule", path: "index.js", contents: outputFiles[0].text },
    ...[...wasm].map(([path, contents]) => ({ type: "CompiledWasm", path, contents })),
  ];
}

/** Real workerd, with miniflare's options for each worker and for the process. The caller disposes of it. */
export async function startWorkerdWith(shared, ...workers) {
  const options = {
    cf: false,
    host: "127.0.0.1",
    ...shared,
    workers: workers.map((worker) => ({ compatibilityDate: "2026-12-01", ...worker })),
  };
  const workerd = new Miniflare(convertV4MiniflareOptions(options));
  await workerd.ready;
  return workerd;
}

export const startWorkerd = (...workers) => startWorkerdWith({}, ...workers);
