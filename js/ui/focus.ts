// Keeps the user's place in the page when the control that has the focus goes away.

/** The focused element and its ancestors below the body, through slots and open shadow roots. Empty if there is none. */
export function focusPath(): HTMLElement[] {
  const path: HTMLElement[] = [];
  let node: Element | null | undefined = document.activeElement;
  while (node?.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
  while (node && node !== document.body) {
    path.push(node as HTMLElement);
    node = node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
  }
  return path;
}

/** Focuses `target`, and says whether that worked. A plain container is focusable for as long as it has the focus. */
function tryFocus(target: HTMLElement | undefined): boolean {
  if (!target?.isConnected) return false;
  const needsIndex = target.tabIndex < 0 && !target.hasAttribute("tabindex");
  if (needsIndex) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  const hasFocus = focusPath().length > 0;
  const restore = (): unknown => needsIndex && target.removeAttribute("tabindex");
  if (hasFocus) target.addEventListener("blur", restore, { once: true });
  else restore();
  return hasFocus;
}

export interface FocusKeeper {
  /** Calls `draw`. If a notice has lost the focus by then, the nearest thing that is left gets it. */
  during(draw: () => void): void;
  /** Moves the focus out of the notices. */
  leave(): void;
}

export function keepFocus(signal: AbortSignal): FocusKeeper {
  /** If the focus was last in a notice: its control and card, and the page's elements around it. */
  let inNotice: (HTMLElement | undefined)[] = [];
  let around: HTMLElement[] = [];
  /** The path of the page's own element that last had it. */
  let inPage: HTMLElement[] = [];

  function remember(): void {
    const path = focusPath();
    const host = path.findIndex((it) => it.matches("[data-softland]"));
    if (host >= 0) [inNotice, around] = [[path[0], path.find((it) => it.matches(".card"))], path.slice(host + 1)];
    else if (path.length > 0) [inNotice, inPage] = [[], path];
  }
  document.addEventListener("focusin", remember, { signal });
  // A click on the page's background drops the focus on purpose.
  document.addEventListener("pointerdown", () => (inNotice = []), { signal, capture: true });

  function leave(): void {
    focusPath()[0]?.blur();
    inNotice = [];
    [inPage[0], ...around, ...inPage].some(tryFocus);
  }

  return {
    leave,
    during(draw) {
      remember();
      draw();
      if (inNotice.length > 0 && focusPath().length === 0 && !inNotice.some(tryFocus)) leave();
    },
  };
}
