// Refuses at once whatever can be known to be wrong with a run, before it has done half of its work.

import { bracesAdvice, lookUp, variableNames } from "../../agent/variables.ts";
import type { Notify, Schedule } from "../../protocol/automations.ts";
import { unionOf } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunRequest } from "../../protocol/runs.ts";
import { browserOptions } from "../../protocol/session.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { compileSchema } from "../../verbs/extract/schema.ts";
import { isWithin, type Source } from "../item-variables.ts";
import type { RunPlan } from "../records.ts";
import { nextTick } from "../scheduler/cron.ts";
import { allItems, isLoop, type PlacedItem, placeItems, stepOf } from "../script.ts";
import { ANY_VALUE, checkScript, checkSecretAnswers, isOutputOf, rootsUsedBy } from "./check-script.ts";
import { inputsOf } from "./run-inputs.ts";

const MOST_CHECKS = 10_000;
const MAX_VARIABLE_CHARS = 256 * 1024;

/** These apply to a borrowed browser as well. */
const PER_RUN_OPTIONS = ["url", "credential_ids", "file_ids"];

function invalid(message: string): TillerError {
  return new TillerError("invalid_request", message);
}

export function itemsOf(request: RunPlan["request"]): PlacedItem[] {
  return allItems(placeItems(request.script ?? []));
}

export function credentialsNamedIn(request: RunPlan["request"]): string[] {
  return unionOf(
    request.credential_ids,
    request.http_auth && [request.http_auth.credential_id],
    ...itemsOf(request).map(({ item }) => item.act?.credentialIds),
  );
}

function checkOptions(request: RunPlan["request"]): void {
  if (request.schema && request.script) {
    throw invalid('"schema" shapes the output of a goal. In a script, put it in an "extract" item.');
  }
  if (request.schema) compileSchema(request.schema);
  const unusable = Object.keys(browserOptions.shape).filter(
    (name) => name in request && !PER_RUN_OPTIONS.includes(name),
  );
  if (request.session_id && unusable.length > 0) {
    throw invalid(`${unusable.join(", ")}: set when a browser opens, so not allowed beside session_id.`);
  }
}

/** A variable that `valueFor` does not know is refused, unless it is still to come. */
function checkedPlan({ variables: _, ...request }: RunRequest, valueFor: Source, mayComeLater = false): RunPlan {
  checkOptions(request);
  const items = itemsOf(request);
  if (items.filter((placed) => !isLoop(placed)).length > LIMITS.runSteps) {
    throw invalid(`script: a run has ${LIMITS.runSteps} steps at most. Split it into several runs.`);
  }
  checkSecretAnswers(items);
  const names = new Set([request.goal, request.url].flatMap((template) => variableNames(template ?? "")));
  for (const [index, placed] of items.entries()) {
    for (const name of rootsUsedBy(placed)) {
      const isOutput = isWithin(name, "outputs") && valueFor(name) === undefined;
      if (!isOutput) names.add(name);
      else if (!isOutputOf(items.slice(0, index), name))
        throw invalid(`${placed.path}: no earlier item keeps {{${name}}}. Put "as" on the one that gives it.`);
    }
  }
  let chars = 0;
  const variables = Object.fromEntries(
    Array.from(names, (name) => {
      const value = valueFor(name) ?? (mayComeLater ? ANY_VALUE : undefined);
      if (value === undefined)
        throw invalid(`The variable {{${name}}} has no value. Send a field "${name}".${bracesAdvice(name)}`);
      chars += value.length;
      if (chars <= MAX_VARIABLE_CHARS) return [name, value];
      throw new TillerError("too_large", "The variables that the run uses are larger than 256 KiB. Use fewer.");
    }),
  );
  if (request.url) stepOf({ action: { type: "navigate", url: request.url } }, variables);
  const budget = { steps: request.max_steps ?? LIMITS.runSteps, checks: MOST_CHECKS };
  const steps = checkScript(placeItems(request.script ?? []), valueFor, (root) => valueFor(root) !== undefined, budget);
  if (steps > budget.steps && items.some(({ item }) => item.for_each?.items))
    throw invalid(
      `script: with these lists it needs ${steps} steps, and may take ${budget.steps}. Split them over several runs.`,
    );
  return { request, variables };
}

/** A trigger's payload comes before the request's own variables. Only the values that are used are kept. */
export function planRun(request: RunRequest, payload: Variables = {}): RunPlan {
  return checkedPlan(request, (name) => lookUp(payload, name) ?? lookUp(request.variables ?? {}, name));
}

/** Checks a run whose variables are still to come. */
function checkTemplate(request: RunRequest): void {
  checkedPlan(request, (name) => lookUp(request.variables ?? {}, name), true);
}

/** Checks what an automation adds to its run. */
export function checkAutomation({
  run,
  schedule,
  notify,
}: {
  run: RunRequest;
  schedule?: Schedule | null;
  notify?: Notify | null;
}): void {
  checkTemplate(run);
  if (schedule) {
    nextTick(schedule, Date.now());
    if (run.session_id) throw invalid("schedule: a scheduled run opens its own browser, so it takes no session_id.");
    const missing = inputsOf(run).find(({ required }) => required);
    if (missing) throw invalid(`schedule: nobody will send {{${missing.name}}}. Give it a value in run.variables.`);
    planRun(run);
  }
  const kept = ["output", ...itemsOf(run).flatMap(({ item }) => item.as ?? [])];
  if (notify && !kept.includes(notify.output))
    throw invalid(
      `notify.output: the run keeps no ${JSON.stringify(notify.output)}. It has ${[...new Set(kept)].join(", ")}.`,
    );
}
