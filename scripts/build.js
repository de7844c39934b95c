// Builds pkg/: the wasm modules, and the TypeScript once for each way of loading them.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { inlineSource } from "./inline.js";
import { MODULES, buildModule, readModule } from "./modules.js";
import { output, root, run, say, stop } from "./shell.js";

const pkg = (...parts) => join(root, "pkg", ...parts);

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

const esm = (exports) =>
  Object.entries(exports).map(([name, code]) => `export ${name === "default" ? name : `const ${name} =`} ${code};\n`);
const cjs = (exports) => [
  'Object.defineProperty(exports, "__esModule", { value: true });\n',
  ...Object.entries(exports).map(([name, code]) => `exports.${name} = ${code};\n`),
];

/** Workers refuse to compile bytes, so they import the module. Everything else gets it inline. */
const VARIANTS = {
  esm: { format: esm },
  cjs: { format: cjs },
  workerd: { format: esm, importSuffix: "" },
  "edge-light": { format: esm, importSuffix: "?module" },
};

function writeTypes(name) {
  const types = readModule(name, "softland.d.ts").toString();
  write(
    pkg("generated/wasm", `${name}.d.ts`),
    `${types.slice(0, types.indexOf("\ndeclare type InitInput")).replace(/^.*Symbol\.dispose.*\n/gm, "")}
export type { wasm_bindgen as Classes };
export const compile: () => WebAssembly.Module;
export const compileAsync: () => Promise<WebAssembly.Module>;
export const instantiate: (module: WebAssembly.Module, encoder: unknown, decoder: unknown) => typeof wasm_bindgen & { memory: WebAssembly.Memory };
`,
  );
}

/** wasm-bindgen's script as a function, so that a trapped instance can be replaced, and without its `fetch` loader. */
function instantiateSource(name) {
  let glue = readModule(name, "softland.js").toString();
  const edit = (pattern, replacement) => {
    if (glue.match(new RegExp(pattern, "g"))?.length !== 1)
      stop(`wasm-bindgen's output has changed: expected one ${pattern}`);
    glue = glue.replace(pattern, replacement);
  };
  edit(/^let wasm_bindgen = \(function\(exports\) \{[^]*?\n {4}\}\n/, "");
  edit(
    / {4}async function __wbg_load[^]*$/,
    "    __wbg_finalize_init(new WebAssembly.Instance(module, __wbg_get_imports()), module);\n    return { ...exports, memory: wasm.memory };\n",
  );
  return `(module, TextEncoder, TextDecoder) => {\n    const exports = {};\n${glue}}`;
}

function writeLoaders(variant, { format, importSuffix }) {
  for (const name of Object.keys(MODULES)) {
    const bytes = readModule(name, "softland_bg.wasm");
    const instantiate = instantiateSource(name);
    const lines =
      importSuffix === undefined
        ? [
            `const bytes = ${inlineSource(bytes)};\n`,
            ...format({
              compile: "() => new WebAssembly.Module(bytes())",
              compileAsync: "async () => WebAssembly.compile(bytes())",
              instantiate,
            }),
          ]
        : [
            `import compiled from "./${name}.wasm${importSuffix}";\n`,
            ...format({ compile: "() => compiled", compileAsync: "async () => compiled", instantiate }),
          ];
    write(pkg(variant, "wasm", `${name}.js`), lines.join(""));
    if (importSuffix !== undefined) write(pkg(variant, "wasm", `${name}.wasm`), bytes);
  }
}

function writeLocales(variant, { format } = {}) {
  for (const file of readdirSync(join(root, "locales"))) {
    const catalogue = JSON.parse(readFileSync(join(root, "locales", file), "utf8"));
    const path = pkg(variant, "locales", catalogue.tag);
    if (format) write(`${path}.js`, format({ default: JSON.stringify(catalogue, null, 2) }).join(""));
    write(
      `${path}.d.ts`,
      'import type { Catalogue } from "../types.js";\ndeclare const catalogue: Catalogue;\nexport default catalogue;\n',
    );
    if (catalogue.tag === "en") writeEnglish(variant, format, catalogue.messages);
  }
}

/**
 * The keys as a type, and English in parts, so that an app without a view carries no labels of controls, and a server
 * only the words that it needs without WebAssembly.
 */
function writeEnglish(variant, format, messages) {
  const keys = Object.keys(messages).map((key) => `\n  | "${key}"`);
  write(pkg(variant, "message-key.d.ts"), `export type MessageKey =${keys.join("")};\n`);
  const isLabel = (key) => /^(action|severity|ui|feedback|report)\./.test(key);
  const partOf = (belongs) => Object.fromEntries(Object.entries(messages).filter(([key]) => belongs(key)));
  for (const [name, part] of Object.entries({
    labels: partOf(isLabel),
    english: partOf((key) => !isLabel(key)),
    "unknown-words": { title: messages["unknown.title"], message: messages["unknown.message"] },
  })) {
    if (format) write(pkg(variant, `${name}.js`), format({ default: JSON.stringify(part) }).join(""));
    const key = name === "unknown-words" ? '"title" | "message"' : "string";
    write(pkg(variant, `${name}.d.ts`), `declare const texts: Record<${key}, string>;\nexport default texts;\n`);
  }
}

/** Asks the built engine, in a process of its own, since the answer must be there before the package is imported. */
function writeDefaults() {
  const tables = JSON.parse(output(process.execPath, join(root, "scripts/defaults.js")));
  const exports = Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, JSON.stringify(table)]));
  for (const [variant, { format }] of Object.entries(VARIANTS))
    write(pkg(variant, "reading/defaults.js"), format(exports).join(""));
}

/** The notices' style sheet as a string. An app's bundler would not minify it. */
function writeStyles(variant, { format } = {}) {
  // Loaded here, since a new clone has no packages yet when this file is imported.
  const { transformSync } = createRequire(import.meta.url)("esbuild");
  const { code } = transformSync(readFileSync(join(root, "js/ui/styles.css")), { loader: "css", minify: true });
  if (format) write(pkg(variant, "styles.js"), format({ default: JSON.stringify(code) }).join(""));
  write(pkg(variant, "styles.d.ts"), "declare const styles: string;\nexport default styles;\n");
}

const writeModel = (variant) => write(pkg(variant, "model.d.ts"), readFileSync(join(root, "src/wasm/model.d.ts")));

export function build() {
  rmSync(pkg(), { recursive: true, force: true });
  for (const name of Object.keys(MODULES)) {
    buildModule(name);
    writeTypes(name);
  }
  writeLocales("generated");
  writeStyles("generated");
  writeModel("generated");

  say("compiling the TypeScript into pkg/");
  const tsc = (...options) => run(process.execPath, ["node_modules/typescript/bin/tsc", ...options]);
  tsc();
  tsc("--module", "commonjs", "--moduleResolution", "bundler", "--noCheck", "--outDir", pkg("cjs"));
  write(pkg("cjs/package.json"), '{ "type": "commonjs", "sideEffects": false }\n');

  for (const variant of ["esm", "cjs"]) cpSync(pkg("generated/wasm"), pkg(variant, "wasm"), { recursive: true });
  for (const variant of ["workerd", "edge-light"]) {
    cpSync(pkg("esm"), pkg(variant), { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
  }
  for (const [variant, loading] of Object.entries(VARIANTS)) {
    writeLoaders(variant, loading);
    writeLocales(variant, loading);
    writeStyles(variant, loading);
    writeModel(variant);
  }
  writeDefaults();
}
