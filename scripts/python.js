// A virtual environment in target/, with the Python package and all that its tests need.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sourcesHash } from "./modules.js";
import { attempt, output, root, run, say } from "./shell.js";
import { condaBin } from "./toolchain.js";

const home = join(root, "target/python");
const REQUIREMENTS = "python/tests/requirements.txt";

export const python = join(home, "bin/python");

/** The frameworks send no telemetry, and reach loopback through no proxy. */
export const pythonEnv = () => ({
  ...process.env,
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING_V2: "false",
  OTEL_SDK_DISABLED: "true",
  no_proxy: "127.0.0.1",
});

export const runPython = (args, folder = ".") =>
  run(python, args, { cwd: join(root, folder), env: pythonEnv(), stdio: "inherit" });

const sourcesIn = (folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((path) => /\.(pyi?|rs|json)$/.test(path))
    .map((path) => join(folder, path));

/** Does `work`, unless it was last done for these same files. */
function whenChanged(name, files, salt, work) {
  const hash = createHash("sha256").update(salt);
  for (const path of files.toSorted()) hash.update(path).update(readFileSync(join(root, path)));
  const [stamp, digest] = [join(home, `${name}.sha256`), hash.digest("hex")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  work();
  writeFileSync(stamp, digest);
}

function createEnvironment() {
  const creates = (base) => attempt(base, ["-m", "venv", "--clear", home]);
  // The package runs on 3.10, but the FastAPI that the tests use does not.
  const isRecent = output("python3", "-c", "import sys; print(sys.version_info >= (3, 11))") === "True";
  if (!(isRecent && creates("python3"))) creates(join(condaBin("python=3.12"), "python"));
}

const install = (...args) => run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...args]);

export function needPythonTools() {
  if (output(python, "-m", "pip", "--version") === undefined) createEnvironment();
  whenChanged("requirements", [REQUIREMENTS], "", () => {
    say(`installing ${REQUIREMENTS} into ${home}`);
    install("--requirement", REQUIREMENTS);
  });
}

/** Installs the package as its users do. */
export function needPython() {
  needPythonTools();
  const files = ["python/native", "python/src", "locales"].flatMap(sourcesIn);
  whenChanged("softland", [...files, "python/Cargo.toml", "python/pyproject.toml"], sourcesHash(), () => {
    say("building the Python package");
    install("--force-reinstall", "./python");
  });
}
