import { WorkflowEntrypoint, type WorkflowEvent, type WorkflowStep } from "cloudflare:workers";
import type { Env } from "../../runtime/env.ts";
import type { Assignment, Verdict } from "../records.ts";
import { schedulerOf } from "../scheduler-stub.ts";
import { Execution, RETRIES, RunFailure } from "./execution.ts";
import { followGoal } from "./follow-goal.ts";
import { followScript } from "./follow-script.ts";

async function verdictOf(work: () => Promise<void>): Promise<Verdict> {
  try {
    await work();
    return { status: "succeeded" };
  } catch (error) {
    // The engine pauses an instance by throwing through it. If the instance errors, the supervisor ends the run.
    if (!(error instanceof RunFailure)) throw error;
    return { status: "failed", error: error.error };
  }
}

/** The steps of one run, which has its browser already. The instance's id is the run's. */
export class RunWorkflow extends WorkflowEntrypoint<Env, { accountId: string }> {
  override async run({ instanceId, payload }: WorkflowEvent<{ accountId: string }>, step: WorkflowStep): Promise<void> {
    // Not a step, which would leave the variables in the engine's storage. A reset object needs a second call.
    const load = (): Promise<Assignment | undefined> => schedulerOf(this.env, payload.accountId).assignment(instanceId);
    const assignment = await load().catch(load);
    if (!assignment) return;
    const { goal, script = [] } = assignment.request;
    const run = new Execution(this.env, step, instanceId, assignment);
    const worked = await verdictOf(async () => {
      await run.begin();
      await (goal ? followGoal(run, goal, assignment.learned) : followScript(run, script));
      await run.finishWork();
    });
    const collected = await verdictOf(() => run.collectDownloads());
    await step.do("finish", RETRIES, async () => {
      const verdict = worked.status === "failed" ? worked : collected;
      const example = verdict.status === "succeeded" ? await run.example() : undefined;
      await schedulerOf(this.env, payload.accountId).finishRun(instanceId, verdict, example);
    });
  }
}
