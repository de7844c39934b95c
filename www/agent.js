// Plays an agent backend that fails on request. It knows nothing of softland: its errors are as raw as real ones.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const WORD_MS = 25;
const RATE_LIMIT_SECONDS = 5;
const OUTAGE_MS = 4000;
const FREEZE_MS = 8000;

/** Past this many runs, the oldest can no longer be picked up. */
const MAX_RUNS = 100;

const runs = new Map();
let outageEndsAt = 0;
export const isReachable = () => Date.now() >= outageEndsAt;

const traceback = () => `Traceback (most recent call last):
  File "/srv/agent/tools/orders.py", line 41, in run
    pool = create_pool(settings.DATABASE_URL)
psycopg.OperationalError: could not open postgresql://agent:${randomBytes(12).toString("hex")}@db.internal:5432/orders`;

const STORM = [
  { error: { code: 500, message: "Internal server error" } },
  { error: { code: 503, message: "The upstream model is overloaded" } },
  { error: { code: 504, message: "The request timed out" } },
];

/** Each is a run of the agent, and returns the state that it ends in, unless its error says that. */
const SCENARIOS = {
  async answer({ say }) {
    await say("This time nothing went wrong: 1,284 orders came in last week, 6% more than the week before.");
    return "finished";
  },

  async resume({ say }) {
    await say("Picking up at step 26. The last three modules are migrated, and the tests pass.");
    return "finished";
  },

  session({ send }) {
    // As when several requests are in flight.
    for (let request = 0; request < 5; request++) send({ error: "Invalid token", error_code: 401 });
  },

  async "rate-limit"({ send, say, wait }) {
    const message = `Rate limit reached on tokens per min: Limit 30000, Used 29870. Please try again in ${RATE_LIMIT_SECONDS}s.`;
    send({ error: { type: "tokens", code: "rate_limit_exceeded", message } });
    await wait(RATE_LIMIT_SECONDS * 1000);
    send({ type: "state", state: "running" });
    await say("The limit has lifted. In short: most tickets are about late deliveries.");
    return "finished";
  },

  credit({ send }) {
    send({
      error: { code: "insufficient_quota", message: "You exceeded your current quota, please check your plan." },
    });
  },

  model({ send }) {
    const message = "The model `gpt-4-vision-preview` does not exist or you do not have access to it.";
    send({ type: "error", error: { type: "invalid_request_error", code: "model_not_found", message } });
  },

  history({ send }) {
    const message = "messages.4: `tool_use` ids were found without `tool_result` blocks immediately after";
    send({ type: "error", error: { type: "invalid_request_error", message } });
  },

  async tool({ send, say }) {
    await say("I'll run the test suite.");
    send({ observation: "error", content: "Command failed with exit code 127: /home/deploy/shop/.venv/bin/pytest" });
    await say("pytest isn't installed, so I used unittest. All 212 tests pass.");
    return "finished";
  },

  async steps({ send, say }) {
    await say("Migrating the modules one by one. 22 of 25 are done.");
    const message = "RuntimeError: Agent reached maximum iteration. Current iteration: 25, max iteration: 25";
    send({ status_update: true, type: "error", id: "STATUS$ERROR", message });
  },

  async traceback({ send, say }) {
    await say("Let me query the orders database.");
    send({ observation: "error", content: traceback() });
    return "awaiting_user_input";
  },

  async drop({ say, wait, run }) {
    await say("Starting the export of 4,120 customers.");
    outageEndsAt = Date.now() + OUTAGE_MS;
    run.socket.terminate();
    await wait(OUTAGE_MS);
    await say("Picking up the export where the connection dropped. It's done.");
    return "finished";
  },

  async freeze({ say, wait, run }) {
    await say("Rebuilding the search index.");
    outageEndsAt = Date.now() + FREEZE_MS;
    run.socket.pause();
    await wait(FREEZE_MS);
    await say("The server is back, and the index is rebuilt.");
    return "finished";
  },

  async storm({ send, wait }) {
    for (let sent = 0; sent < 1000; sent++) {
      send(STORM[sent % STORM.length]);
      if (sent % 20 === 0) await wait(WORD_MS);
    }
  },
};

/** A run goes on without its socket, and keeps its frames for the next one. */
async function play(run, scenario) {
  function send(frame) {
    run.frames.push(JSON.stringify(frame));
    run.socket.send(run.frames.at(-1));
  }
  async function say(text) {
    send({ type: "paragraph" });
    for (const word of text.split(/(?<= )/)) {
      await sleep(WORD_MS);
      send({ type: "token", text: word });
    }
  }
  send({ type: "state", state: "running" });
  const state = await scenario({ send, say, wait: sleep, run });
  if (state) send({ type: "state", state });
  send({ type: "end_of_turn" });
}

/** What a client hears of a run that this process does not have, as after a restart. */
const LOST_RUN = [
  { type: "RUN_ERROR", code: "stream_interrupted", message: "The run was lost when the server restarted" },
  { type: "end_of_turn" },
];

/** Starts the run with this id, or picks it up at the frame that the client has reached. */
function answer(socket, { id, scenario, from }) {
  if (runs.has(id)) {
    const run = Object.assign(runs.get(id), { socket });
    return run.frames.slice(from).forEach((frame) => socket.send(frame));
  }
  if (from > 0) return LOST_RUN.forEach((frame) => socket.send(JSON.stringify(frame)));
  runs.set(id, { socket, frames: [] });
  if (runs.size > MAX_RUNS) runs.delete(runs.keys().next().value);
  return play(runs.get(id), Object.hasOwn(SCENARIOS, scenario) ? SCENARIOS[scenario] : SCENARIOS.answer);
}

export function playAgent(socket) {
  socket.on("error", console.error);
  socket.on("message", async (data) => {
    try {
      await (String(data) === "ping" ? socket.send("pong") : answer(socket, JSON.parse(data)));
    } catch (error) {
      console.error(error);
    }
  });
}
