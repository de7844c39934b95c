// A plain chat log. It has no error handling of its own.
const log = document.querySelector("#log");
const turns = document.querySelector("#turns");
let answer;

new ResizeObserver(() => log.scrollTo(0, log.scrollHeight)).observe(turns);

function add(parent, tag, className, textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

export const currentAnswer = () => (answer ??= add(turns, "div", "answer"));

export function startTurn(question) {
  if (question) add(turns, "p", "question", question);
  answer = undefined;
}

export function note(text) {
  add(turns, "p", "note", text);
}

export function receive(frame) {
  if (frame.type === "paragraph") add(currentAnswer(), "p", "");
  if (frame.type === "token") currentAnswer().querySelector("p:last-of-type")?.append(frame.text);
}
