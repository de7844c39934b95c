import { createDispatcher, watchStream } from "softland/client";
import { mountNotices } from "softland/ui";

const dispatcher = createDispatcher({ engine: () => import("softland/engine") });
const messages = document.querySelector("#messages");

mountNotices(dispatcher, {
  chat: messages,
  actions: {
    retry: () => answer(lastText),
    billing: () => addLine("Your pricing page would open now."),
    "sign-in": signIn,
  },
});

const form = document.querySelector("form");
const sendButton = form.querySelector("button");
let lastText;
let token = "demo";

function addLine(text) {
  const line = document.createElement("p");
  line.textContent = text;
  return messages.appendChild(line);
}

function post(text, signal) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return fetch("/api/chat", { method: "POST", headers, body: JSON.stringify({ text }), signal });
}

/** The words in one of OpenAI's server-sent events. */
function wordsOf(event) {
  const data = event.match(/^data: (\{.*)/m)?.[1];
  return (data && JSON.parse(data).choices[0]?.delta.content) ?? "";
}

async function answer(text) {
  const line = addLine("");
  sendButton.disabled = true;
  try {
    await dispatcher.run(async () => {
      for await (const event of watchStream(({ signal }) => post(text, signal), { dispatcher })) {
        line.textContent += wordsOf(event);
      }
    });
  } catch {
    // The dispatcher has shown the error.
  }
  sendButton.disabled = false;
}

function signIn() {
  token = "demo"; // Stands for your own sign-in.
  dispatcher.resolve("session_expired");
  answer(lastText);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  lastText = form.elements.text.value;
  form.reset();
  addLine(`> ${lastText}`);
  answer(lastText);
});

document.querySelector("#expire").addEventListener("click", () => (token = "expired"));
