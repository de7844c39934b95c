// With a bundler, these are "softland/client" and "softland/ui".
import { createDispatcher, watchStream } from "/softland/client/index.js";
import { mountNotices } from "/softland/ui/index.js";

const log = document.querySelector("[role=log]");
const dispatcher = createDispatcher();
mountNotices(dispatcher, { chat: log });

document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify({ message: event.target.elements.message.value });
  const headers = { "content-type": "application/json" };
  const send = ({ signal }) => fetch(`/api/${event.submitter.value}`, { method: "POST", headers, body, signal });
  const answer = log.appendChild(document.createElement("p"));
  try {
    for await (const part of watchStream(send, { dispatcher, maxAttempts: 1 })) {
      answer.append(JSON.parse(part.slice(part.indexOf("{"))).text ?? "");
    }
  } catch {
    // The dispatcher has shown it.
  }
});
