// Refuses at once whatever can be known to be wrong with a run, before it has done half of its work.

import { lookUp, substituteUrl, variableNames } from "../../agent/variables.ts";
import { unionOf } from "../../protocol/caller.ts";
import { TillerError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunRequest } from "../../protocol/runs.ts";
import { browserOptions } from "../../protocol/session.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { compileSchema } from "../../verbs/extract/schema.ts";
import type { RunPlan, RunVariables } from "../records.ts";
import { allItems, type PlacedItem, placeItems, refUse, stepOf, targetOf, variablesUsedBy } from "../script.ts";

const MAX_LOOP_DEPTH = 3;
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

function checkAction({ item, loops }: PlacedItem, variables: RunVariables): void {
  if (!item.action) return;
  const { type, ref } = item.action;
  const namings = [item.target, item.action.target, ref].filter((naming) => naming !== undefined).length;
  if (namings > 1) throw invalid("Name the element once, by target or by ref.");
  const isFoundLater = targetOf(item) || (refUse(type) === "required" && namings === 0);
  if (targetOf(item) && refUse(type) === "none") throw invalid(`A ${type} action takes no target.`);
  stepOf(item, variables);
  if (isFoundLater && namings === 0 && !loops.includes("for_each")) {
    throw invalid(`A ${type} action needs a target, such as {"role": "button", "name": "Save"}.`);
  }
}

function checkItem(placed: PlacedItem, variables: RunVariables): void {
  const { item, loops } = placed;
  if (loops.length > MAX_LOOP_DEPTH) throw invalid(`Loops nest ${MAX_LOOP_DEPTH} deep at most.`);
  if (item.target && !item.action) throw invalid('"target" belongs beside an "action" only.');
  if (item.as && (item.repeat || item.for_each)) throw invalid('A loop has no result. Put "as" on one of its steps.');
  if (item.extract?.schema) compileSchema(item.extract.schema, "extract.schema");
  for (const { action, value } of item.act?.steps ?? []) {
    if (action !== "navigate") continue;
    substituteUrl(String(value), { ...variables, ...item.act?.variables }, { fixedOrigin: true });
  }
  checkAction(placed, variables);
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

function checkedPlan(
  { variables: _, ...request }: RunRequest,
  valueFor: (name: string) => string | undefined,
): RunPlan {
  checkOptions(request);
  const items = itemsOf(request);
  if (items.filter(({ item }) => !item.repeat && !item.for_each).length > LIMITS.runSteps) {
    throw invalid(`script: a run has ${LIMITS.runSteps} steps at most. Split it into several runs.`);
  }
  const names = new Set([
    ...[request.goal, request.url].flatMap((template) => variableNames(template ?? "")),
    ...items.flatMap(({ item }) => variablesUsedBy(item)),
  ]);
  let chars = 0;
  const variables = Object.fromEntries(
    Array.from(names, (name) => {
      const value = valueFor(name);
      if (value === undefined) throw invalid(`The variable {{${name}}} has no value. Send a field "${name}".`);
      chars += value.length;
      if (chars <= MAX_VARIABLE_CHARS) return [name, value];
      throw new TillerError("too_large", "The variables that the run uses are larger than 256 KiB. Use fewer.");
    }),
  );
  if (request.url) stepOf({ action: { type: "navigate", url: request.url } }, variables);
  for (const placed of items) {
    try {
      checkItem(placed, variables);
    } catch (error) {
      throw error instanceof TillerError ? new TillerError(error.code, `${placed.path}: ${error.message}`) : error;
    }
  }
  return { request, variables };
}

/** A trigger's payload comes before the request's own variables. Only the values that are used are kept. */
export function planRun(request: RunRequest, payload: Variables = {}): RunPlan {
  return checkedPlan(request, (name) => lookUp(payload, name) ?? lookUp(request.variables ?? {}, name));
}

/** Checks a run whose variables are still to come. */
export function checkTemplate(request: RunRequest): void {
  checkedPlan(request, (name) => lookUp(request.variables ?? {}, name) ?? "1");
}
