import assert from "node:assert/strict";
import { test } from "node:test";
import { BUDGETS, sizeOf } from "../support/sizes.js";

for (const [entry, budget] of Object.entries(BUDGETS)) {
  test(`${entry} is within ${budget} kB`, async () => {
    const size = await sizeOf(entry);
    assert.ok(size <= budget, `it is ${size} kB`);
  });
}
