import { TillerError } from "../../protocol/errors.ts";
import type { Listing, ListingQuery } from "../../protocol/listing.ts";
import type { RunRequest } from "../../protocol/runs.ts";
import { Collection } from "../../runtime/collection.ts";
import type { SealedRecord } from "../../runtime/reseal.ts";
import { type Automation, type AutomationRecord, secretBinding, type TriggerSource } from "../records.ts";
import type { Parts } from "./parts.ts";

/** Saved runs, and the deliveries that each has taken. */
export class Automations {
  readonly #records: Collection<AutomationRecord>;
  readonly #parts: Parts;

  constructor(sql: SqlStorage, parts: Parts) {
    this.#records = new Collection(sql, "automations");
    this.#parts = parts;
  }

  add({ run, ...record }: Automation): void {
    this.#records.put(record);
    this.#parts.put(record.id, "run", run);
  }

  get(id: string): Automation {
    const record = this.#records.get(id);
    const run = this.#parts.get<RunRequest>(id, "run");
    if (record && run) return { ...record, run };
    throw new TillerError("not_found", "There is no automation with this id. List yours at GET /v1/automations.");
  }

  list(query: ListingQuery): Listing<AutomationRecord> {
    return this.#records.list(query);
  }

  remove(id: string): void {
    this.get(id);
    this.#records.delete(id);
    this.#parts.delete(id);
  }

  runStartedBy({ automationId, deliveryIds }: TriggerSource): string | undefined {
    return deliveryIds.map((id) => this.#parts.get<string>(automationId, "delivery", id)).find(Boolean);
  }

  noteDelivery({ automationId, deliveryIds }: TriggerSource, runId: string): void {
    for (const id of deliveryIds) this.#parts.put(automationId, "delivery", runId, id);
  }

  sealedSecrets(): SealedRecord[] {
    return this.#records.select("TRUE").map((record) => ({
      binding: secretBinding(record),
      read: () => record.sealedSecret,
      write: (sealedSecret) => {
        if (this.#records.get(record.id)) this.#records.put({ ...record, sealedSecret });
      },
    }));
  }
}
