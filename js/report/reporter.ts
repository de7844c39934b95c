import type { ReportEvent } from "../dispatch/types.js";
import { flattenError, isError, safely } from "../flatten.js";
import { COUNT, DURATION, FUNCTION, checkValue, isRecord, type Shapes } from "../options.js";
import { noticeOf } from "../reading/read.js";
import { checkedSettings, sanitizeShapes } from "../settings.js";
import { createCleaner } from "./cleaner.js";
import { createControls } from "./controls.js";
import { copyOf, type Entry } from "./format.js";
import { conversationKey, draftFeedback, draftReport, forCustomer, forSupport, ratingKey, uuid } from "./items.js";
import type { Draft, OccurrenceState } from "./items.js";
import { createOutbox } from "./outbox.js";
import { createSources } from "./sources.js";
import { createStore } from "./store.js";
import { createTracker } from "./tracker.js";
import type { Feedback, Occurrence, OutboxRecord, Report, Reporter, ReporterOptions, UploadState } from "./types.js";
import { createUploader, idleUploader } from "./uploader.js";

const reporterShapes = (): Shapes<ReporterOptions> => ({
  ...sanitizeShapes(),
  transport: FUNCTION,
  context: [(value) => typeof value === "function" || isRecord(value), "an object or a function"],
  batchSize: COUNT,
  batchWaitMs: DURATION,
  database: [(value) => value === false || (typeof value === "string" && value !== ""), "a name or false"],
  maxRecords: COUNT,
  maxBytes: COUNT,
  maxAgeMs: DURATION,
});

function recordOf({ item, state, collectedAt, updatedAt, uploadedAt, attempts, lastError }: Entry): OutboxRecord {
  return copyOf({ item, state, collectedAt, updatedAt, uploadedAt, attempts, lastError });
}

/** Sanitizes errors and feedback, stores them, and delivers them when it can. */
export function createReporter(options: ReporterOptions = {}): Reporter {
  const sources = createSources(checkedSettings(options, reporterShapes), collect);
  const { transport, context, batchSize = 20, batchWaitMs = 0, database = "softland" } = options;
  const { maxRecords = 1000, maxBytes = 5 << 20, maxAgeMs = 30 * 86_400_000 } = options;

  const clean = createCleaner(sources.settings);
  const store = createStore(database !== false && safely(() => typeof indexedDB === "object") ? database : undefined);
  const outbox = createOutbox(store, { maxRecords, maxBytes, maxAgeMs }, () => uploader.collected());
  const tracker = createTracker(store);
  const uploader = transport
    ? createUploader(store, { outbox, clean, transport, batchSize, batchWaitMs, onSettled: tracker.settled })
    : idleUploader(store);

  const { afterLoad } = sources;
  const contextNow = (): OccurrenceState["context"] => (typeof context === "function" ? safely(context) : context);

  /** So that an occurrence has one id, and is counted once, however often it is heard, shown or sent. */
  const occurrences = new WeakMap<object, OccurrenceState>();

  function stateOf(event: Occurrence): OccurrenceState {
    const state = occurrences.get(event) ?? { id: uuid(), context: contextNow() };
    if (Object(event) === event) occurrences.set(event, state);
    return state;
  }

  function withDraft<Result>(event: Occurrence, use: (draft: Draft) => Result | Promise<Result>): Promise<Result> {
    const state = stateOf(event);
    sources.loadEngine();
    return afterLoad(() => {
      const settings = sources.settings();
      const notice = safely(() => isError(event)) ? noticeOf(flattenError(event), settings) : (event as ReportEvent);
      return use((state.draft ??= draftReport(clean, settings, state, notice)));
    });
  }

  function collect(event: Occurrence): void {
    if (!stateOf(event).isCounted) void withDraft(event, outbox.collect);
    stateOf(event).isCounted = true;
  }

  const deliver = (draft: Draft): Promise<UploadState> =>
    tracker.follow(draft, outbox.ask(draft), (id) => uploader.flush(({ item }) => item.id === id));

  return {
    attach: sources.attach,
    createControls,
    flush: () => afterLoad(() => uploader.flush(() => true)),

    feedback(input) {
      const [given, context] = [safely(() => ({ ...input })), contextNow()];
      sources.loadEngine(Boolean(given?.reason));
      return afterLoad(() => {
        const draft = draftFeedback(clean, given ?? {}, context);
        return draft ? deliver(draft) : "failed";
      });
    },

    send(event, sendOptions) {
      stateOf(event).isCounted = true;
      return withDraft(event, (draft) => deliver(forSupport(clean, draft, event as ReportEvent, sendOptions)));
    },

    preview: (event, sendOptions) =>
      withDraft(event, async (draft) => {
        const asked = forSupport(clean, draft, event as ReportEvent, sendOptions);
        const report = { ...asked.item, count: await outbox.total(asked) } as Report;
        return copyOf(safely(() => (event as ReportEvent).audience) === "customer" ? forCustomer(report) : report);
      }),

    watch(subject, listener) {
      checkValue("listener", listener, FUNCTION);
      const ratings = safely(() => "eventId" in subject && ratingKey(subject));
      return tracker.watch(ratings || stateOf(subject as Occurrence).id, listener);
    },

    async feedbackOf(conversationId) {
      const key = conversationKey(conversationId);
      const entries = await afterLoad(() => outbox.update(({ entries }) => [...entries.values()]));
      const ratings = entries.filter(({ conversation }) => conversation === key);
      return ratings.map(({ item, state }) => ({ ...copyOf(item as Feedback), state }));
    },

    async outbox() {
      const { entries, ledger } = await afterLoad(() => outbox.update((contents) => contents));
      const storage = store.isDurable() ? "indexeddb" : "memory";
      return { records: [...entries.values()].map(recordOf), dropped: ledger.dropped, storage };
    },

    async resend(wanted) {
      const ids = await outbox.revive((id) => wanted === undefined || id === wanted);
      await uploader.flush(({ item }) => ids.has(item.id));
    },

    clear: () => afterLoad(outbox.clear).then(() => tracker.settled([])),

    close() {
      sources.detachAll();
      uploader.stop();
      tracker.close();
      void afterLoad(() => store.update(() => undefined)).then(store.close);
    },
  };
}
