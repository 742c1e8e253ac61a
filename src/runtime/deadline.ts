import { TillerError } from "../protocol/errors.ts";

const PAUSE_CHECK_MS = 250;

/** The time that one call may take. Every wait on its behalf goes through `race` or takes `signal`. */
export class Deadline implements Disposable {
  readonly #controller = new AbortController();
  #timer: ReturnType<typeof setTimeout>;
  readonly #timeUp: () => void;
  #pauses: ReturnType<typeof setInterval> | undefined;
  #endsAt: number;
  #isDisposed = false;

  constructor(durationMs: number) {
    this.#endsAt = Date.now() + durationMs;
    const message = `The call did not finish within ${durationMs / 1000} s. Observe to see where the page stands.`;
    this.#timeUp = () => this.abort(new TillerError("timeout", message));
    this.#timer = setTimeout(this.#timeUp, durationMs);
  }

  /** Aborts with a TillerError as its reason. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get remainingMs(): number {
    return Math.max(0, this.#endsAt - Date.now());
  }

  /** The call has ended, or its time has. Another object may ask, which cannot touch `signal`. */
  get isOver(): boolean {
    return this.#isDisposed || this.remainingMs === 0;
  }

  extend(byMs: number): void {
    if (this.signal.aborted) return;
    this.#endsAt += byMs;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#timeUp, this.remainingMs);
  }

  /** Time does not count while this holds. Something else must bound the call then. */
  pauseWhile(isExcused: () => boolean): void {
    let checkedAt = Date.now();
    this.#pauses = setInterval(() => {
      if (isExcused()) this.extend(Date.now() - checkedAt);
      checkedAt = Date.now();
    }, PAUSE_CHECK_MS);
  }

  abort(reason: TillerError): void {
    this.#controller.abort(reason);
  }

  race<Value>(work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      const onAbort = (): void => reject(this.signal.reason);
      if (this.signal.aborted) onAbort();
      this.signal.addEventListener("abort", onAbort);
      work.then(resolve, reject).finally(() => this.signal.removeEventListener("abort", onAbort));
    });
  }

  async sleep(durationMs: number): Promise<void> {
    await this.race(within(durationMs, new Promise<never>(() => {})));
  }

  [Symbol.dispose](): void {
    this.#isDisposed = true;
    clearTimeout(this.#timer);
    if (this.#pauses) clearInterval(this.#pauses);
  }
}

/** The work's result, or undefined if it takes longer. The work itself goes on. */
export function within<Value>(durationMs: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), durationMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
