const MOST_REMEMBERED = 500;

/** Download links that were stored or refused at their request, which the browser still goes on to announce. */
export class EndedLinks {
  #frameIds: string[] = [];

  add(frameId: string): void {
    this.#frameIds = [...this.#frameIds.slice(-MOST_REMEMBERED), frameId];
  }

  /** Whether an announcement from this frame is accounted for. */
  take(frameId: string): boolean {
    const index = this.#frameIds.indexOf(frameId);
    if (index >= 0) this.#frameIds.splice(index, 1);
    return index >= 0;
  }
}
