import { LIMITS } from "../../protocol/limits.ts";
import type { BrowserInfo } from "../../protocol/session.ts";
import type { DailyTallies } from "../tally.ts";

/** A row outlasts its session, so that a report that comes late, after an outage, is still counted only once. */
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_CLOSED_LISTED = 1000;

export interface Lease {
  info: BrowserInfo;
  /** The usage that has been added to the account's. */
  days: DailyTallies;
  profileId: string | null;
  /** Requests that the session may make, or has made, and has not reported. */
  reserved: number;
  /** When it lapses unless renewed, or when its session closed. In epoch milliseconds. */
  endsAt: number;
}

type Row = { info: string; days: string; profileId: string | null; reserved: number; endsAt: number };

/** A session that has gone silent is listed as what it will say once it wakes. */
function describe({ info: json, endsAt }: Row): BrowserInfo {
  const info: BrowserInfo = JSON.parse(json);
  if (info.status === "closed" || endsAt > Date.now()) return info;
  const close_reason = endsAt >= Date.parse(info.expires_at) ? "expired" : "browser_lost";
  return { ...info, status: "closed", closed_at: new Date(endsAt).toISOString(), close_reason };
}

/** One row for each session. It holds a slot, a profile and a block of quota for as long as its lease runs. */
export class Leases {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec(`
      CREATE TABLE IF NOT EXISTS leases_v1 (id TEXT PRIMARY KEY, isOpen INTEGER NOT NULL, endsAt INTEGER NOT NULL,
        profileId TEXT, reserved INTEGER NOT NULL, info TEXT NOT NULL, days TEXT NOT NULL) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS leases_v1_end ON leases_v1 (endsAt)`);
  }

  get(id: string): Lease | undefined {
    const [row] = this.#sql.exec<Row>("SELECT * FROM leases_v1 WHERE id = ?", id);
    return row && { ...row, info: JSON.parse(row.info), days: JSON.parse(row.days) };
  }

  put({ info, days, profileId, reserved, endsAt }: Lease): void {
    const values = [info.id, Number(info.status === "active"), endsAt, profileId, reserved];
    const query = "INSERT OR REPLACE INTO leases_v1 VALUES (?, ?, ?, ?, ?, ?, ?)";
    this.#sql.exec(query, ...values, JSON.stringify(info), JSON.stringify(days));
  }

  delete(id: string): void {
    this.#sql.exec("DELETE FROM leases_v1 WHERE id = ?", id);
  }

  prune(): void {
    this.#sql.exec("DELETE FROM leases_v1 WHERE endsAt < ?", Date.now() - KEPT_MS);
  }

  /** What the running leases of all other sessions hold. */
  heldBesides(id: string, profileId: string | null = null): { sessions: number; reserved: number; onProfile: number } {
    const query = `SELECT count(*) AS sessions, total(reserved) AS reserved, total(profileId = ?) AS onProfile
      FROM leases_v1 WHERE endsAt > ? AND isOpen AND id != ?`;
    return this.#sql.exec<ReturnType<Leases["heldBesides"]>>(query, profileId, Date.now(), id).one();
  }

  /** The other sessions that hold a block of quota. */
  holdersBesides(id: string): string[] {
    const query = "SELECT id FROM leases_v1 WHERE endsAt > ? AND isOpen AND reserved > 0 AND id != ?";
    return this.#sql
      .exec<{ id: string }>(query, Date.now(), id)
      .toArray()
      .map((row) => row.id);
  }

  /** The sessions whose objects may still hold something. Their purge can come late, hence the second day. */
  storedIds(): string[] {
    const since = Date.now() - 2 * LIMITS.eventRetentionMs;
    return Array.from(
      this.#sql.exec<{ id: string }>("SELECT id FROM leases_v1 WHERE endsAt > ?", since),
      ({ id }) => id,
    );
  }

  list(): BrowserInfo[] {
    const now = Date.now();
    const running = this.#sql.exec<Row>("SELECT * FROM leases_v1 WHERE endsAt > ?", now).toArray();
    const query = "SELECT * FROM leases_v1 WHERE endsAt BETWEEN ? AND ? ORDER BY endsAt DESC LIMIT ?";
    const ended = this.#sql.exec<Row>(query, now - LIMITS.eventRetentionMs, now, MAX_CLOSED_LISTED).toArray();
    return [...running, ...ended].map(describe);
  }
}
