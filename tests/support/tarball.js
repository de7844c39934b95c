import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { root } from "../../scripts/shell.js";

/** What a command prints. If it fails, the error holds all of its output. */
export function exec(cwd, command, args, env) {
  try {
    return execFileSync(command, args, {
      cwd,
      env: { ...process.env, NODE_TEST_CONTEXT: undefined, ...env },
      encoding: "utf8",
      stdio: "pipe",
      timeout: 900_000,
    });
  } catch (error) {
    throw new Error(`${command} ${args.join(" ")} failed\n${error.stdout}\n${error.stderr}`, { cause: error });
  }
}

/** An empty app in `parent`, removed when the test file ends. */
export function newApp(parent = tmpdir()) {
  const app = mkdtempSync(join(parent, "softland-app-"));
  after(() => rmSync(app, { recursive: true, force: true }));
  writeFileSync(join(app, "package.json"), '{ "name": "app", "private": true, "type": "module" }');
  return app;
}

/** An app that has installed the packed tarball of the current build. */
export function appWithTarball(parent) {
  const app = newApp(parent);
  const tarball = join(
    app,
    exec(root, "npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", app]).trim(),
  );
  exec(app, "npm", ["install", "--offline", "--silent", tarball]);
  return { app, tarball };
}
