import type { StorageLimits } from "../protocol/accounts.ts";
import type { VersionsQuery } from "../protocol/automations.ts";
import type { Caller } from "../protocol/caller.ts";
import type { Example } from "../protocol/journal.ts";
import type { Listing, ListingQuery } from "../protocol/listing.ts";
import type { RunAccepted, RunInfo, RunListQuery, RunSummary, StepTrace } from "../protocol/runs.ts";
import type { Question, ResumeRequest } from "../protocol/waiting.ts";
import type { EnvWith, Stub } from "../runtime/env.ts";
import type { Outcome } from "../runtime/outcome.ts";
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
} from "./records.ts";

/** The part of the Workspace object that keeps an account's runs and automations. */
export interface SchedulerRpc {
  acceptRun(run: NewRun): Promise<Outcome<RunAccepted>>;
  assignment(id: string): Assignment | undefined;
  recordProgress(id: string, progress: Progress): Promise<Outcome<boolean>>;
  finishRun(id: string, verdict: Verdict, example?: Example): Promise<Outcome<void>>;
  /** Waits so long for a run that is under way. */
  describeRun(id: string, waitMs?: number): Promise<Outcome<RunInfo>>;
  /** False if the run has ended. */
  askQuestion(id: string, number: number, question: Question, waitSeconds: number): Promise<Outcome<boolean>>;
  questionBehind(id: string, token: string): Promise<Outcome<Asked>>;
  resumeRun(id: string, answer: ResumeRequest, token?: string): Promise<Outcome<RunAccepted>>;
  takeAnswer(id: string, number: number): Promise<Outcome<TakenAnswer | undefined>>;
  traceRun(id: string): Promise<Outcome<StepTrace[]>>;
  exampleOfRun(id: string): Promise<Outcome<RunExample>>;
  credentialsOfRun(id: string): Promise<Outcome<string[] | undefined>>;
  listRuns(query: RunListQuery, allowed: Caller["credentialIds"]): Promise<Outcome<Listing<RunSummary>>>;
  removeRun(id: string): Promise<Outcome<void>>;
  addAutomation(automation: Automation): Promise<Outcome<Automation>>;
  getAutomation(id: string, version?: number): Promise<Outcome<Automation>>;
  updateAutomation(id: string, update: AutomationUpdate): Promise<Outcome<Automation>>;
  listVersions(id: string, query: VersionsQuery): Promise<Outcome<Listing<ListedAutomation>>>;
  listAutomations(query: ListingQuery, allowed: Caller["credentialIds"]): Promise<Outcome<Listing<ListedAutomation>>>;
  removeAutomation(id: string): Promise<Outcome<void>>;
  runStartedBy(source: TriggerSource): string | undefined;
  setLimits(limits: StorageLimits): void;
  erase(accountId: string): Promise<Outcome<void>>;
}

export function schedulerOf(env: EnvWith<"WORKSPACES">, accountId: string): Stub<SchedulerRpc> {
  return env.WORKSPACES.getByName(accountId) as unknown as Stub<SchedulerRpc>;
}

/** How a trigger URL names the object. The runtime refuses a made-up address, so a stranger can create no objects. */
export function schedulerAddress(env: EnvWith<"WORKSPACES">, accountId: string): string {
  return env.WORKSPACES.idFromName(accountId).toString();
}

export function schedulerAt(env: EnvWith<"WORKSPACES">, address: string): Stub<SchedulerRpc> | undefined {
  try {
    return env.WORKSPACES.get(env.WORKSPACES.idFromString(address)) as unknown as Stub<SchedulerRpc>;
  } catch {
    return undefined;
  }
}
