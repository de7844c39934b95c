import { withInstance, type Instance } from "../engine/instance.js";
import { explainShapes, settingsOf, withEngine, type Settings } from "../engine/settings.js";
import { flattenError, genericNotice } from "../explain.js";
import { TOO_LARGE, flatten, isError, isPlain, safely, tagOf, textOf } from "../flatten.js";
import { FUNCTION, checkValue, codedError, isRecord, oneOf, optionError, type Shapes } from "../options.js";
import type { Channel, Notice, RunState } from "../types.js";
import type { Classes } from "../wasm/engine.js";
import { frameThatMatters } from "./frames.js";
import { listen } from "./listen.js";
import type {
  Dispatcher,
  DispatcherEvents,
  DispatcherOptions,
  ErrorContext,
  StackFrame,
  StateChange,
} from "./types.js";

/** How an error came: in a frame, thrown by a socket, out of a task, or with the channel that the app asked for. */
type Via = "frame" | "thrown" | "task" | Channel;

interface Outcome {
  state: RunState;
  routed?: { notice: Notice; id: number; source: string; msgId: string; metadata: unknown; stack: StackFrame[] };
}

/** @internal What the other entries may do with a dispatcher. */
export interface Controls {
  settings(): Settings;
  setState(state: RunState, progress?: Omit<StateChange, "previous">): void;
  /** Shows a task's failure and sets the state, unless that has just been done for the same `error`. */
  fail(error: unknown, flattened: string, settings: Settings): void;
  /** As `dispatch`, for a frame that is known to be an error. */
  route(frame: string, settings: Settings): void;
}

const controls = new WeakMap<Dispatcher, Controls>();

/** @internal */
export function controlsOf(dispatcher: Dispatcher): Controls {
  const found = controls.get(dispatcher);
  if (!found) throw optionError("dispatcher", "must be the result of createDispatcher");
  return found;
}

/** @internal A fault in the app's callback is its own, and must not become the next error. */
export function callApp<Args extends unknown[]>(
  callback: ((...args: Args) => unknown) | undefined,
  ...args: Args
): void {
  try {
    const result = callback?.(...args);
    if (result instanceof Promise) result.catch(console.error);
  } catch (error) {
    console.error(error);
  }
}

const newRouter = (api: Instance["api"]): Classes.Router => new api.Router();

const dispatcherShapes = (): Shapes<DispatcherOptions> => ({ ...explainShapes(), onMaxSteps: FUNCTION });

/** Routes errors to the session dialog, toasts and the chat, merges repeats, and tracks the run's state. */
export function createDispatcher(options?: DispatcherOptions): Dispatcher {
  const listeners = new Map<string, Set<(...args: never[]) => void>>();
  let settings = settingsOf(options, dispatcherShapes);
  let state: RunState = "idle";
  let lastId = 0;
  let isTaskRunning = false;
  let lastFailure: { error: unknown } | undefined;

  function emit<Event extends keyof DispatcherEvents>(
    event: Event,
    ...args: Parameters<DispatcherEvents[Event]>
  ): void {
    for (const listener of [...(listeners.get(event) ?? [])]) callApp(listener, ...(args as unknown as never[]));
  }

  function setState(next: RunState, progress?: Omit<StateChange, "previous">): void {
    const previous = state;
    state = next;
    if (next !== previous) lastFailure = undefined;
    if (next !== previous || progress) emit("state", next, { previous, ...progress });
  }

  function decide(
    via: Via,
    input: string,
    error: unknown,
    context: ErrorContext | undefined,
    using: Settings,
  ): Outcome {
    const field = (name: keyof ErrorContext): unknown => safely(() => context?.[name]);
    const known = JSON.stringify({
      via,
      state,
      newId: ++lastId,
      source: textOf(field("source")) || "unknown",
      msgId: textOf(field("msgId")),
      stack: safely(() => (isError(error) ? error.stack?.slice(0, 1 << 16) : undefined)),
    });
    const call = `{"metadata":${flatten(field("metadata") ?? {}) || `"${TOO_LARGE}"`},${known.slice(1)}`;
    return withEngine<Outcome>(
      using,
      (engine, instance) => {
        const router = instance.resident(dispatcher, newRouter);
        return JSON.parse(
          router.route(engine, instance.input, instance.write(input), call, performance.now(), Date.now()),
        );
      },
      () => {
        const notice: Notice = {
          ...genericNotice(using),
          channel: via === "chat" || via === "none" ? via : "toast",
        };
        const routed = { notice, id: 0, source: "unknown", msgId: "", metadata: {}, stack: [] };
        return { state: via === "task" ? "error" : state, routed };
      },
    );
  }

  function route(via: Via, input: string, error?: unknown, context?: ErrorContext, using = settings): Notice | null {
    const { state: next, routed } = decide(via, input, error, context, using);
    const wait =
      next === "rate_limited" && (via === "frame" || via === "thrown") ? routed?.notice.retryAfterMs : undefined;
    const pauses = next === "paused" && state !== "paused";
    setState(next, wait === undefined ? undefined : { nextTryAt: Date.now() + wait });
    if (!routed) return null;

    const { notice, id, source, metadata, stack } = routed;
    const tie = routed.msgId ? { msgId: routed.msgId } : {};
    const isRepeatedSignIn = notice.channel === "session-expired" && notice.count > 1;
    if (notice.channel !== "none" && !isRepeatedSignIn) emit(notice.channel, notice, { id, ...tie });
    if (pauses && notice.kind === "max_steps") callApp(options?.onMaxSteps, notice);
    if (notice.kind !== "cancelled") {
      emit("report", {
        ...notice,
        ...tie,
        source,
        stack,
        metadata: isRecord(metadata) ? metadata : { value: metadata },
      });
    }
    return notice;
  }

  const show = (via: Via) => (error: unknown, context?: ErrorContext) =>
    route(via, flattenError(error), error, context) as Notice;

  function fail(error: unknown, flattened = flattenError(error), using = settings): void {
    if (!lastFailure || lastFailure.error !== error) route("task", flattened, error, undefined, using);
    // A listener may have started the next run already.
    lastFailure = state === "running" ? undefined : { error };
  }

  function dispatch(frame: unknown): Notice | null {
    if (typeof frame === "object" && frame !== null && safely(() => !isPlain(frame))) {
      if (safely(() => isError(frame))) return route("thrown", flattenError(frame), frame);
      if (safely(() => tagOf(frame)) === "MessageEvent") return dispatch(safely(() => (frame as MessageEvent).data));
    }
    const input = frameThatMatters(frame);
    if (input === undefined) return null;
    const announced = withInstance(
      (instance) => instance.api.onlyState(instance.input, instance.write(input)) as RunState | undefined,
      () => undefined,
    );
    if (!announced) return route("frame", input);
    setState(announced);
    return null;
  }

  const dispatcher: Dispatcher = {
    dispatch,
    listen: (socket) => listen(socket, dispatch),
    showErrorToast: show("toast"),
    showChatError: show("chat"),
    trackError: show("none"),

    resolve(kind) {
      checkValue("kind", kind, [(value) => isName("kind", value), "a kind"]);
      withInstance(
        (instance) => instance.resident(dispatcher, newRouter).resolve(kind),
        () => undefined,
      );
      emit("resolved", kind);
    },

    async run(task) {
      checkValue("task", task, FUNCTION);
      if (isTaskRunning) throw codedError("already_running", "a task is already running");
      isTaskRunning = true;
      setState("running");
      try {
        const result = await task();
        isTaskRunning = false;
        // A frame may have paused the run, or asked the user something, in the meantime.
        if (state === "running") setState("finished");
        return result;
      } catch (error) {
        isTaskRunning = false;
        fail(error);
        throw error;
      }
    },

    on(event, listener) {
      checkValue("event", event, oneOf("session-expired", "toast", "chat", "state", "report", "resolved"));
      checkValue("listener", listener, FUNCTION);
      const set = listeners.get(event) ?? new Set();
      // Its own wrapper, so that the same function can listen twice and stop once.
      const entry = (...args: never[]): unknown => (listener as (...args: never[]) => unknown)(...args);
      listeners.set(event, set.add(entry));
      return () => void set.delete(entry);
    },

    get state() {
      return state;
    },

    setState(next) {
      checkValue("state", next, [(value) => isName("state", value), "a run state"]);
      setState(next);
    },

    get locale() {
      return settings.locale;
    },

    setLocale(locale) {
      settings = settingsOf({ ...options, locale }, dispatcherShapes);
    },
  };
  controls.set(dispatcher, {
    settings: () => settings,
    setState,
    fail,
    route: (frame, using) => route("frame", frame, undefined, undefined, using),
  });
  return dispatcher;
}

function isName(of: "kind" | "state", value: unknown): boolean {
  return (
    typeof value === "string" &&
    withInstance(
      ({ api }) => api.isName(of, value),
      () => true,
    )
  );
}
