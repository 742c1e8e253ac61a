import { runLoop } from "../../agent/loop.ts";
import type { PageRows } from "../steps/goal-rows.ts";
import type { GoalState } from "../steps/goal-step.ts";
import { goalStepOperation } from "../steps/operations.ts";
import { type Execution, RunFailure } from "./execution.ts";

export async function followGoal(run: Execution, goal: string): Promise<void> {
  const { schema, url: startUrl } = run.request;
  const history: string[] = [];
  const pages: PageRows[] = [];
  let state: GoalState | undefined;
  const error = await runLoop(async (moves) => {
    const input = { ...run.grants, goal, schema, startUrl, history, moves, state, pages };
    const { memory, carried, ...turn } = await run.step({ type: "decide" }, goalStepOperation, () => input);
    history.push(`${history.length + 1}. ${memory}`);
    state = carried?.state ?? state;
    if (carried?.rows) pages.push(carried.rows);
    return turn;
  });
  if (error) throw new RunFailure(error);
}
