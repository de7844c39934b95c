// All that an app needs: a dispatcher, a socket that feeds it, and the notices.
import { connect, createDispatcher } from "softland/client";
import { createReporter, httpTransport } from "softland/report";
import { mountNotices } from "softland/ui";
import * as chat from "./chat.js";
import { onChoice, readChoices } from "./settings.js";
import { showStatus } from "./status.js";
import { createTurns } from "./turns.js";

const $ = (selector) => document.querySelector(selector);

// Reports stay in the browser until the user sends one.
const reporter = createReporter({ transport: httpTransport("/reports"), batchWaitMs: Infinity });
const conversationId = crypto.randomUUID();
const turns = createTurns((message) => app.connection.status === "open" && app.connection.send(message));
let app = start(readChoices());

function start({ locale, audience }) {
  // This server sends raw errors, so the page needs the engine. Behind a softland server, leave `engine` out.
  const dispatcher = createDispatcher({ locale, audience, engine: () => import("softland/engine") });
  const connection = connect(`ws://${location.host}/agent`, {
    dispatcher,
    graceMs: 1000,
    // Only a ping shows that a server has frozen. A real app can wait much longer.
    heartbeat: { message: "ping", intervalMs: 1500, timeoutMs: 2500 },
    onMessage: (data) => data !== "pong" && turns.receive(JSON.parse(data)),
    // A turn that got no answer is asked for again, so the user need not hear of it.
    onUnanswered() {},
    onStatus(status) {
      showStatus(dispatcher.state, status);
      if (status === "open") turns.resume();
    },
  });
  const detach = reporter.attach(dispatcher);
  const unmount = mountNotices(dispatcher, {
    reporter,
    conversationId,
    chat: turns.currentAnswer,
    actions: {
      "sign-in"() {
        dispatcher.resolve("session_expired");
        dispatcher.setState("idle");
        chat.note("Signed in again. A real app would show its sign-in page here.");
      },
      retry: () => (connection.status === "open" ? ask("answer") : connection.reconnect()),
      resume: () => ask("resume"),
      billing: () => chat.note("A real app would open its billing page here."),
      settings: () => chat.note("A real app would open its settings here."),
      support: () => chat.note("A real app would open its support form here."),
      "new-chat": newChat,
    },
  });
  showStatus(dispatcher.state, connection.status);
  dispatcher.on("state", (state) => showStatus(state, connection.status));
  dispatcher.on("report", ({ channel, title }) => {
    const hasFailed = dispatcher.state === "error" && connection.status === "open";
    if (hasFailed && channel !== "chat") chat.markFailed(turns.currentAnswer(), title);
  });
  return { dispatcher, connection, audience, stop: () => [connection.close, unmount, detach].forEach((end) => end()) };
}

function ask(scenario, question) {
  turns.ask(scenario, question);
  // These turns keep their own queue. With `connection.send`, this would happen by itself.
  if (app.connection.status !== "open") app.connection.reconnect();
}

function newChat() {
  turns.clear();
  // The old run stays behind with its socket.
  app.connection.reconnect();
  for (const channel of ["chat", "toast"]) app.dispatcher.clear({ channel });
  app.dispatcher.setState("idle");
  chat.clear("A new chat.");
}

/** The panel runs the engine on what is pasted, so it loads apart from the chat. */
const inspect = () => import("./inspector.js").then((panel) => panel.inspect(readChoices()), console.error);

onChoice((choices) => {
  app.dispatcher.setLocale(choices.locale);
  if (choices.audience !== app.audience) {
    // A real app has one audience, so a dispatcher keeps its own.
    app.stop();
    turns.clear();
    app = start(choices);
    chat.clear(`The demo has started over, with notices for the ${choices.audience}.`);
  }
  inspect();
});

for (const button of document.querySelectorAll("[data-scenario]"))
  button.addEventListener("click", () => ask(button.dataset.scenario, button.dataset.question));

$("#composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const question = $("#question").value.trim();
  if (question) ask("answer", question);
  event.target.reset();
});

$("#new-chat").addEventListener("click", newChat);
$("#pasted").addEventListener("input", inspect);
addEventListener("pageshow", inspect);
