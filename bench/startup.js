// What the first error costs a page, in a new Chromium each time: with the engine in the bundle, and loaded at idle.
import { once } from "node:events";
import { createServer } from "node:http";
import { launch } from "../tests/support/browser.js";
import { chunksOf, sendChunk } from "../tests/support/chunks.js";
import { median, printTable } from "./measure.js";

const RUNS = Number(process.env.RUNS ?? 9);

/** The browser reports no task shorter than this. */
const LONG_TASK_MS = 50;

const appOf = (entry, options) =>
  chunksOf(`import { createDispatcher } from "${entry}";
    import { mountNotices } from "softland/ui";
    document.body.append("Chat");
    mountNotices((window.dispatcher = createDispatcher(${options})));`);

const APPS = {
  "`softland`": await appOf("softland", ""),
  "`softland/client`, engine at idle": await appOf("softland/client", '{ engine: () => import("softland/engine") }'),
};

/** In the page: the time of the call, and of the longest task from then until the toast is painted. */
async function showError(message) {
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const callMs = await new Promise((resolve) =>
    setTimeout(() => {
      const start = performance.now();
      const { details } = window.dispatcher.showErrorToast(new Error(message));
      resolve(details?.includes("[ip]") ? performance.now() - start : NaN);
    }),
  );
  if (Number.isNaN(callMs)) throw new Error("the engine did not run");
  await new Promise((resolve) => setTimeout(resolve, 1000));
  return [callMs, Math.max(0, ...tasks.map(({ duration }) => duration))];
}

async function measure(url, slowdown) {
  const browser = await launch();
  const page = await browser.newPage();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  await page.goto(url);
  // The page falls idle, and the browser finishes starting its other processes.
  await page.waitForTimeout(4000);
  const times = await page.evaluate(showError, "connect ECONNREFUSED 10.0.3.17:5432");
  await browser.close();
  return times;
}

const rows = [];
for (const [name, chunks] of Object.entries(APPS)) {
  const server = createServer((request, response) => sendChunk(chunks, request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  for (const slowdown of [1, 4]) {
    const runs = [];
    while (runs.length < RUNS) runs.push(await measure(`http://127.0.0.1:${server.address().port}`, slowdown));
    const [callMs, taskMs] = [0, 1].map((column) => median(runs.map((times) => times[column])));
    rows.push([name, `${slowdown}×`, callMs, taskMs || `under ${LONG_TASK_MS}`]);
  }
  server.close();
}
printTable(`The first error in Chromium, median of ${RUNS}`, [
  ["", "CPU slowed", "The call, ms", "Longest task, ms"],
  ...rows,
]);
