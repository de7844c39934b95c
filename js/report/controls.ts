// The controls in a chat notice's details: a rating with a reason, and sending or downloading the error's report.
// The reporter brings them to `mountNotices`, so that a page without one does not carry them.
import type { ReportEvent } from "../dispatch/types.js";
import { safely, textOf } from "../flatten.js";
import type { MessageKey } from "../types.js";
import type { Feedback, View } from "../ui/card.js";
import { button, element, icon, part, reveal, setText } from "../ui/dom.js";
import type { Reporter, SendStatus } from "./types.js";

const STYLES = `
.feedback { margin: 8px 0 -7px; }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 0 22px; }
.row button { margin-inline: -7px -14px; box-shadow: inset 0 0 0 1px var(--border); color: var(--text); font-size: 1em; }
.row span { scroll-margin: 24px; }
textarea { width: 100%; margin-top: 4px; padding: 8px; border: 1px solid var(--muted); border-radius: calc(var(--radius) / 1.5); }
textarea { background: var(--background); color: var(--text); font: inherit; resize: vertical; }
.stars { display: flex; margin: 0 -12px; }
.stars label { position: relative; padding: 12px; }
.stars svg { width: 20px; stroke-width: 1.5; }
.stars input { position: absolute; inset: 0; width: 100%; height: 100%; appearance: none; cursor: pointer; }
.stars label:has(:checked, ~ * :checked) svg { fill: currentColor; color: var(--text); }
`;

const STAR = "M12 3l3 6 6 1-4 4 1 7-6-3-6 3 1-7-4-4 6-1z";

/** The reporter keeps no more. */
const MAX_REASON_LENGTH = "4096";

/** What the controls of one notice work with. */
interface Subject {
  view: View;
  signal: AbortSignal;
  reporter: Reporter;
  /** The notice's latest occurrence. */
  event(): ReportEvent;
}

/** A row with a button that sends, and a live region that says what became of it. The function sets that status. */
function createSender(
  view: View,
  name: MessageKey,
  send: (before?: SendStatus) => Promise<SendStatus>,
  ...others: HTMLElement[]
): [row: HTMLElement, show: (status?: SendStatus) => void] {
  let status: SendStatus | undefined;
  let presses = 0;
  const region = element("span", { role: "status" });
  const control = button({}, async () => {
    if (status === "sending") return;
    const [press, before] = [++presses, status];
    show("sending");
    reveal(region);
    const result = await send(before);
    if (press !== presses) return;
    // A watcher has usually given a more exact status already.
    if ((status as SendStatus) === "sending") show(result);
    reveal(region);
  });

  function show(next?: SendStatus): void {
    status = next;
    control.ariaDisabled = String(status === "sending");
    setText(control, view.words(name));
    setText(region, status ? view.words(`feedback.${status}`) : "");
  }

  view.onUpdate(() => show(status));
  return [element("div", { class: "row" }, control, ...others, region), show];
}

function ratingControls({ view, signal, reporter, event }: Subject, conversationId: string, eventId = ""): HTMLElement {
  let isEdited = false;
  const radios = [..."12345"].map((value) => element("input", { type: "radio", name: "rating", value }));
  const rating = (): number => radios.findIndex(({ checked }) => checked) + 1;
  const stars = element("span", { class: "stars" }, ...radios.map((radio) => element("label", {}, radio, icon(STAR))));
  const [question, prompt] = [element("span"), element("span")];
  const group = element("div", { class: "row", role: "radiogroup" }, question, stars);
  const reason = element("textarea", { dir: "auto", maxlength: MAX_REASON_LENGTH });
  const [row, show] = createSender(view, "feedback.submit", async (before) => {
    if (before === "sent") return before;
    const given = { rating: rating(), reason: reason.value };
    isEdited = false;
    if (!eventId) {
      // A notice that belongs to no message is known by its report.
      eventId = (await reporter.preview(event())).id;
      watch();
    }
    return reporter.feedback({ conversationId, eventId, ...given });
  });
  const more = element("div", { hidden: "" }, element("label", {}, prompt, reason), row);
  const form = element("div", {}, group, more);

  // An edit clears the status, which was about the rating as it was sent.
  form.oninput = () => {
    isEdited = true;
    show();
    more.hidden = false;
    reveal(more);
  };

  function watch(): void {
    if (signal.aborted) return;
    const unwatch = reporter.watch({ conversationId, eventId }, (status, item) => {
      if (isEdited || item.type !== "feedback") return;
      // It is from an earlier visit, or from another tab.
      if (item.rating !== rating()) {
        for (const radio of radios) radio.checked = Number(radio.value) === item.rating;
        reason.value = item.reason ?? "";
        more.hidden = false;
      }
      show(status);
    });
    signal.addEventListener("abort", unwatch);
  }

  if (eventId) watch();
  view.onUpdate(() => {
    setText(question, (group.ariaLabel = view.words("feedback.question")));
    setText(prompt, view.words("feedback.reason"));
    for (const radio of radios) radio.ariaLabel = view.words("feedback.rating").replace("{rating}", radio.value);
  });
  return form;
}

function reportControls({ view, signal, reporter, event }: Subject, conversationId: string): HTMLElement {
  let unwatch: (() => void) | undefined;
  const download = button({}, async () => {
    const report = await reporter.preview(event(), { conversationId });
    const href = `data:application/json,${encodeURIComponent(JSON.stringify(report, null, 2))}`;
    element("a", { href, download: `report-${report.id}.json` }).click();
  });
  const [row, show] = createSender(view, "report.send", send, download);

  function send(): Promise<SendStatus> {
    unwatch?.();
    unwatch = reporter.watch(event(), show);
    return reporter.send(event(), { conversationId });
  }

  signal.addEventListener("abort", () => unwatch?.());
  view.onUpdate(() => setText(download, view.words("report.download")));
  return row;
}

/** @internal `given` is the option `conversationId` of `mountNotices`. */
export function createControls(reporter: Reporter, given: unknown): Feedback {
  /** The controls on the page, by the conversation and the id that their rating has. */
  const rated = new Map<string, HTMLElement>();

  function create(view: View, signal: AbortSignal): HTMLElement {
    const { notice, msgId, arrival } = view.active;
    // A replayed notice has no report of its own.
    const unreported: ReportEvent = { ...notice, msgId, source: "unknown", metadata: {}, stack: [] };
    if (arrival.settings.audience === "customer") unreported.audience = "customer";
    const subject = { view, signal, reporter, event: () => view.active.arrival.report ?? unreported };
    const conversationId = textOf(typeof given === "function" ? safely(given as () => unknown) : given);
    const controls = element("div", part("feedback"));

    // A message's first notice is rated as "m1", and the next that shows beside it as "m1#2".
    let eventId = msgId;
    const key = (): string => JSON.stringify([conversationId, eventId]);
    for (let place = 2; msgId && rated.get(key())?.isConnected; place++) eventId = `${msgId}#${place}`;
    rated.set(key(), controls);
    signal.addEventListener("abort", () => rated.get(key()) === controls && rated.delete(key()));

    controls.append(
      ratingControls(subject, conversationId || "default", eventId),
      reportControls(subject, conversationId),
    );
    return controls;
  }

  return { styles: STYLES, create };
}
