// A modal dialog makes all else inert, even a popover drawn above it (whatwg/html#10811). So toasts and live regions
// move into whichever modal is on top.
import type { SessionDialog } from "./dialog.js";
import { focusPath } from "./focus.js";

const isModal = (element: Element): boolean => element.matches("dialog:modal");

/** Keeps `popover`, which is inside `host`, visible and usable. The result puts it back if the page has dropped it. */
export function keepOnTop(
  host: HTMLElement,
  popover: HTMLElement,
  session: SessionDialog,
  signal: AbortSignal,
): () => void {
  /** In the order of opening. */
  let modals = [...document.querySelectorAll("dialog:modal")];
  const removals = new MutationObserver(() => host.isConnected || settle());
  const openings = new MutationObserver((records) => settle(records.map(({ target }) => target as Element)));

  function settle(toggled: Element[] = []): void {
    // A modal takes the focus, so the way to the focus leads to those inside shadow roots too.
    const path = focusPath();
    const roots = new Set([document, session.dialog, ...path.map((element) => element.getRootNode())]);
    for (const root of roots) openings.observe(root, { attributeFilter: ["open"], subtree: true });
    const latest = [...toggled, ...path.reverse()];
    modals = [...modals.filter((modal) => !latest.includes(modal)), ...latest].filter(isModal);

    const top = modals.at(-1);
    const parent = top === session.dialog ? session.host : (top ?? document.body);
    if (host.parentNode === parent && !toggled.includes(parent)) return;
    parent.append(host);
    // In the session dialog they are laid out beside or below it, so that they cannot cover it.
    popover.popover = parent === session.host ? null : "manual";
    if (popover.popover) popover.showPopover?.();
    // A framework may remove its dialog without closing it. Only then is every change to the page worth watching.
    removals.disconnect();
    if (top) for (const root of roots) removals.observe(root, { childList: true, subtree: true });
  }

  document.addEventListener("focusin", () => settle(), { signal });
  signal.addEventListener("abort", () => {
    openings.disconnect();
    removals.disconnect();
    host.remove();
  });
  settle();
  return settle;
}
