// The modal dialog of an expired session.
import { createCard, type Card, type CardContext } from "./card.js";
import { createShadowHost, element, part } from "./dom.js";
import type { ActiveNotice } from "./store.js";

export interface SessionDialog {
  host: HTMLElement;
  dialog: HTMLDialogElement;
  show(active: ActiveNotice | undefined): void;
}

/** In jsdom a dialog has no methods, only its attribute. */
function setOpen(dialog: HTMLDialogElement, isOpen: boolean): void {
  if (!dialog.showModal) dialog.open = isOpen;
  else if (isOpen) dialog.showModal();
  else dialog.close();
}

export function createSessionDialog(context: CardContext): SessionDialog {
  const content = element("div");
  const attributes = { ...part("dialog"), role: "alertdialog", "aria-describedby": "message" };
  // The slot takes the toasts while the dialog is open.
  const dialog = element("dialog", attributes, content, element("slot"));
  let shown: ActiveNotice | undefined;
  let card: Card | undefined;
  // The event comes late, when the dialog may be open again.
  dialog.addEventListener("close", () => shown && !dialog.open && context.dismiss(shown));
  // A Space that was meant for the draft would scroll the page behind.
  dialog.addEventListener("keydown", (event) => {
    if (event.key === " " && event.target === card?.element) event.preventDefault();
  });

  function open(active: ActiveNotice): void {
    card = createCard(active, context);
    card.element.querySelector(".message")?.setAttribute("id", "message");
    // The user may be typing. With the focus on a button, the next Space or Enter would press it.
    card.element.autofocus = true;
    content.replaceChildren(card.element);
    setOpen(dialog, true);
  }

  return {
    host: createShadowHost("session", dialog),
    dialog,
    show(active) {
      const isSame = active?.id === shown?.id;
      shown = active;
      dialog.ariaLabel = active?.notice.title ?? null;
      if (isSame) return active && card?.update(active);
      setOpen(dialog, false);
      if (active) open(active);
      else content.replaceChildren();
    },
  };
}
