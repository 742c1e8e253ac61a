/** A row holds 2 MB. */
const PART_BYTES = 1_000_000;

/** Texts of any length in a Durable Object's SQLite storage, each with an optional time to live. */
export class TextStore {
  readonly #storage: DurableObjectStorage;
  readonly #table: string;

  /** The table's name carries the version of what is kept in it. */
  constructor(storage: DurableObjectStorage, table: `${string}_v${number}`) {
    this.#storage = storage;
    this.#table = table;
  }

  /** The table is made at each use: an object that never uses it stores nothing, and `deleteAll` may have run. */
  get #sql(): SqlStorage {
    this.#storage.sql.exec(`
      CREATE TABLE IF NOT EXISTS ${this.#table} (key TEXT, part INTEGER, expires_at INTEGER, bytes BLOB, PRIMARY KEY (key, part));
      CREATE INDEX IF NOT EXISTS ${this.#table}_expiry ON ${this.#table} (expires_at)`);
    return this.#storage.sql;
  }

  get(key: string): string | undefined {
    const query = `SELECT bytes FROM ${this.#table} WHERE key = ? AND (expires_at IS NULL OR expires_at > ?) ORDER BY part`;
    const parts = this.#sql.exec<{ bytes: ArrayBuffer }>(query, key, Date.now()).toArray();
    if (parts.length === 0) return undefined;
    const decoder = new TextDecoder();
    return parts.map(({ bytes }) => decoder.decode(bytes, { stream: true })).join("");
  }

  /** The texts whose keys start so, by key. */
  startingWith(prefix: string): [string, string][] {
    const query = `SELECT key FROM ${this.#table} WHERE key >= ? AND key < ? AND part = 0 ORDER BY key`;
    const rows = this.#sql.exec<{ key: string }>(query, prefix, `${prefix}\uffff`).toArray();
    return rows.flatMap(({ key }) => {
      const text = this.get(key);
      return text === undefined ? [] : [[key, text]];
    });
  }

  put(key: string, text: string, ttlMs?: number): void {
    const sql = this.#sql;
    const bytes = new TextEncoder().encode(text);
    const expiresAt = ttlMs === undefined ? null : Date.now() + ttlMs;
    this.#storage.transactionSync(() => {
      sql.exec(`DELETE FROM ${this.#table} WHERE key = ? OR expires_at <= ?`, key, Date.now());
      for (let part = 0; part * PART_BYTES <= bytes.length; part++) {
        const slice = bytes.slice(part * PART_BYTES, (part + 1) * PART_BYTES);
        sql.exec(`INSERT INTO ${this.#table} VALUES (?, ?, ?, ?)`, key, part, expiresAt, slice.buffer);
      }
    });
  }

  delete(key: string): void {
    this.#sql.exec(`DELETE FROM ${this.#table} WHERE key = ?`, key);
  }

  /** Deletes the texts that were written longest ago, down to about this many. */
  keepNewest(count: number): void {
    const surplus = `SELECT key FROM ${this.#table} ORDER BY rowid DESC LIMIT -1 OFFSET ?`;
    this.#sql.exec(`DELETE FROM ${this.#table} WHERE key IN (${surplus})`, count);
  }
}
