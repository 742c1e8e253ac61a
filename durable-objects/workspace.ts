import { DurableObject } from "cloudflare:workers";
import { type ExtractorRpc, ExtractorStore, type Part } from "../src/extractors/store.ts";
import type { FileIndex } from "../src/files/file-index.ts";
import { FileStore } from "../src/files/file-store.ts";
import type { StorageLimits } from "../src/protocol/accounts.ts";
import type { VersionsQuery } from "../src/protocol/automations.ts";
import type { Caller } from "../src/protocol/caller.ts";
import type { ExtractorSummary } from "../src/protocol/extractors.ts";
import type { FileInfo } from "../src/protocol/files.ts";
import type { Example } from "../src/protocol/journal.ts";
import type { Listing, ListingQuery } from "../src/protocol/listing.ts";
import type { RunAccepted, RunInfo, RunListQuery, RunSummary, StepTrace } from "../src/protocol/runs.ts";
import type { RotationCount } from "../src/protocol/vault.ts";
import type { Question, ResumeRequest } from "../src/protocol/waiting.ts";
import type {
  Asked,
  Assignment,
  Automation,
  AutomationUpdate,
  ListedAutomation,
  NewRun,
  Progress,
  RunExample,
  TakenAnswer,
  TriggerSource,
  Verdict,
} from "../src/runs/records.ts";
import { Automations } from "../src/runs/scheduler/automations.ts";
import { migrateWorkspace } from "../src/runs/scheduler/migrate.ts";
import { Parts } from "../src/runs/scheduler/parts.ts";
import { Retention } from "../src/runs/scheduler/retention.ts";
import { RunStore } from "../src/runs/scheduler/run-store.ts";
import { Supervisor } from "../src/runs/scheduler/supervisor.ts";
import type { SchedulerRpc } from "../src/runs/scheduler-stub.ts";
import type { Env } from "../src/runtime/env.ts";
import { attempt, type Outcome } from "../src/runtime/outcome.ts";
import { type HoldsSealedRecords, reseal } from "../src/runtime/reseal.ts";

/** An account's files, extractors, runs and automations. One for each account, named by its id. */
export class Workspace extends DurableObject<Env> implements FileIndex, ExtractorRpc, SchedulerRpc, HoldsSealedRecords {
  readonly #files = new FileStore(this.ctx.storage);
  readonly #extractors = new ExtractorStore(this.ctx.storage);
  readonly #parts = new Parts(this.ctx.storage.sql);
  readonly #runs = new RunStore(this.ctx.storage.sql, this.#parts);
  readonly #automations = new Automations(this.ctx.storage.sql, this.#parts);
  readonly #retention = new Retention(this.env, this.ctx.storage, this.#runs, this.#files);
  readonly #supervisor = new Supervisor(this.ctx, this.env, this.#runs, this.#automations, this.#retention);

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrateWorkspace(ctx.storage, this.#parts);
  }

  override alarm(): void {
    this.#supervisor.wake();
  }

  setLimits(limits: StorageLimits): void {
    this.#retention.limits = limits;
    this.#supervisor.wake();
  }

  erase(accountId: string): Promise<Outcome<void>> {
    return attempt(() => this.#retention.erase(accountId));
  }

  addFile(info: FileInfo): Promise<Outcome<void>> {
    return attempt(() => {
      this.#retention.requireAccount();
      this.#files.add(info, this.#retention.limits.storage_bytes);
    });
  }

  getFile(id: string): FileInfo | undefined {
    return this.#files.get(id);
  }

  listFiles(query: ListingQuery, allowed: Caller["credentialIds"]): Promise<Outcome<Listing<FileInfo>>> {
    return attempt(() => this.#files.list(query, allowed));
  }

  removeFile(id: string): void {
    this.#files.remove(id);
  }

  storedBytes(): number {
    return this.#files.bytes;
  }

  putExtractor(summary: ExtractorSummary, parts: Record<Part, string>, replaces?: string): Promise<Outcome<void>> {
    return attempt(() => {
      this.#retention.requireAccount();
      this.#extractors.put(summary, parts, replaces);
    });
  }

  extractorPart(id: string, part: Part, allowed: Caller["credentialIds"]): Promise<Outcome<string>> {
    return attempt(() => this.#extractors.part(id, part, allowed));
  }

  listExtractors(query: ListingQuery, allowed: Caller["credentialIds"]): Promise<Outcome<Listing<ExtractorSummary>>> {
    return attempt(() => this.#extractors.list(query, allowed));
  }

  removeExtractor(id: string, allowed: Caller["credentialIds"]): Promise<Outcome<void>> {
    return attempt(() => this.#extractors.remove(id, allowed));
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

  finishRun(id: string, verdict: Verdict, example?: Example): Promise<Outcome<void>> {
    // A run does not fail for want of its record.
    if (example) void attempt(() => this.#supervisor.keepExample(id, example), id);
    return attempt(() => this.#supervisor.finish(id, verdict), id);
  }

  describeRun(id: string, waitMs = 0): Promise<Outcome<RunInfo>> {
    return attempt(() => this.#supervisor.describe(id, waitMs));
  }

  askQuestion(id: string, number: number, question: Question, waitSeconds: number): Promise<Outcome<boolean>> {
    return attempt(() => this.#supervisor.ask(id, number, question, waitSeconds), id);
  }

  questionBehind(id: string, token: string): Promise<Outcome<Asked>> {
    return attempt(async () => {
      const { session_id, principal, waiting, automation_id } = await this.#supervisor.questions.behind(id, token);
      const automation = this.#automations.find(automation_id ?? "")?.name;
      return { runId: id, sessionId: session_id ?? "", principal, waiting: waiting as Asked["waiting"], automation };
    });
  }

  resumeRun(id: string, answer: ResumeRequest, token?: string): Promise<Outcome<RunAccepted>> {
    return attempt(() => this.#supervisor.resume(id, answer, token), id);
  }

  takeAnswer(id: string, number: number): Promise<Outcome<TakenAnswer | undefined>> {
    return attempt(() => this.#supervisor.questions.take(id, number), id);
  }

  traceRun(id: string): Promise<Outcome<StepTrace[]>> {
    return attempt(() => this.#runs.trace(id));
  }

  exampleOfRun(id: string): Promise<Outcome<RunExample>> {
    return attempt(() => this.#runs.example(id));
  }

  credentialsOfRun(id: string): Promise<Outcome<string[] | undefined>> {
    return attempt(() => this.#runs.get(id).credential_ids);
  }

  listRuns(query: RunListQuery, allowed: Caller["credentialIds"]): Promise<Outcome<Listing<RunSummary>>> {
    return attempt(() => this.#runs.list(query, allowed));
  }

  removeRun(id: string): Promise<Outcome<void>> {
    return attempt(() => this.#retention.removeRun(id));
  }

  addAutomation(automation: Automation): Promise<Outcome<Automation>> {
    return attempt(() => {
      this.#retention.requireAccount();
      this.#automations.add(automation);
      this.#supervisor.wake();
      return this.#automations.get(automation.id);
    });
  }

  getAutomation(id: string, version?: number): Promise<Outcome<Automation>> {
    return attempt(() => (version ? this.#automations.version(id, version) : this.#automations.get(id)));
  }

  updateAutomation(id: string, update: AutomationUpdate): Promise<Outcome<Automation>> {
    return attempt(() => {
      const updated = this.#automations.update(id, update);
      this.#supervisor.wake();
      return updated;
    });
  }

  listVersions(id: string, query: VersionsQuery): Promise<Outcome<Listing<ListedAutomation>>> {
    return attempt(() => this.#automations.versions(id, query));
  }

  listAutomations(query: ListingQuery, allowed: Caller["credentialIds"]): Promise<Outcome<Listing<ListedAutomation>>> {
    return attempt(() => this.#automations.list(query, allowed));
  }

  removeAutomation(id: string): Promise<Outcome<void>> {
    return attempt(() => this.#automations.remove(id));
  }

  runStartedBy(source: TriggerSource): string | undefined {
    return this.#automations.deliveries.runStartedBy(source);
  }

  rotateVaultKey(): Promise<RotationCount> {
    return reseal(this.env, [...this.#automations.sealedSecrets(), ...this.#runs.sealedSecrets()]);
  }
}
