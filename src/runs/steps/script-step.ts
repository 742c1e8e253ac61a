// One item of a script, inside the session object.

import { mapTargets, type WantedElement } from "../../actions/step.ts";
import { fillTarget } from "../../agent/fill-step.ts";
import { substitute } from "../../agent/variables.ts";
import { PageControls } from "../../element/controls.ts";
import { type Loop, type LoopItem, startLoop } from "../../element/loop-items.ts";
import { questionRaised } from "../../element/questions.ts";
import { describeElement, describeTarget } from "../../element/refusals.ts";
import { mergeConsequences } from "../../outcome/consequences.ts";
import { isWrite } from "../../outcome/writes.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunError } from "../../protocol/runs.ts";
import type { RunTarget, ScriptItem } from "../../protocol/script.ts";
import { cutText } from "../../protocol/tree.ts";
import type { ActRequest, StepResult } from "../../protocol/verbs.ts";
import type { Driver } from "../../session/driver.ts";
import type { Found } from "../../session/finder.ts";
import type { OperationContext } from "../../session/operation.ts";
import { runAct } from "../../verbs/act/act.ts";
import { extractAndRecord } from "../../verbs/extract/recorded.ts";
import type { RunVariables } from "../records.ts";
import { type ActionTemplate, observeOptionsOf, refUse, stepOf, withFencedVariables } from "../script.ts";
import { describeCondition, fillCondition, readTarget, watch } from "./conditions.ts";
import { contentOf } from "./page-turn.ts";
import { extractedEffect, outcomeEffect, type StepEffect, type StepGrants } from "./report.ts";

/** How long the reading that ended the last step serves to find the next one's element. */
const HANDED_ON_MS = 250;
const TARGET_WAIT_MS = 5000;
/** For an element that may rightly be absent. */
const BRIEF_WAIT_MS = 1000;

export interface ScriptStepInput extends StepGrants {
  item: ScriptItem;
  /** The match that the nearest for_each is at. */
  inLoop?: { loop: Loop; item: LoopItem };
  /** The item is the click on a loop's `next`. */
  turnsPage?: boolean;
  failsOnDoubt?: boolean;
}

export type Matches = ReturnType<typeof startLoop>;

export interface MatchesInput {
  target: RunTarget;
  variables: RunVariables;
}

function waitMsOf(item: ScriptItem): number {
  const usual = item.optional || item.if ? BRIEF_WAIT_MS : TARGET_WAIT_MS;
  return (item.expect ?? item.if)?.timeout_ms ?? item.timeout_ms ?? usual;
}

/** A wait takes half of what is left of its call at most. */
export function stepTimeoutMs(item: ScriptItem): number | undefined {
  const { act, extract, action } = item;
  if (typeof action?.ms === "number") return LIMITS.callMs + action.ms;
  const waitMs = waitMsOf(item);
  return waitMs > TARGET_WAIT_MS ? LIMITS.callMs + 2 * waitMs : (act ?? extract)?.timeoutMs;
}

/** The enabled matches of a loop's target; one more than a run could visit at most. */
export function findMatches({ driver }: OperationContext, input: MatchesInput): Promise<Matches> {
  const target = fillTarget(input.target, input.variables);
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
  const written = stepOf(item, variables);
  const knownBy = item.optional || inLoop ? undefined : item.known_by;
  const step = mapTargets<RunTarget>(written, (target, field) => [
    field,
    { ...target, inLoop, knownBy: target === written.target ? knownBy : undefined },
  ]);
  const meansLoopItem = inLoop && refUse(step.type) === "required" && !step.target && step.ref === undefined;
  const target: WantedElement | undefined = meansLoopItem ? { loopItem: inLoop.item } : step.target;
  const waitMs = waitMsOf(item);
  const { handedOn } = driver.state;
  if (handedOn && Date.now() - handedOn.at < HANDED_ON_MS) driver.finder.startFrom(handedOn.reading);
  driver.readsOnSettling = true;
  const outcome = await driver.perform(
    { ...step, ...(target && { target }) },
    { kind: "script", credentialIds, fileIds },
    { waitMs },
  );
  const [found] = outcome.found;
  const description = found && cutText(describeElement(found.control), 300);
  const healed =
    found?.healed && written.target ? { from: describeTarget(written.target), to: description ?? "" } : undefined;
  const effect = { ...outcomeEffect(outcome), description, healed };
  if (outcome.isDoubted && input.failsOnDoubt) {
    const message = `${outcome.consequences?.outcome?.reason} Check the site before you run this again. To go on after such a step, set on_doubt to "continue".`;
    return { ...effect, error: { code: "outcome_unknown", message, details: { effect: "unknown" } } };
  }
  // A question that follows a write is about something else, such as a survey.
  const hasWritten = outcome.consequences?.requests?.some(isWrite);
  const after = !hasWritten && driver.pageAfterStep;
  if (found && after)
    driver.state.openQuestion = questionRaised(found.control, found.page, new PageControls(after))?.name;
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
  const effect = { result, actSteps: result.steps.length, consequences: mergeConsequences(result.steps) };
  if (result.ok) return effect;
  const { withheld, failure, code, details, message = "" } = result.steps.find(({ ok }) => !ok) ?? {};
  if (withheld) return { ...effect, error: { code: "withheld", message, details: { ...withheld, ...details } } };
  const named = failure === "not_actionable" || failure === "timeout" ? failure : "element_not_found";
  return { ...effect, error: { code: (code ?? named) as RunError["code"], message, details: { failure, ...details } } };
}

async function doCheck({ driver }: OperationContext, { item, variables }: ScriptStepInput): Promise<StepEffect> {
  const wanted = fillCondition(item.expect ?? item.if ?? {}, variables);
  // What is to be absent, or an `if` on it, may just as well be late in coming.
  const { holds, shown } = await watch(driver, wanted, waitMsOf(item), (now) =>
    item.if && wanted.absent ? !now : now,
  );
  const description = cutText(describeCondition(wanted), 300);
  if (item.if) return { description: `${description}: ${holds ? "yes" : "no"}`, holds, result: holds };
  if (holds) return { description, result: item.as ? true : shown };
  return { description, error: { code: "expectation_failed", message: `Expected ${description}. ${shown}` } };
}

async function doReading(context: OperationContext, { item, variables }: ScriptStepInput): Promise<StepEffect> {
  const { driver, caller } = context;
  if (item.read) {
    const filled = fillTarget(item.read, variables);
    const { isRecordName: _, hasCount: __, ...target } = filled;
    const result = await readTarget(driver, filled, waitMsOf(item));
    const read = context.redact({ read: { ...target, exact: target.exact || undefined }, as: item.as });
    driver.state.journal.addReading({ item: read, text: cutText(result, 500) }, driver.position().url, caller.runId);
    return { result };
  }
  const written = item.extract?.instruction;
  const request = { ...item.extract, instruction: written && withFencedVariables(written, variables) };
  const extract = { ...item.extract, instruction: written && substitute(written, variables).text };
  return extractedEffect(await extractAndRecord(context, request, { extract, as: item.as }));
}

export async function doScriptStep(context: OperationContext, input: ScriptStepInput): Promise<StepEffect> {
  const { item } = input;
  context.driver.state.openQuestion = undefined;
  context.driver.liftedRisks = item.allow_risks ?? [];
  if (item.action) return doAction(context, item.action, input);
  if (item.act) return doAct(context, item.act, input);
  // An extraction's model takes long enough for the page to change.
  context.driver.onlyLooks = item.extract === undefined;
  return (item.expect ?? item.if) ? doCheck(context, input) : doReading(context, input);
}
