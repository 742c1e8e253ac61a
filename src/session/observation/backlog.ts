import type { Size } from "../../protocol/observation.ts";

const MOST_ITEMS = 20;

/** What has happened since the last observation. A flood is counted, but only its start is kept. */
export class Backlog<Item> {
  #items: Item[] = [];
  #total = 0;
  #followed: Item[] = [];

  /** Whether the item was kept. */
  add(item: Item): boolean {
    this.#total++;
    if (this.#followed.length < MOST_ITEMS) this.#followed.push(item);
    return this.#items.length < MOST_ITEMS && this.#items.push(item) > 0;
  }

  /** A list that the items from here on join, whether or not an observation takes them. It ends at the next call. */
  follow(): readonly Item[] {
    this.#followed = [];
    return this.#followed;
  }

  countUnseen(count: number): void {
    this.#total += count;
  }

  peek(): { items: Item[]; size: Size } {
    return { items: [...this.#items], size: { returned: this.#items.length, total: this.#total } };
  }

  take(): { items: Item[]; size: Size } {
    const taken = this.peek();
    this.#items = [];
    this.#total = 0;
    return taken;
  }
}
