// Keeps a dispatcher's events in order while an error waits for the engine.

/** Past this many waiting steps, the wait is over. */
const MAX_WAITING = 1000;

/** @internal */
export class Queue {
  /** Undefined while nothing waits. */
  #steps: (() => void)[] | undefined;

  get isHeld(): boolean {
    return this.#steps !== undefined;
  }

  /** Makes later steps wait until `over` resolves. */
  hold(over: Promise<void> | undefined): void {
    if (!over || this.#steps) return;
    const steps = (this.#steps = []);
    void over.then(() => this.#steps === steps && this.#release());
  }

  /** Takes the step now, or in its turn. */
  add(step: () => void): void {
    if (!this.#steps) step();
    else if (this.#steps.push(step) >= MAX_WAITING) this.#release();
  }

  /** Resolves once the steps so far are taken. Undefined if they are. */
  drained(): Promise<void> | undefined {
    return this.#steps && new Promise((resolve) => this.add(resolve));
  }

  #release(): void {
    const steps = this.#steps ?? [];
    this.#steps = undefined;
    for (const step of steps) step();
  }
}
