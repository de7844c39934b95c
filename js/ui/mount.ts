import { callApp } from "../dispatch/events.js";
import { MAX_TOASTS, deliveryOf } from "../dispatch/life-cycle.js";
import type { Delivery, Dispatcher } from "../dispatch/types.js";
import { COUNT, FUNCTION, OBJECT, checkOptions, codedError, having, type Shapes } from "../options.js";
import type { Reporter } from "../report/types.js";
import type { Action, Notice } from "../types.js";
import { ACTIONS } from "../vocabulary.js";
import { createAnnouncer } from "./announcer.js";
import type { CardContext } from "./card.js";
import { createChat, type ChatPlace } from "./chat.js";
import { createSessionDialog } from "./dialog.js";
import { createShadowHost, element } from "./dom.js";
import { keepFocus } from "./focus.js";
import type { Refresh } from "./session.js";
import { NO_NOTICES, storeOf, type Notices } from "./store.js";
import { createToaster } from "./toaster.js";
import { keepOnTop } from "./top-layer.js";

export interface NoticesOptions {
  /** A notice has a button if its action has a handler here. Only `reload` has one by default. */
  actions?: Partial<Record<Action, (notice: Notice, delivery: Delivery) => unknown>>;
  /** Where chat notices go. One without a place becomes a toast. With `false`, the app shows them itself. */
  chat?: ChatPlace | false | null;
  /** How many toasts may be on screen, up to 10. The default is 3. */
  maxToasts?: number;
  /** Tried once before the session dialog opens. */
  refresh?: Refresh;
  /** From `softland/report`. Chat notices then take a rating, and can send or download their report. */
  reporter?: Reporter;
  /** The conversation that ratings and reports belong to. A function is asked when a notice appears. */
  conversationId?: string | number | (() => string | number);
}

const noticesShapes = (): Shapes<NoticesOptions> => ({
  actions: OBJECT,
  chat: [
    (value) => value === null || value === false || FUNCTION[0](value) || having("append", "")[0](value),
    "an element, a function or false",
  ],
  maxToasts: [(value) => COUNT[0](value) && (value as number) <= MAX_TOASTS, `a whole number from 1 to ${MAX_TOASTS}`],
  refresh: FUNCTION,
  reporter: having("createControls", "the result of createReporter"),
  conversationId: [
    (value) => ["string", "number", "function"].includes(typeof value),
    "a string, a number or a function",
  ],
});

/** Shows a dispatcher's session dialog, toasts and chat notices, until the result is called. */
export function mountNotices(dispatcher: Dispatcher, options: NoticesOptions = {}): () => void {
  checkOptions(options, noticesShapes());
  const { chat, maxToasts = 3, refresh, reporter } = options;
  checkOptions(options.actions ?? {}, Object.fromEntries(ACTIONS.map((action) => [action, FUNCTION])), "actions.");
  const actions = { ...options.actions, reload: options.actions?.reload ?? (() => location.reload()) };
  const store = storeOf(dispatcher);
  if (!globalThis.document?.body) throw codedError("no_document", "mountNotices needs a page with a body");

  const context: CardContext = {
    handles: ({ notice }) => Boolean(notice.action && actions[notice.action]),
    dismiss: ({ id }) => store.life.dismiss(id),
    expire: ({ id }) => store.life.expire(id),
    act({ id, msgId, notice }) {
      store.life.act(id);
      // The dialog closes and the focus returns first, so that the handler can move it.
      render();
      callApp(notice.action && actions[notice.action], notice, deliveryOf(id, msgId));
      // The handler may have removed the notice, and the focus with it.
      renderSoon();
    },
  };

  const mounted = new AbortController();
  const { signal } = mounted;
  const session = createSessionDialog(context);
  const focus = keepFocus(signal);
  const toaster = createToaster(maxToasts, context, focus.leave, signal);
  const announcer = createAnnouncer(signal);
  const feedback = reporter?.createControls(reporter, options.conversationId);
  const showChat = createChat(chat || undefined, context, store.life, feedback);
  const layer = element("div", { class: "layer" }, toaster.element, ...announcer.regions);
  const settle = keepOnTop(createShadowHost("toasts", layer), layer, session, signal);
  let isStale = false;

  function show(notices: Notices): void {
    const inChat = chat === false ? [] : notices.chat;
    showChat(inChat);
    const toasts = toaster.show(notices.toasts);
    announcer.announce([...inChat.filter(({ arrival }) => arrival.origin !== "history"), ...toasts]);
    session.show(notices.session);
  }

  function render(): void {
    isStale = false;
    if (signal.aborted) return;
    if (!session.host.isConnected) document.body.append(session.host);
    focus.during(() => {
      settle();
      show(store.read());
    });
  }

  /** A burst of errors is drawn once. */
  function renderSoon(): void {
    if (!isStale) queueMicrotask(render);
    isStale = true;
  }

  const unsubscribe = store.subscribe(renderSoon, refresh);
  window.addEventListener("resize", renderSoon, { signal });
  renderSoon();

  return () => {
    unsubscribe();
    focus.during(() => show(NO_NOTICES));
    mounted.abort();
    session.host.remove();
  };
}
