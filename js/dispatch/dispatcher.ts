import { layered } from "../combine.js";
import { noticeOf } from "../reading/read.js";
import { BUNDLED } from "../engine/index.js";
import { checkedSettings, explainShapes, sanitizeShapes, withLocale } from "../settings.js";
import { flattenError } from "../explain.js";
import { isError, isPlain, safely, tagOf, textOf } from "../flatten.js";
import { ANYTHING, FUNCTION, checkOptions, checkValue, oneOf, type Shapes } from "../options.js";
import { sanitizeWith } from "../sanitize.js";
import type { Channel, Notice } from "../types.js";
import { ACTIONS, CHANNELS, KINDS, RUN_STATES } from "../vocabulary.js";
import { registerControls, type Controls } from "./controls.js";
import { deliver, problemOf, type Parts } from "./delivery.js";
import { createEvents } from "./events.js";
import { readFrame } from "./frames.js";
import { LifeCycle } from "./life-cycle.js";
import { FROM_SOCKET, listen } from "./listen.js";
import { contextOf, flattened, type Occurrence } from "./route.js";
import { Run } from "./run-state.js";
import type { DispatchOptions, Dispatcher, DispatcherOptions, ErrorContext, OwnWords } from "./types.js";

export { controlsOf } from "./controls.js";

const dispatcherShapes = (): Shapes<DispatcherOptions> => ({ ...explainShapes(), onMaxSteps: FUNCTION });

function dispatchFrame(
  parts: Parts,
  frame: unknown,
  options: DispatchOptions | undefined,
  settings = parts.settings,
): Notice | null {
  // As a callback of `forEach` or of a socket, `dispatch` gets other second arguments.
  const context = typeof options === "object" ? contextOf(options) : undefined;
  const via = context && safely(() => options?.replay) ? "replay" : "frame";
  if (typeof frame === "object" && frame !== null && safely(() => !isPlain(frame as object))) {
    if (safely(() => isError(frame)))
      return deliver(parts, { ...flattened(via, flattenError(frame), frame), context }, settings);
    if (safely(() => tagOf(frame)) === "MessageEvent") frame = safely(() => (frame as MessageEvent).data);
  }
  const found = readFrame(frame);
  if (typeof found === "object") return deliver(parts, { ...found, via, context }, settings);
  if (found && via === "frame") parts.run.announce(found);
  return null;
}

function inOwnWords(given: OwnWords): Occurrence {
  const kinds = { kind: oneOf(...KINDS), action: oneOf(...ACTIONS), channel: oneOf(...CHANNELS) };
  checkOptions(given, { message: ANYTHING, title: ANYTHING, ...kinds });
  // A text that the app's server left out must not become the next error: the kind's own stands in.
  const words = Object.fromEntries(Object.entries(given).filter(([, value]) => value && typeof value === "string"));
  return { ...flattened("frame", "null"), words: words as unknown as OwnWords };
}

function clear({ life, settings }: Parts, filter: Parameters<Dispatcher["clear"]>[0] = {}): void {
  checkOptions(filter, { channel: oneOf(...CHANNELS), kind: oneOf(...KINDS), msgId: ANYTHING });
  const { channel, kind } = filter;
  // As it was when the notice came.
  const msgId = filter.msgId === undefined ? undefined : sanitizeWith(textOf(filter.msgId), settings);
  life.end(
    ({ latest }) =>
      (!channel || channel === latest.notice.channel) &&
      (!kind || kind === latest.notice.kind) &&
      (msgId === undefined || msgId === latest.msgId),
  );
}

function createControls(parts: Parts): Controls {
  const { life, run } = parts;
  return {
    life,
    settings: () => parts.settings,
    hide({ secrets, keys, patterns }) {
      const more = checkedSettings({ secrets, keys, patterns }, sanitizeShapes);
      parts.settings = layered(parts.settings, more);
    },
    begin: () => run.beginCall(),
    problem: () => problemOf(parts),
    fail: (error, text, settings, source) =>
      run.fail(error, () =>
        deliver(parts, { ...flattened("task", text, error), context: contextOf({ source }) }, settings),
      ),
    route: (frame, settings, source) => dispatchFrame(parts, frame, { source }, settings),
  };
}

/** Routes errors to the session dialog, toasts and the chat, keeps their notices true, and tracks the run's state. */
export function createDispatcher(options?: DispatcherOptions): Dispatcher {
  const { on, emit } = createEvents();
  const life = new LifeCycle(emit);
  const run = new Run(emit, life);
  const parts: Parts = { emit, run, life, options, settings: checkedSettings(options, dispatcherShapes, BUNDLED) };
  const own = createControls(parts);

  const show = (occurrence: Occurrence, context?: ErrorContext): Notice =>
    deliver(parts, { ...occurrence, context: contextOf(context) }) as Notice;
  const showIn = (channel: Channel) => (error: unknown, context?: ErrorContext) =>
    show(flattened(channel, flattenError(error), error), context);

  const dispatcher: Dispatcher = {
    on,
    dispatch: (frame, options) => dispatchFrame(parts, frame, options),
    listen: (socket, options) =>
      listen(socket, (frame) => dispatchFrame(parts, frame, FROM_SOCKET), own.problem(), options),
    show: (words, context) => show(inOwnWords(words), context),
    showErrorToast: showIn("toast"),
    showChatError: showIn("chat"),
    explain: (error) => noticeOf(flattenError(error), parts.settings),
    trackError: showIn("none"),
    clear: (filter) => clear(parts, filter),
    run: (task) => run.perform(task, (error) => own.fail(error, flattenError(error), parts.settings)),

    resolve(kind) {
      checkValue("kind", kind, [oneOf(...KINDS)[0], "a kind"]);
      clear(parts, { kind });
      emit("resolved", kind);
    },

    get state() {
      return run.state;
    },

    setState(next) {
      checkValue("state", next, [oneOf(...RUN_STATES)[0], "a run state"]);
      run.set(next);
    },

    get locale() {
      return parts.settings.locale;
    },

    setLocale(locale) {
      parts.settings = withLocale(parts.settings, locale);
      life.changed();
    },
  };
  registerControls(dispatcher, own);
  return dispatcher;
}
