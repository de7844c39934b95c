// softland/edge in workerd, beside a worker that passes everything through.
import { startWorkerd, workerModules } from "../scripts/workerd.js";
import { median, printTable, race } from "./measure.js";

const COLD_STARTS = 9;
const EVENTS = 1000;

/** The worker repeats a request inside its isolate, where no socket adds its noise. */
const workerSource = (handlerSource) => `
  const bytes = (data) => new TextEncoder().encode("data: " + JSON.stringify(data) + "\\n\\n");
  const token = bytes({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "model",
    choices: [{ index: 0, delta: { content: " word" }, finish_reason: null }] });
  const error = { error: { message: "Rate limit reached at /srv/model/serve.py. Try again in 2s.", code: "rate_limit_exceeded" } };
  const trace = "Error: failed at https://gpu-7.internal/v1\\n    at run (/srv/model/serve.js:10:5)\\n".repeat(820);

  function stream(chunk) {
    let left = ${EVENTS};
    const pull = (controller) => (left-- > 0 ? controller.enqueue(chunk.slice()) : controller.close());
    return new Response(new ReadableStream({ pull }), { headers: { "content-type": "text/event-stream" } });
  }
  const UPSTREAM = {
    success: () => Response.json({ answer: "Hello" }),
    error: () => Response.json(error, { status: 429, headers: { via: "1.1 upstream" } }),
    refusal: () => Response.json({ error: "This name is taken" }, { status: 409 }),
    "large-error": () => new Response(trace, { status: 500 }),
    events: () => stream(token),
    "guarded-events": () => stream(token),
    "error-events": () => stream(bytes(error)),
  };
  const upstream = (request) => UPSTREAM[new URL(request.url).pathname.slice(1)]();
  ${handlerSource}

  export default {
    async fetch(request) {
      const times = Number(new URL(request.url).searchParams.get("times"));
      let body = "";
      for (let time = 0; time < times; time++) body = await (await handler(request)).text();
      return new Response(body.slice(0, 300));
    },
  };`;

const WORKERS = {
  bare: await workerModules(workerSource("const handler = upstream;")),
  softland: await workerModules(
    workerSource(`
      import { filterStream, withErrors } from "softland/edge";
      const options = { onError() {} };
      const guarded = { ...options, secrets: ["sk-" + "x".repeat(48)] };
      const handler = withErrors(
        (request) => request.url.includes("events")
          ? filterStream(upstream(request), request.url.includes("guarded") ? guarded : options)
          : upstream(request),
        options,
      );`),
  ),
};

async function start(modules) {
  const workerd = await startWorkerd({ name: "worker", modules, unsafeDirectSockets: [{ port: 0 }] });
  const url = await workerd.unsafeGetDirectURL("worker");
  return { workerd, run: async (path, times) => (await fetch(`${url}${path}?times=${times}`)).text() };
}

async function timed(work) {
  const begun = performance.now();
  const result = await work();
  return [performance.now() - begun, result];
}

const cold = { bare: [], softland: [] };
for (let round = 0; round < COLD_STARTS; round++) {
  for (const [name, modules] of Object.entries(WORKERS)) {
    const [startMs, { workerd, run }] = await timed(() => start(modules));
    const [successMs] = await timed(() => run("success", 1));
    const [errorMs] = await timed(() => run("error", 1));
    cold[name].push([startMs, successMs, errorMs]);
    await workerd.dispose();
  }
}
printTable(`Cold start in workerd (ms, median of ${COLD_STARTS})`, [
  ["Step", "Bare worker", "softland", "Added"],
  ...["Start the process", "First request", "First error"].map((step, at) => {
    const [bare, softland] = Object.values(cold).map((rounds) => median(rounds.map((round) => round[at])));
    return [step, bare, softland, softland - bare];
  }),
]);

const [bare, softland] = [await start(WORKERS.bare), await start(WORKERS.softland)];
const rows = [["Work", "Bare worker", "softland", "Added", "Ratio"]];
try {
  for (const path of ["error", "error-events"]) {
    if (!(await softland.run(path, 1)).includes("softland:rate_limit")) throw new Error("the wasm did not run");
  }
  for (const [label, path, times, units] of [
    ["A successful request", "success", 500, 500],
    ["An error response", "error", 200, 200],
    ["The app's own 4xx", "refusal", 200, 200],
    ["An error response of 66 kB", "large-error", 20, 20],
    ["An ordinary event", "events", 2, 2 * EVENTS],
    ["An ordinary event, with a named secret", "guarded-events", 2, 2 * EVENTS],
    ["An error event", "error-events", 1, EVENTS],
  ]) {
    const best = await race({ bare: () => bare.run(path, times), softland: () => softland.run(path, times) });
    const [without, within] = [best.bare / units, best.softland / units];
    rows.push([label, without, within, within - without, within / without]);
  }
} finally {
  await Promise.all([bare.workerd.dispose(), softland.workerd.dispose()]);
}
printTable("Warm, in workerd (µs each)", rows);
