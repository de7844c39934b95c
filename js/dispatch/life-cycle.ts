// The life of every notice, from its first error until its problem is over. `docs/ui.md` states the rules.
// Events, the DOM and React all follow what is decided here.
import type { Settings } from "../settings.js";
import type { Action, Catalogue, Kind, Notice } from "../types.js";
import type { Subject } from "../wording.js";
import type { Emit } from "./events.js";
import type { Delivery, ReportEvent } from "./types.js";

/** Off screen and in the chat, an error is a repeat of an equal one that came within this time. */
const REPEAT_MS = 5000;

/** A dismissed toast stays away until its error has paused for this long. */
const QUIET_MS = 30_000;

/** Past a bound, the oldest notice of the commonest kind expires, so a storm cannot push out another problem. */
export const MAX_TOASTS = 10;
const MAX_CHAT_NOTICES = 50;

/** Past this many dismissed or expired notices, the oldest is forgotten. */
const MAX_REMEMBERED = 64;

/** A view that mounts late shows the toasts that came within this time. */
const LATE_MS = 60_000;

/** @internal What is known of a call of `retry`. */
export interface Request {
  fn: (...args: never[]) => unknown;
  /** Of its response, if it had one. */
  url: string | undefined;
  /** Whether it was made inside `run`. */
  isInTask: boolean;
}

/** Without URLs it compares the functions' source, since an inline function is a new object at each call. */
const isSameRequest = (one: Request, other: Request): boolean =>
  one.url && other.url ? one.url === other.url : String(one.fn) === String(other.fn);

/** @internal One occurrence of an error. */
export interface Arrival {
  notice: Notice;
  msgId: string | undefined;
  /** What `wordsFor` needs to word it again. */
  subject: Subject;
  /** The details, even if the audience may not see them. They tell one error from another. */
  details: string | undefined;
  settings: Settings;
  /** The dispatcher's language at the time. A single call may have had its own. */
  locale: Catalogue | undefined;
  /** Whether it came from the run, the app's own call, or a history. */
  origin: "run" | "app" | "history";
  /** The call of `retry` that failed. */
  request: Request | undefined;
  report?: ReportEvent;
  /** Wall time, since a server's wait goes on while this device sleeps. */
  date: number;
}

/** @internal A notice: one error with its repeats. */
export interface Entry {
  readonly id: number;
  /** Equal for equal errors. */
  readonly key: string;
  /** What keeps it on screen, such as a socket that is down. Each calls `release` when its problem ends. */
  readonly holders: Set<object>;
  latest: Arrival;
  place: "dialog" | "toast" | "chat";
  /** An expired notice is remembered only to count its repeats. */
  phase: "shown" | "dismissed" | "expired";
  /** Whether a view shows it, it waits for the next view, or its view has gone. */
  view: "present" | "awaited" | "gone";
  /** Whether its action belongs to a run that is over. */
  isStale: boolean;
  /** When it last came or was dismissed: the time, the run's turn, and the user's attempt. */
  time: number;
  turn: number;
  attempt: number;
}

const isSession = ({ latest }: Entry): boolean => latest.notice.channel === "session-expired";

const offersResume = ({ latest, isStale }: Entry): boolean => latest.notice.action === "resume" && !isStale;

/** @internal Whether it stays until its problem is resolved: an outage, an expired session, or a paused run's toast. */
export const lasts = (entry: Entry): boolean =>
  entry.holders.size > 0 ||
  isSession(entry) ||
  (entry.place === "toast" && entry.phase === "shown" && offersResume(entry));

const continuesRun = (action: Action | undefined): boolean => action === "retry" || action === "resume";

/** @internal */
export const deliveryOf = (id: number, msgId: string | undefined): Delivery => (msgId ? { id, msgId } : { id });

function keyOf({ notice, subject, details, msgId }: Arrival): string {
  const { kind, reason, channel } = notice;
  if (channel === "session-expired") return kind;
  // Request ids and waits differ from one repeat to the next, so they do not count.
  return JSON.stringify([kind, reason, channel, details, msgId, subject.words, subject.ownCode, subject.params]);
}

function oldestOfCommonestKind(entries: Entry[]): Entry | undefined {
  const counts = new Map<Kind, number>();
  for (const { latest } of entries) counts.set(latest.notice.kind, (counts.get(latest.notice.kind) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return entries.find(({ latest }) => counts.get(latest.notice.kind) === most);
}

/** @internal */
export class LifeCycle {
  /** Oldest first. */
  #entries: Entry[] = [];
  readonly #emit: Emit;
  #onChange: (() => void) | undefined;
  #lastId = 0;
  #turn = 0;
  #attempt = 0;
  #signedInAt = -Infinity;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  /** What a view is to show. */
  get shown(): Entry[] {
    return this.#entries.filter((entry) => entry.phase === "shown" && (entry.view === "present" || lasts(entry)));
  }

  /** Whether a socket is known to be down, even if its toast was dismissed. */
  get isOffline(): boolean {
    return this.#entries.some(({ holders, latest }) => holders.size > 0 && latest.notice.retryable);
  }

  get turn(): number {
    return this.#turn;
  }

  /** Whether an error has only just come. */
  get isFresh(): boolean {
    const since = performance.now() - REPEAT_MS;
    return this.#entries.some(({ time, latest }) => time > since && latest.origin !== "history");
  }

  /** Attaches a view, or detaches it. A new view gets the lasting notices and those not yet shown. */
  watch(onChange: (() => void) | undefined): void {
    this.#onChange = onChange;
    const keys = new Set<string>();
    for (const entry of [...this.#entries].reverse()) {
      const isCurrent = entry.place === "chat" || (performance.now() - entry.time < LATE_MS && !keys.has(entry.key));
      if (entry.view !== "awaited") entry.view = "gone";
      else if (onChange) entry.view = isCurrent ? "present" : "gone";
      keys.add(entry.key);
    }
  }

  changed(): void {
    this.#onChange?.();
  }

  // New errors

  /** Makes a notice of an error, or counts it as a repeat. */
  admit(arrival: Arrival, holder?: object): Entry {
    const { channel } = arrival.notice;
    const key = arrival.origin === "history" ? "" : keyOf(arrival);
    const earlier = this.#entries.find((entry) => key && entry.key === key && this.#awaitsRepeat(entry));
    if (earlier) arrival.notice.count = earlier.latest.notice.count + 1;
    const entry = earlier ?? this.#add(key, arrival);
    // A dismissed notice stays dismissed, but each new 401 shows "Sign in" again.
    const staysAway = entry.phase === "dismissed" && !isSession(entry);
    Object.assign(entry, this.#now(), {
      latest: arrival,
      isStale: false,
      view: this.#onChange ? "present" : "awaited",
    });
    if (!staysAway) entry.phase = channel === "none" ? "expired" : "shown";
    if (holder && entry.place === "toast") entry.holders.add(holder);
    this.#keepBounds();
    this.changed();
    return entry;
  }

  #now(): Pick<Entry, "time" | "turn" | "attempt"> {
    return { time: performance.now(), turn: this.#turn, attempt: this.#attempt };
  }

  #add(key: string, latest: Arrival): Entry {
    const { channel } = latest.notice;
    const place = channel === "session-expired" ? "dialog" : channel === "chat" ? channel : "toast";
    const facts = { phase: "shown", view: "present", isStale: false, ...this.#now() } as const;
    const entry: Entry = { id: ++this.#lastId, key, holders: new Set(), latest, place, ...facts };
    this.#entries.push(entry);
    return entry;
  }

  #awaitsRepeat(entry: Entry): boolean {
    const { place, phase, view, time, turn, attempt, latest } = entry;
    const isWithin = (ms: number): boolean => performance.now() - time < ms;
    if (lasts(entry)) return true;
    // After a new attempt an error is a new notice, unless its `msgId` ties it to the same turn.
    const isSameAttempt = attempt === this.#attempt;
    if (phase === "dismissed") return isSameAttempt && isWithin(place === "chat" ? REPEAT_MS : QUIET_MS);
    if (place === "chat") return (latest.msgId ? turn === this.#turn : isSameAttempt) && isWithin(REPEAT_MS);
    return (phase === "shown" && view === "present") || isWithin(REPEAT_MS);
  }

  #keepBounds(): void {
    const passing = this.#entries.filter((entry) => !lasts(entry));
    const remembered = passing.filter(({ phase }) => phase !== "shown");
    const forgotten = remembered.slice(0, -MAX_REMEMBERED);
    this.#entries = this.#entries.filter((entry) => !forgotten.includes(entry));
    for (const place of ["toast", "chat"]) {
      const shown = passing.filter((entry) => entry.phase === "shown" && entry.place === place);
      if (shown.length > (place === "chat" ? MAX_CHAT_NOTICES : MAX_TOASTS))
        this.#hide(oldestOfCommonestKind(shown), "expired");
    }
  }

  // Actions of the user and the view

  /** The user tries something, so an error that follows may be its outcome. */
  attempt(): void {
    this.#attempt++;
  }

  /** The press that was taken for an attempt turns out to be a dismissal. */
  retractAttempt(): void {
    this.#attempt--;
  }

  dismiss(id: number): void {
    const entry = this.#find(id);
    if (!entry) return;
    // The way to sign in, or to resume, must remain.
    if (entry.place === "dialog" || (entry.place === "chat" && offersResume(entry))) return this.float(id);
    this.#hide(Object.assign(entry, this.#now()), "dismissed");
  }

  /** The user takes the notice's action. */
  act(id: number): void {
    const entry = this.#find(id);
    this.attempt();
    if (!entry) return;
    if (lasts(entry) && !offersResume(entry)) return this.float(id);
    const { action, kind } = entry.latest.notice;
    // A chat notice stays, unless its action continues the run. A network toast stays until the connection is back.
    if (entry.place === "chat" ? continuesRun(action) : kind !== "network") this.end((other) => other === entry);
  }

  /** Its reading time is over, or there is no room for it. */
  expire(id: number): void {
    const entry = this.#find(id);
    if (entry && !lasts(entry)) this.#hide(entry, "expired");
  }

  /** Makes a toast of a dialog that was closed, or of a chat notice that has no place. */
  float(id: number): void {
    const entry = this.#find(id);
    if (entry) entry.place = "toast";
    this.#keepBounds();
    this.changed();
  }

  /** What came after `earlier` belongs to another place in the chat, and so to a new turn and a notice of its own. */
  split(id: number, earlier: Arrival): void {
    const entry = this.#find(id);
    if (!entry) return;
    const { notice } = entry.latest;
    this.#add(entry.key, { ...entry.latest, notice: { ...notice, count: notice.count - earlier.notice.count } });
    Object.assign(entry, { latest: earlier, isStale: continuesRun(notice.action), attempt: -1 });
    this.#keepBounds();
    this.changed();
  }

  #find(id: number): Entry | undefined {
    return this.#entries.find((entry) => entry.id === id && entry.phase === "shown");
  }

  #hide(entry: Entry | undefined, phase: Entry["phase"]): void {
    if (!entry) return;
    entry.phase = phase;
    this.#tellOfRemoval([entry]);
  }

  // Changes in the run

  beginTurn(): void {
    this.#turn++;
    this.attempt();
    this.endPause();
    this.#withdraw("retry", ({ place, latest }) => place === "chat" || latest.origin === "run");
  }

  endPause(): void {
    this.end(({ place, latest }) => place === "toast" && latest.notice.action === "resume");
    this.#withdraw("resume", () => true);
  }

  endWait(): void {
    this.end(({ latest }) => latest.origin === "run" && latest.notice.kind === "rate_limit");
  }

  /** The conversation's `turn` has worked, so the toasts of its earlier turns are over. */
  succeed(turn: number): void {
    const isOfRun = ({ origin, request, notice }: Arrival): boolean =>
      origin === "run" ? (request?.isInTask ?? true) : notice.channel === "chat" && notice.action === "retry";
    this.end((entry) => entry.place === "toast" && entry.turn < turn && !lasts(entry) && isOfRun(entry.latest));
  }

  /** A request that began at `startedAt` has worked, so the toasts of its earlier failures are over. */
  succeedAgain(request: Request, startedAt: number): void {
    const isOver = (entry: Entry, earlier = entry.latest.request): boolean =>
      entry.place === "toast" &&
      entry.time <= startedAt &&
      !lasts(entry) &&
      !!earlier &&
      isSameRequest(earlier, request);
    this.end((entry) => isOver(entry));
  }

  /** The run has come to its end, past any error on its way. */
  finish(): void {
    this.succeed(this.#turn);
    this.#withdraw("retry", ({ latest }) => latest.origin === "run");
  }

  #withdraw(action: Action, test: (entry: Entry) => boolean): void {
    const offers = (entry: Entry): boolean => entry.latest.notice.action === action && !entry.isStale && !lasts(entry);
    const stale = this.#entries.filter((entry) => offers(entry) && test(entry));
    for (const entry of stale) entry.isStale = true;
    if (stale.length > 0) this.changed();
  }

  // Ending notices

  signIn(): void {
    this.#signedInAt = performance.now();
  }

  /** Whether a request that began at this time carried the credentials of an earlier session. */
  isBeforeSignIn(startedAt: number | undefined): boolean {
    return startedAt !== undefined && startedAt < this.#signedInAt;
  }

  /** Shows `holder`'s notice again if it was dismissed. False if it has no notice. */
  recall(holder: object): boolean {
    const entry = this.#entries.find(({ holders }) => holders.has(holder));
    if (entry?.phase !== "dismissed") return entry !== undefined;
    entry.phase = "shown";
    this.changed();
    this.#emit("toast", entry.latest.notice, deliveryOf(entry.id, entry.latest.msgId));
    return true;
  }

  /** Removes a holder. If it was the last, its notice ends, and so do the ordinary toasts of that kind. */
  release(holder: object): void {
    const kind = this.#entries.find(({ holders }) => holders.delete(holder))?.latest.notice.kind;
    if (!kind) return;
    const isOfKind = ({ place, latest }: Entry): boolean => place === "toast" && latest.notice.kind === kind;
    this.end((entry) => isOfKind(entry) && !lasts(entry));
    if (!this.#entries.some(isOfKind)) this.#emit("resolved", kind);
  }

  /** These notices are over. Should an error of theirs come again, it is a new one. */
  end(test: (entry: Entry) => boolean): void {
    const over = this.#entries.filter(test);
    if (over.length === 0) return;
    this.#entries = this.#entries.filter((entry) => !over.includes(entry));
    this.#tellOfRemoval(over.filter(({ phase }) => phase === "shown"));
  }

  #tellOfRemoval(entries: Entry[]): void {
    this.changed();
    for (const { id, latest } of entries) this.#emit("removed", deliveryOf(id, latest.msgId));
  }
}
