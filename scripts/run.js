// The tasks behind `npm run …`. Each sets up what it needs, starting from Node 20.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.js";
import { needPython, needPythonTools, runPython } from "./python.js";
import { root, run } from "./shell.js";
import { need, needPackages } from "./toolchain.js";

const [task, ...rest] = process.argv.slice(2);
const show = (command, ...args) => run(command, args, { stdio: "inherit" });
const nodeTests = (...files) => show("node", "--test", "--test-concurrency=1", "--test-reporter=spec", ...files);

function setUpAndBuild() {
  // npm runs `prepare` in the middle of an install, when the packages are there but not yet recorded.
  if (process.env.npm_lifecycle_event !== "prepare" || !existsSync(join(root, "node_modules/typescript")))
    needPackages();
  need("rust", "wasm-pack", "wasm-bindgen", "wasm-opt");
  build();
}

const TASKS = {
  build: setUpAndBuild,

  start() {
    setUpAndBuild();
    show("node", "www/server.js");
  },

  gateway() {
    setUpAndBuild();
    need("node");
    show("node", "examples/worker/start.js");
  },

  fastapi() {
    setUpAndBuild();
    needPython();
    runPython(["examples/fastapi/serve.py", ...rest]);
  },

  /** With file names, runs only those JavaScript or Python tests. */
  test() {
    setUpAndBuild();
    need("node", "chromium", "firefox", "geckodriver", "webkit");
    if (rest.length === 0 || rest.some((file) => file.includes("python"))) needPython();
    if (rest.some((file) => file.endsWith(".py"))) return runPython(["-m", "pytest", ...rest]);
    if (rest.length > 0) return nodeTests(...rest);
    show("cargo", "test", "--all-features");
    show("wasm-pack", "test", "--headless", "--chrome", "--firefox", "--mode", "no-install", "--", "--test", "cases");
    runPython(["-m", "pytest"], "python");
    nodeTests("tests/{node,integrations,browser,workerd,package}/*.test.js");
  },

  consumers() {
    setUpAndBuild();
    need("node", "chromium", "deno", "bun");
    needPackages("tests/consumers");
    nodeTests(...rest, "tests/consumers/*.test.js");
  },

  lint() {
    setUpAndBuild();
    show("cargo", "fmt", "--check");
    show("rustfmt", "--check", "--edition=2024", "fuzz/sanitize.rs", "fuzz/decode.rs", "fuzz/server.rs");
    for (const target of [[], ["--target", "wasm32-unknown-unknown"]]) {
      show("cargo", "clippy", "--all-targets", "--all-features", ...target, "--", "-D", "warnings");
    }
    show("npx", "eslint", "--max-warnings=0", ".");
    show("npx", "prettier", "--check", ".");
    show("npx", "tsc", "--noEmit");

    needPythonTools();
    show("cargo", "fmt", "--check", "--manifest-path=python/Cargo.toml");
    show("cargo", "clippy", "--manifest-path=python/Cargo.toml", "--", "-D", "warnings");
    runPython(["-m", "ruff", "check"]);
    runPython(["-m", "ruff", "format", "--check"]);
    runPython(["-m", "mypy", "src"], "python");
  },

  bench() {
    setUpAndBuild();
    need("node", "chromium");
    needPackages("bench");
    show("node", "bench/run.js", ...rest);
  },

  /** `npm run fuzz -- <sanitize|decode|server> [seconds]` */
  fuzz() {
    need("rust", "cargo-fuzz");
    const [target = "sanitize", seconds = "60"] = rest;
    show("node", "fuzz/seed.js");
    // The crate has no unsafe code, so there is nothing for a sanitizer to find, and stable Rust will do.
    show(
      "cargo",
      "fuzz",
      "run",
      "--sanitizer=none",
      "--debug-assertions",
      target,
      "--",
      `-max_total_time=${seconds}`,
      "-max_len=2048",
      "-timeout=5",
    );
  },
};

TASKS[task]();
