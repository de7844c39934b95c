// The line beside the agent's name: the connection while it is down, and otherwise the run.
const DOWN = { reconnecting: "Reconnecting…", failed: "Offline", refused: "Offline" };
const RUN = {
  running: "Working…",
  rate_limited: "Waiting for the rate limit",
  paused: "Paused",
  awaiting_user_input: "Waiting for you",
  finished: "Done",
  error: "Failed",
};

const line = document.querySelector("#state");
let outage;

export function showStatus(state, connection) {
  // A new attempt is "connecting", and the outage goes on until one works.
  if (connection !== "connecting") outage = connection in DOWN ? connection : undefined;
  else if (outage) outage = "reconnecting";
  line.dataset.state = outage ?? state;
  line.textContent = DOWN[outage] ?? RUN[state] ?? "Ready";
}
