// The controls under a chat notice: a rating with a reason, and sending or downloading the error's report.
import type { Dispatcher, ReportEvent } from "../dispatch/types.js";
import { safely, textOf } from "../flatten.js";
import type { Reporter, UploadState } from "../report/types.js";
import { sleep } from "../timers.js";
import type { MessageKey } from "../types.js";
import { button, element, icon, setText } from "./dom.js";
import { label } from "./labels.js";
import type { ActiveNotice } from "./store.js";

const STAR = "M12 3.5l2.6 5.4 5.9.8-4.3 4.1 1.1 5.9-5.3-2.8-5.3 2.8 1.1-5.9-4.3-4.1 5.9-.8z";

/** As many as there can be chat notices. Past it, the oldest is forgotten. */
const MAX_EVENTS = 50;

/** The reporter keeps no more. */
const MAX_REASON_LENGTH = 4096;

/** The browser reads a download's address some time after the click. Unmounting frees it sooner. */
const DOWNLOAD_LIFE_MS = 60_000;

export interface FeedbackOptions {
  /** From `softland/report`. Chat notices then take a rating, and can send or download their report. */
  reporter?: Reporter;
  /** The conversation that ratings belong to. A function is asked when a notice appears. The default is "default". */
  conversationId?: string | number | (() => string | number);
}

type Words = (key: MessageKey) => string;

/** A button that sends, one send at a time, and the live region that says what became of it. */
function sender(
  words: Words,
  name: MessageKey,
  send: () => Promise<UploadState>,
): { control: HTMLElement; status: HTMLElement } {
  const status = element("span", { role: "status" });
  const control = button({}, words(name), async () => {
    if (control.ariaDisabled) return;
    control.ariaDisabled = "true";
    setText(status, "");
    const state = await send();
    setText(status, words(`feedback.${state}`));
    control.ariaDisabled = null;
  });
  return { control, status };
}

function ratingControls(words: Words, reporter: Reporter, conversationId: string, event: ReportEvent): Node {
  const radios = ["1", "2", "3", "4", "5"].map((value) => {
    const name = words("feedback.rating").replace("{rating}", value);
    return element("input", { type: "radio", name: "rating", value, "aria-label": name });
  });
  const rating = (): number => radios.findIndex(({ checked }) => checked) + 1;
  const reason = element("textarea", { rows: "2", dir: "auto", maxlength: String(MAX_REASON_LENGTH) });
  const { control, status } = sender(words, "feedback.submit", async () => {
    // A notice that belongs to no message is known by its report.
    const eventId = event.msgId ?? (await reporter.preview(event)).id;
    return reporter.feedback({ conversationId, eventId, rating: rating(), reason: reason.value });
  });
  const more = element(
    "div",
    { hidden: "" },
    element("label", { class: "reason" }, words("feedback.reason"), reason),
    element("div", { class: "row" }, control, status),
  );
  const stars = element("span", { class: "stars" }, ...radios.map((radio) => element("label", {}, radio, icon(STAR))));
  const question = words("feedback.question");
  const controls = element(
    "div",
    {},
    element("div", { class: "row", role: "radiogroup", "aria-label": question }, question, stars),
    more,
  );
  controls.addEventListener("input", () => {
    more.hidden = false;
    setText(status, "");
  });

  void reporter.feedbackOf(conversationId).then((all) => {
    const earlier = all.find(({ eventId }) => eventId === event.msgId);
    const radio = earlier && radios[earlier.rating - 1];
    if (!radio || rating() > 0) return;
    radio.checked = true;
    reason.value = earlier.reason ?? "";
    more.hidden = false;
    setText(status, words(`feedback.${earlier.state}`));
  });
  return controls;
}

function reportControls(words: Words, reporter: Reporter, event: ReportEvent, signal: AbortSignal): Node {
  const { control, status } = sender(words, "report.send", () => reporter.send(event));
  const download = button({}, words("report.download"), async () => {
    const report = await reporter.preview(event);
    const href = URL.createObjectURL(new Blob([JSON.stringify(report, null, 2)], { type: "application/json" }));
    element("a", { href, download: `report-${report.id}.json` }).click();
    await sleep(DOWNLOAD_LIFE_MS, signal).catch(() => undefined);
    URL.revokeObjectURL(href);
  });
  return element("div", { class: "row" }, control, download, status);
}

/** The result makes the controls for a chat notice. */
export function createFeedback(
  dispatcher: Dispatcher,
  { reporter, conversationId }: FeedbackOptions,
  signal: AbortSignal,
): ((active: ActiveNotice) => Node) | undefined {
  if (!reporter) return undefined;
  // A notice has no stack or source. They are in the report that follows it.
  const events = new Map<number, ReportEvent>();
  let lastId = 0;
  const stops = [
    dispatcher.on("chat", (_notice, { id }) => (lastId = id)),
    dispatcher.on("report", (event) => {
      if (event.channel === "chat") events.set(lastId, event);
      if (events.size > MAX_EVENTS) events.delete(Math.min(...events.keys()));
    }),
  ];
  signal.addEventListener("abort", () => stops.forEach((stop) => stop()));

  return ({ id, notice, msgId, arrival }) => {
    const event = events.get(id) ?? { ...notice, msgId, source: "unknown", metadata: {}, stack: [] };
    const words: Words = (key) => label(arrival.locale, key);
    const conversation =
      textOf(typeof conversationId === "function" ? safely(conversationId) : conversationId) || "default";
    const rating = ratingControls(words, reporter, conversation, event);
    return element("div", { class: "feedback" }, rating, reportControls(words, reporter, event, signal));
  };
}
