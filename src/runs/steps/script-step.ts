// One item of a script, inside the session object.

import { placeholdersIn } from "../../agent/variables.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunError, RunTarget, ScriptItem } from "../../protocol/runs.ts";
import type { ActRequest, StepResult } from "../../protocol/verbs.ts";
import type { OperationContext } from "../../session/operation.ts";
import { runAct } from "../../verbs/act/act.ts";
import { runExtract } from "../../verbs/extract/extract.ts";
import {
  type ActionTemplate,
  fillAction,
  fillTarget,
  observeOptionsOf,
  refUse,
  targetOf,
  withFencedVariables,
} from "../script.ts";
import { contentOf } from "./page-turn.ts";
import { extractedEffect, performedEffect, type StepEffect, type StepGrants, withheldEffect } from "./report.ts";
import { describeLine, locate, type Page, rowsBeside, type Visit, visitsOf } from "./targets.ts";

const TARGET_WAIT_MS = 5000;
/** For an element that may rightly be absent. */
const BRIEF_WAIT_MS = 1000;
const LOOK_EVERY_MS = 200;

export interface ScriptStepInput extends StepGrants {
  item: ScriptItem;
  visit?: Visit;
  /** The item is the click on a loop's `next`. */
  turnsPage?: boolean;
}

export interface Matches {
  visits: Visit[];
  /** The same for every visit, and long on a long page, so it travels once. */
  rowsBeside: string[];
}

export function stepTimeoutMs({ act, extract, action }: ScriptItem): number | undefined {
  return typeof action?.ms === "number" ? LIMITS.callMs + action.ms : (act ?? extract)?.timeoutMs;
}

/** Reads the page until `find` stops throwing, since what a script names is often still on its way. */
async function lookFor<Found>(
  { driver, deadline }: OperationContext,
  waitMs: number,
  find: (page: Page) => Found,
): Promise<Found> {
  for (const giveUpAt = Date.now() + waitMs; ; await deadline.sleep(LOOK_EVERY_MS)) {
    const page = await driver.read({ details: true });
    try {
      return find(page);
    } catch (error) {
      if (Date.now() >= giveUpAt) throw error;
    }
  }
}

/** The enabled matches of a loop's target; one more than a run could visit at most. */
export async function findVisits(context: OperationContext, target: RunTarget): Promise<Matches> {
  try {
    return await lookFor(context, BRIEF_WAIT_MS, (page) => {
      const visits = visitsOf(page, target);
      if (visits.length === 0) throw new TillerError("element_not_found", "Nothing matches.");
      return { visits: visits.slice(0, LIMITS.runSteps + 1), rowsBeside: rowsBeside(page, target) };
    });
  } catch (error) {
    if (hasCode(error, "element_not_found")) return { visits: [], rowsBeside: [] };
    throw error;
  }
}

/** A page that comes late would otherwise be read twice, and a "Next" that is only drawn as disabled never ends. */
async function hasTurned({ driver, deadline }: OperationContext, before: string, nextRef?: string): Promise<boolean> {
  for (const giveUpAt = Date.now() + TARGET_WAIT_MS; Date.now() < giveUpAt; await deadline.sleep(LOOK_EVERY_MS)) {
    if (contentOf(await driver.read(), nextRef) !== before) return true;
  }
  return false;
}

async function doAction(
  context: OperationContext,
  template: ActionTemplate,
  input: ScriptStepInput,
): Promise<StepEffect> {
  const { item, visit, variables, credentialIds, fileIds } = input;
  const target = targetOf(item);
  const needsElement = target || (refUse(template.type) === "required" && template.ref === undefined);
  let contentBefore = "";
  const element =
    needsElement &&
    (await lookFor(context, item.optional ? BRIEF_WAIT_MS : TARGET_WAIT_MS, (page) => {
      const line = locate(page, target && fillTarget(target, variables), visit);
      if (input.turnsPage) contentBefore = contentOf(page, line.ref);
      if (line.ref) return line;
      const reason = line.occluded ? "is covered by something else" : "cannot be acted on";
      throw new TillerError("not_actionable", `The ${describeLine(line)} ${reason}.`);
    }));
  const action = fillAction({ ...template, ...(element && { ref: element.ref }) }, variables);
  const placeholders = placeholdersIn(String(template.text ?? ""));
  const performed = await context.driver.perform(action, { gated: true, credentialIds, fileIds, placeholders });
  const effect = { ...performedEffect(performed), ...(element && { description: describeLine(element) }) };
  if (input.turnsPage && element && !effect.error) {
    return { ...effect, isLastPage: !(await hasTurned(context, contentBefore, element.ref)) };
  }
  const options = observeOptionsOf(template);
  if (!options || effect.error || effect.result) return effect;
  // The action has had its effect, even if it took away the scope.
  return { ...effect, result: await context.driver.observe(options).catch(() => undefined) };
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
  const answer = await runAct(context, request, { fileIds: grants.fileIds });
  const result = { ...answer, steps: answer.steps.map((step) => redacted(context, step)) };
  if (result.ok) return { result };
  const { withheld, failure, code, message = "The act did not succeed." } = result.steps.find(({ ok }) => !ok) ?? {};
  if (withheld) return { result, ...withheldEffect({ ...withheld, message } as Parameters<typeof withheldEffect>[0]) };
  const named = failure === "not_actionable" || failure === "timeout" ? failure : "element_not_found";
  return { result, error: { code: (code ?? named) as RunError["code"], message, details: { failure } } };
}

export async function doScriptStep(context: OperationContext, input: ScriptStepInput): Promise<StepEffect> {
  const { act, extract, action } = input.item;
  if (action) return doAction(context, action, input);
  if (act) return doAct(context, act, input);
  const instruction = extract?.instruction && withFencedVariables(extract.instruction, input.variables);
  return extractedEffect(await runExtract(context, { ...extract, instruction }));
}
