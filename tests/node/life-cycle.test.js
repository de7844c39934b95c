// Drives the notices with random errors, presses, retries, turns and outages, and holds the screen to what is true.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { JSDOM } from "jsdom";
import { createDispatcher } from "softland";
import { connect, retry } from "softland/recovery";
import { mountNotices } from "softland/ui";
import { random } from "../support/random.js";

const SEEDS = 30;
const STEPS = 80;

const { window } = new JSDOM("", { pretendToBeVisual: true });
for (const name of ["window", "document", "MutationObserver", "AbortController"]) globalThis[name] = window[name];

/** Each has a kind of its own, and an action with a handler, so that none times out. */
const FRAMES = {
  server_error: { error: { code: 500, message: "Internal server error" } },
  quota: { error: { code: "insufficient_quota", message: "No credit is left" } },
  timeout: { type: "RUN_ERROR", message: "The request timed out" },
  context_length: { type: "RUN_ERROR", message: "context_length_exceeded" },
  max_steps: { status_update: true, type: "error", message: "Agent reached maximum iteration" },
};

/** The cards in the page. `turn` is the element that holds a chat notice. */
const cards = () =>
  [...document.querySelectorAll("[data-softland]")]
    .flatMap((host) => [host, ...host.shadowRoot.querySelectorAll("[data-softland]")])
    .flatMap((host) =>
      [...host.shadowRoot.querySelectorAll(".card")].map((card) => ({
        kind: card.dataset.kind,
        turn: host.dataset.softland === "chat" ? host.parentNode : undefined,
        action: card.querySelector(".action"),
        dismiss: card.querySelector(".dismiss"),
      })),
    );

/** An app, and what an onlooker knows of it. */
function createApp() {
  const dispatcher = createDispatcher();
  const app = { dispatcher, unmet: new Set(), dismissed: new Set(), isSignedOut: false, outage: undefined };
  const actions = Object.fromEntries(["sign-in", "retry", "resume", "billing", "new-chat"].map((it) => [it, () => {}]));
  app.mount = () => (app.unmount = mountNotices(dispatcher, { actions, chat: () => app.turn, maxToasts: 10 }));
  app.nextTurn = () => {
    app.turn = document.body.appendChild(document.createElement("section"));
    app.isOver = false;
    app.unmet.clear();
    app.dismissed.clear();
  };
  app.meet = (kind) => app.dismissed.has(kind) || app.unmet.add(kind);
  class Socket {
    close() {}
    constructor() {
      app.drop = () => this.onclose({ code: 1006, reason: "" });
      queueMicrotask(() => (app.outage ? app.drop() : this.onopen()));
    }
  }
  app.socket = connect("ws://localhost", { dispatcher, WebSocket: Socket, graceMs: 0, maxAttempts: Infinity });
  app.nextTurn();
  app.mount();
  return app;
}

const request = ({ dispatcher }, status) => retry(() => new Response("", { status }), { dispatcher, maxAttempts: 1 });

const MOVES = {
  error(app, { pick }) {
    const kind = pick(Object.keys(FRAMES));
    assert.equal(app.dispatcher.dispatch(FRAMES[kind]).kind, kind);
    app.meet(kind);
    if (kind === "max_steps") app.isOver = false;
  },
  expire(app) {
    app.dispatcher.dispatch({ error: "Invalid token", error_code: 401 });
    app.isSignedOut = true;
  },
  signIn(app) {
    app.dispatcher.resolve("session_expired");
    app.isSignedOut = false;
  },
  begin(app) {
    app.nextTurn();
    app.dispatcher.setState("running");
  },
  finish(app) {
    // It overcomes the errors of a run that was still going.
    if (app.dispatcher.state === "running") app.unmet.clear();
    app.dispatcher.dispatch({ type: "state", state: "finished" });
    app.unmet.delete("max_steps");
    app.isOver = true;
  },
  async succeed(app) {
    app.nextTurn();
    await app.dispatcher.run(() => request(app, 200));
    await settled();
    const toasts = cards().filter(({ turn, kind }) => !turn && kind !== "network" && kind !== "session_expired");
    assert.deepEqual(
      toasts.map(({ kind }) => kind),
      [],
      "an error outlives a success",
    );
  },
  async fail(app) {
    app.nextTurn();
    await app.dispatcher.run(() => request(app, 503));
    app.meet("unavailable");
  },
  press(app, { pick }) {
    const card = pick(cards());
    const button = card?.[pick(["action", "dismiss"])];
    if (!button) return;
    button.click();
    app.unmet.delete(card.kind);
    if (button === card.action) return;
    app.dismissed.add(card.kind);
    if (card.kind === "network") app.outage = "dismissed";
  },
  resolve(app, { pick }) {
    const kind = pick(Object.keys(FRAMES));
    app.dispatcher.resolve(kind);
    app.unmet.delete(kind);
    app.dismissed.delete(kind);
    return settled().then(() => assert.ok(!cards().some((card) => card.kind === kind), "a resolved notice stays"));
  },
  drop(app) {
    if (app.outage) return app.socket.reconnect();
    app.outage = "shown";
    app.drop();
  },
  heal(app) {
    app.outage = undefined;
    app.socket.reconnect();
  },
  wait: (_app, { below }, pass) => pass(below(40_000)),
  async remount(app) {
    app.unmount();
    await settled();
    app.unmet.clear();
    app.mount();
  },
};

function check(app) {
  const all = cards();
  const ofKind = (kind) => all.filter((card) => card.kind === kind);
  const offering = (text) => all.filter(({ action }) => action?.textContent === text);
  assert.equal(offering("Sign in").length, Number(app.isSignedOut), "the way to sign in");
  assert.equal(ofKind("network").length, Number(app.outage === "shown"), "the outage's toast");
  for (const kind of app.unmet) {
    const isShown = ofKind(kind).some(({ turn, action }) => action && (turn ?? app.turn) === app.turn);
    assert.ok(isShown, `${kind} is without its notice`);
  }
  for (const { turn } of [...offering("Try again"), ...offering("Resume")])
    assert.equal(turn ?? app.turn, app.turn, "an earlier turn offers an action");
  assert.ok(!app.isOver || offering("Resume").length === 0, "a finished run offers Resume");
  const toasts = all.filter(({ turn }) => !turn).map(({ kind }) => kind);
  assert.equal(new Set(toasts).size, toasts.length, "equal toasts stack");
}

test("no live problem is without its notice, and no action is stale", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  t.mock.method(performance, "now", Date.now);
  const logged = t.mock.method(console, "error");
  const pass = (ms) => t.mock.timers.tick(ms);
  const names = [...Object.keys(MOVES), "error", "error", "error", "press", "press"];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const choose = random(seed);
    const app = createApp();
    const history = [];
    await settled();
    while (history.length < STEPS) {
      history.push(choose.pick(names));
      try {
        await MOVES[history.at(-1)](app, choose, pass);
        await settled().then(() => pass(1));
        await settled().then(() => check(app));
      } catch (error) {
        throw new Error(`seed ${seed}, after ${history.slice(-12).join(", ")}`, { cause: error });
      }
    }
    app.socket.close();
    app.unmount();
    document.body.replaceChildren();
  }
  assert.equal(logged.mock.callCount(), 0);
});

function mount(t, dispatcher) {
  const chat = document.body.appendChild(document.createElement("section"));
  const unmount = mountNotices(dispatcher, { chat, actions: { resume: () => dispatcher.setState("running") } });
  t.after(() => (unmount(), chat.remove()));
  return settled();
}

test("a view that mounts late gets the chat's notices and the last minute's toasts, each once", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const dispatcher = createDispatcher();
  dispatcher.dispatch(FRAMES.timeout);
  dispatcher.dispatch(FRAMES.server_error);
  for (now of [50_000, 60_000]) dispatcher.dispatch(FRAMES.quota);
  await mount(t, dispatcher);
  assert.deepEqual(
    cards()
      .map(({ kind }) => kind)
      .sort(),
    ["quota", "timeout"],
  );
});

test("a dismissed step limit leaves a way to resume, until the run goes on", async (t) => {
  const dispatcher = createDispatcher();
  await mount(t, dispatcher);
  dispatcher.dispatch(FRAMES.max_steps);
  await settled().then(() => cards()[0].dismiss.click());
  await settled().then(() => cards()[0].action.click());
  await settled();
  assert.deepEqual([dispatcher.state, cards()], ["running", []]);
});
