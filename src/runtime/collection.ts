import { TillerError } from "../protocol/errors.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";

/** Of a record, and of the parts that belong to it. */
const FORMAT_VERSION = 1;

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
      seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, data TEXT NOT NULL)`);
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
    this.#sql.exec(`DELETE FROM ${this.#table} WHERE id = ?`, id);
  }

  /** Newest first. */
  list({ limit, before }: ListingQuery, condition = "TRUE", ...values: string[]): Listing<Item> {
    const [start] = this.#sql.exec<{ seq: number }>(`SELECT seq FROM ${this.#table} WHERE id = ?`, before ?? "");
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
