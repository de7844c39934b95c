import assert from "node:assert/strict";
import { test } from "node:test";
import { startInbox, until } from "../support/inbox.js";
import { startWorkerd, workerModules } from "../../scripts/workerd.js";

const worker = (endpoint) => `
import { createDispatcher } from "softland";
import { createReporter, httpTransport } from "softland/report";

const REPORTS_URL = "${endpoint}";
const handle = (request) => Promise.reject(new Error("no /srv/app/db for " + request.headers.get("x-job")));

const dispatcher = createDispatcher();
const reporter = createReporter({ transport: httpTransport(REPORTS_URL), batchWaitMs: Infinity });
reporter.attach(dispatcher);

export default {
  async fetch(request, env, ctx) {
    try {
      return await handle(request);
    } catch (error) {
      const notice = dispatcher.trackError(error, { source: "worker" });
      ctx.waitUntil(reporter.flush());
      return Response.json(notice, { status: 500 });
    }
  },
};`;

for (const mode of ["batchWaitMs: Infinity", "batchWaitMs: 0"]) {
  test(`with ${mode}, a worker delivers in waitUntil, and later requests take what earlier ones left`, async (t) => {
    const inbox = await startInbox(t);
    const source = worker(inbox.endpoint).replace("batchWaitMs: Infinity", mode);
    const workerd = await startWorkerd({ modules: await workerModules(source) });
    t.after(() => workerd.dispose());
    const request = async (job) =>
      (await workerd.dispatchFetch("http://localhost/", { headers: { "x-job": job } })).json();

    // The server answers only after the worker has.
    const answered = request("first");
    inbox.answer = () => answered.then(() => "drop");
    await until(() => inbox.uploads.length > 0);
    await answered;
    inbox.answer = () => 204;

    const jobs = Array.from({ length: 10 }, (_, index) => `job ${index}`);
    await Promise.all(jobs.map(request));
    await until(() => inbox.accepted.length >= 11);
    const expected = ["first", ...jobs].map((job) => `no [path] for ${job}`);
    assert.deepEqual(inbox.accepted.map(({ details }) => details).sort(), expected);
  });
}
