import type { RunError } from "../../protocol/runs.ts";
import { goalStepOperation } from "../steps/operations.ts";
import { type Execution, RunFailure } from "./execution.ts";

/** A poor choice, which the model hears of and may correct. Any other error ends the run. */
const MISSTEPS: RunError["code"][] = [
  "element_not_found",
  "not_actionable",
  "invalid_request",
  "not_found",
  "navigation_failed",
];
const MISSTEPS_IN_A_ROW = 3;

export async function pursueGoal(run: Execution, goal: string): Promise<void> {
  const { schema, url: startUrl } = run.request;
  const history: string[] = [];
  const moves: string[] = [];
  for (let missteps = 0; ; ) {
    const input = { ...run.grants, goal, schema, startUrl, history, moves };
    const { action, error, move, memory } = await run.step({ type: "decide" }, goalStepOperation, input);
    if (error && !(move && MISSTEPS.includes(error.code))) throw new RunFailure(error);
    if (action === "done") return;
    missteps = error ? missteps + 1 : 0;
    if (error && missteps === MISSTEPS_IN_A_ROW) {
      throw new RunFailure({
        code: "no_progress",
        message: `${missteps} steps in a row failed. The last: ${error.message}`,
      });
    }
    history.push(`${history.length + 1}. ${memory}`);
    moves.push(move ?? "");
  }
}
