import { runLoop } from "../../agent/loop.ts";
import { goalStepOperation } from "../steps/operations.ts";
import { type Execution, RunFailure } from "./execution.ts";

export async function followGoal(run: Execution, goal: string): Promise<void> {
  const { schema, url: startUrl } = run.request;
  const history: string[] = [];
  const error = await runLoop(async (moves) => {
    const input = { ...run.grants, goal, schema, startUrl, history, moves };
    const { memory, ...turn } = await run.step({ type: "decide" }, goalStepOperation, () => input);
    history.push(`${history.length + 1}. ${memory}`);
    return turn;
  });
  if (error) throw new RunFailure(error);
}
