import { createDispatcher } from "softland";
import ar from "softland/locales/ar";
import de from "softland/locales/de";
import en from "softland/locales/en";
import es from "softland/locales/es";
import fr from "softland/locales/fr";
import ja from "softland/locales/ja";
import ptBR from "softland/locales/pt-BR";
import zhCN from "softland/locales/zh-CN";
import { connect } from "softland/recovery";
import { createReporter, httpTransport } from "softland/report";
import { mountNotices } from "softland/ui";
import * as chat from "./chat.js";
import { inspect } from "./inspector.js";

const $ = (selector) => document.querySelector(selector);

// All that an app needs: a dispatcher, a socket that feeds it, and the notices.
const dispatcher = createDispatcher();
const connection = connect(`ws://${location.host}/agent`, {
  dispatcher,
  graceMs: 1000,
  onMessage: (data) => chat.receive(JSON.parse(data)),
  onStatus: (status) => status === "open" && dispatcher.state === "running" && connection.send("reconnected"),
});
// Reports stay in the browser until the user sends one.
const reporter = createReporter({ transport: httpTransport("/reports"), batchWaitMs: Infinity });
reporter.attach(dispatcher);
mountNotices(dispatcher, {
  reporter,
  conversationId: crypto.randomUUID(),
  chat: () => chat.currentAnswer(),
  actions: {
    "sign-in"() {
      dispatcher.resolve("session_expired");
      dispatcher.setState("idle");
      chat.note("Signed in again. A real app would show its sign-in page here.");
    },
    retry: ({ kind }) => (kind === "network" ? connection.reconnect() : ask("answer")),
    resume: () => ask("resume"),
    billing: () => chat.note("A real app would open its billing page here."),
  },
});

dispatcher.on("state", (state, { previous }) => {
  $("#state").textContent = $("#state").dataset.state = state;
  if (previous === "rate_limited" && state === "running") dispatcher.resolve("rate_limit");
});

function ask(scenario, question) {
  chat.startTurn(question);
  connection.send(scenario);
}

for (const button of document.querySelectorAll("[data-scenario]"))
  button.addEventListener("click", () => ask(button.dataset.scenario, button.dataset.question));

$("#composer").addEventListener("submit", (event) => {
  event.preventDefault();
  ask("answer", $("#question").value);
  event.target.reset();
});

const catalogues = [en, ar, de, es, fr, ja, ptBR, zhCN];
const nameOf = ({ tag }) => new Intl.DisplayNames(tag, { type: "language" }).of(tag);
$("#language").append(...catalogues.map((it) => Object.assign(new Option(nameOf(it), it.tag), { lang: it.tag })));
$("#language").addEventListener("change", ({ target }) => {
  dispatcher.setLocale(catalogues[target.selectedIndex]);
  inspectPasted();
});

const inspectPasted = () => inspect($("#pasted").value, dispatcher.locale ?? en);
$("#pasted").addEventListener("input", inspectPasted);
inspectPasted();
