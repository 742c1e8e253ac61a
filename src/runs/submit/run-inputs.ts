// The inputs that a saved run takes: the variables that its templates use.

import { lookUp, toDotted, variableNames } from "../../agent/variables.ts";
import type { AutomationInput } from "../../protocol/automations.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { RunRequest } from "../../protocol/runs.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { isWithin, listLoopOf } from "../item-variables.ts";
import type { Automation, ListedAutomation } from "../records.ts";
import { allItems, placeItems } from "../script.ts";
import { isOutputOf, rootsUsedBy } from "./check-script.ts";

/** In the order of their first use. */
export function inputsOf({ goal, url, script = [], variables = {} }: RunRequest): AutomationInput[] {
  const items = allItems(placeItems(script));
  const lists = new Set(items.flatMap(({ item }) => listLoopOf(item)?.list ?? []));
  const names = [...[url, goal].flatMap((template) => variableNames(template ?? "")), ...items.flatMap(rootsUsedBy)];
  return [...new Set(names)]
    .filter((name) => !isOutputOf(items, name))
    .map((name) => ({
      name,
      type: lists.has(name) ? "list" : "text",
      required: lookUp(variables, name) === undefined,
    }));
}

export function toListed({ run, learned: _, ...record }: Automation): ListedAutomation {
  const risks = [run, ...allItems(placeItems(run.script ?? [])).map(({ item }) => item)];
  return { ...record, inputs: inputsOf(run), hasRisks: risks.some(({ allow_risks }) => allow_risks?.length) };
}

/** A misspelt name would otherwise leave a saved value in force. A webhook's payload has other fields by nature. */
export function requireKnownInputs(inputs: AutomationInput[], given: Variables): void {
  const names = inputs.map(({ name }) => toDotted(name));
  const unknownIn = (path: string, value: unknown): string[] => {
    if (names.includes(path)) return [];
    if (!names.some((name) => isWithin(name, path))) return [path];
    const fields = typeof value === "object" && value !== null ? Object.entries(value) : [];
    return fields.flatMap(([field, inner]) => unknownIn(`${path}.${field}`, inner));
  };
  const unknown = Object.entries(given).flatMap(([name, value]) => unknownIn(toDotted(name), value));
  if (unknown.length === 0) return;
  const list = (all: string[]): string =>
    all
      .slice(0, 20)
      .map((name) => JSON.stringify(name.slice(0, 100)))
      .join(", ");
  const known = inputs.length > 0 ? `Its inputs are ${list(inputs.map(({ name }) => name))}.` : "It takes none.";
  throw new TillerError("invalid_request", `variables: the automation has no input ${list(unknown)}. ${known}`);
}
