import { runLoop } from "../../agent/loop.ts";
import type { RunError } from "../../protocol/runs.ts";
import type { LearnedScript } from "../records.ts";
import type { PageRows } from "../steps/goal-rows.ts";
import type { GoalState, GoalStepInput } from "../steps/goal-step.ts";
import { goalStepOperation } from "../steps/operations.ts";
import { attend } from "./asking.ts";
import { type Execution, RunFailure } from "./execution.ts";
import { followScript } from "./follow-script.ts";

/** The site is not as the script knew it. A refusal, or a step whose effect is unknown, would be the model's too. */
function hasStoppedFitting({ code, details }: RunError): boolean {
  return ["element_not_found", "not_actionable", "expectation_failed"].includes(code) && details?.effect === "none";
}

/** Whether the script did the whole job. */
async function replay(run: Execution, { script, isWhole }: LearnedScript): Promise<boolean> {
  try {
    await followScript(run, script, hasStoppedFitting);
    return isWhole;
  } catch (error) {
    if (error instanceof RunFailure && hasStoppedFitting(error.error)) return false;
    throw error;
  }
}

export async function followGoal(run: Execution, goal: string, learned?: LearnedScript): Promise<void> {
  if (learned && (await replay(run, learned))) return;
  run.restartCount();
  const { schema, url: startUrl } = run.request;
  const history: string[] = [];
  const pages: PageRows[] = [];
  let state: GoalState | undefined;
  const error = await runLoop(async (moves) => {
    const input = (): GoalStepInput => {
      const isPastChallenge = run.passedChallengeAt !== undefined;
      return { ...run.grants, goal, schema, startUrl, history, moves, state, pages, isPastChallenge };
    };
    const { memory, carried, wasApproved, ...turn } = await attend(run, { type: "decide" }, (label) =>
      run.step(label, goalStepOperation, input),
    );
    history.push(
      `${history.length + 1}. ${memory}${wasApproved ? " | then a person approved it, and it was done" : ""}`,
    );
    state = carried?.state ?? state;
    if (carried?.rows) pages.push(carried.rows);
    return turn;
  });
  if (error) throw new RunFailure(error);
}
