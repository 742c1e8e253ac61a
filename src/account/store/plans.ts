// The list of an account's plans. The plans themselves are in the cache, which may be Redis and cannot be listed.
import { type Caller, mayReach } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Listing, ListingQuery } from "../../protocol/listing.ts";
import type { PlanInfo } from "../../protocol/plans.ts";
import { Collection, field } from "../../runtime/collection.ts";

const IS_LIVE = `${field("expires_at")} > ?`;

export class Plans {
  readonly #plans: Collection<PlanInfo>;

  constructor(storage: DurableObjectStorage) {
    this.#plans = new Collection(storage.sql, "plans", ["expires_at"]);
  }

  /** Keeps the newest `most`, and returns the ids of those that had to go. */
  note(plan: PlanInfo, most: number): string[] {
    this.#plans.delete(plan.id);
    this.#plans.put(plan);
    const expired = this.#plans.select(`${field("expires_at")} <= ?`, plan.created_at);
    const surplus = this.#plans.select("TRUE ORDER BY seq DESC LIMIT -1 OFFSET ?", most);
    for (const { id } of [...expired, ...surplus]) this.#plans.delete(id);
    return surplus.map(({ id }) => id);
  }

  list(query: ListingQuery, allowed: Caller["credentialIds"]): Listing<PlanInfo> {
    return this.#plans.listFor(allowed, query, IS_LIVE, new Date().toISOString());
  }

  read(id: string, allowed: Caller["credentialIds"]): PlanInfo {
    const [plan] = this.#plans.select(`id = ? AND ${IS_LIVE}`, id, new Date().toISOString());
    if (plan && mayReach(allowed, plan.credential_ids)) return plan;
    throw new TillerError("not_found", "There is no plan with this id. List them at GET /v1/plans.");
  }

  delete(id: string): void {
    this.#plans.delete(id);
  }
}
