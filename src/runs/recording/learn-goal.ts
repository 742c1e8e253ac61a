// What of a goal's run may be replayed for other values. A choice that rested on the page's data is left to the model.
import { Instruction } from "../../agent/instruction.ts";
import type { Example } from "../../protocol/journal.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { hasWords } from "../../text/words.ts";
import { listLoopOf } from "../item-variables.ts";
import type { LearnedScript, RunPlan } from "../records.ts";
import { itemsOf } from "../submit/check-request.ts";
import { flattenInputs, variableOf } from "./inputs.ts";
import { recordSteps, withSignInSkipped } from "./record.ts";
import type { Recorded } from "./to-items.ts";

/** A plan keeps its lists as JSON text. */
export function inputsOfPlan({ request, variables }: RunPlan): Variables {
  const lists = new Set(itemsOf(request).map(({ item }) => listLoopOf(item)?.list));
  return Object.fromEntries(
    Object.entries(variables).map(([name, text]) => [name, lists.has(name) ? JSON.parse(text) : text]),
  );
}

export function learnGoal(example: Example, plan: RunPlan): LearnedScript | undefined {
  const { goal = "", url, schema } = plan.request;
  const blanks = Object.fromEntries(Object.keys(plan.variables).map((name) => [name, "_"]));
  const { compares, isConditional, relativeDay } = new Instruction(goal, blanks);
  if (compares || isConditional || relativeDay) return undefined;
  const given = flattenInputs(inputsOfPlan(plan));
  const { steps: all, inputs } = recordSteps(example, given);
  // A value that left no trace in the steps decided something that a script could not.
  const isUnused = given.some((input) => !inputs.used.has(input) && !url?.includes(variableOf(input)));
  if (isUnused || inputs.confused.size > 0) return undefined;

  // The run opens its own url, or borrows a browser where it stands.
  const hasOpened =
    all[0]?.entry.step.type === "navigate" && (url !== undefined || example.entries[0]?.step.type !== "navigate");
  const steps = all.slice(hasOpened ? 1 : 0).filter(({ entry }) => !entry.reading);
  const isParticular = ({ doubts, fixedTexts, entry, item }: Recorded): boolean =>
    doubts.length > 0 ||
    fixedTexts.some((text) => !hasWords(goal, text) && !plan.request.file_ids?.includes(text)) ||
    (entry.step.type === "navigate" && !goal.includes(String(item.action?.url)));
  const end = steps.findIndex(isParticular);
  const general = end < 0 ? steps : steps.slice(0, end);
  if (general.length === 0) return undefined;
  // What may be risked is for the automation to say, and never something that it picks up.
  for (const { item } of general) item.allow_risks = undefined;
  const last = general.findLast(
    ({ entry }) => entry.hasWritten || entry.aftermath?.hasDownload || entry.step.target?.role === "button",
  );
  const isWhole = end < 0 && !schema && last?.proof !== undefined && !asksForAnswer(goal);
  return { script: JSON.parse(JSON.stringify(withSignInSkipped(general, url))), isWhole };
}

/** Its answer is read from the page each time. */
function asksForAnswer(goal: string): boolean {
  return /[?？]|\b(tell|report|answer|what|which|how (many|much)|find out|look up|return|list|read|summari[sz]e)\b/i.test(
    goal,
  );
}
