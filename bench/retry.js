import { ExponentialBackoff, handleAll, retry as retryPolicy } from "cockatiel";
import pRetry from "p-retry";
import { retry } from "../pkg/esm/recovery/index.js";
import { printTable, race } from "./measure.js";

const answer = { text: "done" };
const call = async () => answer;
// Built once, as its users do. The other two check their options on every call.
const policy = retryPolicy(handleAll, { maxAttempts: 4, backoff: new ExponentialBackoff() });
const { signal } = new AbortController();

const rows = [];
for (const [name, contenders] of Object.entries({
  "No options": { softland: () => retry(call), pRetry: () => pRetry(call), cockatiel: () => policy.execute(call) },
  "Five attempts": {
    softland: () => retry(call, { maxAttempts: 5 }),
    pRetry: () => pRetry(call, { retries: 4 }),
    cockatiel: () => policy.execute(call),
  },
  // Only softland listens to the signal during the call, so that an abort ends one that ignores it.
  "With a signal": {
    softland: () => retry(call, { signal }),
    pRetry: () => pRetry(call, { signal }),
    cockatiel: () => policy.execute(call, signal),
  },
})) {
  const times = await race(contenders, { rounds: 100, batchMs: 2 });
  rows.push([name, times.softland, times.softland / times.pRetry, times.softland / times.cockatiel]);
}
printTable("A call that succeeds", [["", "retry, µs", "÷ p-retry", "÷ cockatiel"], ...rows]);
