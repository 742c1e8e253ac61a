import type { Caller } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";

/** Of a record, and of the parts that belong to it. */
const FORMAT_VERSION = 1;
/** How long a deleted id still marks its place, for a caller who deletes while paging. */
const PLACE_KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/** `mayReach` in SQL. It takes the key's credential ids as JSON. */
const WITHIN_REACH = `NOT EXISTS (SELECT 1 FROM json_each(data, '$.credential_ids')
  WHERE value NOT IN (SELECT value FROM json_each(?)))`;

/** SQL over a record's top-level field. An index serves only this exact spelling. */
export function field(name: string): string {
  return `json_extract(data, '$.${name}')`;
}

/** JSON records by id, in the order in which they were first stored. */
export class Collection<Item extends { id: string }> {
  readonly #sql: SqlStorage;
  readonly #table: string;

  constructor(sql: SqlStorage, table: string, indexed: (keyof Item & string)[] = []) {
    this.#sql = sql;
    this.#table = table;
    sql.exec(`CREATE TABLE IF NOT EXISTS ${table} (
      seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, data TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS ${table}_deleted_v1 (id TEXT PRIMARY KEY, seq INTEGER NOT NULL, at INTEGER NOT NULL);
      CREATE INDEX IF NOT EXISTS ${table}_deleted_v1_at ON ${table}_deleted_v1 (at)`);
    for (const name of indexed) sql.exec(`CREATE INDEX IF NOT EXISTS ${table}_${name} ON ${table} (${field(name)})`);
  }

  put(item: Item): void {
    this.#sql.exec(
      `INSERT INTO ${this.#table} (id, version, data) VALUES (?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET version = excluded.version, data = excluded.data`,
      item.id,
      FORMAT_VERSION,
      JSON.stringify(item),
    );
  }

  get(id: string): Item | undefined {
    return this.select("id = ?", id)[0];
  }

  delete(id: string): void {
    const [places, now] = [`${this.#table}_deleted_v1`, Date.now()];
    this.#sql.exec(`DELETE FROM ${places} WHERE at < ?`, now - PLACE_KEPT_MS);
    this.#sql.exec(`INSERT OR REPLACE INTO ${places} SELECT id, seq, ? FROM ${this.#table} WHERE id = ?`, now, id);
    this.#sql.exec(`DELETE FROM ${this.#table} WHERE id = ?`, id);
  }

  /** Like `list`, without the records whose `credential_ids` the key does not all have. */
  listFor(
    allowed: Caller["credentialIds"],
    query: ListingQuery,
    condition = "TRUE",
    ...values: string[]
  ): Listing<Item> {
    return allowed
      ? this.list(query, `${WITHIN_REACH} AND ${condition}`, JSON.stringify(allowed), ...values)
      : this.list(query, condition, ...values);
  }

  /** Newest first. */
  list({ limit, before }: ListingQuery, condition = "TRUE", ...values: string[]): Listing<Item> {
    const place = `SELECT seq FROM ${this.#table} WHERE id = ?1 UNION SELECT seq FROM ${this.#table}_deleted_v1 WHERE id = ?1`;
    const [start] = this.#sql.exec<{ seq: number }>(place, before ?? "");
    if (before && !start) {
      throw new TillerError("invalid_request", "before: this id is not in the list. Start again from the first page.");
    }
    const page = [start?.seq ?? Number.MAX_SAFE_INTEGER, limit + 1];
    const items = this.select(`${condition} AND seq < ? ORDER BY seq DESC LIMIT ?`, ...values, ...page);
    return { items: items.slice(0, limit), has_more: items.length > limit };
  }

  select(condition: string, ...values: (string | number)[]): Item[] {
    const query = `SELECT version, data FROM ${this.#table} WHERE ${condition}`;
    return Array.from(this.#sql.exec<{ version: number; data: string }>(query, ...values), ({ version, data }) => {
      if (version <= FORMAT_VERSION) return JSON.parse(data);
      throw new TillerError("unavailable", "This record was stored by a newer release of Tiller. Deploy that release.");
    });
  }
}
