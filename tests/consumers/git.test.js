// The last commit, as a git dependency of npm and of Cargo.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { addProbe, writeFiles } from "../support/consumer.js";
import { EXPECTED } from "../support/probe.js";
import { exec, newApp } from "../support/tarball.js";

const repository = pathToFileURL(root).href.replace(/\/$/, "");

test("npm installs from a git URL", () => {
  const app = newApp();
  exec(app, "npm", ["install", `git+${repository}`]);
  addProbe(app);
  assert.equal(exec(app, "node", ["print.js"]).trim(), EXPECTED);
});

test("Cargo builds the crate natively, with no other crate", () => {
  const app = newApp();
  writeFiles(app, {
    "Cargo.toml": `[package]\nname = "app"\nedition = "2024"\n[dependencies]\nsoftland = { git = "${repository}" }`,
    "src/main.rs": 'fn main() { print!("{}", softland::sanitize("no /srv/app/a.txt")) }',
  });
  assert.equal(exec(app, "cargo", ["run", "--quiet"]), "no [path]");
  assert.deepEqual(exec(app, "cargo", ["tree", "--prefix=none"]).match(/^\S+/gm), ["app", "softland"]);
});

test("cargo package passes, and the crate's docs build without a warning", () => {
  const target = ["--target-dir", join(root, "target/package-check")];
  exec(root, "cargo", ["package", "--allow-dirty", "--package=softland", ...target]);
  exec(root, "cargo", ["doc", "--no-deps", "--features=patterns", ...target], { RUSTDOCFLAGS: "-D warnings" });
});
