// The packed tarball in the slower toolchains, with no wasm configuration.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { condaBin } from "../../scripts/toolchain.js";
import { addProbe, assertEngineLoadsApart, assertPageRuns, serveFolder, writeFiles } from "../support/consumer.js";
import { EXPECTED } from "../support/probe.js";
import { appWithTarball, exec } from "../support/tarball.js";
import { startWorkerd } from "../../scripts/workerd.js";

// Inside this folder, so that the app finds the toolchains.
const { app } = appWithTarball(import.meta.dirname);
addProbe(app);

const OFFLINE = {
  NEXT_TELEMETRY_DISABLED: "1",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_HIDE_BANNER: "true",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};
const bin = (name) => join(import.meta.dirname, "node_modules/.bin", name);
const run = (command, ...args) => exec(app, command, args, OFFLINE).trim();

test("Node 20: import and require, also where require cannot load a module", () => {
  const node = process.env.npm_config_user_agent?.includes("node/v20.")
    ? process.env.npm_node_execpath
    : join(condaBin("nodejs=20"), "node");
  assert.match(run(node, "--version"), /^v20\./);
  for (const args of [["print.js"], ["print.cjs"], ["--no-experimental-require-module", "print.cjs"]])
    assert.equal(run(node, ...args), EXPECTED);
});

test("Deno, with no permissions", () => assert.equal(run("deno", "run", "--no-lock", "print.js"), EXPECTED));

test("Bun", () => assert.equal(run("bun", "print.js"), EXPECTED));

test("Vitest and Jest, in node and in jsdom", () => {
  const body = 'test("probe", async () => expect(await probe()).toBe(EXPECTED));';
  writeFiles(app, {
    "probe.spec.js": `import { EXPECTED, probe } from "./probe.js"; ${body}`,
    "probe.jest.cjs": `const { EXPECTED, probe } = require("./probe.cjs"); ${body}`,
  });
  for (const environment of ["node", "jsdom"]) {
    const vitest = run(
      bin("vitest"),
      "run",
      "--globals",
      `--environment=${environment}`,
      "--reporter=tap-flat",
      "probe.spec.js",
    );
    assert.match(vitest, /^ok 1 /m);
    const jest = run(
      bin("jest"),
      "--json",
      `--config=${JSON.stringify({ rootDir: app, testEnvironment: environment, testRegex: "jest\\.cjs$" })}`,
    );
    assert.equal(JSON.parse(jest).numPassedTests, 1);
  }
});

/** Builds `entry` with no configuration, and serves a page that runs it. */
async function serveWebpack(t, entry, folder) {
  const { default: webpack } = await import("webpack");
  const config = { mode: "production", context: app, entry, output: { path: join(app, folder) }, performance: false };
  const stats = await new Promise((resolve, reject) =>
    webpack(config, (error, stats) => (error ? reject(error) : resolve(stats))),
  );
  assert.deepEqual([stats.compilation.errors, stats.compilation.warnings], [[], []]);
  writeFiles(app, {
    [`${folder}/index.html`]: '<meta charset="utf-8"><output></output><script src="main.js"></script>',
  });
  return serveFolder(t, join(app, folder));
}

test("webpack", async (t) => assertPageRuns(await serveWebpack(t, "./page.js", "webpack")));

test("webpack: the light client's engine is a chunk of its own", async (t) => {
  await assertEngineLoadsApart(await serveWebpack(t, "./light/page.js", "webpack-light"));
});

test("wrangler: the probe runs in workerd, and the gateway example builds", async () => {
  const outdir = join(app, "wrangler");
  run(
    bin("wrangler"),
    "deploy",
    "worker.js",
    "--dry-run",
    "--name=probe",
    "--compatibility-date=2026-12-01",
    `--outdir=${outdir}`,
  );
  const moduleOf = (type) => (path) => ({
    type,
    path,
    contents: readFileSync(join(outdir, path), type === "ESModule" ? "utf8" : null),
  });
  const wasm = readdirSync(outdir).filter((name) => name.endsWith(".wasm"));
  const workerd = await startWorkerd({
    modules: [moduleOf("ESModule")("worker.js"), ...wasm.map(moduleOf("CompiledWasm"))],
  });
  assert.equal(
    await workerd
      .dispatchFetch("http://localhost/")
      .then((it) => it.text())
      .finally(() => workerd.dispose()),
    EXPECTED,
  );

  run(
    bin("wrangler"),
    "deploy",
    "--dry-run",
    `--config=${join(root, "examples/worker/wrangler.jsonc")}`,
    `--outdir=${join(app, "gateway")}`,
  );
});

test("Next.js: a client page, a light one, a Node route and an edge route", async (t) => {
  const route = (runtime) => `import { probe } from "../../probe.js";
    export const runtime = "${runtime}", dynamic = "force-dynamic";
    export const GET = async () => new Response(await probe());`;
  writeFiles(app, {
    "next.config.js": `export default { turbopack: { root: ${JSON.stringify(import.meta.dirname)} } };`,
    "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
    "app/page.js": `"use client";
      import { useEffect, useState } from "react";
      import { createDispatcher } from "softland";
      import { useRunState } from "softland/react";
      import { probe } from "../probe.js";
      const dispatcher = createDispatcher();
      export default function Page() {
        const [text, setText] = useState();
        useRunState(dispatcher);
        useEffect(() => void probe().then(setText), []);
        return <output>{text}</output>;
      }`,
    "app/light/page.js": `"use client";
      import { useEffect } from "react";
      import { start } from "../../light/notices.js";
      export default function Page() {
        useEffect(start, []);
        return <h1>Chat</h1>;
      }`,
    "app/node/route.js": route("nodejs"),
    "app/edge/route.js": route("edge"),
  });
  run(bin("next"), "build");
  const server = spawn(bin("next"), ["start", "--hostname=127.0.0.1", "--port=0"], {
    cwd: app,
    env: { ...process.env, ...OFFLINE },
  });
  t.after(() => server.kill());
  let printed = "";
  while (!printed.includes("Ready"))
    printed += await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
  const url = /http:\/\/127\.0\.0\.1:\d+/.exec(printed)[0];
  for (const path of ["/node", "/edge"]) assert.equal(await (await fetch(url + path)).text(), EXPECTED, path);
  await assertPageRuns(url);
  await assertEngineLoadsApart(`${url}/light`);
});
