// The one dispatcher. `softland` gives it the engine at once, and `softland/client` later or never.
import { layered } from "../combine.js";
import type { EngineLoader } from "../engine/types.js";
import { isError, isPlain, safely, tagOf, textOf } from "../flatten.js";
import { ANYTHING, FUNCTION, checkOptions, checkValue, oneOf, type Shapes } from "../options.js";
import { adviceFor, compact } from "../reading/basic.js";
import { frameOf } from "../reading/frames.js";
import { asItIs, explainWith, isNotice, readFrame, type Reading } from "../reading/read.js";
import { readingSettings, withLocale } from "../reading/settings.js";
import { checkedSettings, explainShapes, sanitizeShapes, type Settings } from "../settings.js";
import type { Channel, Notice } from "../types.js";
import { ACTIONS, CHANNELS, KINDS, RUN_STATES } from "../vocabulary.js";
import { wordsFor } from "../wording.js";
import { registerControls, type Controls } from "./controls.js";
import { lastingToast, ofError, submit, type Occurrence, type Parts } from "./delivery.js";
import { createEvents } from "./events.js";
import { LifeCycle } from "./life-cycle.js";
import { FROM_SOCKET, listen } from "./listen.js";
import { Queue } from "./queue.js";
import { contextOf, safeId } from "./report.js";
import { Run } from "./run-state.js";
import type { DispatchOptions, Dispatcher, DispatcherOptions, ErrorContext, OwnWords } from "./types.js";

const dispatcherShapes = (): Shapes<DispatcherOptions> => ({ ...explainShapes(), onMaxSteps: FUNCTION });

function frameOccurrence(read: Pick<Occurrence, "read" | "error">, given: DispatchOptions | undefined): Occurrence {
  // As a callback of `forEach` or of a socket, `dispatch` gets other second arguments.
  const options = typeof given === "object" ? given : undefined;
  return { ...read, via: safely(() => options?.replay) ? "replay" : "frame", context: contextOf(options) };
}

function dispatchFrame(parts: Parts, frame: unknown, options?: DispatchOptions, own?: Settings): Notice | null {
  if (typeof frame === "object" && frame !== null && safely(() => !isPlain(frame as object))) {
    const error = frame;
    if (safely(() => isError(error)))
      return submit(
        parts,
        frameOccurrence(
          ofError(error, () => parts.settings),
          options,
        ),
      );
    if (safely(() => tagOf(frame)) === "MessageEvent") frame = safely(() => (frame as MessageEvent).data);
  }
  const content = frameOf(frame);
  if (content === undefined) return null;
  const found = readFrame(content, own ?? parts.settings);
  // While an error waits, so does every frame: the engine may find more in it.
  if (!found && !parts.queue.isHeld) return null;
  return submit(parts, frameOccurrence({ read: () => readFrame(content, own ?? parts.settings) }, options), found);
}

function inOwnWords(given: OwnWords, settings: Settings): Reading {
  const choices = { kind: oneOf(...KINDS), action: oneOf(...ACTIONS), channel: oneOf(...CHANNELS) };
  checkOptions(given, { message: ANYTHING, title: ANYTHING, ...choices });
  // A missing title or message does not throw, since it may come from a server. The kind's wording is used.
  const [title, message] = [given.title, given.message].map((text) =>
    text && typeof text === "string" ? text : undefined,
  );
  const { kind = "unknown" } = given;
  const { notice } = adviceFor({ kind }, "app", settings, true);
  // Without a kind, nothing says that something went wrong, or that trying again would help.
  const subject = { kind, words: { title: title ?? (message && !given.kind ? "" : undefined), message } };
  const action = given.action ?? (given.kind && notice.action);
  const words = wordsFor(subject, undefined, settings);
  return {
    notice: compact({ ...notice, ...words, action, channel: given.channel ?? notice.channel }),
    subject,
    settings,
    isUnchecked: true,
  };
}

function clear({ life, queue, settings }: Parts, filter: Parameters<Dispatcher["clear"]>[0] = {}): void {
  checkOptions(filter, { channel: oneOf(...CHANNELS), kind: oneOf(...KINDS), msgId: ANYTHING });
  const { channel, kind, msgId } = filter;
  queue.add(() => {
    const ids = msgId !== undefined && [textOf(msgId), safeId(textOf(msgId), settings) ?? ""];
    life.end(
      ({ latest }) =>
        (!channel || channel === latest.notice.channel) &&
        (!kind || kind === latest.notice.kind) &&
        (!ids || ids.includes(latest.msgId as string)),
    );
  });
}

function createControls(parts: Parts): Controls {
  const { life, run } = parts;
  const current = (): Settings => parts.settings;
  return {
    life,
    settings: current,
    hide({ secrets, keys, patterns }) {
      parts.settings = layered(parts.settings, checkedSettings({ secrets, keys, patterns }, sanitizeShapes));
    },
    begin: () => run.beginCall(),
    lastingToast: () => lastingToast(parts),
    fail(error, { flattened, settings = current, channel, request, ...context }) {
      const read = ofError(error, settings, flattened);
      const occurrence: Occurrence = { ...read, via: "task", channel, request, context: contextOf(context) };
      submit(parts, occurrence, undefined, (show) => run.fail(error, show));
    },
    route: (frame, settings, source) => dispatchFrame(parts, frame, { source }, settings),
  };
}

/** @internal `loaderFor` is given the dispatcher's settings, for an engine that comes later to check. */
export function createDispatcherWith(
  loaderFor: (settings: () => Settings) => EngineLoader,
  options: DispatcherOptions | undefined,
): Dispatcher {
  const { on, emit } = createEvents();
  const life = new LifeCycle(emit);
  const queue = new Queue();
  const run = new Run(emit, life, queue);
  const settings = readingSettings(
    options,
    dispatcherShapes,
    loaderFor(() => parts.settings),
  );
  const parts: Parts = { emit, run, life, queue, options, settings };
  const own = createControls(parts);

  const showIn = (channel: Channel) => (error: unknown, context?: ErrorContext) =>
    submit(parts, { ...ofError(error, own.settings), via: "app", channel, context: contextOf(context) }) as Notice;

  const dispatcher: Dispatcher = {
    on,
    dispatch: (frame, options) => dispatchFrame(parts, frame, options),
    listen: (socket, options) =>
      listen(socket, (frame) => dispatchFrame(parts, frame, FROM_SOCKET), own.lastingToast(), options),
    showErrorToast: showIn("toast"),
    showChatError: showIn("chat"),
    trackError: showIn("none"),
    explain: (error) => explainWith(error, parts.settings),
    clear: (filter) => clear(parts, filter),
    run: (task) => run.perform(task, (error, startedAt) => own.fail(error, { source: "task", startedAt })),

    show(given, context) {
      const error = isNotice(given) ? asItIs(given, parts.settings) : inOwnWords(given, parts.settings);
      return submit(parts, { read: () => ({ error }), via: "app", context: contextOf(context) }) as Notice;
    },

    resolve(kind) {
      checkValue("kind", kind, [oneOf(...KINDS)[0], "a kind"]);
      if (kind === "session_expired") life.signIn();
      clear(parts, { kind });
      queue.add(() => emit("resolved", kind));
    },

    get state() {
      return run.state;
    },

    setState(next) {
      checkValue("state", next, [oneOf(...RUN_STATES)[0], "a run state"]);
      queue.add(() => run.set(next));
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
