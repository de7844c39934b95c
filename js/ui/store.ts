// A dispatcher's notices as a view shows them. Every view of it, DOM or React, reads the same store.
import { controlsOf } from "../dispatch/controls.js";
import { callApp } from "../dispatch/events.js";
import { deliveryOf, lasts, type Arrival, type Entry, type LifeCycle } from "../dispatch/life-cycle.js";
import type { Delivery, Dispatcher } from "../dispatch/types.js";
import type { Settings } from "../settings.js";
import type { Catalogue, Notice } from "../types.js";
import { onAttempt } from "./attempts.js";
import { label } from "./labels.js";
import { sessionGate, type Refresh } from "./session.js";
import { waitLeftMs, wordsOf } from "./wording.js";

/** A notice that is to be on screen. */
export interface ActiveNotice extends Delivery {
  /** It follows the language, a wait in its message counts down, and an action that no longer applies is gone. */
  notice: Notice;
  /** The text for its action's button, if it has an action. */
  label: string | undefined;
  /** Whether it is too early to try again or resume: a wait is running, or the connection is down. */
  isWaiting: boolean;
  /** Whether its problem is known to last, as an outage does. Such a toast must not time out. */
  isLasting: boolean;
  /** @internal The same until the error comes again. */
  arrival: Arrival;
  /** @internal */
  locale: Catalogue | undefined;
  /** @internal The turn in which the error last came. */
  turn: number;
}

export interface Notices {
  /** An expired session, until its dialog is closed. It is then among the toasts. */
  session: ActiveNotice | undefined;
  /** Oldest first. */
  toasts: readonly ActiveNotice[];
  chat: readonly ActiveNotice[];
}

/** What a view says of the notice with this id. */
export interface NoticeControls {
  /** The user has closed it. */
  dismiss: (id: number) => void;
  /** The user takes its action. Call this before the action's handler. */
  act: (id: number) => void;
  /** Its reading time is over. */
  expire: (id: number) => void;
}

/** @internal */
export interface Store {
  controls: NoticeControls;
  life: LifeCycle;
  /** Replaced whenever something changes. */
  read(): Notices;
  /** Listens, and offers `refresh` as a way to renew the session, until the result is called. */
  subscribe(listener: () => void, refresh?: Refresh): () => void;
}

/** @internal */
export const NO_NOTICES: Notices = { session: undefined, toasts: [], chat: [] };

/** Whether its action would send something over the run's connection. Trying the connection itself again would not. */
const needsConnection = ({ place, latest: { notice, origin } }: Entry): boolean =>
  notice.action === "resume" ||
  (notice.action === "retry" && (place === "chat" || (origin === "run" && notice.kind !== "network")));

/** `before` itself if nothing differs, so that views can tell. */
function activeOf(entry: Entry, settings: Settings, isOffline: boolean, before?: ActiveNotice): ActiveNotice {
  const { id, latest: arrival, turn } = entry;
  const { locale } = settings;
  const isWaiting = waitLeftMs(arrival) > 0 || (isOffline && needsConnection(entry));
  const isLasting = lasts(entry);
  const notice = { ...arrival.notice, ...wordsOf(arrival, settings) };
  if (entry.isStale) delete notice.action;
  const isSame =
    before?.arrival === arrival &&
    before.locale === locale &&
    before.isLasting === isLasting &&
    before.isWaiting === isWaiting &&
    before.notice.action === notice.action &&
    before.notice.message === notice.message;
  if (isSame) return before;
  const text = notice.action && (notice.label ?? label(locale, `action.${notice.action}`));
  return { ...deliveryOf(id, arrival.msgId), notice, label: text, isWaiting, isLasting, arrival, locale, turn };
}

function createStore(dispatcher: Dispatcher): Store {
  const { life, settings } = controlsOf(dispatcher);
  const gate = sessionGate(dispatcher, life);
  const listeners = new Set<() => void>();
  let actives = new Map<Entry, ActiveNotice>();
  /** Unset when it is out of date. */
  let notices: Notices | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopWatching: (() => void) | undefined;
  let press: Event | undefined;

  function onChange(): void {
    notices = undefined;
    for (const listener of [...listeners]) callApp(listener);
  }

  function scheduleTick(): void {
    clearTimeout(timer);
    const waits = [...actives.values()].map((active) => waitLeftMs(active.arrival));
    const delays = waits.filter((ms) => ms > 0).map((ms) => ms % 1000);
    if (delays.length > 0 && listeners.size > 0) timer = setTimeout(onChange, Math.min(...delays) + 1);
  }

  function collect(): Notices {
    const shown = life.shown.filter((entry) => !gate.holdsBack(entry));
    const { isOffline } = life;
    actives = new Map(shown.map((entry) => [entry, activeOf(entry, settings(), isOffline, actives.get(entry))]));
    scheduleTick();
    const at = (place: Entry["place"]): ActiveNotice[] =>
      [...actives].filter(([entry]) => entry.place === place).map(([, active]) => active);
    return { session: at("dialog")[0], toasts: at("toast"), chat: at("chat") };
  }

  function watch(): void {
    if (stopWatching) return;
    life.watch(onChange);
    stopWatching = onAttempt((event) => {
      press = event;
      life.attempt();
    });
  }

  function dismiss(id: number): void {
    // A press on the app's own close button is not an attempt. An event has a phase only while it is being handled.
    if (press?.eventPhase) life.retractAttempt();
    press = undefined;
    life.dismiss(id);
  }

  function stopIfUnwatched(): void {
    if (listeners.size > 0) return;
    life.watch(undefined);
    stopWatching?.();
    clearTimeout(timer);
    stopWatching = press = notices = undefined;
  }

  return {
    life,
    controls: { dismiss, act: (id) => life.act(id), expire: (id) => life.expire(id) },
    read() {
      // React reads as it renders and subscribes later. What an effect shows in between must not be lost.
      watch();
      return (notices ??= collect());
    },
    subscribe(listener, refresh) {
      watch();
      listeners.add(listener);
      scheduleTick();
      const withdrawRefresh = refresh && gate.offerRefresh(refresh);
      return () => {
        withdrawRefresh?.();
        listeners.delete(listener);
        // StrictMode subscribes again at once.
        queueMicrotask(stopIfUnwatched);
      };
    },
  };
}

const stores = new WeakMap<Dispatcher, Store>();

/** @internal */
export function storeOf(dispatcher: Dispatcher): Store {
  const store = stores.get(dispatcher) ?? createStore(dispatcher);
  stores.set(dispatcher, store);
  return store;
}
