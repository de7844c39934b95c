// Where the agent's run stands, and what each move means for the notices.
import { FUNCTION, checkValue, codedError } from "../options.js";
import type { RunState } from "../types.js";
import type { Emit } from "./events.js";
import type { LifeCycle, Request } from "./life-cycle.js";
import type { Queue } from "./queue.js";
import type { StateChange } from "./types.js";

/** @internal */
export type Progress = Omit<StateChange, "previous">;

/** @internal One call of `retry` or `watchStream`. If it succeeds, the state from before the call is restored. */
export interface Call {
  /** With `progress`, the call is waiting out a rate limit. Without it, the wait is over. */
  waits(progress?: Progress): void;
  /** Without `request`, the call was a turn of the conversation. */
  succeeds(request?: Request): void;
  readonly isInTask: boolean;
}

const isActive = (state: RunState): boolean => state === "loading" || state === "running";

/** @internal */
export class Run {
  state: RunState = "idle";
  /** The state, leaving aside a rate limit's wait and what a call has set for its duration. */
  #own: RunState = "idle";
  /** The call that last set `rate_limited`, unless a frame did. */
  #waiter: Call | undefined;
  readonly #emit: Emit;
  readonly #life: LifeCycle;
  readonly #queue: Queue;
  #isTaskRunning = false;
  #lastFailure: { error: unknown } | undefined;

  constructor(emit: Emit, life: LifeCycle, queue: Queue) {
    this.#queue = queue;
    this.#emit = emit;
    this.#life = life;
  }

  /** The app says where the run stands. From the app, `running` begins a turn even if the last one was never ended. */
  set(next: RunState): void {
    if (next === "running") this.#life.beginTurn();
    this.announce(next);
  }

  /** A frame says where the run stands. */
  announce(next: RunState): void {
    if (this.state === "running" && (next === "finished" || next === "awaiting_user_input")) this.#life.finish();
    this.move(next);
  }

  /** Sets the state as `announce` does, but never counts the turn as a success. */
  move(next: RunState, progress?: Progress): void {
    if (isActive(next) && !isActive(this.#own)) this.#life.beginTurn();
    if (next === "finished" || next === "stopped" || next === "rejected") this.#life.endPause();
    if (next !== "rate_limited") this.#own = next;
    this.#waiter = undefined;
    this.#change(next, progress);
  }

  #change(next: RunState, progress?: Progress): void {
    const previous = this.state;
    this.state = next;
    if (next !== previous) this.#lastFailure = undefined;
    if (previous === "rate_limited" && next === "running") this.#life.endWait();
    if (next !== previous || progress) this.#emit("state", next, { previous, ...progress });
  }

  beginCall(): Call {
    const startedAt = performance.now();
    let turn = 0;
    const mayLeaveWait = (): boolean => this.state === "rate_limited" && (this.#waiter ?? call) === call;
    const call: Call = {
      isInTask: this.#isTaskRunning,
      waits: (progress) =>
        this.#queue.add(() => {
          if (progress) this.#waiter = call;
          if (progress || mayLeaveWait()) this.#change(progress ? "rate_limited" : "running", progress);
        }),
      succeeds: (request) =>
        this.#queue.add(() => {
          if (request) this.#life.succeedAgain(request, startedAt);
          else this.#life.succeed(turn);
          if (mayLeaveWait() || this.state === "running") this.#change(this.#own === "error" ? "idle" : this.#own);
        }),
    };
    this.#queue.add(() => {
      if (this.#own === "error") this.#own = this.#isTaskRunning ? "running" : "idle";
      // While the run is paused, a call is an unrelated request and begins no turn.
      if (this.state === "error" || !(isActive(this.#own) || this.#own === "paused")) this.#life.beginTurn();
      ({ turn } = this.#life);
      if (this.state === "error") this.#change("running");
    });
    return call;
  }

  /** Calls `show`, unless that has just been done for the same `error`. */
  fail(error: unknown, show: () => void): void {
    if (!this.#lastFailure || this.#lastFailure.error !== error) show();
    // A listener may have started the next run already.
    this.#lastFailure = this.state === "running" ? undefined : { error };
  }

  async perform<Result>(
    task: () => Result | PromiseLike<Result>,
    onFailure: (error: unknown, startedAt: number) => void,
  ): Promise<Result> {
    checkValue("task", task, FUNCTION);
    if (this.#isTaskRunning) throw codedError("already_running", "a task is already running");
    this.#isTaskRunning = true;
    const startedAt = performance.now();
    this.#queue.add(() => this.set("running"));
    try {
      const result = await task();
      this.#isTaskRunning = false;
      // A frame may have paused the run, or asked the user something, in the meantime.
      this.#queue.add(() => this.state === "running" && this.announce("finished"));
      return result;
    } catch (error) {
      this.#isTaskRunning = false;
      onFailure(error, startedAt);
      throw error;
    } finally {
      // The caller is to find the state as the task has left it.
      if (this.#queue.isHeld) await this.#queue.drained();
    }
  }
}
