// Holds an expired session's dialog back while the app tries once to renew the session.
import type { Entry, LifeCycle } from "../dispatch/life-cycle.js";
import type { Dispatcher } from "../dispatch/types.js";

/** Renews the session without the user. Only `true` means that it worked. */
export type Refresh = () => boolean | PromiseLike<boolean>;

const REFRESH_TIMEOUT_MS = 10_000;

/** A session that is refused this soon after a refresh was not renewed, and another refresh would be a loop. */
const REFRESH_INTERVAL_MS = 60_000;

interface Gate {
  /** Whether a refresh is due or under way for it. */
  holdsBack(entry: Entry): boolean;
  /** Uses `refresh` until the result is called. */
  offerRefresh(refresh: Refresh): () => void;
}

const isExpiry = ({ place, latest }: Entry): boolean => place === "dialog" && latest.notice.kind === "session_expired";

/** @internal */
export function sessionGate(dispatcher: Dispatcher, life: LifeCycle): Gate {
  const offers = new Set<{ refresh: Refresh }>();
  /** The session notice for which a refresh was tried, and the one whose refresh is under way. */
  let tried: Entry | undefined;
  let pending: Entry | undefined;
  let refreshedAt = -Infinity;

  const isDue = (entry: Entry): boolean =>
    isExpiry(entry) && entry !== tried && offers.size > 0 && Date.now() - refreshedAt >= REFRESH_INTERVAL_MS;

  async function refreshIfDue(): Promise<void> {
    const [offer] = offers;
    const entry = life.shown.find(isExpiry);
    if (!offer || !entry) return;
    const wasDue = isDue(entry);
    tried = entry;
    if (!wasDue) return;
    pending = entry;
    refreshedAt = Date.now();
    const deadline = setTimeout(giveUp, REFRESH_TIMEOUT_MS);
    function giveUp(): void {
      clearTimeout(deadline);
      if (pending === entry) pending = undefined;
      life.changed();
    }
    life.changed();
    const isRenewed = await new Promise((resolve) => resolve(offer.refresh())).catch(() => false);
    // Even a late success takes the dialog away.
    if (isRenewed === true) dispatcher.resolve("session_expired");
    giveUp();
  }
  dispatcher.on("session-expired", refreshIfDue);

  return {
    holdsBack: (entry) => entry === pending || isDue(entry),
    offerRefresh(refresh) {
      const offer = { refresh };
      offers.add(offer);
      // The session may have expired before there was a view.
      void refreshIfDue();
      return () => void offers.delete(offer);
    },
  };
}
