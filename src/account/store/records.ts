/** Small records of one kind, by id. The stored key starts with the version of their format. */
export class Records<Value> {
  readonly #kv: SyncKvStorage;
  readonly #prefix: string;

  constructor(storage: DurableObjectStorage, kind: `v${number}/${string}`) {
    this.#kv = storage.kv;
    this.#prefix = `${kind}/`;
  }

  get(id: string): Value | undefined {
    return this.#kv.get(this.#prefix + id);
  }

  put(id: string, value: Value): void {
    this.#kv.put(this.#prefix + id, value);
  }

  delete(id: string): void {
    this.#kv.delete(this.#prefix + id);
  }

  all(): Value[] {
    return [...this.#kv.list<Value>({ prefix: this.#prefix })].map(([, value]) => value);
  }

  /** By id, for ids from `first` to `last`, both included. */
  between(first: string, last: string): Record<string, Value> {
    const entries = this.#kv.list<Value>({ start: this.#prefix + first, end: `${this.#prefix}${last}\0` });
    return Object.fromEntries([...entries].map(([key, value]) => [key.slice(this.#prefix.length), value]));
  }
}

export function newestFirst<Item extends { created_at: string }>(items: Item[]): Item[] {
  return items.toSorted((first, second) => second.created_at.localeCompare(first.created_at));
}

export function timestamp(): string {
  return new Date(Date.now()).toISOString();
}
