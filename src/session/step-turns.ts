// A reading ends the page's watch on an action, takes its evidence and renews refs. So while a run owns the browser,
// other callers read between its steps, and never during one.
import { Changes } from "../browser/changes.ts";
import type { Deadline } from "../runtime/deadline.ts";

export class StepTurns {
  readonly #changes = new Changes();
  #isStepping = false;
  #lookers = 0;

  async #until(condition: () => boolean, deadline: Deadline): Promise<void> {
    while (!condition()) await deadline.race(this.#changes.until(condition, deadline.remainingMs + 1));
  }

  /** A step is waiting for a reading to end. */
  get isStepHeldUp(): boolean {
    return this.#isStepping && this.#lookers > 0;
  }

  /** Whether the step under way, if there is one, ended in time. */
  stepEnds(withinMs: number): Promise<boolean> {
    return this.#changes.until(() => !this.#isStepping, withinMs);
  }

  async step<Value>(deadline: Deadline, work: () => Promise<Value>): Promise<Value> {
    this.#isStepping = true;
    try {
      await this.#until(() => this.#lookers === 0, deadline);
      return await work();
    } finally {
      this.#isStepping = false;
      this.#changes.announce();
    }
  }

  async look<Value>(deadline: Deadline, work: () => Promise<Value>): Promise<Value> {
    while (this.#isStepping) await this.#until(() => !this.#isStepping, deadline);
    this.#lookers++;
    try {
      return await deadline.race(work());
    } finally {
      this.#lookers--;
      this.#changes.announce();
    }
  }
}
