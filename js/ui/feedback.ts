// The controls in a chat notice's details: a rating with a reason, and sending or downloading the error's report.
import type { ReportEvent } from "../dispatch/types.js";
import { safely, textOf } from "../flatten.js";
import type { FeedbackInput, Reporter, SendOptions, SendStatus } from "../report/types.js";
import { sleep } from "../timers.js";
import type { MessageKey } from "../types.js";
import { button, element, icon, part, reveal, setText } from "./dom.js";
import { label } from "./labels.js";
import type { ActiveNotice } from "./store.js";

const STAR = "M12 3.5l2.6 5.4 5.9.8-4.3 4.1 1.1 5.9-5.3-2.8-5.3 2.8 1.1-5.9-4.3-4.1 5.9-.8z";

/** The reporter keeps no more. */
const MAX_REASON_LENGTH = 4096;

/** The browser reads a download's address some time after the click. Unmounting frees it sooner. */
const DOWNLOAD_LIFE_MS = 60_000;

export interface FeedbackOptions {
  /** From `softland/report`. Chat notices then take a rating, and can send or download their report. */
  reporter?: Reporter;
  /** The conversation that ratings and reports belong to. A function is asked when a notice appears. */
  conversationId?: string | number | (() => string | number);
}

export interface FeedbackControls {
  element: HTMLElement;
  /** Follows a repeat or a change of language. A draft, the focus and the statuses stay. */
  update(active: ActiveNotice): void;
  stop(): void;
}

/** Makes the controls for one chat notice. */
export type Feedback = (active: ActiveNotice) => FeedbackControls;

/** What the controls of one notice work with. */
interface Subject extends SendOptions {
  reporter: Reporter;
  /** The notice's latest occurrence. */
  event(): ReportEvent;
  words(key: MessageKey): string;
}

interface Section {
  element: HTMLElement;
  reword(): void;
  stop(): void;
}

interface Sender {
  control: HTMLElement;
  region: HTMLElement;
  show(status: SendStatus | undefined): void;
  reword(): void;
}

type Rating = Pick<FeedbackInput, "rating" | "reason">;

interface RatingForm extends Omit<Section, "stop"> {
  read(): Rating;
  fill(given: Rating): void;
}

/** A button that sends, and the live region that says what became of the last thing that it sent. */
function createSender(
  { words }: Subject,
  name: MessageKey,
  send: (before?: SendStatus) => Promise<SendStatus>,
): Sender {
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

  function show(next: SendStatus | undefined): void {
    status = next;
    control.ariaDisabled = status === "sending" ? "true" : null;
    setText(control, words(name));
    setText(region, status ? words(`feedback.${status}`) : "");
  }

  return { control, region, show, reword: () => show(status) };
}

function ratingForm({ words }: Subject, ...footer: HTMLElement[]): RatingForm {
  const radios = ["1", "2", "3", "4", "5"].map((value) => element("input", { type: "radio", name: "rating", value }));
  const stars = element("span", { class: "stars" }, ...radios.map((radio) => element("label", {}, radio, icon(STAR))));
  const [question, prompt] = [element("span"), element("span")];
  const group = element("div", { class: "row", role: "radiogroup" }, question, stars);
  const reason = element("textarea", { rows: "2", dir: "auto", maxlength: String(MAX_REASON_LENGTH) });
  const more = element(
    "div",
    { hidden: "" },
    element("label", { class: "reason" }, prompt, reason),
    element("div", { class: "row" }, ...footer),
  );
  group.addEventListener("input", () => {
    if (!more.hidden) return;
    more.hidden = false;
    reveal(more);
  });

  return {
    element: element("div", {}, group, more),
    read: () => ({ rating: radios.findIndex(({ checked }) => checked) + 1, reason: reason.value }),
    fill(given) {
      radios.forEach((radio, index) => (radio.checked = index + 1 === given.rating));
      reason.value = given.reason ?? "";
      more.hidden = false;
    },
    reword() {
      setText(question, (group.ariaLabel = words("feedback.question")));
      setText(prompt, words("feedback.reason"));
      for (const radio of radios) radio.ariaLabel = words("feedback.rating").replace("{rating}", radio.value);
    },
  };
}

/** An edit clears the status, which was about the rating as it was sent. */
function ratingControls(subject: Subject, conversationId: string, eventId: string | undefined): Section {
  const { reporter } = subject;
  let isEdited = false;
  let unwatch: (() => void) | undefined;
  const sender = createSender(subject, "feedback.submit", async (before) => {
    if (before === "sent") return before;
    const given = form.read();
    isEdited = false;
    // A notice that belongs to no message is known by its report.
    eventId ??= (await reporter.preview(subject.event())).id;
    unwatch ??= watch(eventId);
    return reporter.feedback({ conversationId, eventId, ...given });
  });
  const form = ratingForm(subject, sender.control, sender.region);
  form.element.addEventListener("input", () => {
    isEdited = true;
    sender.show(undefined);
  });

  const watch = (eventId: string): (() => void) | undefined =>
    reporter.watch?.({ conversationId, eventId }, (status, item) => {
      if (isEdited || item.type !== "feedback") return;
      // It is from an earlier visit, or from another tab.
      if (item.rating !== form.read().rating) form.fill(item);
      sender.show(status);
    });
  if (eventId) unwatch = watch(eventId);

  return { element: form.element, reword: () => (form.reword(), sender.reword()), stop: () => unwatch?.() };
}

function reportControls(subject: Subject, signal: AbortSignal): Section {
  const { reporter, conversationId, event, words } = subject;
  let unwatch: (() => void) | undefined;
  const sender = createSender(subject, "report.send", () => {
    unwatch?.();
    unwatch = reporter.watch?.(event(), sender.show);
    return reporter.send(event(), { conversationId });
  });
  const download = button({}, async () => {
    const report = await reporter.preview(event(), { conversationId });
    const href = URL.createObjectURL(new Blob([JSON.stringify(report, null, 2)], { type: "application/json" }));
    element("a", { href, download: `report-${report.id}.json` }).click();
    await sleep(DOWNLOAD_LIFE_MS, signal).catch(() => undefined);
    URL.revokeObjectURL(href);
  });
  return {
    element: element("div", { class: "row" }, sender.control, download, sender.region),
    reword: () => (sender.reword(), setText(download, words("report.download"))),
    stop: () => unwatch?.(),
  };
}

/** The id under which each notice on the page is rated. */
type RatingIds = Map<HTMLElement, { conversation: string; eventId: string }>;

/** A message's first notice is rated as "m1", and the next that shows beside it as "m1#2". */
function freeEventId(ratingIds: RatingIds, conversation: string, msgId: string): string {
  const shown = [...ratingIds].filter(([owner, ids]) => owner.isConnected && ids.conversation === conversation);
  const taken = new Set(shown.map(([, { eventId }]) => eventId));
  let eventId = msgId;
  for (let place = 2; taken.has(eventId); place++) eventId = `${msgId}#${place}`;
  return eventId;
}

export function createFeedback(
  { reporter, conversationId: given }: FeedbackOptions,
  signal: AbortSignal,
): Feedback | undefined {
  if (!reporter) return undefined;
  const ratingIds: RatingIds = new Map();

  return (first) => {
    let active = first;
    const { notice, msgId } = first;
    const unreported: ReportEvent = { ...notice, msgId, source: "unknown", metadata: {}, stack: [] };
    const conversationId = textOf(typeof given === "function" ? safely(given) : given);
    const subject: Subject = {
      reporter,
      conversationId,
      event: () => active.arrival.report ?? unreported,
      words: (key) => label(active.locale, key),
    };
    const conversation = conversationId || "default";
    const eventId = msgId && freeEventId(ratingIds, conversation, msgId);
    const sections = [ratingControls(subject, conversation, eventId), reportControls(subject, signal)];
    const controls = element("div", part("feedback"), ...sections.map((section) => section.element));
    if (eventId) ratingIds.set(controls, { conversation, eventId });

    function update(next: ActiveNotice): void {
      active = next;
      for (const section of sections) section.reword();
    }

    return {
      element: controls,
      update,
      stop() {
        ratingIds.delete(controls);
        for (const section of sections) section.stop();
      },
    };
  };
}
