// Shows a pasted error, with what softland hides marked, beside its notice.
import { explain, redactions } from "softland";

/** Marking more would stall the page. The notice is still made from all of the text. */
const MAX_MARKED_LENGTH = 20_000;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function marked(text) {
  const parts = document.createDocumentFragment();
  let copied = 0;
  for (const { start, end, rule } of redactions(text)) {
    parts.append(text.slice(copied, start), make("mark", { textContent: text.slice(start, end), title: rule }));
    copied = end;
  }
  parts.append(text.slice(copied));
  return parts;
}

export function inspect(text, locale) {
  document.querySelector("#result").hidden = text.trim() === "";
  const shown = text.length > MAX_MARKED_LENGTH ? `${text.slice(0, MAX_MARKED_LENGTH)}…` : text;
  document.querySelector("#marked").replaceChildren(marked(shown));

  const { title, message, details, kind, severity, retryable, action } = explain(text, { locale });
  const language = { lang: locale.tag, dir: locale.dir ?? "ltr" };
  const facts = [kind, severity, retryable ? "retryable" : "not retryable", action && `action: ${action}`];
  const list = make("ul");
  list.append(...facts.filter(Boolean).map((fact) => make("li", { textContent: fact })));
  document
    .querySelector("#notice")
    .replaceChildren(
      make("strong", { textContent: title, ...language }),
      make("p", { textContent: message, ...language }),
      make("code", { textContent: details ?? "" }),
      list,
    );
}
