// A FastAPI app under uvicorn with the middleware and a named secret, beside the same app without.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, get } from "node:http";
import { text } from "node:stream/consumers";
import { needPython, python, pythonEnv } from "../scripts/python.js";
import { root } from "../scripts/shell.js";
import { median, printTable } from "./measure.js";

const ROUNDS = 31;

needPython();
const options = { cwd: root, env: pythonEnv(), stdio: ["ignore", "pipe", "inherit"] };

async function start(name) {
  const server = spawn(python, ["bench/python_app.py", name], options);
  const port = Number(String(await once(server.stdout, "data")));
  const agent = new Agent({ keepAlive: true });
  const read = async (path) => text((await once(get({ host: "127.0.0.1", port, path, agent }), "response"))[0]);

  /** Microseconds for each request: of the server's processor, and as its client waits. */
  async function time(path, times) {
    const [cpuBefore, before] = [await read("/cpu"), performance.now()];
    for (let time = 0; time < times; time++) await read(path);
    const waitedMs = performance.now() - before;
    return [((await read("/cpu")) - cpuBefore) * 1e6, waitedMs * 1e3].map((total) => total / times);
  }
  return { read, time, stop: () => (agent.destroy(), server.kill()) };
}

const [bare, softland] = [await start("bare"), await start("softland")];
const rows = [["Work", "Time", "Bare app", "softland", "Ratio", "Allowed"]];
try {
  if (!(await softland.read("/error")).includes("softland:rate_limit")) throw new Error("the engine did not run");
  for (const [label, path, times, allowed] of [
    ["A successful request", "/success", 200, 1.1],
    ["A stream of 1,000 events", "/events", 3, 1.2],
  ]) {
    // They take turns, and each round gives a ratio, so that a busy machine slows both alike.
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push([await bare.time(path, times), await softland.time(path, times)]);
    ["Server's CPU", "Client's wait"].forEach((clock, at) => {
      const pairs = rounds.map((round) => round.map((times) => times[at]));
      const [without, within] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      rows.push([label, clock, without, within, median(pairs.map(([one, other]) => other / one)), allowed]);
    });
  }
} finally {
  bare.stop();
  softland.stop();
}
printTable(`FastAPI under uvicorn (µs each, median of ${ROUNDS} rounds)`, rows);

const growths = JSON.parse(execFileSync(python, ["bench/python_memory.py"], options));
printTable("Python: growth of peak memory after 100 MB of each (MB)", [["Body", "Growth"], ...Object.entries(growths)]);
