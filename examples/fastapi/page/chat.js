// With a bundler, these are "softland/client" and "softland/ui".
import { createDispatcher, retry, watchStream } from "/softland/client/index.js";
import { mountNotices } from "/softland/ui/index.js";

const log = document.querySelector("[role=log]");
const dispatcher = createDispatcher();
mountNotices(dispatcher, { chat: log });

const STREAMS = ["claude", "agent"];
// The stand-in provider would only fail again.
const options = { dispatcher, maxAttempts: 1 };
const textOf = (part) => JSON.parse(/{.*}/.exec(part) ?? "{}").text ?? "";

document.querySelector("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify({ message: event.target.elements.message.value });
  const headers = { "content-type": "application/json" };
  const route = event.submitter.value;
  const send = ({ signal }) => fetch(`/api/${route}`, { method: "POST", headers, body, signal });
  const answer = log.appendChild(document.createElement("p"));
  answer.ariaBusy = "true";
  try {
    if (STREAMS.includes(route)) {
      for await (const part of watchStream(send, options)) answer.append(textOf(part));
    } else {
      answer.append(textOf(await (await retry(send, options)).text()));
    }
  } catch {
    // The dispatcher has shown it.
  }
  answer.ariaBusy = "false";
});
