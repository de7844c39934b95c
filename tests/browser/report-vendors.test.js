// Our payloads beside those of the vendors' own SDKs, for the same error, at the same loopback server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bundle, launch } from "../support/browser.js";
import { startInbox, until } from "../support/inbox.js";

const browser = await launch();
after(() => browser.close());

const COMMON = `
  import { createDispatcher } from "softland";
  import { createReporter, posthogTransport, sentryTransport } from "softland/report";

  function inner() { return new Error("The widget broke"); }
  function outer() { return inner(); }
  const error = outer();

  async function report(transport) {
    // The page's own host is private, and the SDKs do not hide it.
    const options = { disable: ["network"] };
    const dispatcher = createDispatcher(options);
    const reporter = createReporter({ ...options, transport, database: false, context: { userId: "u-1" } });
    reporter.attach(dispatcher);
    dispatcher.trackError(error);
    await reporter.flush();
    await reporter.feedback({ conversationId: "c1", eventId: "m1", rating: 2, reason: "Too slow" });
  }`;

async function uploadsOf(t, source, isComplete) {
  const page = '<!doctype html><script type="module" src="/app.js"></script>';
  const inbox = await startInbox(t, { "/": page, "/app.js": await bundle(COMMON + source) });
  inbox.answer = () => ({ status: 200, body: "{}" });
  const context = await browser.newContext();
  t.after(() => context.close());
  await context.route(
    (url) => url.origin !== inbox.url,
    (route) => route.abort(),
  );
  await (await context.newPage()).goto(inbox.url);
  await until(() => isComplete(inbox.uploads));
  return inbox.uploads;
}

/** The paths at which `ours` has something that `theirs` lacks, or has with another type. */
function strangers(ours, theirs, path = "") {
  if (typeof ours !== typeof theirs) return [path];
  if (typeof ours !== "object") return [];
  return Object.keys(ours).flatMap((key) => strangers(ours[key], theirs[key], `${path}/${key}`));
}

test("Sentry gets the envelopes that its SDK sends", async (t) => {
  const uploads = await uploadsOf(
    t,
    `import * as Sentry from "@sentry/browser";
    const options = { dsn: "http://public@" + location.host + "/base/42", release: "1.0", environment: "test" };
    await report(sentryTransport(options));
    Sentry.init({ ...options, defaultIntegrations: false });
    Sentry.setUser({ id: "u-1" });
    Sentry.captureException(error, { fingerprint: ["theirs"] });
    await Sentry.flush();
    Sentry.captureFeedback({ message: "Too slow" });
    await Sentry.flush();

    const toSentry = (items) => {
      for (const item of items) {
        if (item.type === "report") Sentry.captureMessage(item.details ?? item.message, { extra: { ...item } });
        else Sentry.captureFeedback({ message: item.reason ?? String(item.rating) });
      }
    };
    await report(toSentry);`,
    (uploads) => uploads.length === 6,
  );
  const envelopes = uploads.map(({ body }) => body.split("\n").map((line) => JSON.parse(line)));
  for (const index of [0, 1]) {
    const [ours, theirs] = [uploads[index], uploads[index + 2]];
    assert.equal(ours.path, theirs.path);
    assert.equal(ours.headers["content-type"], theirs.headers["content-type"]);
    assert.deepEqual({ ...ours.query, sentry_client: theirs.query.sentry_client }, theirs.query);
    assert.deepEqual(strangers(envelopes[index], envelopes[index + 2]), ["/2/tags", "/2/extra"]);
    const [[header, item, event], [, theirItem, theirEvent]] = [envelopes[index], envelopes[index + 2]];
    assert.deepEqual(item, theirItem);
    assert.deepEqual([event.sdk.name, event.sdk.settings], ["softland", { infer_ip: "never" }]);
    assert.match(event.sdk.version, /^\d+\.\d+\.\d+/);
    assert.match(event.event_id, /^[\da-f]{32}$/);
    assert.equal(header.event_id, event.event_id);
    assert.ok(Math.abs(Math.log10(event.timestamp / theirEvent.timestamp)) < 1, "the same unit");
    for (const name of ["platform", "level", "type", "release", "environment", "user"]) {
      assert.deepEqual(event[name], theirEvent[name], name);
    }
  }
  const [error, feedback, theirError, theirFeedback] = envelopes.map((envelope) => envelope[2]);
  assert.deepEqual({ ...error.exception.values[0], type: "Error" }, theirError.exception.values[0]);
  assert.match(error.fingerprint.join(), /^\d+$/);
  assert.deepEqual(feedback.contexts.feedback, theirFeedback.contexts.feedback);
  assert.ok(
    envelopes.slice(4).some(([, , event]) => event.extra?.details === "The widget broke"),
    "handed over",
  );
});

test("PostHog gets the exception that its SDK sends", async (t) => {
  const uploads = await uploadsOf(
    t,
    `import posthog from "posthog-js/dist/module.no-external.js";
    await report(posthogTransport({ apiKey: "project", host: location.origin + "/" }));
    posthog.init("project", {
      api_host: location.origin,
      bootstrap: { distinctID: "u-1" },
      autocapture: false,
      capture_pageview: false,
      advanced_disable_flags: true,
      disable_compression: true,
      request_batching: false,
      opt_out_useragent_filter: true,
    });
    posthog.captureException(error);

    const toPosthog = (items) => {
      for (const item of items) {
        if (item.type === "report") posthog.captureException(new Error(item.details ?? item.message), item);
        else posthog.capture("feedback submitted", item);
      }
    };
    await report(toPosthog);`,
    (uploads) => uploads.length === 5,
  );
  const [ours, feedback, ...others] = uploads.map(({ body }) => JSON.parse(body));
  const sdkEvents = others.flatMap((body) => body.batch ?? body);
  const theirs = sdkEvents.find(({ event, properties }) => event === "$exception" && !properties.kind);
  const [event] = ours.batch;
  assert.deepEqual([uploads[0].path, ours.api_key], ["/batch/", theirs.properties.token]);
  assert.equal(uploads[0].headers["content-type"], uploads[2].headers["content-type"]);
  assert.deepEqual([event.event, event.distinct_id], [theirs.event, theirs.properties.distinct_id]);
  const added = ["userId", "$exception_fingerprint", "source", "kind", "severity", "count"].map(
    (name) => `/properties/${name}`,
  );
  // The batch endpoint takes the id beside the properties.
  assert.deepEqual(strangers(event, theirs), ["/distinct_id", ...added]);
  const [[exception], [theirException]] = [event, theirs].map(({ properties }) => properties.$exception_list);
  assert.deepEqual({ ...exception, type: "Error" }, theirException);
  assert.match(event.properties.$exception_fingerprint, /^\d+$/);
  assert.equal(event.properties.$exception_level, theirs.properties.$exception_level);

  const handed = sdkEvents.find(({ event }) => event === feedback.batch[0].event);
  for (const { properties } of [feedback.batch[0], handed]) {
    assert.deepEqual([properties.rating, properties.reason], [2, "Too slow"]);
  }
  assert.ok(
    sdkEvents.some(({ properties }) => properties.details === "The widget broke"),
    "handed over",
  );
});
