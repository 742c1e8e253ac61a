// The Workflow does a run's steps. All else in its life is driven from here, by stored times and one alarm, so that a
// run ends and calls back even when its Workflow never wakes again.

import { Changes } from "../../browser/changes.ts";
import { unionOf } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Example } from "../../protocol/journal.ts";
import type { RunAccepted, RunError, RunInfo } from "../../protocol/runs.ts";
import type { BrowserInfo } from "../../protocol/session.ts";
import type { Question, ResumeRequest } from "../../protocol/waiting.ts";
import { within } from "../../runtime/deadline.ts";
import type { Env } from "../../runtime/env.ts";
import { log, logFault } from "../../runtime/log.ts";
import { attempt } from "../../runtime/outcome.ts";
import { isUnderWay } from "../await-run.ts";
import { inputsOfPlan, learnGoal } from "../recording/learn-goal.ts";
import type { NewRun, RunRecord, Verdict } from "../records.ts";
import type { Automations } from "./automations.ts";
import { browserLoss, claimBrowser, releaseBrowser, revocation } from "./browser-lease.ts";
import { noteChanges } from "./change-alerts.ts";
import { explainLostBrowser } from "./interruption.ts";
import { Outbox } from "./outbox.ts";
import { Questions } from "./questions.ts";
import type { Retention } from "./retention.ts";
import { RunQueue } from "./run-queue.ts";
import { owedCallback, type RunStore } from "./run-store.ts";
import { Schedules } from "./schedules.ts";

const CHECK_EVERY_MS = 5000;
const RELEASE_WAIT_MS = 10_000;
const TENDED_AT_ONCE = 50;
const MAX_QUEUED = 1000;

function expiry(run: RunRecord): RunError {
  if (run.status === "queued") {
    const message = `No browser came free within queue_timeout_seconds. ${run.waitingFor ?? ""}`;
    return { code: "capacity", message: message.trim() };
  }
  if (run.waiting) {
    const message = `Nobody answered in time: ${run.waiting.prompt} Raise wait_timeout_seconds to wait longer.`;
    return { code: "timeout", message, details: { waiting: run.waiting.reason } };
  }
  return { code: "timeout", message: `The run did not end within ${run.timeoutMs / 1000} s. Raise timeout_seconds.` };
}

export class Supervisor {
  readonly #ctx: DurableObjectState;
  readonly #env: Env;
  readonly #runs: RunStore;
  readonly #automations: Automations;
  readonly #retention: Retention;
  readonly #queue: RunQueue;
  readonly questions: Questions;
  readonly #schedules: Schedules;
  readonly #outbox: Outbox;
  readonly #changes = new Changes();
  #alarmAt = Number.POSITIVE_INFINITY;

  constructor(ctx: DurableObjectState, env: Env, runs: RunStore, automations: Automations, retention: Retention) {
    this.#ctx = ctx;
    this.#env = env;
    this.#runs = runs;
    this.#automations = automations;
    this.#retention = retention;
    this.#outbox = new Outbox(env, runs);
    this.questions = new Questions(env, runs);
    this.#schedules = new Schedules(env, runs, automations);
    this.#queue = new RunQueue(env, runs, {
      started: (id, sessionId, credentialIds) => this.#start(id, sessionId, credentialIds),
      finish: (id, verdict) => this.finish(id, verdict),
    });
    // A crash can take the alarm with it, and the platform drops one that keeps failing.
    this.#setAlarm();
  }

  /** A borrowed browser belongs to the run by the time that this answers. */
  async accept(run: NewRun): Promise<RunAccepted> {
    const { id, plan, trigger } = run;
    const { session_id: sessionId, timeout_seconds } = plan.request;
    const timeoutMs = timeout_seconds * 1000;
    const behindBrowser = sessionId ? await claimBrowser(this.#env, { ...run, timeoutMs }, sessionId) : undefined;
    this.#retention.requireAccount();
    if (!sessionId && this.#runs.queued().length >= MAX_QUEUED) {
      const message = `${MAX_QUEUED} runs are queued already. Wait, or cancel some.`;
      throw new TillerError("capacity", message, { retry_after: 30 });
    }

    const earlier = trigger && this.#automations.deliveries.runStartedBy(trigger);
    if (earlier) {
      if (sessionId) await releaseBrowser(this.#env, { ...run, ownsBrowser: false }, sessionId);
      return { id: earlier, status: this.#runs.find(earlier)?.status ?? "queued" };
    }
    const automation = trigger && this.#automations.get(trigger.automationId);
    this.#runs.add(run, automation?.version === trigger?.version ? automation?.learned : undefined);
    if (trigger) this.#automations.deliveries.note(trigger, id);
    if (sessionId) this.#start(id, sessionId, behindBrowser);
    else this.#inBackground(this.#queue.advance());
    return { id, status: this.#runs.get(id).status };
  }

  /** As soon as it is no longer under way, or as it is after so long. */
  async describe(id: string, waitMs: number): Promise<RunInfo> {
    await this.#changes.until(() => !isUnderWay(this.#runs.find(id) ?? { status: "cancelled" }), waitMs);
    return this.#runs.describe(id);
  }

  /** False if the run has ended. */
  async ask(id: string, number: number, question: Question, waitSeconds: number): Promise<boolean> {
    const isAsked = await this.questions.ask(id, number, question, waitSeconds);
    this.#changes.announce();
    this.#setAlarm();
    return isAsked;
  }

  /** With a token, only the question that it belongs to is answered. */
  async resume(id: string, answer: ResumeRequest, token?: string): Promise<RunAccepted> {
    await this.questions.answer(
      token === undefined ? this.#runs.get(id) : await this.questions.behind(id, token),
      answer,
    );
    this.#inBackground(this.questions.wakeWorkflow(this.#runs.get(id)));
    return { id, status: "running" };
  }

  /** Keeps what a run did. A goal's automation learns from each run in which the model had to work. */
  keepExample(id: string, example: Example): void {
    const [{ automation_id, automation_version = 1, usage, verdict }, plan] = [this.#runs.get(id), this.#runs.plan(id)];
    if (!plan || verdict) return;
    this.#runs.keepExample(id, { ...example, variables: inputsOfPlan(plan) });
    if (automation_id && plan.request.goal && usage.inference_calls > 0)
      this.#automations.learn(automation_id, automation_version, learnGoal(example, plan));
  }

  /** The status changes only after the browser is free, so whoever sees the end can use it, or its profile, at once. */
  async finish(id: string, proposed: Verdict): Promise<void> {
    const before = this.#runs.get(id);
    const { verdict = explainLostBrowser(proposed, before), browserReleased } = before;
    if (browserReleased) return;
    const run = this.#runs.update(id, { verdict, checkAt: Date.now() + RELEASE_WAIT_MS });
    this.#setAlarm();
    const sessionId = run.session_id ?? run.openingId;
    const release = attempt(() => (sessionId ? releaseBrowser(this.#env, run, sessionId) : undefined), id);
    const released = await within(RELEASE_WAIT_MS, release);
    if (!this.#runs.find(id)) return;
    const browser = released?.ok ? released.value : undefined;
    if (released?.ok)
      this.#runs.update(id, {
        browserReleased: true,
        warnings: unionOf(this.#runs.get(id).warnings, browser?.warnings),
      });
    this.#inBackground(this.questions.wakeWorkflow(run));
    this.#publish(id, verdict, browser);
    this.#changes.announce();
    // It did nothing, as for want of quota or a browser, so the sender may deliver it again.
    if (verdict.status === "failed" && !run.started_at) this.#automations.deliveries.forgetRun(id);
    log("run_finished", { run_id: id, account_id: run.principal.accountId, status: verdict.status });
    this.#inBackground(this.#queue.advance());
  }

  /** Starts all that is due and waits for none of it, so that a slow receiver delays nobody's deadline. */
  wake(): void {
    const now = Date.now();
    this.#alarmAt = now;
    for (const run of this.#runs.dueBy(now, TENDED_AT_ONCE)) {
      const callbackAt = owedCallback(run)?.next_attempt_at;
      if (callbackAt && Date.parse(callbackAt) <= now) this.#inBackground(this.#outbox.send(run));
      else if (run.verdict) this.#inBackground(this.finish(run.id, run.verdict));
      else if (run.expiresAt <= now) this.#inBackground(this.finish(run.id, { status: "failed", error: expiry(run) }));
      else this.#inBackground(this.#watch(run.id));
    }
    for (const { id } of this.#automations.dueBy(now, TENDED_AT_ONCE))
      this.#inBackground(this.#schedules.tick(id).then(() => this.#queue.advance()));
    if ((this.#queue.retryAt ?? Number.POSITIVE_INFINITY) <= now) this.#inBackground(this.#queue.advance());
    if (this.#retention.dueAt <= now) this.#inBackground(this.#retention.sweep());
    this.#alarmAt = Number.POSITIVE_INFINITY;
    this.#setAlarm();
  }

  #publish(id: string, verdict: Verdict, browser: BrowserInfo | undefined): void {
    const run = this.#runs.get(id);
    if (run.finished_at) return;
    this.#runs.publish(id, verdict, browser);
    if (verdict.status === "succeeded") noteChanges(this.#runs, this.#automations, run);
    const pause = this.#schedules.noteEnd(run, verdict);
    if (pause) this.#runs.update(id, { schedule_paused: true, warnings: [...run.warnings, pause] });
  }

  #start(id: string, sessionId: string, behindBrowser: string[] | undefined): void {
    const now = Date.now();
    const { automation_id, credential_ids, timeoutMs } = this.#runs.get(id);
    if (automation_id) this.#automations.noteCredentials(automation_id, behindBrowser);
    this.#runs.update(id, {
      status: "running",
      session_id: sessionId,
      started_at: new Date(now).toISOString(),
      credential_ids: unionOf(credential_ids, behindBrowser),
      expiresAt: now + timeoutMs,
      openingId: undefined,
      waitingFor: undefined,
    });
    this.#inBackground(this.#watch(id));
  }

  async #watch(id: string): Promise<void> {
    const run = this.#runs.update(id, { checkAt: Date.now() + CHECK_EVERY_MS });
    if (!run.workflowStarted) {
      // After a restart the instance may exist already: `createBatch` does not mind, and `get` throws if it does not.
      await this.#env.RUNS.createBatch({ instances: [{ id, params: { accountId: run.principal.accountId } }] });
      await this.#env.RUNS.get(id);
      this.#runs.update(id, { workflowStarted: true });
      return;
    }
    await this.questions.wakeWorkflow(run);
    const error =
      (await revocation(this.#env, run.principal)) ??
      (await browserLoss(this.#env, run)) ??
      (await this.#workflowLoss(id));
    if (error) await this.finish(id, { status: "failed", error });
  }

  async #workflowLoss(id: string): Promise<RunError | undefined> {
    const { status } = await (await this.#env.RUNS.get(id)).status();
    if (!["errored", "terminated", "complete"].includes(status)) return undefined;
    return { code: "unavailable", message: "The run stopped unexpectedly. Its steps show how far it came." };
  }

  /** Each piece of work stores when it is next due before it first waits, so a failure here only means a retry. */
  #inBackground(work: Promise<void>): void {
    this.#setAlarm();
    this.#ctx.waitUntil(work.catch((error) => logFault("run_upkeep", error)).finally(() => this.#setAlarm()));
  }

  /** Only ever earlier: each change is a write, and waking too soon costs nothing. */
  #setAlarm(): void {
    const [next] = this.#runs.dueBy(Number.MAX_SAFE_INTEGER, 1);
    const forRuns = next?.dueAt === undefined ? [] : [next.dueAt, this.#queue.retryAt ?? next.dueAt];
    const forSchedules = this.#automations.dueBy(Number.MAX_SAFE_INTEGER, 1).flatMap(({ dueAt }) => dueAt ?? []);
    const time = Math.max(Math.min(...forRuns, ...forSchedules, this.#retention.dueAt), Date.now() + 1);
    if (time >= this.#alarmAt) return;
    this.#alarmAt = time;
    void this.#ctx.storage.setAlarm(time);
  }
}
