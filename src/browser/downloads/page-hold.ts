// A response can be read only while the navigation that asked for it is still waiting. So the page is frozen meanwhile,
// and cannot end that by moving on, removing the frame or closing the popup. It does those things afterwards.
import { type Cdp, ignoreFailure } from "../cdp.ts";
import type { Changes } from "../changes.ts";

export class PageHold {
  isFrozen = false;
  readonly #cdp: Cdp;
  readonly #changes: Changes;
  readonly #transfers = new Set<Promise<unknown>>();

  constructor(cdp: Cdp, changes: Changes) {
    this.#cdp = cdp;
    this.#changes = changes;
  }

  /** A page that is believed to be in view cannot be frozen. */
  #setFrozen(isFrozen: boolean): void {
    if (isFrozen === this.isFrozen) return;
    this.isFrozen = isFrozen;
    void ignoreFailure(this.#cdp.send("Emulation.setFocusEmulationEnabled", { enabled: !isFrozen }));
    void ignoreFailure(this.#cdp.send("Page.setWebLifecycleState", { state: isFrozen ? "frozen" : "active" }));
    this.#changes.announce();
  }

  freezeDuring(transfer: Promise<unknown>): void {
    this.#setFrozen(true);
    this.keepOpenDuring(transfer);
  }

  keepOpenDuring(transfer: Promise<unknown>): void {
    const ending = ignoreFailure(transfer).then(() => {
      this.#transfers.delete(ending);
      if (this.#transfers.size === 0) this.thaw();
    });
    this.#transfers.add(ending);
  }

  /** Resolves when the transfers under way no longer need the page. Undefined if there are none. */
  get released(): Promise<unknown> | undefined {
    return this.#transfers.size > 0 ? Promise.all(this.#transfers) : undefined;
  }

  thaw(): void {
    this.#setFrozen(false);
  }
}
