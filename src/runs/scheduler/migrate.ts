// Brings what release 0.1.0 stored in a Workspace to the present format, once and in one transaction.
import type { RunRequest } from "../../protocol/runs.ts";
import { Collection } from "../../runtime/collection.ts";
import type { AutomationRecord } from "../records.ts";
import { credentialsNamedIn } from "../submit/check-request.ts";
import { DELIVERY_KEPT_MS } from "./deliveries.ts";
import type { Parts } from "./parts.ts";

const FORMAT_KEY = "format";
const FORMAT = 2;

/** Nothing says which credentials such a run used, so it counts as using all that its key could. "*" is in no key's list. */
const RUN_CREDENTIALS = `json(coalesce(json_extract(runs.data, '$.principal.credentialIds'), '["*"]'))`;

/** The tables must exist. */
export function migrateWorkspace(storage: DurableObjectStorage, parts: Parts): void {
  const { kv, sql } = storage;
  if ((kv.get<number>(FORMAT_KEY) ?? 1) >= FORMAT) return;
  storage.transactionSync(() => {
    sql.exec(`
      UPDATE runs SET data = json_set(data, '$.credential_ids', ${RUN_CREDENTIALS});
      UPDATE files SET data = json_set(files.data, '$.credential_ids', ${RUN_CREDENTIALS})
        FROM runs, json_each(runs.data, '$.files') AS file WHERE files.id = json_extract(file.value, '$.id');
      INSERT OR IGNORE INTO deliveries_v1
        SELECT owner, name, json_extract(data, '$'), iif(name GLOB 'body:*', NULL, ${Date.now() + DELIVERY_KEPT_MS}),
          iif(name GLOB 'body:*', 0, NULL) FROM parts WHERE kind = 'delivery';
      DELETE FROM parts WHERE kind = 'delivery'`);
    const automations = new Collection<AutomationRecord>(sql, "automations");
    for (const record of automations.select("TRUE")) {
      const run = parts.get<RunRequest>(record.id, "run");
      if (run) automations.put({ ...record, credential_ids: credentialsNamedIn(run) });
    }
    kv.put(FORMAT_KEY, FORMAT);
  });
}
