// Runs the examples in the docs. A line that ends in `// => value` must evaluate to that value. An example that
// needs a page or a worker follows `<!-- from: path -->` and must be an excerpt of that file, which other tests run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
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

const withoutCode = (markdown) => markdown.replace(/^ *```[^]*?^ *```/gm, "");

/** As GitHub makes them from headings: no punctuation, a hyphen for each space, and a number after a repeat. */
function anchorsOf(markdown) {
  const anchors = new Set();
  for (const [, heading] of withoutCode(markdown).matchAll(/^#{1,6} +(.+)/gm)) {
    const text = heading.replace(/\]\([^)]*\)/g, "").trim();
    const slug = text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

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
    const broken = [...withoutCode(markdown).matchAll(/\]\((?!https?:|mailto:)([^)]+)\)/g)]
      .map(([, link]) => link)
      .filter((link) => {
        const [file, anchor] = link.split("#");
        const target = file ? join(page, "..", file) : page;
        if (!existsSync(join(root, target))) return true;
        return anchor !== undefined && !anchorsOf(read(target)).has(decodeURIComponent(anchor));
      });
    assert.deepEqual(broken, []);
  });
}
