// Notices that belong to the conversation, each in the place that the app chooses for it.
import { callApp } from "../dispatch/events.js";
import { deliveryOf, type LifeCycle } from "../dispatch/life-cycle.js";
import type { Delivery } from "../dispatch/types.js";
import type { Notice } from "../types.js";
import { createCard, type Card, type CardContext, type Feedback } from "./card.js";
import { createShadowHost } from "./dom.js";
import type { ActiveNotice } from "./store.js";

/** The element that a chat notice is appended to. */
export type ChatPlace = Element | ((notice: Notice, delivery: Delivery) => Element | null | undefined);

interface ChatNotice {
  active: ActiveNotice;
  host: HTMLElement;
  card: Card;
  removed: AbortController;
}

/** @internal Returns a function that shows exactly the given notices. One that has no place becomes a toast. */
export function createChat(
  place: ChatPlace | undefined,
  context: CardContext,
  life: LifeCycle,
  feedback: Feedback | undefined,
): (notices: readonly ActiveNotice[]) => void {
  const shown = new Map<number, ChatNotice>();

  function placeOf({ id, msgId, notice }: ActiveNotice): Element | undefined {
    let parent: Element | null | undefined;
    callApp(() => (parent = typeof place === "function" ? place(notice, deliveryOf(id, msgId)) : place));
    return parent?.isConnected ? parent : undefined;
  }

  function remove(id: number): void {
    shown.get(id)?.host.remove();
    shown.get(id)?.removed.abort();
    shown.delete(id);
  }

  function add(active: ActiveNotice): void {
    const parent = placeOf(active);
    remove(active.id);
    if (!parent) return active.arrival.origin === "history" ? life.expire(active.id) : life.float(active.id);
    const removed = new AbortController();
    const card = createCard(active, context, feedback && ((view) => feedback.create(view, removed.signal)));
    const host = createShadowHost("chat", card.element, feedback?.styles);
    if (active.msgId) host.dataset.msgId = active.msgId;
    shown.set(active.id, { active, host, card, removed });
    parent.append(host);
  }

  function show(active: ActiveNotice): void {
    const before = shown.get(active.id);
    if (!before) return add(active);
    if (active === before.active) return;
    const isRepeat = active.notice.count > before.active.notice.count;
    // The app may have cleared its chat since this error last came, or gone on to another turn.
    if (isRepeat && !before.host.isConnected) return add(active);
    const parent = isRepeat && !active.msgId && placeOf(active);
    if (parent && parent !== before.host.parentNode) return life.split(active.id, before.active.arrival);
    before.card.update((before.active = active));
  }

  return (notices) => {
    for (const id of shown.keys()) if (!notices.some((active) => active.id === id)) remove(id);
    notices.forEach(show);
  };
}
