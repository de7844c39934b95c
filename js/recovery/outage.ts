// Tells the user that a socket is down, for as long as it is.
import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher } from "../dispatch/types.js";
import { after, type Cancel } from "../timers.js";
import { ABNORMAL_CLOSE } from "./link.js";

export const FROM_SOCKET = { source: "websocket" };

export const LOST = { code: ABNORMAL_CLOSE, reason: "" };

export interface Outage {
  /** Shows the notice once the grace period has passed. */
  begin(): void;
  /** Shows it at once, or in its place the error that the server refused with. */
  show(refusal?: unknown): void;
  end(): void;
}

export function outageNotice(dispatcher: Dispatcher | undefined, graceMs = 3000): Outage {
  const toast = dispatcher && controlsOf(dispatcher).lastingToast();
  /** Stays set after it has fired, so that later attempts do not bring back a notice that was dismissed. */
  let cancelGrace: Cancel | undefined;

  function stopGrace(): void {
    cancelGrace?.();
    cancelGrace = undefined;
  }

  const show = (refusal?: unknown): void => toast?.show(refusal ?? LOST, FROM_SOCKET);

  return {
    begin: () => void (cancelGrace ??= after(graceMs, show)),
    show(refusal) {
      stopGrace();
      show(refusal);
    },
    end() {
      stopGrace();
      toast?.end();
    },
  };
}
