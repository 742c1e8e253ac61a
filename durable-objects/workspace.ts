import { DurableObject } from "cloudflare:workers";
import type { FileIndex } from "../src/files/file-index.ts";
import type { FileInfo } from "../src/protocol/files.ts";
import type { Listing, ListingQuery } from "../src/protocol/listing.ts";
import type { RunAccepted, RunInfo, RunListQuery, RunSummary } from "../src/protocol/runs.ts";
import type { RotationCount } from "../src/protocol/vault.ts";
import type {
  Assignment,
  Automation,
  AutomationRecord,
  NewRun,
  Progress,
  TriggerSource,
  Verdict,
} from "../src/runs/records.ts";
import { Automations } from "../src/runs/scheduler/automations.ts";
import { Parts } from "../src/runs/scheduler/parts.ts";
import { RunStore } from "../src/runs/scheduler/run-store.ts";
import { Supervisor } from "../src/runs/scheduler/supervisor.ts";
import type { SchedulerRpc } from "../src/runs/scheduler-stub.ts";
import { Collection } from "../src/runtime/collection.ts";
import type { Env } from "../src/runtime/env.ts";
import { attempt, type Outcome } from "../src/runtime/outcome.ts";
import { type HoldsSealedRecords, reseal } from "../src/runtime/reseal.ts";

/** An account's files, runs and automations. One for each account, named by its id. */
export class Workspace extends DurableObject<Env> implements FileIndex, SchedulerRpc, HoldsSealedRecords {
  readonly #files = new Collection<FileInfo>(this.ctx.storage.sql, "files");
  readonly #parts = new Parts(this.ctx.storage.sql);
  readonly #runs = new RunStore(this.ctx.storage.sql, this.#parts);
  readonly #automations = new Automations(this.ctx.storage.sql, this.#parts);
  readonly #supervisor = new Supervisor(this.ctx, this.env, this.#runs, this.#automations);

  override alarm(): void {
    this.#supervisor.wake();
  }

  addFile(info: FileInfo): void {
    this.#files.put(info);
  }

  getFile(id: string): FileInfo | undefined {
    return this.#files.get(id);
  }

  listFiles(query: ListingQuery): Promise<Outcome<Listing<FileInfo>>> {
    return attempt(() => this.#files.list(query));
  }

  removeFile(id: string): void {
    this.#files.delete(id);
  }

  acceptRun(run: NewRun): Promise<Outcome<RunAccepted>> {
    return attempt(() => this.#supervisor.accept(run), run.id);
  }

  /** Undefined once the run has ended. */
  assignment(id: string): Assignment | undefined {
    const run = this.#runs.find(id);
    const plan = this.#runs.plan(id);
    return run?.session_id && plan ? { ...plan, principal: run.principal, sessionId: run.session_id } : undefined;
  }

  recordProgress(id: string, progress: Progress): Promise<Outcome<boolean>> {
    return attempt(() => this.#runs.record(id, progress), id);
  }

  finishRun(id: string, verdict: Verdict): Promise<Outcome<void>> {
    return attempt(() => this.#supervisor.finish(id, verdict), id);
  }

  describeRun(id: string): Promise<Outcome<RunInfo>> {
    return attempt(() => this.#runs.describe(id));
  }

  listRuns(query: RunListQuery): Promise<Outcome<Listing<RunSummary>>> {
    return attempt(() => this.#runs.list(query));
  }

  removeRun(id: string): Promise<Outcome<void>> {
    return attempt(() => this.#runs.remove(id));
  }

  addAutomation(automation: Automation): void {
    this.#automations.add(automation);
  }

  getAutomation(id: string): Promise<Outcome<Automation>> {
    return attempt(() => this.#automations.get(id));
  }

  listAutomations(query: ListingQuery): Promise<Outcome<Listing<AutomationRecord>>> {
    return attempt(() => this.#automations.list(query));
  }

  removeAutomation(id: string): Promise<Outcome<void>> {
    return attempt(() => this.#automations.remove(id));
  }

  runStartedBy(source: TriggerSource): string | undefined {
    return this.#automations.runStartedBy(source);
  }

  rotateVaultKey(): Promise<RotationCount> {
    return reseal(this.env, [...this.#automations.sealedSecrets(), ...this.#runs.sealedSecrets()]);
  }
}
