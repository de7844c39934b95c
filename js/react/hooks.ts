import { useCallback, useMemo, useSyncExternalStore } from "react";
import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher } from "../dispatch/types.js";
import { FUNCTION, checkOptions } from "../options.js";
import type { RunState } from "../types.js";
import { noticeStore, type NoticeStore } from "../ui/notice-store.js";
import type { Refresh } from "../ui/session.js";
import { NO_NOTICES, type NoticeControls, type Notices } from "../ui/store.js";

const nothing = (): void => {};

const NO_STORE: NoticeStore = {
  subscribe: () => nothing,
  getSnapshot: () => NO_NOTICES,
  dismiss: nothing,
  act: nothing,
  expire: nothing,
};

/** The notices that are to be on screen, and what the user can do to one. Without a dispatcher, or on the server, there are none. */
export function useNotices(
  dispatcher: Dispatcher | null | undefined,
  options: { refresh?: Refresh } = {},
): Notices & NoticeControls {
  checkOptions(options, { refresh: FUNCTION });
  const { refresh } = options;
  const store = useMemo(() => (dispatcher ? noticeStore(dispatcher, { refresh }) : NO_STORE), [dispatcher, refresh]);
  const { subscribe, getSnapshot, dismiss, act, expire } = store;
  const notices = useSyncExternalStore(subscribe, getSnapshot, NO_STORE.getSnapshot);
  return useMemo(() => ({ ...notices, dismiss, act, expire }), [notices, dismiss, act, expire]);
}

/** The run's state. It is `idle` without a dispatcher, and on the server, where one may serve many users. */
export function useRunState(dispatcher: Dispatcher | null | undefined): RunState {
  // Throws if it is something else.
  if (dispatcher) controlsOf(dispatcher);
  const subscribe = useCallback((onChange: () => void) => dispatcher?.on("state", onChange) ?? nothing, [dispatcher]);
  return useSyncExternalStore(
    subscribe,
    () => dispatcher?.state ?? "idle",
    () => "idle",
  );
}
