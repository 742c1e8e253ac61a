import type { TriggerSource } from "../records.ts";

/** Far longer than any sender goes on retrying. */
export const DELIVERY_KEPT_MS = 30 * 24 * 60 * 60 * 1000;
/** GitHub's signature has no date, so a body's hash does not expire. Each automation keeps this many of the newest. */
const PAYLOADS_KEPT = 100_000;

/** Which run each delivery to a trigger has started. */
export class Deliveries {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    // An id has `expiresAt`. A payload has `number`, which counts the automation's payloads.
    sql.exec(`
      CREATE TABLE IF NOT EXISTS deliveries_v1 (automation TEXT NOT NULL, id TEXT NOT NULL, run TEXT NOT NULL,
        expiresAt INTEGER, number INTEGER, PRIMARY KEY (automation, id)) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS deliveries_v1_run ON deliveries_v1 (run);
      CREATE INDEX IF NOT EXISTS deliveries_v1_expiry ON deliveries_v1 (expiresAt);
      CREATE INDEX IF NOT EXISTS deliveries_v1_number ON deliveries_v1 (automation, number)`);
  }

  runStartedBy({ automationId, deliveryIds, payloadId }: TriggerSource): string | undefined {
    const query = `SELECT run FROM deliveries_v1 WHERE automation = ? AND id IN (SELECT value FROM json_each(?))
      AND (expiresAt IS NULL OR expiresAt > ?)`;
    const ids = JSON.stringify([...deliveryIds, payloadId]);
    return this.#sql.exec<{ run: string }>(query, automationId, ids, Date.now()).toArray()[0]?.run;
  }

  note({ automationId, deliveryIds, payloadId }: TriggerSource, runId: string): void {
    const [sql, now] = [this.#sql, Date.now()];
    const insert = "INSERT OR REPLACE INTO deliveries_v1 VALUES (?, ?, ?, ?, ?)";
    sql.exec("DELETE FROM deliveries_v1 WHERE expiresAt <= ?", now);
    for (const id of deliveryIds) sql.exec(insert, automationId, id, runId, now + DELIVERY_KEPT_MS, null);
    if (!payloadId) return;
    const next = "SELECT coalesce(max(number), 0) + 1 AS number FROM deliveries_v1 WHERE automation = ?";
    const { number } = sql.exec<{ number: number }>(next, automationId).one();
    sql.exec(insert, automationId, payloadId, runId, null, number);
    sql.exec("DELETE FROM deliveries_v1 WHERE automation = ? AND number <= ?", automationId, number - PAYLOADS_KEPT);
  }

  forgetRun(runId: string): void {
    this.#sql.exec("DELETE FROM deliveries_v1 WHERE run = ?", runId);
  }

  forgetAutomation(id: string): void {
    this.#sql.exec("DELETE FROM deliveries_v1 WHERE automation = ?", id);
  }
}
