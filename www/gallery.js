// Every kind and reason as its notice. Each is read from the problem that a softland server would send, with no engine.
import { KINDS, REASONS, createDispatcher } from "softland/client";
import { mountNotices } from "softland/ui";
import { onChoice, readChoices } from "./settings.js";

/** The kind that each reason usually comes with. */
const KINDS_OF_REASONS = {
  browser_permission: "forbidden",
  bot_check: "forbidden",
  region_blocked: "forbidden",
  provider_login: "provider_auth",
  missing_key: "config",
  missing_dependency: "config",
  usage_window: "quota",
  plan_required: "quota",
  payment_declined: "quota",
  local_server_down: "network",
  stream_interrupted: "network",
  certificate: "network",
  out_of_memory: "server_error",
  model_crashed: "server_error",
  model_not_found: "not_found",
  endpoint_not_found: "not_found",
  stale_page: "conflict",
  app_bug: "unknown",
};

const problem = (kind, reason) => ({ type: `urn:softland:${kind}`, reason, reference: "7f3a9c2e" });
const SECTIONS = {
  kinds: KINDS.map((kind) => problem(kind)),
  reasons: REASONS.map((reason) => problem(KINDS_OF_REASONS[reason] ?? "validation", reason)),
};

const ACTIONS = ["sign-in", "settings", "retry", "billing", "rephrase", "new-chat", "resume", "support", "reload"];
const idle = Object.fromEntries(ACTIONS.map((action) => [action, () => {}]));
const allInChat = Object.fromEntries(KINDS.map((kind) => [kind, { channel: "chat" }]));
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function cell(error, live) {
  const { kind, reason, severity, channel } = live.explain(error);
  const name = error.reason ?? kind;
  const show = make("button", { ariaLabel: `Show ${name}`, onclick: () => live.showErrorToast(error) }, "Show");
  const facts = [reason && kind, severity, channel === "none" && "never shown"].filter(Boolean).join(" · ");
  return make("li", { id: name }, make("p", {}, make("code", {}, name), facts, channel === "none" ? "" : show));
}

/** Returns the functions that take it all away. */
function draw({ locale, audience, channel }) {
  document.querySelector("main").className = channel;
  const live = createDispatcher({ locale, audience });
  const unmountLive = mountNotices(live, { actions: { ...idle, "sign-in": () => live.resolve("session_expired") } });
  // A dispatcher keeps 50 chat notices, so each section has its own.
  const unmounts = Object.entries(SECTIONS).map(([id, errors]) => {
    const cells = errors.map((error) => cell(error, live));
    document.getElementById(id).replaceChildren(...cells);
    const dispatcher = createDispatcher({ locale, audience, kinds: allInChat });
    const unmount = mountNotices(dispatcher, { actions: idle, chat: (_, { msgId }) => document.getElementById(msgId) });
    errors.forEach((error, index) => dispatcher.showChatError(error, { msgId: cells[index].id }));
    return unmount;
  });
  return [unmountLive, ...unmounts];
}

let unmounts = draw(readChoices());
onChoice((choices) => {
  for (const unmount of unmounts) unmount();
  unmounts = draw(choices);
});
