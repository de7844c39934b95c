// Repetitive text aimed at each rule. Linear time shows as a ratio near 10.
import { readFileSync } from "node:fs";
import { createDispatcher, explain, sanitize } from "../pkg/esm/index.js";
import { printTable, race } from "./measure.js";

const repeats = JSON.parse(readFileSync(new URL("../tests/cases/repeats.json", import.meta.url), "utf8"));
const envelopes = [
  "{",
  "[",
  '{"error":',
  '{"payload":',
  '{"a":1}',
  "data: {}\n\n",
  "data: a\n",
  "<html>",
  "'",
  '{"detail":1,',
  '{"type":"error",',
  '{"state":1,',
  "error: ",
  "429 ",
];
const dispatcher = createDispatcher();

const rows = [];
for (const [name, run, units] of [
  ...Object.entries(repeats).map(([rule, units]) => [rule, sanitize, units]),
  ["dispatch", (text) => dispatcher.dispatch(text), envelopes],
  ["explain", explain, envelopes],
]) {
  let [slowest, steepest] = [0, [0]];
  for (const unit of units) {
    const [small, large] = [4e4, 4e5].map((length) => Buffer.from(unit.repeat(length / unit.length)).toString());
    const times = await race({ small: () => run(small), large: () => run(large) }, { rounds: 3, batchMs: 2 });
    slowest = Math.max(slowest, times.large / 1000);
    if (times.large / times.small > steepest[0])
      steepest = [times.large / times.small, `\`${JSON.stringify(unit).replaceAll("|", "\\|")}\``];
  }
  rows.push([name, units.length, slowest, ...steepest]);
}
printTable("Repetitive input", [["Aimed at", "Inputs", "Slowest 400 kB, ms", "Worst 400 kB ÷ 40 kB", "On"], ...rows]);
