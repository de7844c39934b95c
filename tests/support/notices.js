// A page with the notices mounted, and errors to show there.
/* global app, probe */
import assert from "node:assert/strict";
import { bundle } from "./browser.js";

export const EXPIRED = { error: "Invalid token", error_code: 401 };
export const NO_CREDIT = { error: { code: "insufficient_quota", message: "No credit is left" } };
export const SERVER = { error: { code: 500, message: "Internal server error" } };
export const DROPPED = { code: 1006, reason: "" };
export const TOOL = { observation: "error", content: "Command failed with exit code 127" };
export const STEPS = { status_update: true, type: "error", message: "Agent reached maximum iteration" };
export const limited = (seconds) => ({
  error: { code: "rate_limit_exceeded", message: `Please try again in ${seconds}s.` },
});

export const PHONE = { width: 360, height: 640 };

export const BODY = `<button id="first">First</button><div id="m1"></div><div id="m2"></div>
  <dialog id="modal" aria-label="Settings"><button>Save</button></dialog>
  <dialog id="inner" aria-label="Confirm"><button>Yes</button></dialog>`;

export const script = await bundle(`
  import { createDispatcher, engineStatus } from "softland";
  import ar from "softland/locales/ar";
  import { connect, retry } from "softland/recovery";
  import { mountNotices } from "softland/ui";
  const dispatcher = createDispatcher();
  const calls = [];
  const handler = (name) => (notice, { msgId }) => calls.push([name, notice.kind, msgId ?? null]);
  function mount({ handles = [], ...options } = {}) {
    const actions = Object.fromEntries(handles.map((name) => [name, handler(name)]));
    const chat = (_, { msgId }) => document.getElementById(msgId ?? app.turn);
    return mountNotices(dispatcher, { actions, chat, ...options });
  }
  window.app = { dispatcher, calls, turn: "m1", ar, connect, createDispatcher, engineStatus, mount, mountNotices, retry };
`);

/** Whether any toast lies over any element that matches. */
export const isCovered = (page, selector) =>
  page.evaluate(async (selector) => {
    probe.aim(document.body);
    // The stack moves a frame after it has grown.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const boxes = (query) => probe.find(query).map((it) => it.getBoundingClientRect());
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes(".toaster li").some((toast) => boxes(selector).some((box) => overlap(toast, box)));
  }, selector);

/** Opens the page with `open` of `inEachBrowser`. The actions in `handles` get handlers that note their calls. */
export async function openNotices(open, t, { handles, mount = {}, body = BODY, ...options } = {}) {
  const page = await open(t, script, body, options);
  assert.equal(await page.evaluate(() => app.engineStatus()), options.policy ? "unavailable" : "ready");
  if (mount) await page.evaluate((options) => void app.mount(options), { handles, ...mount });
  return {
    page,
    send: (...frames) => page.evaluate((frames) => frames.forEach((it) => app.dispatcher.dispatch(it)), frames),
    /** Calls a method of the dispatcher. */
    tell: (...call) => page.evaluate(([method, ...args]) => void app.dispatcher[method](...args), call),
    pass: page.pass,
    calls: () => page.evaluate(() => app.calls),
    toasts: page.find(".toaster li"),
    /** Oldest first. */
    titles: async () => (await page.find(".toaster li strong").texts()).reverse(),
    spoken: page.find(".spoken p").texts,
    dialog: page.find("dialog[open][role=alertdialog]"),
    button: (name) => page.find("button", name),
  };
}
