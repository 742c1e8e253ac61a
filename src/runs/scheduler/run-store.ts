import type { Caller } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Listing } from "../../protocol/listing.ts";
import type { Observation } from "../../protocol/observation.ts";
import { pageAddress } from "../../protocol/page-address.ts";
import {
  type CallbackState,
  type OutputChanges,
  type RunInfo,
  type RunListQuery,
  type RunStep,
  type RunSummary,
  runSummary,
  type StepTrace,
} from "../../protocol/runs.ts";
import type { BrowserInfo } from "../../protocol/session.ts";
import { Collection, field } from "../../runtime/collection.ts";
import type { SealedRecord } from "../../runtime/reseal.ts";
import {
  type LearnedScript,
  type NewRun,
  type Progress,
  type RunExample,
  type RunPlan,
  type RunRecord,
  secretBinding,
  type Verdict,
} from "../records.ts";
import type { Parts } from "./parts.ts";

const MIB = 1024 * 1024;
const MAX_WARNINGS = 100;

interface KeptResult {
  name: string;
  inList: boolean;
  value: unknown;
}

export function unknownRun(): TillerError {
  return new TillerError("not_found", "There is no run with this id. List yours at GET /v1/runs.");
}

/** That of its open question, and once it has ended its own. */
export function owedCallback(run: RunRecord): CallbackState | undefined {
  const callback = run.verdict ? run.callback : run.question?.callback;
  return callback?.next_attempt_at ? callback : undefined;
}

function dueAt(run: RunRecord): number | undefined {
  if (run.status === "queued" && !run.verdict) return run.expiresAt;
  const callbackAt = owedCallback(run)?.next_attempt_at;
  const times = [
    ...(run.browserReleased ? [] : [run.checkAt]),
    ...(run.verdict ? [] : [run.expiresAt]),
    ...(callbackAt ? [Date.parse(callbackAt)] : []),
  ];
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** Sorts as a number would. */
function stepName(index: number): string {
  return String(index).padStart(3, "0");
}

function jsonBytes(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** Runs with their steps and results. Every method is synchronous, and so a transaction. */
export class RunStore {
  readonly #records: Collection<RunRecord>;
  readonly #parts: Parts;

  constructor(sql: SqlStorage, parts: Parts) {
    this.#records = new Collection(sql, "runs", ["status", "dueAt", "finished_at", "automation_id"]);
    this.#parts = parts;
  }

  add({ id, principal, plan, credentialIds, sealedCallbackSecret, trigger }: NewRun, learned?: LearnedScript): void {
    const { request } = plan;
    const now = Date.now();
    this.#parts.put(id, "plan", { ...plan, learned });
    this.#put({
      id,
      status: "queued",
      session_id: null,
      automation_id: trigger?.automationId ?? null,
      isScheduled: trigger?.isScheduled,
      automation_version: trigger?.version,
      created_at: new Date(now).toISOString(),
      started_at: null,
      finished_at: null,
      files: [],
      error: null,
      warnings: [],
      usage: { steps: 0, browser_seconds: 0, inference_calls: 0, input_tokens: 0, output_tokens: 0 },
      callback: request.callback_url ? { url: request.callback_url, state: "pending", attempts: 0 } : null,
      principal,
      credential_ids: credentialIds,
      ownsBrowser: !request.session_id,
      profile: request.profile,
      timeoutMs: request.timeout_seconds * 1000,
      expiresAt: now + request.queue_timeout_seconds * 1000,
      checkAt: now,
      sealedCallbackSecret,
    });
  }

  find(id: string): RunRecord | undefined {
    return this.#records.get(id);
  }

  get(id: string): RunRecord {
    const run = this.find(id);
    if (run) return run;
    throw unknownRun();
  }

  update(id: string, changes: Partial<RunRecord>): RunRecord {
    return this.#put({ ...this.get(id), ...changes });
  }

  /** Gone once the run has ended. */
  plan(id: string): (RunPlan & { learned?: LearnedScript }) | undefined {
    return this.#parts.get(id, "plan");
  }

  /** Oldest first. */
  queued(): RunRecord[] {
    return this.#records.select(`${field("status")} = 'queued' AND ${field("verdict")} IS NULL ORDER BY seq`);
  }

  unfinishedOf(automationId: string): RunRecord | undefined {
    const isUnfinished = `${field("status")} IN ('queued', 'running', 'waiting')`;
    // The plus keeps SQLite from going through all the automation's past runs.
    return this.#records.select(`${isUnfinished} AND +${field("automation_id")} = ? LIMIT 1`, automationId)[0];
  }

  /** Soonest first. */
  dueBy(time: number, limit: number): RunRecord[] {
    return this.#records.select(`${field("dueAt")} <= ? ORDER BY ${field("dueAt")} LIMIT ?`, time, limit);
  }

  /** The runs that ended longest ago and owe nothing, such as a callback. */
  oldestEnded(limit: number): RunRecord[] {
    const ended = field("finished_at");
    // The plus keeps SQLite from choosing the index on dueAt, and sorting every run.
    return this.#records.select(`${ended} > '' AND +${field("dueAt")} IS NULL ORDER BY ${ended} LIMIT ?`, limit);
  }

  /** Any of the runs. */
  some(limit: number): RunRecord[] {
    return this.#records.select("TRUE LIMIT ?", limit);
  }

  /** False if the run has ended, and nothing more may be done for it. Recording a step again changes nothing. */
  record(id: string, { step, result, keep, observation, files = [], inference, warning, trace }: Progress): boolean {
    const run = this.get(id);
    if (run.verdict) return false;
    if (step) {
      const name = stepName(step.index);
      if ((this.#parts.get<RunStep>(id, "step", name)?.status ?? "running") !== "running") return true;
      if (result !== undefined) this.#keepResult(id, name, result, keep);
      this.#parts.put(id, "step", step, name);
      if (trace) this.#parts.put(id, "trace", trace, name);
      if (trace?.screenshot) run.screenshots = [...(run.screenshots ?? []), trace.screenshot];
      run.usage.steps = step.index + 1;
      run.url = pageAddress(step.url) ?? run.url;
    }
    if (observation && jsonBytes(observation) <= MIB) this.#parts.put(id, "observation", observation);
    run.files.push(...files.filter((file) => !run.files.some((known) => known.id === file.id)));
    if (warning && !run.warnings.includes(warning) && run.warnings.length < MAX_WARNINGS) run.warnings.push(warning);
    run.usage.inference_calls += inference?.calls ?? 0;
    run.usage.input_tokens += inference?.inputTokens ?? 0;
    run.usage.output_tokens += inference?.outputTokens ?? 0;
    this.#put(run);
    return true;
  }

  /** Makes the verdict the run's status, and its callback due. A browser of its own is billed from its launch. */
  publish(id: string, verdict: Verdict, browser?: BrowserInfo): void {
    const run = this.get(id);
    if (run.finished_at) return;
    const now = new Date();
    const [from, to] = [browser?.created_at ?? run.started_at, browser?.closed_at ?? now.toISOString()];
    const seconds = from ? (Date.parse(to) - Date.parse(from)) / 1000 : 0;
    this.update(id, {
      status: verdict.status,
      error: verdict.status === "failed" ? verdict.error : null,
      finished_at: now.toISOString(),
      waiting: undefined,
      question: undefined,
      usage: { ...run.usage, browser_seconds: seconds },
      callback: run.callback && { ...run.callback, next_attempt_at: now.toISOString() },
    });
    this.#parts.delete(id, "plan");
    if (verdict.status !== "failed") this.#parts.delete(id, "observation");
    if (verdict.status !== "succeeded") this.#parts.delete(id, "example");
  }

  keepChanges(id: string, changes: OutputChanges): void {
    this.#parts.put(id, "changes", changes);
  }

  keepExample(id: string, example: RunExample): void {
    if (!this.get(id).verdict && jsonBytes(example) <= MIB) this.#parts.put(id, "example", example);
  }

  example(id: string): RunExample {
    const { status } = this.get(id);
    const example = this.#parts.get<RunExample>(id, "example");
    if (status === "succeeded" && example) return example;
    const why =
      status === "succeeded" ? "kept no record of its steps: it is too large, or older than recording" : `is ${status}`;
    throw new TillerError("conflict", `Only a run that succeeded can become a script, and this one ${why}.`);
  }

  trace(id: string): StepTrace[] {
    return this.describe(id).steps.map(({ messages = [], requests = [], ...step }) => ({
      ...step,
      messages,
      requests,
      tree_diff: "",
      screenshot: null,
      ...this.#parts.get<Progress["trace"]>(id, "trace", stepName(step.index)),
    }));
  }

  describe(id: string): RunInfo {
    const run = this.get(id);
    const kept = Map.groupBy(this.#parts.all<KeptResult>(id, "result"), ({ name }) => name);
    const outputs = Array.from(kept, ([name, results]) => {
      const values = results.map(({ value }) => value);
      return [name, results[0]?.inList ? values : values[0]];
    });
    return {
      ...runSummary.parse(run),
      steps: this.#parts
        .all<RunStep>(id, "step")
        .map((step) => (run.finished_at && step.status === "running" ? { ...step, status: "interrupted" } : step)),
      output: this.#parts.get(id, "output") ?? null,
      outputs: Object.fromEntries(outputs),
      changes: this.#parts.get(id, "changes"),
      last_observation: run.status === "failed" ? this.#parts.get<Observation>(id, "observation") : undefined,
    };
  }

  list({ status, automation_id, ...page }: RunListQuery, allowed: Caller["credentialIds"]): Listing<RunSummary> {
    const filters = Object.entries({ status, automation_id }).filter(([, value]) => value) as [string, string][];
    const condition = ["TRUE", ...filters.map(([name]) => `${field(name)} = ?`)].join(" AND ");
    const { items, has_more } = this.#records.listFor(allowed, page, condition, ...filters.map(([, value]) => value));
    return { items: items.map((run) => runSummary.parse(run)), has_more };
  }

  drop(id: string): void {
    this.#records.delete(id);
    this.#parts.delete(id);
  }

  sealedSecrets(): SealedRecord[] {
    return this.#records.select(`${field("sealedCallbackSecret")} IS NOT NULL`).map((run) => ({
      binding: secretBinding(run),
      read: () => run.sealedCallbackSecret ?? "",
      write: (sealedCallbackSecret) => {
        if (this.find(run.id)?.sealedCallbackSecret) this.update(run.id, { sealedCallbackSecret });
      },
    }));
  }

  #keepResult(id: string, name: string, value: unknown, keep: Progress["keep"]): void {
    const bytes = jsonBytes(value);
    if (bytes > MIB || (keep && this.#parts.bytes(id, "result") + bytes > 8 * MIB)) {
      throw new TillerError("too_large", "A step's result may hold 1 MiB, and a run's outputs 8 MiB. Extract less.");
    }
    this.#parts.put(id, "output", value);
    if (keep) this.#parts.put(id, "result", { ...keep, value } satisfies KeptResult, name);
  }

  #put(run: RunRecord): RunRecord {
    const record = { ...run, dueAt: dueAt(run) };
    this.#records.put(record);
    return record;
  }
}
