// From the first call to the first notice, in a new Chromium each time.
import { bundle, launch } from "../tests/support/browser.js";
import { median, printTable } from "./measure.js";

const script = await bundle('import { explain } from "softland"; globalThis.explain = explain;', {
  minify: true,
  format: "iife",
});
const runs = [];
for (let run = 0; run < 9; run++) {
  const browser = await launch();
  const page = await browser.newPage();
  await page.addScriptTag({ content: script });
  // The browser is still starting its other processes.
  await page.waitForTimeout(1000);
  const time = () =>
    page.evaluate(() => {
      const start = performance.now();
      const { kind } = globalThis.explain(new Error("connect ECONNREFUSED 10.0.3.17:5432"));
      if (kind !== "network") throw new Error("the engine did not run");
      return performance.now() - start;
    });
  runs.push([await time(), await time()]);
  await browser.close();
}
printTable("Start-up in Chromium, median of 9", [
  ["First notice, ms", "Second, ms"],
  [0, 1].map((call) => median(runs.map((times) => times[call]))),
]);
