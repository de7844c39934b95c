// Runs in a page. Drives an outbox at random, and gives what it did wrong.
import { createDispatcher } from "softland";
import { createReporter } from "softland/report";
import { random } from "./random.js";

const STEPS = 40;
const MAX_ATTEMPTS = 3;

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Reports are told apart by their request id, and ratings by their reason. */
const nameOf = (item) => item.requestId ?? item.reason;

function createServer({ pick, below }) {
  const server = { isHealthy: false, offered: new Set(), arrived: [], refusals: new Map() };
  server.receive = async (items, visit) => {
    if (visit.isOver) throw new Error("the page is gone");
    const names = items.map(nameOf);
    for (const name of names) server.offered.add(name);
    if (below(2)) await nextTask();
    const outcome = server.isHealthy
      ? "accept"
      : pick(["accept", "refuse", "outage", "unreachable", "lose the answer"]);
    if (outcome === "refuse") {
      for (const name of names) server.refusals.set(name, (server.refusals.get(name) ?? 0) + 1);
      return new Response(null, { status: 403 });
    }
    if (outcome === "outage") return new Response(null, { status: 503 });
    if (outcome !== "unreachable") server.arrived.push(...names);
    if (outcome !== "accept") throw new Error(outcome);
  };
  return server;
}

function openVisit(server, database) {
  const visit = { dispatcher: createDispatcher(), events: [], statuses: new Map() };
  const transport = (items) => server.receive(items, visit);
  visit.reporter = createReporter({ transport, database, batchWaitMs: Infinity });
  visit.reporter.attach(visit.dispatcher);
  visit.dispatcher.on("report", (event) => visit.events.push(event));
  return visit;
}

export async function walk(seed) {
  const chance = random(seed);
  const { pick, below } = chance;
  const server = createServer(chance);
  const [faults, calls, asked, latestRatings] = [[], [], new Set(), new Map()];
  let visit = openVisit(server, `walk ${seed}`);

  function ask(name, subject, send) {
    const { reporter, statuses } = visit;
    const check = (status, name) => {
      if (status === "sent" && !server.arrived.includes(name)) faults.push(`${name} is called sent, and is not`);
    };
    asked.add(name);
    reporter.watch(subject, (status, item) => {
      check(status, nameOf(item));
      statuses.set(nameOf(item), status);
    });
    calls.push(send(reporter).then((state) => check(state, name)));
  }

  const acts = {
    fail: (step) =>
      visit.dispatcher.trackError({ message: `boom ${below(6)}`, headers: { "x-request-id": `req_${step}` } }),
    send() {
      const event = pick(visit.events);
      if (event) ask(event.requestId, event, (reporter) => reporter.send(event));
    },
    rate(step) {
      const rating = { conversationId: "c1", eventId: below(3), rating: 1 + below(5), reason: `rating ${step}` };
      latestRatings.set(rating.eventId, rating.reason);
      ask(rating.reason, rating, (reporter) => reporter.feedback(rating));
    },
    comeOnline: () => dispatchEvent(new Event("online")),
    wait: () => Promise.all(calls),
    async reload() {
      // What has been stored is promised, and an upload may be under way.
      await visit.reporter.outbox();
      visit.isOver = true;
      visit.reporter.close();
      visit = openVisit(server, `walk ${seed}`);
    },
  };
  const { fail, send, rate } = acts;
  for (let step = 0; step < STEPS; step++) await pick([...Object.values(acts), fail, fail, send, rate])(step);

  await acts.wait();
  server.isHealthy = true;
  const owed = [...[...asked].filter((name) => name.startsWith("req_")), ...latestRatings.values()];
  const isOpen = ({ item, state }) => state === "saved" && asked.has(nameOf(item));
  for (let round = 0; round < 200 && (await visit.reporter.outbox()).records.some(isOpen); round++) {
    acts.comeOnline();
    await nextTask();
  }
  visit.reporter.close();

  for (const name of server.offered) if (!asked.has(name)) faults.push(`${name} went unasked`);
  for (const name of owed) {
    const status = visit.statuses.get(name) ?? "unwatched";
    const isGivenUp = server.refusals.get(name) >= MAX_ATTEMPTS && status !== "sent";
    if (!server.arrived.includes(name) && !isGivenUp) faults.push(`${name} never arrived`);
    if (![isGivenUp ? "failed" : "sent", "unwatched"].includes(status)) faults.push(`${name} is left as ${status}`);
  }
  const unasked = (await visit.reporter.outbox()).records.filter(({ item }) => !asked.has(nameOf(item))).length;
  return { faults, owed: owed.length, unasked };
}
