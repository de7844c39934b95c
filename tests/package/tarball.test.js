// The packed tarball, with no wasm configuration. The slower consumers are in tests/consumers.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import * as vite from "vite";
import { root } from "../../scripts/shell.js";
import { addProbe, assertEngineLoadsApart, assertPageRuns, serveFolder, writeFiles } from "../support/consumer.js";
import { EXPECTED } from "../support/probe.js";
import { appWithTarball, exec } from "../support/tarball.js";
import { startWorkerd, workerModules } from "../../scripts/workerd.js";

const { app, tarball } = appWithTarball();
const installed = join(app, "node_modules/softland");
addProbe(app);

test("Node: import, require, and both at once", () => {
  for (const script of ["print.js", "print.cjs"]) assert.equal(exec(app, "node", [script]).trim(), EXPECTED);
  const mixed = 'import("softland").then((it) => console.log(it.sanitize === require("softland").sanitize))';
  assert.equal(exec(app, "node", ["--input-type=commonjs", "--eval", mixed]).trim(), "true");
});

test("workerd, at an old and a new compatibility date", async () => {
  for (const compatibilityDate of ["2024-09-01", "2026-12-01"]) {
    const workerd = await startWorkerd({
      compatibilityDate,
      modules: await workerModules('export { default } from "./worker.js"', app),
    });
    const answer = await workerd
      .dispatchFetch("http://localhost/")
      .then((it) => it.text())
      .finally(() => workerd.dispose());
    assert.equal(answer, EXPECTED);
  }
});

test("Vite: build", async (t) => {
  await vite.build({ root: app, logLevel: "error" });
  await assertPageRuns(await serveFolder(t, join(app, "dist")));
});

test("Vite: the light client's engine is a chunk of its own", async (t) => {
  await vite.build({ root: join(app, "light"), logLevel: "error" });
  await assertEngineLoadsApart(await serveFolder(t, join(app, "light/dist")));
});

test("Vite: dev", async (t) => {
  const server = await (
    await vite.createServer({ root: app, logLevel: "error", server: { host: "127.0.0.1", port: 0 } })
  ).listen();
  t.after(() => server.close());
  await assertPageRuns(server.resolvedUrls.local[0]);
});

test("esbuild: a browser script, and a Node bundle that mixes import and require", async (t) => {
  writeFiles(app, {
    "esbuild/index.html": '<output></output><script src="page.js"></script>',
    "mixed.js": 'import "./print.js"; require("softland").sanitize("");',
  });
  buildSync({ absWorkingDir: app, entryPoints: ["page.js"], bundle: true, minify: true, outdir: "esbuild" });
  await assertPageRuns(await serveFolder(t, join(app, "esbuild")));

  const { metafile } = buildSync({
    absWorkingDir: app,
    entryPoints: ["mixed.js"],
    bundle: true,
    metafile: true,
    outfile: "mixed.cjs",
    format: "cjs",
  });
  assert.equal(Object.keys(metafile.inputs).filter((path) => path.endsWith("wasm/engine.js")).length, 1);
  assert.equal(exec(app, "node", ["mixed.cjs"]).trim(), EXPECTED);
});

test("a plain module script", async (t) => {
  const imports = {
    softland: "/node_modules/softland/pkg/esm/index.js",
    "softland/locales/de": "/node_modules/softland/pkg/esm/locales/de.js",
  };
  for (const entry of ["edge", "patterns", "recovery", "report", "ui"])
    imports[`softland/${entry}`] = `/node_modules/softland/pkg/esm/${entry}/index.js`;
  writeFiles(app, {
    "plain.html": `<meta charset="utf-8"><script type="importmap">${JSON.stringify({ imports })}</script><output></output><script type="module" src="page.js"></script>`,
  });
  await assertPageRuns(`${await serveFolder(t, app)}/plain.html`);
});

test("an import that is not used bundles to nothing", () => {
  const contents = ["", "/ai", "/client", "/edge", "/engine", "/patterns", "/recovery", "/report", "/ui"]
    .map((entry) => `import {} from "softland${entry}";`)
    .join("");
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: app },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    logLevel: "error",
  });
  assert.equal(outputFiles[0].text, "");
});

test("the types check in a strict app, with nothing skipped", () => {
  const entries = ["", "/ai", "/client", "/edge", "/engine", "/patterns", "/recovery", "/report", "/ui", "/locales/ja"];
  const source = entries.map((entry, index) => `export * as entry${index} from "softland${entry}";`).join("\n");
  writeFiles(app, { "types.mts": source, "types.cts": source });
  exec(app, "node", [
    join(root, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "types.mts",
    "types.cts",
  ]);
});

test("publint and attw find nothing", () => {
  exec(root, "npx", ["publint", "--strict", tarball]);
  exec(root, "npx", ["attw", "--quiet", tarball]);
});

test("no file names the builder's folders", () => {
  const files = readdirSync(installed, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  assert.ok(files.some(({ name }) => name.endsWith(".wasm")));
  for (const { parentPath, name } of files) {
    const content = readFileSync(join(parentPath, name), "latin1");
    for (const folder of [root, join(homedir(), ".")])
      assert.ok(!content.includes(`${folder.replace(/\/$/, "")}/`), `${name} has ${folder}`);
  }
});
