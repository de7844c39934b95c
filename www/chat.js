// A plain chat log.
const log = document.querySelector("#log");
const turns = document.querySelector("#turns");

// The log follows what is added, if the reader was at its end. A notice that merely opens adds nothing.
const NEAR_PX = 48;
let height = 0;
const scrollToEnd = () => log.scrollTo(0, (height = log.scrollHeight));
new ResizeObserver(() => (height = log.scrollHeight)).observe(turns);
new MutationObserver(() => log.scrollTop + log.clientHeight >= height - NEAR_PX && scrollToEnd()).observe(turns, {
  childList: true,
  subtree: true,
});

function add(parent, tag, className, textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

/** Returns the element for its answer. */
export function addTurn(question) {
  if (question) add(turns, "p", "question", question);
  const answer = add(turns, "div", "answer");
  answer.ariaBusy = "true";
  scrollToEnd();
  return answer;
}

export function write(answer, { type, text }) {
  if (type === "paragraph") add(answer, "p", "");
  if (type === "token") answer.querySelector(":scope > p:last-of-type").append(text);
  if (type === "end_of_turn") answer.ariaBusy = "false";
}

/** A toast goes away, so the turn that it was about keeps a line. */
export function markFailed(answer, title) {
  if (!answer.querySelector(".failed")) add(add(answer, "p", "failed", "Not answered: "), "bdi", "", title);
}

export function note(text) {
  add(turns, "p", "note", text);
  scrollToEnd();
}

export function clear(why) {
  turns.replaceChildren();
  note(why);
}
