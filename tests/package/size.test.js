import assert from "node:assert/strict";
import { test } from "node:test";
import { bundle } from "../support/browser.js";
import { BUDGETS, MISSED, sizeOf } from "../support/sizes.js";

for (const [entry, budget] of Object.entries(BUDGETS)) {
  const ceiling = MISSED[entry];
  test(`${entry} ${ceiling ? `MISSES its budget of ${budget} kB, and stays within ${ceiling}` : `is within ${budget} kB`}`, async () => {
    const size = await sizeOf(entry);
    assert.ok(size <= (ceiling ?? budget), `it is ${size} kB`);
  });
}

test("the client, the views and chatHandlers bring no WebAssembly", async () => {
  const source = `${["client", "ui", "react"].map((entry) => `export * as ${entry} from "softland/${entry}";`).join("")}
    export { chatHandlers } from "softland/ai";`;
  assert.ok(!(await bundle(source, { minify: true, external: ["react"] })).includes("WebAssembly"));
});
