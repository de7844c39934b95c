import { createDispatcher, explain } from "../pkg/esm/index.js";
import { readCases } from "../tests/support/cases.js";
import { printTable, race } from "./measure.js";

const chunk = JSON.stringify({
  id: "chatcmpl-B9MHDbslfkBeAs8l4bebGdFOJ6PeG",
  object: "chat.completion.chunk",
  created: 1741570283,
  model: "gpt-4o-2024-08-06",
  choices: [{ index: 0, delta: { content: " landing" }, logprobs: null, finish_reason: null }],
});
const observation = (content) =>
  JSON.stringify({ id: 7, source: "agent", observation: "browse", content, extras: { url: "https://example.com" } });
const ordinary = readCases("errors")
  .filter(({ input, expect }) => expect === null && typeof input.value === "object")
  .map(({ input }) => JSON.stringify(input.value));

const dispatcher = createDispatcher();
const rows = [];
for (const [name, texts] of Object.entries({
  "The ordinary frames of the cases": ordinary,
  "A model's chunk, 230 B": [chunk],
  "A ping, 15 B": ['{"type":"ping"}'],
  "A tool's output, 10 kB": [observation("compiled 14 files, 0 errors\n".repeat(360))],
  "A screenshot, 6 MB": [observation("iVBORw0K".repeat(750_000))],
})) {
  const objects = texts.map((text) => JSON.parse(text));
  const { parse, text, object } = await race({
    parse: () => texts.forEach((frame) => JSON.parse(frame)),
    text: () => texts.forEach((frame) => dispatcher.dispatch(frame)),
    object: () => objects.forEach((frame) => dispatcher.dispatch(frame)),
  });
  rows.push([name, parse / texts.length, text / parse, object / parse]);
}
printTable("Ordinary frames", [["", "JSON.parse, µs", "dispatch(text) ÷ parse", "dispatch(object) ÷ parse"], ...rows]);

const error = {
  error: { message: "Rate limit reached for gpt-4o. Please try again in 20s.", code: "rate_limit_exceeded" },
};
const times = await race({ explain: () => explain(error), dispatch: () => dispatcher.dispatch(error) });
printTable("Errors", [
  ["explain, µs", "dispatch, µs"],
  [times.explain, times.dispatch],
]);
