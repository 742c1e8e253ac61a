// What the Workspace object stores of runs and automations. Later releases must read these shapes.

import type { TriggerAuth } from "../protocol/automations.ts";
import type { Caller } from "../protocol/caller.ts";
import type { Observation } from "../protocol/observation.ts";
import type { RunError, RunFile, RunRequest, RunStep, RunSummary } from "../protocol/runs.ts";
import type { InferenceUsage } from "../session/operation.ts";

/** The key on whose behalf a run works. */
export type Principal = Pick<Caller, "accountId" | "keyId" | "scopes" | "credentialIds">;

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
}

export type Verdict = { status: "succeeded" | "cancelled" } | { status: "failed"; error: RunError };

export interface RunRecord extends RunSummary {
  principal: Principal;
  /** Those that it names, and those behind its browser and files. Only a key that has them all reaches it. */
  credential_ids?: string[];
  /** The browser is the run's own, and closes with it. */
  ownsBrowser: boolean;
  profile?: string;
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
}

export interface AutomationRecord {
  id: string;
  name: string;
  auth: TriggerAuth;
  once_per_payload?: boolean;
  created_at: string;
  principal: Principal;
  /** Those behind its saved run, and behind each run that it has started. */
  credential_ids?: string[];
  sealedSecret: string;
}

export interface Automation extends AutomationRecord {
  run: RunRequest;
}

export function principalOf({ accountId, keyId, scopes, credentialIds }: Caller): Principal {
  return { accountId, keyId, scopes, credentialIds };
}

export function runCaller(principal: Principal, runId: string): Caller {
  return { ...principal, requestId: runId, runId };
}

/** What the secret of a run or an automation is sealed to. */
export function secretBinding({ id, principal }: { id: string; principal: Principal }): string {
  return `${principal.accountId}/webhook-secret/${id}`;
}
