// What the Workspace object stores of runs and automations. Later releases must read these shapes.

import type { AutomationInput, Notify, Schedule, ScheduleTick, TriggerAuth } from "../protocol/automations.ts";
import type { Caller } from "../protocol/caller.ts";
import type { Example } from "../protocol/journal.ts";
import type { Observation } from "../protocol/observation.ts";
import type { CallbackState, RunError, RunFile, RunRequest, RunStep, RunSummary, StepTrace } from "../protocol/runs.ts";
import type { ScriptItem } from "../protocol/script.ts";
import type { Variables } from "../protocol/verbs.ts";
import type { Waiting } from "../protocol/waiting.ts";
import type { InferenceUsage } from "../session/operation.ts";

/** The key on whose behalf a run works. */
export type Principal = Pick<Caller, "accountId" | "keyId" | "scopes" | "credentialIds" | "origin">;

/** The values that a run's templates use, by their whole dotted names. */
export type RunVariables = Record<string, string>;

export interface RunPlan {
  request: Omit<RunRequest, "variables">;
  variables: RunVariables;
}

/** What the Workflow works from. */
export interface Assignment extends RunPlan {
  principal: Principal;
  sessionId: string;
  learned?: LearnedScript;
}

/** What an earlier run of the same goal did, as far as it holds for any values. */
export interface LearnedScript {
  script: ScriptItem[];
  /** It does the whole job and proves it, so no model need look. */
  isWhole: boolean;
}

/** What a run that succeeded keeps, for a script to be made of. */
export interface RunExample extends Example {
  variables: Variables;
}

export type Verdict = { status: "succeeded" | "cancelled" } | { status: "failed"; error: RunError };

export interface TakenAnswer {
  sealedValue?: string;
  isDeclined: boolean;
  /** The origin that the person was told of. */
  site: string;
}

/** The last question that a run has asked. */
export interface OpenQuestion {
  number: number;
  token: string;
  site: string;
  /** What was left of the run's time, which stands still meanwhile. */
  leftMs: number;
  callback: CallbackState | null;
  answer?: Omit<TakenAnswer, "site">;
  isTaken?: boolean;
}

/** What the holder of a resume_url may learn. */
export interface Asked {
  runId: string;
  sessionId: string;
  principal: Principal;
  waiting: Waiting;
  automation?: string;
}

export interface ScheduleState {
  /** Absent while it is paused. */
  nextAt?: number;
  pausedBecause?: string;
  /** Scheduled runs that have failed in a row. */
  failures: number;
  ticks: ScheduleTick[];
}

export interface RunRecord extends RunSummary {
  principal: Principal;
  /** Those that it names, and those behind its browser and files. Only a key that has them all reaches it. */
  credential_ids?: string[];
  /** The browser is the run's own, and closes with it. */
  ownsBrowser: boolean;
  profile?: string;
  /** The files that hold its trace's pictures, which go with it. */
  screenshots?: string[];
  isScheduled?: boolean;
  question?: OpenQuestion;
  timeoutMs: number;
  /** The id under which a browser is being opened, stored first so that a restart opens no second one. */
  openingId?: string;
  /** Why it is still queued. */
  waitingFor?: string;
  /** The end of the wait in the queue, and after that the deadline. Epoch milliseconds, like the other times here. */
  expiresAt: number;
  workflowStarted?: boolean;
  /** The first one stands. It becomes the status once the browser has been let go. */
  verdict?: Verdict;
  browserReleased?: boolean;
  checkAt: number;
  /** When the supervisor next has something to do for this run. */
  dueAt?: number;
  /** Dropped once the callback is delivered or given up. */
  sealedCallbackSecret?: string;
}

/** Each of `deliveryIds` starts one run of the automation at most. */
export interface TriggerSource {
  automationId: string;
  version: number;
  isScheduled?: boolean;
  deliveryIds: string[];
  /** The hash of the body, if the same body is to start no second run. */
  payloadId?: string;
}

export interface NewRun {
  id: string;
  principal: Principal;
  plan: RunPlan;
  credentialIds: string[];
  sealedCallbackSecret?: string;
  trigger?: TriggerSource;
}

/** What one call to the browser adds to a run. */
export interface Progress {
  step?: RunStep;
  /** Becomes `output`, and with `keep` goes into `outputs` too. */
  result?: unknown;
  keep?: { name: string; inList: boolean };
  observation?: Observation;
  files?: RunFile[];
  inference?: InferenceUsage;
  warning?: string;
  trace?: Pick<StepTrace, "tree_diff" | "screenshot">;
}

export interface AutomationRecord {
  id: string;
  name: string;
  auth: TriggerAuth;
  once_per_payload?: boolean;
  schedule?: Schedule | null;
  timing?: ScheduleState;
  /** When the supervisor next has something to do for its schedule. */
  dueAt?: number;
  notify?: Notify | null;
  created_at: string;
  /** Both are absent until its first change. */
  version?: number;
  updated_at?: string;
  principal: Principal;
  /** Those behind its saved run, and behind each run that it has started. */
  credential_ids?: string[];
  sealedSecret: string;
}

export interface Automation extends AutomationRecord {
  version: number;
  run: RunRequest;
  learned?: LearnedScript;
}

/** The fields that are given replace the saved ones. `version` is the one that the change was made to. */
export type AutomationUpdate = Partial<Omit<Automation, "sealedSecret" | "learned">> & {
  version: number;
  paused?: boolean;
};

export interface ListedAutomation extends AutomationRecord {
  inputs: AutomationInput[];
  /** It may do what the gate would withhold. */
  hasRisks: boolean;
}

export function principalOf({ accountId, keyId, scopes, credentialIds, origin }: Caller): Principal {
  return { accountId, keyId, scopes, credentialIds, origin };
}

export function runCaller(principal: Principal, runId: string): Caller {
  return { ...principal, requestId: runId, runId };
}

/** What the secret of a run or an automation is sealed to. */
export function secretBinding({ id, principal }: { id: string; principal: Principal }): string {
  return `${principal.accountId}/webhook-secret/${id}`;
}
