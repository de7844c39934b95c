import { useCallback, useEffect, useMemo, useSyncExternalStore } from "react";
import { controlsOf } from "../dispatch/controls.js";
import type { Dispatcher } from "../dispatch/types.js";
import { FUNCTION, checkOptions } from "../options.js";
import type { RunState } from "../types.js";
import type { Refresh } from "../ui/session.js";
import { NO_NOTICES, storeOf, type NoticeControls, type Notices } from "../ui/store.js";

/** The notices that are to be on screen, and what the user can do to one. On the server there are none. */
export function useNotices(dispatcher: Dispatcher, options: { refresh?: Refresh } = {}): Notices & NoticeControls {
  checkOptions(options, { refresh: FUNCTION });
  const { refresh } = options;
  const store = storeOf(dispatcher);
  const notices = useSyncExternalStore(store.subscribe, store.read, () => NO_NOTICES);
  useEffect(() => refresh && store.offerRefresh(refresh), [store, refresh]);
  return useMemo(() => ({ ...notices, ...store.controls }), [store, notices]);
}

/** The run's state. On the server it is `idle`, since a dispatcher there may serve many users. */
export function useRunState(dispatcher: Dispatcher): RunState {
  controlsOf(dispatcher);
  const subscribe = useCallback((onChange: () => void) => dispatcher.on("state", onChange), [dispatcher]);
  return useSyncExternalStore(
    subscribe,
    () => dispatcher.state,
    () => "idle",
  );
}
