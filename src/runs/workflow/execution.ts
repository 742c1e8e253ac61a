// A run's calls as Workflow steps. The engine replays the code around them from the top after a restart, so that code
// depends on nothing but the plan and on what the steps return. Results go to the Workspace, and stay out of the engine.

import type { WorkflowStep, WorkflowStepConfig } from "cloudflare:workers";
import { TillerError, toFailureData } from "../../protocol/errors.ts";
import type { Example } from "../../protocol/journal.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Download } from "../../protocol/observation.ts";
import type { RunError, RunFile, RunStep } from "../../protocol/runs.ts";
import type { Env, Stub } from "../../runtime/env.ts";
import { type Outcome, unwrap, withEffect } from "../../runtime/outcome.ts";
import { type CallableOperation, sendCall, sessionStub } from "../../runtime/session-stub.ts";
import { type Assignment, type Progress, type RunPlan, runCaller, type TakenAnswer, type Verdict } from "../records.ts";
import { answerEvent } from "../scheduler/questions.ts";
import { type SchedulerRpc, schedulerOf } from "../scheduler-stub.ts";
import type { GoalEffect } from "../steps/goal-step.ts";
import { beginOperation, finishOperation, LONGEST_CALL_MS, matchesOperation } from "../steps/operations.ts";
import { type Matter, questionOperation } from "../steps/questions.ts";
import type { StepGrants, StepReport } from "../steps/report.ts";
import type { Matches, MatchesInput } from "../steps/script-step.ts";
import { challengeIn, doubtAbout, happeningsIn, hasErrorPage } from "./remarks.ts";
import { VariableLookup } from "./variables.ts";

/** Only a fault of the platform is retried. The timeout leaves room for a slow download. */
const RETRIES: WorkflowStepConfig = {
  retries: { limit: 5, delay: 500, backoff: "exponential" },
  timeout: 30 * 60_000,
};

/** A batch takes no further piece after this long, which keeps it within the timeout. */
const BATCH_MS = 10_000;
const DEFAULT_GOAL_STEPS = 25;
const DEFAULT_WAIT_SECONDS = 900;
const ENDED: RunError = { code: "conflict", message: "The run has ended." };

/** Ends the run as failed, unless it has ended already. */
export class RunFailure extends Error {
  readonly error: RunError;

  constructor(error: RunError) {
    super(error.message);
    this.error = error;
  }
}

function orFail<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value;
  throw new RunFailure(outcome.failure);
}

export interface StepLabel extends Pick<RunStep, "type" | "item" | "description"> {
  keep?: Progress["keep"];
  /** Its result becomes the run's output. A goal's only result is its last step's. */
  hasResult?: boolean;
  /** Whether the run goes on without this step after such an error. */
  canSkip?(error: RunError): boolean;
}

export type StepEnd = Pick<
  GoalEffect,
  "error" | "move" | "isMisstep" | "isDone" | "memory" | "isLastPage" | "actSteps" | "holds" | "carried"
>;

export class Execution {
  readonly request: RunPlan["request"];
  readonly grants: StepGrants;
  readonly variables: VariableLookup;
  /** The page that the browser is on, if it shows a challenge; and the last such page that a person has dealt with. */
  challengeAt: string | undefined;
  passedChallengeAt: string | undefined;
  readonly #env: Env;
  readonly #workflow: WorkflowStep;
  readonly #runId: string;
  readonly #assignment: Assignment;
  #calls = 0;
  #steps = 0;
  #lastStep: number;
  #questions = 0;
  #batches = 0;
  #isInBatch = false;
  /** A borrowed browser's downloads from before the run. */
  #earlierDownloads = new Set<string>();

  constructor(env: Env, workflow: WorkflowStep, runId: string, assignment: Assignment) {
    const { request, variables } = assignment;
    this.request = request;
    const picture = request.trace ? "always" : "on-failure";
    this.grants = { variables, credentialIds: request.credential_ids ?? [], fileIds: request.file_ids ?? [], picture };
    this.variables = new VariableLookup(
      variables,
      async () => unwrap(await this.#scheduler.describeRun(runId)).outputs,
    );
    this.#lastStep = (request.script && request.max_steps) ?? LIMITS.runSteps;
    this.#env = env;
    this.#workflow = workflow;
    this.#runId = runId;
    this.#assignment = assignment;
  }

  /** A new stub each time, since one that has thrown stays broken. */
  get #scheduler(): Stub<SchedulerRpc> {
    return schedulerOf(this.#env, this.#assignment.principal.accountId);
  }

  get stepsLeft(): number {
    return this.#lastStep - this.#steps;
  }

  /** A goal's `max_steps` are its model's, and come after those of any script that it has replayed. */
  restartCount(): void {
    this.#lastStep = this.#steps + (this.request.max_steps ?? DEFAULT_GOAL_STEPS);
  }

  async begin(): Promise<void> {
    const { url, session_id } = this.request;
    if (session_id)
      this.#earlierDownloads = new Set(
        await this.#durably("downloads", async () => (await this.#downloads()).map(({ id }) => id)),
      );
    const { error, challengeAt } = await this.#durably("begin", async (key) => {
      const { error, observation } = await this.#report(beginOperation, { ...this.grants, url }, key);
      const warning = url && hasErrorPage(observation) ? "The run's url answered with an HTTP error." : undefined;
      return { error: (await this.#record({ observation, warning })) ?? error, challengeAt: challengeIn(observation) };
    });
    this.challengeAt = challengeAt;
    if (error) throw new RunFailure(error);
  }

  /** One of the run's counted steps. Its error is returned, for the caller to judge. */
  async step<Input>(
    label: StepLabel,
    operation: CallableOperation<Input, StepReport & GoalEffect>,
    input: () => Input | Promise<Input>,
  ): Promise<StepEnd> {
    const { keep, canSkip, hasResult: givesOutput, ...named } = label;
    const index = this.#steps++;
    if (this.stepsLeft < 0) {
      throw new RunFailure({
        code: "max_steps",
        message: `The run was not done after ${index} steps, its max_steps.`,
      });
    }
    const { challengeAt, ...end } = await this.#durably<StepEnd & { challengeAt?: string }>(named.type, async (key) => {
      const startedAt = Date.now();
      const begun: RunStep = { index, ...named, status: "running", ok: false };
      const stopped = await this.#record({ step: begun });
      if (stopped) return { error: stopped };

      const report = await this.#report(operation, await input(), key);
      const { action: type = named.type, description = named.description, error, warnings, observation } = report;
      const status = error ? (canSkip?.(error) ? "skipped" : "failed") : "succeeded";
      const { kind, risk } = (error?.code === "withheld" && error.details) || {};
      const withheld = kind ? ({ kind, risk } as RunStep["withheld"]) : undefined;
      const timing = { url: observation?.url, duration_ms: Date.now() - startedAt };
      const step: RunStep = {
        ...begun,
        type,
        description,
        status,
        ok: !error,
        healed: report.healed,
        error,
        withheld,
        warnings,
        ...timing,
        ...report.consequences,
      };
      const progress = {
        step,
        observation,
        files: this.#filesAmong(observation?.downloads),
        inference: report.inference,
        trace: report.trace,
      };
      const hasResult = !error && (givesOutput || type === "done");
      const result = hasResult ? (report.result === undefined ? (observation ?? null) : report.result) : undefined;
      const refusal = await this.#record({ ...progress, result, keep, warning: doubtAbout(report, index) });
      if (refusal) await this.#record({ ...progress, step: { ...step, status: "failed", ok: false, error: refusal } });
      const memory = report.memory && [report.memory, ...happeningsIn(report)].join(" | ");
      const { move, isMisstep, isDone, isLastPage, actSteps, holds, carried } = report;
      return refusal
        ? { error: refusal }
        : {
            error,
            challengeAt: challengeIn(observation),
            move,
            isMisstep,
            isDone,
            memory,
            isLastPage,
            actSteps,
            holds,
            carried,
          };
    });
    this.challengeAt = challengeAt;
    if (!challengeAt) this.passedChallengeAt = undefined;
    return end;
  }

  /**
   * Does the pieces in as few Workflow steps as it can, since each costs the engine several writes. After a restart a
   * batch begins again, and the session answers each call that it has had from its receipt. So a piece must make the
   * same calls every time, and may not wait for a person.
   */
  async inBatches(pieces: readonly (() => Promise<void>)[]): Promise<void> {
    for (let next = 0; next < pieces.length; ) {
      const [calls, steps, first] = [this.#calls, this.#steps, next];
      // It takes no number of the calls, since a second try may end at another piece.
      const end = await this.#inEngine(`batch ${this.#batches++}`, async () => {
        [this.#calls, this.#steps, this.#isInBatch] = [calls, steps, true];
        let [index, error] = [first, undefined as RunError | undefined];
        try {
          for (const endsAt = Date.now() + BATCH_MS; index < pieces.length && Date.now() < endsAt; )
            await pieces[index++]?.();
        } catch (thrown) {
          if (!(thrown instanceof RunFailure)) throw thrown;
          error = thrown.error;
        } finally {
          this.#isInBatch = false;
        }
        return { index, error, calls: this.#calls, steps: this.#steps };
      });
      [next, this.#calls, this.#steps] = [end.index, end.calls, end.steps];
      if (end.error) throw new RunFailure(end.error);
    }
  }

  /** Waits for a person. The engine keeps only that an answer has come, and the Workspace keeps the answer. */
  async ask(matter: () => Promise<Matter>): Promise<{ isDeclined: boolean; answer(): Promise<TakenAnswer> }> {
    const number = ++this.#questions;
    const seconds = this.request.wait_timeout_seconds ?? DEFAULT_WAIT_SECONDS;
    const ended = (): never => {
      throw new TillerError("conflict", ENDED.message);
    };
    const put = async (key: string): Promise<boolean> => {
      const question = unwrap(await this.#call(questionOperation, await matter(), key));
      return unwrap(await this.#scheduler.askQuestion(this.#runId, number, question, seconds)) || ended();
    };
    const answer = async (): Promise<TakenAnswer> =>
      unwrap(await this.#scheduler.takeAnswer(this.#runId, number)) ?? ended();
    await this.settle("question", put);
    // The supervisor ends a wait that has run out, and then sends the event too.
    await this.#workflow.waitForEvent(`answer ${number}`, {
      type: answerEvent(number),
      timeout: 2 * seconds * 1000 + LONGEST_CALL_MS,
    });
    return { isDeclined: await this.settle("answer", async () => (await answer()).isDeclined), answer };
  }

  async matches(input: () => Promise<MatchesInput>): Promise<Matches> {
    return orFail(await this.#durably(matchesOperation.name, async () => this.#call(matchesOperation, await input())));
  }

  /** Works something out once, and keeps it for the engine's replays. A refusal fails the run. */
  async settle<Value>(
    name: string,
    work: (key: string) => Promise<Value>,
    details?: RunError["details"],
  ): Promise<Value> {
    const refused = (error: unknown): Outcome<Value> => {
      if (error instanceof TillerError) return { ok: false, failure: { ...toFailureData(error), details } };
      throw error;
    };
    return orFail(
      await this.#durably(name, (key) => work(key).then((value): Outcome<Value> => ({ ok: true, value }), refused)),
    );
  }

  /** What the run did, if its browser can still say. */
  async #example(): Promise<Example | undefined> {
    const { principal, sessionId } = this.#assignment;
    const example = await sessionStub(this.#env, principal.accountId, sessionId).example(
      runCaller(principal, this.#runId),
    );
    return example.ok ? example.value : undefined;
  }

  async warn(warning: string): Promise<void> {
    await this.#durably("warn", async () => ({ error: await this.#record({ warning }) }));
  }

  /** A run that has not failed waits for all that its steps started, and succeeds only if its downloads are whole. */
  async end(failure: RunError | undefined): Promise<void> {
    await this.#durably("end", async () => {
      const waited = failure ? undefined : await this.#call(finishOperation, {});
      const lostDownload = await this.#collectDownloads();
      const error = failure ?? (waited?.ok === false ? waited.failure : (waited?.value ?? lostDownload));
      const verdict: Verdict = error ? { status: "failed", error } : { status: "succeeded" };
      const example = error ? undefined : await this.#example();
      return this.#scheduler.finishRun(this.#runId, verdict, example);
    });
  }

  /** Lists the run's downloads among its files, and names one that is not whole. */
  async #collectDownloads(): Promise<RunError | undefined> {
    const downloads = await this.#downloads();
    const files = this.#filesAmong(downloads);
    if (files.length > 0) await this.#record({ files });
    const lost = downloads.find(({ id, state }) => state !== "completed" && !this.#earlierDownloads.has(id));
    const message = `The download of ${JSON.stringify(lost?.filename)} failed. ${lost?.error ?? ""}`;
    return lost && { code: "download_failed", message: message.trim() };
  }

  async #downloads(): Promise<Download[]> {
    const { principal, sessionId } = this.#assignment;
    const listed = await sessionStub(this.#env, principal.accountId, sessionId).downloads();
    return listed.ok ? listed.value : [];
  }

  #filesAmong(downloads: Download[] = []): RunFile[] {
    return downloads
      .filter(({ id, state }) => state === "completed" && !this.#earlierDownloads.has(id))
      .map(({ id, filename, bytes }) => ({ id, filename, bytes }));
  }

  /** The key is the same on every retry, so the session answers a repeat without acting again. */
  #durably<Result>(name: string, work: (key: string) => Promise<Result>): Promise<Result> {
    const call = this.#calls++;
    const keyed = (): Promise<Result> => work(`${this.#runId}/${call}`);
    return this.#isInBatch ? keyed() : this.#inEngine(`${call} ${name}`, keyed);
  }

  async #inEngine<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    return JSON.parse(await this.#workflow.do(name, RETRIES, async () => JSON.stringify(await work())));
  }

  async #report<Input, Report extends StepReport>(
    operation: CallableOperation<Input, Report>,
    input: Input,
    key: string,
  ): Promise<StepReport & Partial<Report>> {
    const outcome = await this.#call(operation, input, key);
    return outcome.ok ? outcome.value : ({ error: withEffect(outcome.failure) } as StepReport & Partial<Report>);
  }

  /** Throws only when the session object was not reached or was reset, and then the engine retries. */
  #call<Input, Output>(
    operation: CallableOperation<Input, Output>,
    input: Input,
    key?: string,
  ): Promise<Outcome<Output>> {
    const { principal, sessionId } = this.#assignment;
    const caller = { ...runCaller(principal, this.#runId), idempotencyKey: key };
    return sendCall(this.#env, caller, sessionId, operation, input);
  }

  /** Why the run cannot go on, if it cannot. */
  async #record(progress: Progress): Promise<RunError | undefined> {
    const outcome = await this.#scheduler.recordProgress(this.#runId, progress);
    if (!outcome.ok) return outcome.failure;
    return outcome.value ? undefined : ENDED;
  }
}
