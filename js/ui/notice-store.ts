// The notices for an app that draws them itself, in any framework.
import { callApp } from "../dispatch/events.js";
import type { Dispatcher } from "../dispatch/types.js";
import { FUNCTION, checkOptions } from "../options.js";
import type { Refresh } from "./session.js";
import { storeOf, type NoticeControls, type Notices } from "./store.js";

export interface NoticeStore extends NoticeControls {
  /** Calls `listener` at once and after each change, as Svelte expects, until the result is called. */
  subscribe: (listener: (notices: Notices) => void) => () => void;
  /** The same object until something changes. */
  getSnapshot: () => Notices;
}

/** `refresh` is tried before an expired session is given, while the store has a subscriber. */
export function noticeStore(dispatcher: Dispatcher, options: { refresh?: Refresh | undefined } = {}): NoticeStore {
  checkOptions(options, { refresh: FUNCTION });
  const store = storeOf(dispatcher);
  return {
    ...store.controls,
    getSnapshot: store.read,
    subscribe(listener) {
      const tell = (): void => listener(store.read());
      const unsubscribe = store.subscribe(tell, options.refresh);
      callApp(tell);
      return unsubscribe;
    },
  };
}
