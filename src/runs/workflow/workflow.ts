import { WorkflowEntrypoint, type WorkflowEvent, type WorkflowStep } from "cloudflare:workers";
import type { RunError } from "../../protocol/runs.ts";
import type { Env } from "../../runtime/env.ts";
import type { Assignment } from "../records.ts";
import { schedulerOf } from "../scheduler-stub.ts";
import { Execution, RunFailure } from "./execution.ts";
import { followGoal } from "./follow-goal.ts";
import { followScript } from "./follow-script.ts";

async function failureOf(work: () => Promise<void>): Promise<RunError | undefined> {
  try {
    await work();
  } catch (error) {
    // The engine pauses an instance by throwing through it. If the instance errors, the supervisor ends the run.
    if (!(error instanceof RunFailure)) throw error;
    return error.error;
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
    const failure = await failureOf(async () => {
      await run.begin();
      await (goal ? followGoal(run, goal, assignment.learned) : followScript(run, script));
    });
    await run.end(failure);
  }
}
