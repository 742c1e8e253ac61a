import type { VersionsQuery } from "../../protocol/automations.ts";
import { type Caller, unionOf } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Listing, ListingQuery } from "../../protocol/listing.ts";
import type { RunRequest } from "../../protocol/runs.ts";
import { Collection, field } from "../../runtime/collection.ts";
import type { SealedRecord } from "../../runtime/reseal.ts";
import {
  type Automation,
  type AutomationRecord,
  type AutomationUpdate,
  type LearnedScript,
  type ListedAutomation,
  type ScheduleState,
  secretBinding,
} from "../records.ts";
import { toListed } from "../submit/run-inputs.ts";
import { nextTick } from "./cron.ts";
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
    this.#records = new Collection(sql, "automations", ["dueAt"]);
    this.#parts = parts;
    this.deliveries = new Deliveries(sql);
  }

  add({ run, ...record }: Automation): void {
    this.#records.put(record);
    this.#parts.put(record.id, "run", run);
    this.#restartSchedule(record.id, false);
  }

  find(id: string): AutomationRecord | undefined {
    return this.#records.get(id);
  }

  /** Soonest first. */
  dueBy(time: number, limit: number): AutomationRecord[] {
    return this.#records.select(`${field("dueAt")} <= ? ORDER BY ${field("dueAt")} LIMIT ?`, time, limit);
  }

  setTiming(id: string, timing: ScheduleState | undefined, dueAt = timing?.nextAt): void {
    const record = this.find(id);
    if (record) this.#records.put({ ...record, timing, dueAt });
  }

  /** What `notify` compares the next run's output with. */
  baseline(id: string): { value: unknown } | undefined {
    return this.#parts.get(id, "baseline");
  }

  setBaseline(id: string, value: unknown): void {
    this.#parts.put(id, "baseline", { value });
  }

  #restartSchedule(id: string, isPaused: boolean): void {
    const { schedule, timing } = this.get(id);
    const next = isPaused
      ? { pausedBecause: "It was paused by a change." }
      : { nextAt: schedule ? nextTick(schedule, Date.now()) : undefined };
    this.setTiming(id, schedule ? { ...next, failures: 0, ticks: timing?.ticks ?? [] } : undefined);
  }

  get(id: string): Automation {
    const record = this.#records.get(id);
    const run = this.#parts.get<RunRequest>(id, "run");
    if (record && run) return { version: 1, ...record, run, learned: this.#parts.get(id, "learned") };
    throw unknownAutomation();
  }

  /** The version that it replaces is kept. What a goal has learned goes with the run that it was learned for. */
  update(id: string, { version, run, paused, ...change }: AutomationUpdate): Automation {
    const { learned: _, run: oldRun, ...old } = this.get(id);
    if (version !== old.version)
      throw new TillerError(
        "conflict",
        `The automation is at version ${old.version} by now. Read it, and change it again.`,
      );
    this.#parts.put(id, "version", { ...old, run: oldRun, sealedSecret: "", timing: undefined }, String(version));
    const credential_ids = unionOf(old.credential_ids, change.credential_ids);
    this.#records.put({
      ...old,
      ...change,
      credential_ids,
      version: version + 1,
      updated_at: new Date().toISOString(),
    });
    if (run && JSON.stringify(run) !== JSON.stringify(oldRun)) {
      this.#parts.put(id, "run", run);
      this.#parts.delete(id, "learned");
    }
    const differs = (name: "schedule" | "notify"): boolean =>
      name in change && JSON.stringify(change[name]) !== JSON.stringify(old[name]);
    if (differs("notify")) this.#parts.delete(id, "baseline");
    if (differs("schedule") || paused !== undefined) this.#restartSchedule(id, paused ?? false);
    return this.get(id);
  }

  version(id: string, version: number): Automation {
    const current = this.get(id);
    const found = version === current.version ? current : this.#parts.get<Automation>(id, "version", String(version));
    if (found) return found;
    throw new TillerError("not_found", `The automation has versions 1 to ${current.version}.`);
  }

  /** Newest first. */
  versions(id: string, { limit, before = Number.POSITIVE_INFINITY }: VersionsQuery): Listing<ListedAutomation> {
    const newest = Math.min(this.get(id).version, before - 1);
    const items = Array.from({ length: Math.min(limit, newest) }, (_, at) => toListed(this.version(id, newest - at)));
    return { items, has_more: newest > limit };
  }

  /** Nothing is kept if the automation has changed or gone since the run began. */
  learn(id: string, version: number, learned: LearnedScript | undefined): void {
    const record = this.#records.get(id);
    if (learned && record && (record.version ?? 1) === version) this.#parts.put(id, "learned", learned);
  }

  list(query: ListingQuery, allowed: Caller["credentialIds"]): Listing<ListedAutomation> {
    const { items, has_more } = this.#records.listFor(allowed, query);
    return { items: items.map(({ id }) => toListed(this.get(id))), has_more };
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
