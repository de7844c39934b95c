// Builds the npm package's wasm modules with wasm-pack. One whose sources have not changed is not built again.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { output, root, run, say } from "./shell.js";

/** Each module's Cargo feature. */
export const MODULES = {
  engine: "js-engine",
  patterns: "js-patterns",
  edge: "js-edge",
};

const fileOf = (name, file) => join(root, "target/modules", name, file);

export const readModule = (name, file) => readFileSync(fileOf(name, file));

export function sourcesHash() {
  const sources = readdirSync(join(root, "src"), { recursive: true }).map((path) => `src/${path}`);
  const hash = createHash("sha256").update(output("rustc", "--version"));
  for (const path of ["Cargo.toml", "Cargo.lock", "locales/en.json", "scripts/modules.js", ...sources.sort()]) {
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}

export function buildModule(name) {
  const stamp = fileOf(name, "sources.sha256");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === sourcesHash()) return;

  say(`compiling the ${name} module to WebAssembly`);
  // Panic locations would otherwise name the builder's folders.
  const remaps = [homedir(), process.env.CARGO_HOME].filter(Boolean).map((path) => `--remap-path-prefix=${path}=`);
  const env = {
    ...process.env,
    CARGO_ENCODED_RUSTFLAGS: remaps.join("\x1f"),
    CARGO_TARGET_DIR: join(root, "target/npm"),
  };
  const options = [
    "--target=no-modules",
    "--no-pack",
    "--out-name=softland",
    "--mode=no-install",
    `--out-dir=${fileOf(name, "")}`,
  ];
  const features = ["--features", `softland/${MODULES[name]}`];
  run("wasm-pack", ["--log-level=error", "build", "scripts/link", ...options, "--", ...features], { env });

  const wasm = fileOf(name, "softland_bg.wasm");
  run("wasm-opt", [
    wasm,
    // Rebuilds each function's control flow, which LLVM leaves longer than it need be.
    "--flatten",
    "--rereloop",
    "-Os",
    "-Os",
    "--converge",
    // The lowest addresses are the far end of a stack of 1 MiB, so constants can be folded into loads and stores.
    "--low-memory-unused",
    // Packing cuts sparse tables into hundreds of segments, whose offsets compress worse than the zeros do.
    "--skip-pass=memory-packing",
    "--strip-debug",
    "--strip-producers",
    "--strip-target-features",
    "-o",
    wasm,
  ]);
  writeFileSync(stamp, sourcesHash());
}
