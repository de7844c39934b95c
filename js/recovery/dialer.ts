// Keeps one socket up: when to dial again, and when to stop.
import type { Settings } from "../settings.js";
import { after, type Cancel } from "../timers.js";
import { nextWaitMs, type BackoffOptions } from "./backoff.js";
import { openLink, type Link, type LinkEvents, type LinkOptions } from "./link.js";
import type { Loss, SocketData, SocketUrl } from "./link.js";
import { denialOf, endingOf } from "./refusal.js";

/** A socket that lasted this long was a success. One that is dropped sooner goes on backing off. */
const STABLE_MS = 5000;

/** A browser reports a refused handshake as it does an outage, so the session is checked after this many. */
const FAILURES_PER_SESSION_CHECK = 3;

/** Messages that are sent during an outage cut its waits short at most this often. */
const HURRY_MS = 2000;

export interface DialerOptions extends BackoffOptions, LinkOptions {
  /** Called when attempts keep failing. False, or a 401 or 403 that it returns or throws, ends them. */
  checkSession?: () => unknown;
}

/** The dialer updates its state before it calls one of these, since the app may start or stop it from there. */
export interface DialerEvents extends Omit<LinkEvents, "onLost"> {
  /** Whether the user has signed in since this time. */
  isBeforeSignIn(startedAt: number): boolean;
  /** Comes before `onRetry` or `onGiveUp`. */
  onUnanswered(messages: SocketData[]): void;
  onRetry(): void;
  /** The attempts are used up, until the user or the network returns. */
  onGiveUp(): void;
  onRefusal(cause: unknown): void;
  /** The server has closed in good order. */
  onDone(): void;
}

function on(target: Partial<EventTarget> | undefined, type: string, listener: () => unknown): Cancel {
  target?.addEventListener?.(type, listener);
  return () => target?.removeEventListener?.(type, listener);
}

export class Dialer {
  #link: Link | undefined;
  #failures = 0;
  /** Changes when a socket opens or the app steps in, so that an earlier session check is ignored. */
  #epoch = 0;
  /** Until then a message does not cut a wait short: it has just done so, or the server has asked for the wait. */
  #hurriesAt = 0;
  #cancelWait: Cancel | undefined;
  #listeners: Cancel[] = [];

  constructor(
    private readonly url: SocketUrl,
    private readonly options: DialerOptions,
    private readonly settings: () => Settings,
    private readonly events: DialerEvents,
  ) {}

  /** Dials at once, with a fresh set of attempts. */
  start(): void {
    this.stop();
    this.#listeners = [
      on(globalThis, "online", () => this.#wake(true)),
      // An open socket can outlive its network by minutes, and swallow all that is sent.
      on(globalThis, "offline", () => this.#link?.hasOpened && this.#link.lose()),
      on(globalThis.document, "visibilitychange", () => document.hidden || this.#wake(false)),
    ];
    this.#failures = 0;
    this.#dial();
  }

  stop(): void {
    this.#epoch++;
    this.#hangUp();
    for (const remove of this.#listeners.splice(0)) remove();
  }

  /** False if no socket is open. */
  send(data: SocketData): boolean {
    return this.#link?.send(data) ?? false;
  }

  /** Somebody is waiting to send, so it dials now. That uses up no attempt. */
  hurry(): void {
    if (this.#link || this.#listeners.length === 0 || performance.now() < this.#hurriesAt) return;
    this.#hurriesAt = performance.now() + HURRY_MS;
    this.#failures--;
    this.#dial();
    this.events.onRetry();
  }

  #hangUp(): void {
    this.#cancelWait?.();
    this.#link?.drop();
    this.#link = undefined;
  }

  #dial(): void {
    this.#hangUp();
    this.#link = openLink(this.url, this.options, {
      onOpen: () => {
        this.#epoch++;
        this.events.onOpen();
      },
      onMessage: this.events.onMessage,
      onLost: (loss) => this.#read(loss),
    });
  }

  #wake(isNewNetwork: boolean): void {
    const link = this.#link;
    if (link?.hasOpened) return link.probe();
    // A handshake that began on the old network will not finish.
    if (link && !isNewNetwork) return;
    this.#failures = 0;
    this.#dial();
    if (!link) this.events.onRetry();
  }

  /** Only the engine reads a close's reason, or an error's words. */
  #read(loss: Loss): void {
    const link = this.#link;
    const wait = loss.reason || loss.error ? this.settings().loader.wait() : undefined;
    if (wait) void wait.then(() => this.#link === link && this.#recover(loss));
    else this.#recover(loss);
  }

  #recover(loss: Loss): void {
    this.#link = undefined;
    const ending = endingOf(loss, this.settings());
    if (ending.is === "done") return this.events.onDone();
    // A socket from before the latest sign-in is refused for credentials that the next will not have.
    if (ending.is === "refusal" && !(ending.kind === "session_expired" && this.events.isBeforeSignIn(loss.startedAt)))
      return this.#refuse(ending.cause);
    const retryAfterMs = ending.is === "outage" ? ending.retryAfterMs : undefined;
    if (retryAfterMs) this.#hurriesAt = performance.now() + retryAfterMs;
    if (loss.unanswered.length > 0 && !loss.wasAnnounced) this.events.onUnanswered(loss.unanswered);

    this.#failures = loss.uptimeMs >= STABLE_MS ? 1 : this.#failures + 1;
    const { maxAttempts = 20, delayMs = 500, maxDelayMs = 30_000 } = this.options;
    const backoff = { ...this.options, maxAttempts, delayMs, maxDelayMs };
    const waitMs = nextWaitMs(backoff, this.#failures, retryAfterMs);
    if (waitMs === undefined || this.#failures % FAILURES_PER_SESSION_CHECK === 0) void this.#checkSession();
    if (waitMs === undefined) return this.events.onGiveUp();
    this.#cancelWait = after(waitMs, () => this.#dial());
    this.events.onRetry();
  }

  /** The attempts go on meanwhile, so a check that hangs holds nothing up. */
  async #checkSession(): Promise<void> {
    const { checkSession } = this.options;
    const askedIn = this.#epoch;
    const denial = checkSession && (await denialOf(checkSession, this.settings()));
    if (denial && this.#epoch === askedIn) this.#refuse(denial);
  }

  #refuse(cause: unknown): void {
    this.stop();
    this.events.onRefusal(cause);
  }
}
