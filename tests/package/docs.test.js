// Runs the examples in the docs. A line that ends in `// => value` must evaluate to that value. An example that
// needs a page or a worker follows `<!-- from: path -->` and must be an excerpt of that file, which other tests run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const squeeze = (code) => code.replace(/\s+/g, " ").trim();
const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

for (const page of pages) {
  const markdown = read(page);
  for (const { 1: path, 2: code, index } of markdown.matchAll(/(?:<!-- from: (\S+) -->\n+)?```jsx?\n([^]*?)```/g)) {
    test(`the example at ${page}:${markdown.slice(0, index).split("\n").length}`, () => {
      if (path) return assert.ok(squeeze(read(path)).includes(squeeze(code)), `it is not in ${path}`);
      const checked = code.replace(/^(\s*)(.+); \/\/ => (.+)$/gm, "$1assert.deepEqual($2, $3);");
      assert.notEqual(checked, code, "it shows no result");
      const program = `import assert from "node:assert/strict";\n${checked}`;
      execFileSync(process.execPath, ["--input-type=module", "--eval", program], { cwd: root, timeout: 30_000 });
    });
  }

  test(`the links of ${page} lead somewhere`, () => {
    for (const [, target] of markdown.matchAll(/\]\((?!https?:|#)([^)#]+)/g))
      readFileSync(join(root, page, "..", target));
  });
}
