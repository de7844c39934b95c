// Finds or installs the programs that building and testing need, and puts them on PATH.
// The machine's own come first. Anything installed goes to a cache outside the checkout.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { attempt, output, root, run, say, stop } from "./shell.js";

const cache = process.env.SOFTLAND_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "softland");

// The command line tool must match the crate exactly.
const bindgenVersion = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(
  readFileSync(join(root, "Cargo.lock"), "utf8"),
)[1];

function atLeast(command, least) {
  const version = /\d+(\.\d+)*/.exec(output(command, "--version") ?? "")?.[0];
  return version !== undefined && version.localeCompare(least, "en", { numeric: true }) >= 0;
}

export const findProgram = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

const conda = (...packages) => ({
  from: "conda-forge",
  folder: join(cache, packages[0].replace(/\W+/g, "-")),
  install(folder) {
    const manager = findProgram("micromamba", "mamba", "conda");
    return (
      manager &&
      attempt(manager, ["create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages])
    );
  },
});

/** Unoptimised, these tools compile much sooner, and their own work is too short for it to show. */
const QUICK_BUILD = ["--debug", "--config=profile.dev.debug=false", "--config=profile.dev.debug-assertions=false"];

const cargo = (name, version, ...options) => ({
  from: "crates.io (this takes a minute or more, once)",
  folder: join(cache, `${name}-${version}`),
  install: (folder) =>
    attempt("cargo", ["install", name, "--version", version, "--root", folder, ...QUICK_BUILD, ...options], {
      cwd: homedir(),
    }),
});

const apt = (...packages) => ({
  from: "the system's packages",
  install: () =>
    process.getuid?.() === 0 &&
    attempt("apt-get", ["update", "-qq"]) &&
    attempt("apt-get", ["install", "-qqy", "--no-install-recommends", ...packages], {
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    }),
});

const rustup = {
  from: "rustup",
  install: () => atLeast("rustc", "1.88") && output("rustup", "target", "add", "wasm32-unknown-unknown") !== undefined,
};

const TOOLS = {
  rust: {
    name: "Rust with the wasm32 target",
    works: () =>
      atLeast("rustc", "1.88") &&
      existsSync(output("rustc", "--print", "target-libdir", "--target", "wasm32-unknown-unknown") ?? ""),
    routes: [rustup, conda("rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0")],
    cure: "Install Rust 1.88 or later from https://rustup.rs, or micromamba",
  },
  "wasm-pack": {
    works: () => atLeast("wasm-pack", "0.13"),
    routes: [conda("wasm-pack"), cargo("wasm-pack", "0.14.0")],
    cure: "Run `cargo install wasm-pack`",
  },
  "wasm-bindgen": {
    works: () => output("wasm-bindgen", "--version")?.split(" ")[1] === bindgenVersion,
    // conda-forge has no build of it. Its default feature is TLS, which only a remote WebDriver needs.
    routes: [cargo("wasm-bindgen-cli", bindgenVersion, "--no-default-features")],
    cure: `Run \`cargo install wasm-bindgen-cli --version ${bindgenVersion}\``,
  },
  "wasm-opt": {
    works: () => atLeast("wasm-opt", "120"),
    routes: [conda("binaryen")],
    cure: "Install Binaryen 120 or later (`npm install --global binaryen`), or micromamba",
  },
  node: {
    name: "Node 24, which the test runtimes need",
    works: () => atLeast("node", "24"),
    routes: [conda("nodejs=24")],
    cure: "Install Node 24, or micromamba",
  },
  chromium: {
    works: () => findProgram("chromium", "chromium-browser", "google-chrome") && atLeast("chromedriver", "0"),
    routes: [apt("chromium", "chromium-driver")],
    cure: "Put Chromium and chromedriver on PATH (`sudo apt-get install chromium chromium-driver`)",
  },
  firefox: {
    works: () => findProgram("firefox", "firefox-esr"),
    routes: [apt("firefox-esr"), conda("firefox")],
    cure: "Put Firefox on PATH (`sudo apt-get install firefox-esr`)",
  },
  webkit: {
    works: () => findProgram("WebKitWebDriver") && findProgram("xvfb-run"),
    routes: [apt("webkit2gtk-driver", "xvfb", "xauth")],
    cure: "Put WebKitWebDriver and xvfb-run on PATH (`sudo apt-get install webkit2gtk-driver xvfb xauth`)",
  },
  geckodriver: {
    works: () => atLeast("geckodriver", "0.34"),
    routes: [conda("geckodriver")],
    cure: "Run `cargo install geckodriver`, or install micromamba",
  },
  deno: { works: () => atLeast("deno", "2"), routes: [conda("deno")], cure: "Install Deno 2, or micromamba" },
  bun: { works: () => atLeast("bun", "1.2"), routes: [conda("bun")], cure: "Install Bun, or micromamba" },
  "cargo-fuzz": {
    works: () => atLeast("cargo-fuzz", "0.12"),
    routes: [cargo("cargo-fuzz", "0.13.1")],
    cure: "Run `cargo install cargo-fuzz`",
  },
};

/** The `bin` folder of a conda-forge package, installed if need be and kept off PATH. */
export function condaBin(spec) {
  const { folder, install } = conda(spec);
  if (!existsSync(join(folder, "bin")) && !install(folder))
    stop(`could not install ${spec}. Install micromamba, then try again.`);
  return join(folder, "bin");
}

function worksFrom(tool, folder) {
  const before = process.env.PATH;
  if (folder) process.env.PATH = join(folder, "bin") + delimiter + before;
  if (tool.works()) return true;
  process.env.PATH = before;
  return false;
}

export function need(...ids) {
  for (const id of ids) {
    const tool = TOOLS[id];
    const name = tool.name ?? id;
    const isCached = ({ folder }) => folder && existsSync(folder) && worksFrom(tool, folder);
    const installs = ({ from, folder, install }) => {
      say(`installing ${name} from ${from}${folder ? ` into ${folder}` : ""}`);
      return install(folder) && worksFrom(tool, folder);
    };
    if (!tool.works() && !tool.routes.some(isCached) && !tool.routes.some(installs)) {
      stop(`could not install ${name}. ${tool.cure}, then try again.`);
    }
  }
}

/** Installs the npm packages of a folder, unless they are newer than its lock file. */
export function needPackages(folder = ".") {
  const changedAt = (file) => statSync(join(root, folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json")) return;
  say(`installing the npm packages of ${join(folder, "package.json")}`);
  run("npm", ["ci", "--ignore-scripts", "--include=dev", "--loglevel=error"], { cwd: join(root, folder) });
}
