// One notice as elements. Toasts, chat notices and the session dialog all show this card.
import type { MessageKey, Severity } from "../types.js";
import { button, element, icon, languageOf, part, reveal, setText } from "./dom.js";
import { label } from "./labels.js";
import type { ActiveNotice } from "./store.js";

/** What a card needs from `mountNotices`. */
export interface CardContext {
  /** Whether the app has a handler for this notice's action. */
  handles(active: ActiveNotice): boolean;
  act(active: ActiveNotice): void;
  dismiss(active: ActiveNotice): void;
  /** Its time is up, or there is no room for it. */
  expire(active: ActiveNotice): void;
}

export interface Card {
  element: HTMLElement;
  /** Shows the same notice as it is now. The focus, a selection and open details stay. */
  update(active: ActiveNotice): void;
}

/** What the sections of a card's details work with. */
export interface View {
  active: ActiveNotice;
  /** In the notice's language of the moment. */
  words(key: MessageKey): string;
  /** Calls `draw` when the card is complete, and after each change. */
  onUpdate(draw: () => void): void;
}

/** A reporter's controls for chat notices. */
export interface Feedback {
  styles: string;
  /** They watch the reporter until `signal` aborts. */
  create(view: View, signal: AbortSignal): HTMLElement;
}

/** A filled shape with a mark on it. Each severity has its own, since not everyone can tell colours apart. */
const ICONS: Record<Severity, string> = {
  low: "M12 1a11 11 0 1 0 0 22 11 11 0 0 0 0-22zM12 7.5v5M12 16.4v.1",
  medium: "M9 3.5 1.5 17a3.4 3.4 0 0 0 3 5h15a3.4 3.4 0 0 0 3-5L15 3.5a3.4 3.4 0 0 0-6 0zM12 8.5v4.5M12 16.9v.1",
  high: "M12 1a11 11 0 1 0 0 22 11 11 0 0 0 0-22zM9 9l6 6M15 9l-6 6",
  critical: "M7.5 1h9L23 7.5v9L16.5 23h-9L1 16.5v-9zM12 7.5v5M12 16.4v.1",
};
const CROSS = "M6 6l12 12M18 6 6 18";
const CHEVRON = "M7 10l5 5 5-5";

/** The technical details, with a button that copies them. */
function createDetails(view: View): HTMLElement {
  const text = element("pre", { dir: "ltr", translate: "no" });
  const copy = button({ "aria-live": "polite" }, async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      setText(copy, view.words("ui.copied"));
    } catch {
      // A page on plain HTTP has no clipboard, but the user's own shortcut copies a selection.
      getSelection()?.selectAllChildren(text);
    }
  });
  const offerCopy = (copy.onblur = () => setText(copy, view.words("ui.copy")));
  const details = element("div", part("details"), text, copy);
  view.onUpdate(() => {
    const { notice } = view.active;
    setText(text, [notice.details !== notice.message && notice.details, notice.requestId].filter(Boolean).join("\n"));
    details.hidden = !text.textContent;
    if (!copy.matches(":focus")) offerCopy();
  });
  return details;
}

/** What `feedback` makes goes behind the same button as the details. */
export function createCard(first: ActiveNotice, context: CardContext, feedback?: (view: View) => HTMLElement): Card {
  const draws: (() => void)[] = [];
  const words = (key: MessageKey): string => label(view.active.locale, key);
  const view: View = { active: first, words, onUpdate: (draw) => draws.push(draw) };
  const { severity, kind } = first.notice;

  // The app's or the error's own words may be in another language than the card.
  const direction = first.arrival.subject.words?.message ? { dir: "auto" } : undefined;
  const title = element("strong", { ...part("title"), ...direction });
  const count = element("span", { ...part("count"), role: "img" });
  const message = element("span", direction);
  const symbol = element("span", { ...part("icon"), role: "img" }, icon(ICONS[severity]));
  const action = button(part("action"), () => action.ariaDisabled === "true" || context.act(view.active));
  const dismiss = button(part("dismiss"), () => context.dismiss(view.active), icon(CROSS));
  const details = createDetails(view);
  const fold = element("div", { class: "fold", hidden: "" }, details, feedback?.(view) ?? "");
  const toggleText = element("span");
  const toggle = button({ ...part("toggle"), "aria-expanded": "false" }, toggleFold, toggleText, icon(CHEVRON));
  const card = element(
    "div",
    { class: "card", part: `card ${severity} ${kind}`, role: "group", tabindex: "-1", "data-kind": kind },
    symbol,
    element("p", { class: "heading" }, title, count),
    element("p", part("message"), message),
    toggle,
    fold,
    dismiss,
  );

  function toggleFold(): void {
    toggle.ariaExpanded = String(fold.hidden);
    fold.hidden = !fold.hidden;
    reveal(card);
  }

  function update(active: ActiveNotice): void {
    const { notice, locale } = (view.active = active);
    Object.assign(card, languageOf(locale));
    const times = notice.count.toLocaleString(card.lang);
    for (const draw of draws) draw();
    // Without a title, the message takes its line.
    setText(title, (card.ariaLabel = notice.title || notice.message));
    setText(message, notice.title ? notice.message : "");
    setText(count, `×${times}`);
    setText(toggleText, words("ui.details"));
    setText(action, active.label ?? "");
    count.ariaLabel = words("ui.count").replace("{count}", times);
    symbol.ariaLabel = words(`severity.${severity}`);
    dismiss.ariaLabel = words("ui.dismiss");
    // How many requests ran into an expired session or an outage means nothing to the user.
    count.hidden = notice.count < 2 || active.isLasting;
    toggle.hidden = !feedback && details.hidden;
    // Not `disabled`, which would drop the focus and hide the button from the keyboard.
    action.ariaDisabled = String(active.isWaiting && (notice.action === "retry" || notice.action === "resume"));
    if (!context.handles(active)) action.remove();
    else if (!action.parentNode) toggle.before(action);
  }

  update(first);
  return { element: card, update };
}
