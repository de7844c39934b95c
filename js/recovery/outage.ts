// While a socket is down: telling the user, asking the app why, and noticing a good moment to try again.
import type { Dispatcher } from "../dispatch/types.js";
import type { Settings } from "../engine/settings.js";
import { safely } from "../flatten.js";
import { discard, failureOf, isFailedResponse } from "./failure.js";
import { ABNORMAL_CLOSE } from "./link.js";
import { withPolicies } from "./policies.js";
import { after, type Cancel } from "../timers.js";

/** Calls `wake` when the device comes online or the user returns to the tab. */
export function onWake(wake: (isNewNetwork: boolean) => void): Cancel {
  const online = (): void => wake(true);
  const visible = (): unknown => document.hidden || wake(false);
  globalThis.addEventListener?.("online", online);
  globalThis.document?.addEventListener("visibilitychange", visible);
  return () => {
    globalThis.removeEventListener?.("online", online);
    globalThis.document?.removeEventListener("visibilitychange", visible);
  };
}

/** One notice for a whole outage, once it has outlasted the grace period. */
export function outageNotice(
  dispatcher: Dispatcher | undefined,
  graceMs = 3000,
): Record<"begin" | "show" | "end", () => void> {
  let cancelGrace: Cancel | undefined;
  let isShown = false;

  function show(): void {
    cancelGrace?.();
    if (isShown) return;
    isShown = true;
    dispatcher?.showErrorToast({ code: ABNORMAL_CLOSE, reason: "" }, { source: "websocket" });
  }

  return {
    begin: () => void (cancelGrace ??= after(graceMs, show)),
    show,
    end() {
      const wasShown = isShown;
      cancelGrace?.();
      [cancelGrace, isShown] = [undefined, false];
      if (wasShown) dispatcher?.resolve("network");
    },
  };
}

/** The error to show if the app's check says that the user is turned away. A check that cannot tell gives none. */
export async function denialOf(checkSession: () => unknown, settings: Settings): Promise<unknown> {
  let cause: unknown;
  try {
    cause = await checkSession();
    if (cause === false) return { code: "session_expired" };
    if (!isFailedResponse(cause)) return discard(cause);
  } catch (error) {
    cause = error;
  }
  const { notice, flattened } = await failureOf(cause, settings);
  discard(cause);
  return withPolicies(
    (policies) => policies.isDenial(notice.kind) && safely(() => JSON.parse(flattened)),
    () => undefined,
  );
}
