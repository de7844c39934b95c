// The stack of toasts: which are on screen, in what order, and at which edge.
import { CONTROLS, TEXT_BOXES } from "./attempts.js";
import { createCard, type Card, type CardContext } from "./card.js";
import { element, languageOf, part } from "./dom.js";
import { focusPath } from "./focus.js";
import { label } from "./labels.js";
import { createReadingClock } from "./reading-clock.js";
import type { ActiveNotice } from "./store.js";

const SHORTCUT = "F8";
const EDGE = "--softland-inset-block";

export interface Toaster {
  element: HTMLElement;
  /** Returns those of `notices` that are on screen. */
  show(notices: readonly ActiveNotice[]): ActiveNotice[];
}

interface Toast {
  item: HTMLElement;
  card: Card;
}

/** Moves the toasts to the far edge of the screen if they cover the control that has the focus. */
function uncoverFocus(region: HTMLElement, list: HTMLElement): void {
  const [focused] = focusPath();
  if (focused?.matches(`${CONTROLS}, ${TEXT_BOXES}, select, summary`)) {
    const box = focused.getBoundingClientRect();
    const { top, right, bottom, left } = list.getBoundingClientRect();
    if (top < box.bottom && box.top < bottom && left < box.right && box.left < right)
      region.style.setProperty(EDGE, box.top + box.bottom < innerHeight ? "auto 0" : "0 auto");
  }
  // The stack grows away from its edge, and CSS cannot tell which edge a theme has chosen.
  region.classList.toggle("bottom", /^\s*auto/.test(window.getComputedStyle(region).getPropertyValue(EDGE)));
}

/** `leave` takes the focus out of the toasts. */
export function createToaster(
  maxToasts: number,
  context: CardContext,
  leave: () => void,
  signal: AbortSignal,
): Toaster {
  const list = element("ol");
  const region = element("section", { ...part("toaster"), "aria-keyshortcuts": SHORTCUT }, list);
  const toasts = new Map<number, Toast>();
  const setClock = createReadingClock(context);
  /** From front to back, without those that are pinned. */
  let stack: ActiveNotice[] = [];
  // Firefox sets `:hover` only after the event.
  let isPointedAt = false;
  let frame: number | undefined;

  const isInUse = (): boolean => isPointedAt || list.matches(":focus-within");
  const review = (): void => setClock(stack[0], isInUse() || document.hidden);

  /** Once a frame: a burst of errors must not force layouts, and the browser scrolls to a control after it has focused it. */
  function uncoverSoon(): void {
    // jsdom has no frames.
    frame ??= window.requestAnimationFrame?.(() => {
      frame = undefined;
      if (toasts.size > 0 && !isInUse()) uncoverFocus(region, list);
    });
  }

  /** The only way left to sign in or to resume. It stays beside the stack, and cannot be dismissed. */
  const isPinned = (active: ActiveNotice): boolean =>
    active.isLasting && /sign-in|resume/.test(active.notice.action ?? "") && context.handles(active);

  function focusFront(): boolean {
    const front = stack[0] ? toasts.get(stack[0].id) : [...toasts.values()][0];
    front?.card.element.focus();
    return front !== undefined;
  }

  list.addEventListener("pointerenter", () => (isPointedAt = true));
  list.addEventListener("pointerleave", () => (isPointedAt = false));
  for (const type of ["pointerenter", "pointerleave", "focusin", "focusout"]) list.addEventListener(type, review);
  document.addEventListener("visibilitychange", review, { signal });
  document.addEventListener("keydown", (event) => event.key === SHORTCUT && focusFront() && event.preventDefault(), {
    signal,
  });
  document.addEventListener("focusin", uncoverSoon, { signal });
  if (window.ResizeObserver) new ResizeObserver(uncoverSoon).observe(list);

  function add(active: ActiveNotice): Toast {
    const card = createCard(active, context);
    const item = element("li", {}, card.element);
    if (isPinned(active)) {
      item.className = "pinned";
      card.element.querySelector(".dismiss")?.remove();
    }
    item.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      // A dialog around the toast stays open.
      event.preventDefault();
      event.stopPropagation();
      if (item.matches(".pinned")) leave();
      else context.dismiss(active);
    });
    list.prepend(item);
    toasts.set(active.id, { item, card });
    return { item, card };
  }

  function fadeOut({ item }: Toast): void {
    const focused = item.querySelector<HTMLElement>(":focus");
    // From the keyboard, the next toast is wanted. After a click, focus there would only keep it from leaving.
    if (!(focused?.matches(":focus-visible") && focusFront())) focused?.blur();
    item.inert = true;
    const animations = item.getAnimations?.() ?? [];
    void Promise.allSettled(animations.map(({ finished }) => finished)).then(() => item.remove());
  }

  /** The toasts to show, newest first. One that is in use has priority, then the newest, then lasting ones. */
  function choose(notices: ActiveNotice[]): ActiveNotice[] {
    // An error that fails another turn is new again.
    const byAge = notices.sort((a, b) => b.turn - a.turn || b.id - a.id);
    const rank = (active: ActiveNotice): number =>
      toasts.get(active.id)?.item.matches(":hover, :focus-within") ? 3 : active === byAge[0] ? 2 : +active.isLasting;
    const waiting = [...byAge].sort((a, b) => rank(b) - rank(a)).slice(maxToasts);
    // One that lasts or has a button waits off screen until there is room.
    for (const active of waiting) if (!context.handles(active)) context.expire(active);
    return byAge.filter((active) => !waiting.includes(active));
  }

  function show(notices: readonly ActiveNotice[]): ActiveNotice[] {
    stack = choose(notices.filter((active) => !isPinned(active)));
    const chosen = notices.filter((active) => isPinned(active) || stack.includes(active));
    for (const active of chosen) {
      const { item, card } = toasts.get(active.id) ?? add(active);
      const depth = stack.indexOf(active);
      item.style.setProperty("--depth", String(depth));
      item.classList.toggle("behind", depth > 0);
      card.update(active);
    }
    const leaving = [...toasts].filter(([id]) => !chosen.some((active) => active.id === id));
    for (const [id] of leaving) toasts.delete(id);
    for (const [, toast] of leaving) fadeOut(toast);
    // Those that are fading out count towards the cap too.
    const room = maxToasts + chosen.length - stack.length;
    for (const item of list.querySelectorAll("li[inert]")) if (list.children.length > room) item.remove();

    const [any] = chosen;
    // A region without a name is no landmark, so an empty stack stays out of a screen reader's way.
    region.ariaLabel = any ? label(any.locale, "ui.notifications") : null;
    if (any) region.lang = languageOf(any.locale).lang;
    else {
      region.style.removeProperty(EDGE);
      isPointedAt = false;
    }
    uncoverSoon();
    review();
    return chosen;
  }

  return { element: region, show };
}
