import { setImmediate as nextTurn, setTimeout as pause } from "node:timers/promises";
import { createDispatcher } from "softland";
import { serve } from "./server.js";

/** An error as an SDK throws it. */
export const httpError = (status, headers = {}) => Object.assign(new Error(`HTTP ${status}`), { status, headers });

export const throwing = (error) => () => {
  throw error;
};

/** A dispatcher, and a list of what each of its events gave. */
export function recorded(options) {
  const dispatcher = createDispatcher(options);
  const seen = { dispatcher, changes: [] };
  for (const event of ["toast", "chat", "session-expired", "report", "resolved", "state"]) {
    seen[event] = [];
    dispatcher.on(event, (value) => seen[event].push(value.kind ?? value));
  }
  dispatcher.on("state", (_, change) => seen.changes.push(change));
  return seen;
}

/** A server that gives these answers in turn, and then repeats the last. Each is a handler, or a status, headers and body. */
export async function scripted(t, ...answers) {
  const arrivals = [];
  const { url } = await serve(t, (request, response) => {
    const answer = answers[arrivals.push(Date.now()) - 1] ?? answers.at(-1);
    if (typeof answer === "function") answer(request, response);
    else response.writeHead(answer[0], answer[1]).end(answer[2]);
  });
  return { url, arrivals };
}

export async function until(condition) {
  const deadline = Date.now() + 20_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`never true: ${condition}`);
    await pause(2);
  }
}

/** Replaces the clocks and the package's timers until the test ends. `timers` holds those that are pending. */
export function virtualTime(t) {
  const real = { setTimeout, clearTimeout };
  const timers = new Set();
  const clock = {
    timers,
    now: 1_000_000,
    async advance(ms) {
      const end = clock.now + ms;
      for (;;) {
        await nextTurn();
        const [next] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
        if (!next) break;
        timers.delete(next);
        clock.now = Math.max(clock.now, next.at);
        next.act();
      }
      clock.now = end;
    },
  };
  t.mock.method(globalThis, "setTimeout", (act, ms, ...args) => {
    // `fetch` and `ws` keep their real timers.
    if (!new Error().stack.split("\n", 6).some((frame) => frame.includes("/esm/timers.js")))
      return real.setTimeout(act, ms, ...args);
    // As real timers do, with a delay that is too long for them
    const timer = { at: clock.now + (ms < 2 ** 31 ? ms : 1), act: () => act(...args) };
    timers.add(timer);
    return timer;
  });
  t.mock.method(globalThis, "clearTimeout", (timer) => timers.delete(timer) || real.clearTimeout(timer));
  t.mock.method(performance, "now", () => clock.now);
  t.mock.method(Date, "now", () => clock.now);
  return clock;
}
