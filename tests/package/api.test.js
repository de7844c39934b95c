// The public API is a promise. To accept a deliberate addition, run this file with UPDATE_SNAPSHOT=1.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { root } from "../../scripts/shell.js";

const ENTRIES = ["", "/client", "/engine", "/patterns", "/recovery", "/ui", "/react", "/report", "/edge", "/ai"];
const fileOf = (entry) => join(root, `pkg/esm${entry}/index.d.ts`);
const program = ts.createProgram(ENTRIES.map(fileOf), { module: ts.ModuleKind.NodeNext, skipLibCheck: true });
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });
const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const exportsOf = (entry) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(fileOf(entry))));

/** The declarations of a symbol, and of the package's other types that they name. */
function describe(symbol, seen) {
  const own = (resolve(symbol).declarations ?? []).filter(
    (it) => it.getSourceFile().fileName.includes("/pkg/esm/") && !ts.isTypeParameterDeclaration(it) && !seen.has(it),
  );
  return own.flatMap((declaration) => {
    seen.add(declaration);
    const texts = [
      printer
        .printNode(ts.EmitHint.Unspecified, declaration, declaration.getSourceFile())
        .replace(/^(export )?(declare )?/, ""),
    ];
    const visit = (node) => {
      const name = ts.isTypeReferenceNode(node)
        ? node.typeName
        : ts.isExpressionWithTypeArguments(node) && node.expression;
      if (name) texts.push(...describe(checker.getSymbolAtLocation(name), seen));
      ts.forEachChild(node, visit);
    };
    visit(declaration);
    return texts;
  });
}

test("the public API is as in the snapshot", () => {
  const seen = new Set();
  const sections = ENTRIES.map((entry) => {
    const symbols = exportsOf(entry).toSorted((a, b) => a.name.localeCompare(b.name, "en"));
    return [
      `// softland${entry}: ${symbols.map(({ name }) => name).join(", ")}`,
      ...symbols.flatMap((symbol) => describe(symbol, seen)),
    ].join("\n");
  });
  const path = join(root, "tests/package/api.snapshot.txt");
  if (process.env.UPDATE_SNAPSHOT) writeFileSync(path, `${sections.join("\n\n")}\n`);
  assert.equal(`${sections.join("\n\n")}\n`, readFileSync(path, "utf8"));
});

test("each entry exports at run time just what its types declare, and the reference names it", async () => {
  const reference = readFileSync(join(root, "docs/api.md"), "utf8");
  for (const entry of ENTRIES) {
    const declared = exportsOf(entry)
      .filter((symbol) => resolve(symbol).flags & ts.SymbolFlags.Value)
      .map(({ name }) => name);
    assert.deepEqual(Object.keys(await import(`softland${entry}`)), declared.toSorted());
    for (const name of declared) assert.ok(reference.includes(`\`${name}`), `docs/api.md lacks ${name}`);
  }
});
