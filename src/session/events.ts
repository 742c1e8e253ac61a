import type { SessionEvent } from "../protocol/session.ts";

const PAGE_SIZE = 500;
const MOST_EVENTS = 20_000;

export class Events {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec("CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, event TEXT)");
  }

  add(type: string, fields: Record<string, unknown>): void {
    const event = JSON.stringify({ ...fields, type, at: new Date().toISOString() });
    const { seq } = this.#sql.exec<{ seq: number }>("INSERT INTO events (event) VALUES (?) RETURNING seq", event).one();
    if (seq % PAGE_SIZE === 0) this.#sql.exec("DELETE FROM events WHERE seq <= ?", seq - MOST_EVENTS);
  }

  after(seq: number): SessionEvent[] {
    const rows = this.#sql.exec<{ seq: number; event: string }>(
      "SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?",
      seq,
      PAGE_SIZE,
    );
    return rows.toArray().map((row) => ({ seq: row.seq, ...JSON.parse(row.event) }));
  }
}
