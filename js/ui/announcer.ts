// Tells screen readers of each notice once. Cards are not live regions, so counts and countdowns are not read out.
import { element, languageOf } from "./dom.js";
import { label } from "./labels.js";
import type { ActiveNotice } from "./store.js";

/** A live region must be in the page for a moment before its text. The pause also batches a burst of errors. */
const DELAY_MS = 250;

/** Afterwards the text goes, or someone reading the page would meet it twice. */
const LINGER_MS = 7000;

/** Of notices that come together, only the newest are spoken. */
const MAX_LINES = 3;

export interface Announcer {
  regions: HTMLElement[];
  /** Takes all the notices on screen, and speaks the new ones. */
  announce(notices: readonly ActiveNotice[]): void;
}

function line({ notice, locale }: ActiveNotice): HTMLElement {
  const words = [notice.title, notice.message].filter(Boolean).join(". ");
  return element("p", languageOf(locale), `${label(locale, `severity.${notice.severity}`)}: ${words}`);
}

/** Includes the turn, so that an error which fails another turn is announced again. */
const keyOf = ({ id, turn }: ActiveNotice): string => `${id} ${turn}`;

export function createAnnouncer(signal: AbortSignal): Announcer {
  const polite = element("div", { class: "spoken", "aria-live": "polite" });
  const assertive = element("div", { class: "spoken", "aria-live": "assertive" });
  let onScreen: readonly ActiveNotice[] = [];
  let spoken = new Set<string>();
  let isDue = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  signal.addEventListener("abort", () => clearTimeout(timer));

  function speak(): void {
    const fresh = onScreen.filter((active) => !spoken.has(keyOf(active))).slice(-MAX_LINES);
    const isUrgent = ({ notice }: ActiveNotice): boolean => notice.severity === "critical";
    assertive.replaceChildren(...fresh.filter(isUrgent).map(line));
    polite.replaceChildren(...fresh.filter((active) => !isUrgent(active)).map(line));
    spoken = new Set(onScreen.map(keyOf));
    isDue = false;
    if (fresh.length > 0) timer = setTimeout(speak, LINGER_MS);
  }

  return {
    regions: [polite, assertive],
    announce(notices) {
      onScreen = notices;
      spoken = new Set(notices.map(keyOf).filter((key) => spoken.has(key)));
      if (isDue || spoken.size === notices.length) return;
      isDue = true;
      clearTimeout(timer);
      timer = setTimeout(speak, DELAY_MS);
    },
  };
}
