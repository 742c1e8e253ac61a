// Starts automations by the clock. Each keeps the time of its next tick, and the account's one alarm is set for the first.
import type { ScheduleTick } from "../../protocol/automations.ts";
import type { Env } from "../../runtime/env.ts";
import { newId } from "../../runtime/ids.ts";
import { seal, unseal } from "../../runtime/sealed.ts";
import { type NewRun, type RunRecord, type ScheduleState, secretBinding, type Verdict } from "../records.ts";
import { planRun } from "../submit/check-request.ts";
import type { Automations } from "./automations.ts";
import { nextTick } from "./cron.ts";
import type { RunStore } from "./run-store.ts";

const FAILURES_BEFORE_PAUSE = 5;
const TICKS_KEPT = 20;
const RETRY_MS = 10_000;

export class Schedules {
  readonly #env: Env;
  readonly #runs: RunStore;
  readonly #automations: Automations;

  constructor(env: Env, runs: RunStore, automations: Automations) {
    this.#env = env;
    this.#runs = runs;
    this.#automations = automations;
  }

  /**
   * Adds the run of a tick that is due, and moves on to the first tick after now, in one write. So a restart can neither
   * lose a tick nor double it, and after downtime there is one catch-up.
   */
  async tick(id: string): Promise<void> {
    const automation = this.#automations.get(id);
    const { schedule, version, principal, run: request, credential_ids = [], timing } = automation;
    if (!schedule || timing?.nextAt === undefined) return;
    this.#automations.setTiming(id, timing, Date.now() + RETRY_MS);
    const trigger = { automationId: id, version, deliveryIds: [], isScheduled: true };
    const run: NewRun = { id: newId("run"), principal, plan: planRun(request), credentialIds: credential_ids, trigger };
    if (request.callback_url) {
      const secret = await unseal<string>(this.#env, secretBinding(automation), automation.sealedSecret);
      run.sealedCallbackSecret = await seal(this.#env, secretBinding(run), secret);
    }

    const now = this.#automations.get(id);
    if (now.version !== version || now.timing?.nextAt !== timing.nextAt) return;
    const at = new Date(timing.nextAt).toISOString();
    const busy = this.#runs.unfinishedOf(id);
    if (!busy) this.#runs.add(run, now.learned);
    const tick: ScheduleTick = { at, outcome: busy ? "skipped" : "started", run_id: busy?.id ?? run.id };
    const ticks = [tick, ...now.timing.ticks].slice(0, TICKS_KEPT);
    this.#automations.setTiming(id, {
      ...now.timing,
      ticks,
      nextAt: nextTick(schedule, Math.max(Date.now(), timing.nextAt)),
    });
  }

  /** Counts a scheduled run's end, and says if that has paused the schedule. */
  noteEnd({ automation_id: id, isScheduled }: RunRecord, { status }: Verdict): string | undefined {
    const timing = id && isScheduled && status !== "cancelled" ? this.#automations.find(id)?.timing : undefined;
    if (!id || timing?.nextAt === undefined) return undefined;
    const failures = status === "failed" ? timing.failures + 1 : 0;
    const reason = `The schedule is paused after ${failures} failed runs in a row. Send "paused": false to start it again.`;
    const pause: Partial<ScheduleState> =
      failures >= FAILURES_BEFORE_PAUSE ? { nextAt: undefined, pausedBecause: reason } : {};
    this.#automations.setTiming(id, { ...timing, failures, ...pause });
    return pause.pausedBecause;
  }
}
