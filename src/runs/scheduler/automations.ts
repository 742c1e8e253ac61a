import { type Caller, unionOf } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Listing, ListingQuery } from "../../protocol/listing.ts";
import type { RunRequest } from "../../protocol/runs.ts";
import { Collection } from "../../runtime/collection.ts";
import type { SealedRecord } from "../../runtime/reseal.ts";
import { type Automation, type AutomationRecord, secretBinding } from "../records.ts";
import { Deliveries } from "./deliveries.ts";
import type { Parts } from "./parts.ts";

export function unknownAutomation(): TillerError {
  return new TillerError("not_found", "There is no automation with this id. List yours at GET /v1/automations.");
}

/** Saved runs, and the deliveries that each has taken. */
export class Automations {
  readonly deliveries: Deliveries;
  readonly #records: Collection<AutomationRecord>;
  readonly #parts: Parts;

  constructor(sql: SqlStorage, parts: Parts) {
    this.#records = new Collection(sql, "automations");
    this.#parts = parts;
    this.deliveries = new Deliveries(sql);
  }

  add({ run, ...record }: Automation): void {
    this.#records.put(record);
    this.#parts.put(record.id, "run", run);
  }

  get(id: string): Automation {
    const record = this.#records.get(id);
    const run = this.#parts.get<RunRequest>(id, "run");
    if (record && run) return { ...record, run };
    throw unknownAutomation();
  }

  list(query: ListingQuery, allowed: Caller["credentialIds"]): Listing<AutomationRecord> {
    return this.#records.listFor(allowed, query);
  }

  remove(id: string): void {
    this.get(id);
    this.#records.delete(id);
    this.#parts.delete(id);
    this.deliveries.forgetAutomation(id);
  }

  /** Its profile or its borrowed browser may have been signed in since it was saved. */
  noteCredentials(id: string, credentialIds: readonly string[] | undefined): void {
    const record = this.#records.get(id);
    if (record) this.#records.put({ ...record, credential_ids: unionOf(record.credential_ids, credentialIds) });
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
