// One item of a script, inside the session object.
import { mapTargets, type WantedElement } from "../../actions/step.ts";
import { type Loop, type LoopItem, startLoop } from "../../element/loop-items.ts";
import { describeElement } from "../../element/refusals.ts";
import { mergeConsequences } from "../../outcome/consequences.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunError, RunTarget, ScriptItem } from "../../protocol/runs.ts";
import { cutText } from "../../protocol/tree.ts";
import type { ActRequest, StepResult } from "../../protocol/verbs.ts";
import type { Driver } from "../../session/driver.ts";
import type { Found } from "../../session/finder.ts";
import type { OperationContext } from "../../session/operation.ts";
import { runAct } from "../../verbs/act/act.ts";
import { runExtract } from "../../verbs/extract/extract.ts";
import { type ActionTemplate, observeOptionsOf, refUse, stepOf, withFencedVariables } from "../script.ts";
import { contentOf } from "./page-turn.ts";
import { extractedEffect, outcomeEffect, type StepEffect, type StepGrants } from "./report.ts";

const TARGET_WAIT_MS = 5000;
/** For an element that may rightly be absent. */
const BRIEF_WAIT_MS = 1000;

export interface ScriptStepInput extends StepGrants {
  item: ScriptItem;
  /** The match that the nearest for_each is at. */
  inLoop?: { loop: Loop; item: LoopItem };
  /** The item is the click on a loop's `next`. */
  turnsPage?: boolean;
}

export type Matches = ReturnType<typeof startLoop>;

export function stepTimeoutMs({ act, extract, action }: ScriptItem): number | undefined {
  return typeof action?.ms === "number" ? LIMITS.callMs + action.ms : (act ?? extract)?.timeoutMs;
}

/** The enabled matches of a loop's target; one more than a run could visit at most. */
export function findMatches({ driver }: OperationContext, target: RunTarget): Promise<Matches> {
  return driver.finder.poll(BRIEF_WAIT_MS, (page) => {
    const result = startLoop(page, target, LIMITS.runSteps + 1);
    return { result, isFinal: result.count > 0 };
  });
}

/** A page that comes late would otherwise be read twice, and a "Next" that is only drawn as disabled never ends. */
function hasTurned({ finder }: Driver, next: Found): Promise<boolean> {
  const before = contentOf(next.page, next.control.ref);
  return finder.poll(TARGET_WAIT_MS, (page) => {
    const result = contentOf(page, next.control.ref) !== before;
    return { result, isFinal: result };
  });
}

async function doAction(
  { driver }: OperationContext,
  template: ActionTemplate,
  input: ScriptStepInput,
): Promise<StepEffect> {
  const { item, inLoop, variables, credentialIds, fileIds } = input;
  const step = mapTargets<RunTarget>(stepOf(item, variables), (target, field) => [field, { ...target, inLoop }]);
  const meansLoopItem = inLoop && refUse(step.type) === "required" && !step.target && step.ref === undefined;
  const target: WantedElement | undefined = meansLoopItem ? { loopItem: inLoop.item } : step.target;
  const waitMs = item.optional ? BRIEF_WAIT_MS : TARGET_WAIT_MS;
  const outcome = await driver.perform(
    { ...step, ...(target && { target }) },
    { kind: "script", credentialIds, fileIds },
    { waitMs },
  );
  const [found] = outcome.found;
  const effect = { ...outcomeEffect(outcome), description: found && cutText(describeElement(found.control), 300) };
  if (input.turnsPage && found && !effect.error) return { ...effect, isLastPage: !(await hasTurned(driver, found)) };
  const options = observeOptionsOf(template);
  if (!options || effect.error || effect.result) return effect;
  // The action has had its effect, even if it took away the scope.
  return { ...effect, result: await driver.observe(options).catch(() => undefined) };
}

/** A step's result leaves the session as it is, and these texts of an act are the caller's or the model's. */
function redacted({ redact }: OperationContext, step: StepResult): StepResult {
  const { name, description, value, message } = step;
  return { ...step, ...redact({ name, description, value, message }) };
}

async function doAct(context: OperationContext, act: ActRequest, grants: StepGrants): Promise<StepEffect> {
  const request = {
    ...act,
    variables: { ...grants.variables, ...act.variables },
    credentialIds: [...new Set([...grants.credentialIds, ...(act.credentialIds ?? [])])],
  };
  const answer = await runAct(context, request, grants.fileIds);
  const result = { ...answer, steps: answer.steps.map((step) => redacted(context, step)) };
  const effect = { result, consequences: mergeConsequences(result.steps) };
  if (result.ok) return effect;
  const { withheld, failure, code, details, message = "" } = result.steps.find(({ ok }) => !ok) ?? {};
  if (withheld) return { ...effect, error: { code: "withheld", message, details: { ...withheld, ...details } } };
  const named = failure === "not_actionable" || failure === "timeout" ? failure : "element_not_found";
  return { ...effect, error: { code: (code ?? named) as RunError["code"], message, details: { failure, ...details } } };
}

export async function doScriptStep(context: OperationContext, input: ScriptStepInput): Promise<StepEffect> {
  const { act, extract, action } = input.item;
  if (action) return doAction(context, action, input);
  if (act) return doAct(context, act, input);
  const instruction = extract?.instruction && withFencedVariables(extract.instruction, input.variables);
  return extractedEffect(await runExtract(context, { ...extract, instruction }));
}
