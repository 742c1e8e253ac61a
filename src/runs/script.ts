// A script's items as templates: which variables they use, and what they become with the values in.

import { z } from "zod";
import { actionDeclarations, actionSchema } from "../actions/registry.ts";
import { mapTargets, type Step, targetsOf, withRefs } from "../actions/step.ts";
import { fillStep } from "../agent/fill-step.ts";
import { lookUp, usedVariables, variableNames } from "../agent/variables.ts";
import { fence } from "../protocol/fence.ts";
import { parseInput } from "../protocol/input.ts";
import { type ObserveOptions, observeFields } from "../protocol/observation.ts";
import { ITEM_KINDS, type RunTarget, runTarget, type ScriptItem } from "../protocol/script.ts";
import type { RunVariables } from "./records.ts";

export type ActionTemplate = NonNullable<ScriptItem["action"]>;

export interface PlacedItem {
  item: ScriptItem;
  /** Such as "script[2].repeat.steps[0]". */
  path: string;
  /** The loops and branches around it, outermost first. */
  around: PlacedItem[];
}

export function placeItems(script: ScriptItem[]): PlacedItem[] {
  return script.map((item, index) => ({ item, path: `script[${index}]`, around: [] }));
}

export const isLoop = ({ item }: PlacedItem): boolean => Boolean(item.repeat ?? item.for_each);

/** The items of a loop, or of one branch of an `if`; none for any other item. */
export function bodyOf(placed: PlacedItem, branch?: "then" | "else"): PlacedItem[] {
  const { item, path, around } = placed;
  const kind = item.repeat ? "repeat" : "for_each";
  return ((branch ? item[branch] : item[kind]?.steps) ?? []).map((inner, index) => ({
    item: inner,
    path: `${path}.${branch ?? `${kind}.steps`}[${index}]`,
    around: [...around, placed],
  }));
}

/** In the order in which they are written. */
export function allItems(items: PlacedItem[]): PlacedItem[] {
  return items.flatMap((placed) => [
    placed,
    ...allItems([...bodyOf(placed), ...bodyOf(placed, "then"), ...bodyOf(placed, "else")]),
  ]);
}

/** The names in `outputs` that can be given more than once, and so hold a list. */
export function listOutputs(items: PlacedItem[]): Set<string> {
  const countsIn = (list: PlacedItem[], name: string): number =>
    list.reduce((sum, placed) => {
      const inBranch = Math.max(countsIn(bodyOf(placed, "then"), name), countsIn(bodyOf(placed, "else"), name));
      return sum + Number(placed.item.as === name) + 2 * countsIn(bodyOf(placed), name) + inBranch;
    }, 0);
  const names = new Set(allItems(items).flatMap(({ item }) => item.as ?? []));
  return new Set(names.values().filter((name) => countsIn(items, name) > 1));
}

export function typeOf(item: ScriptItem): string {
  return item.action?.type ?? (ITEM_KINDS.find((kind) => item[kind]) as string);
}

export function targetOf(item: ScriptItem): RunTarget | undefined {
  return item.target ?? item.action?.target;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The variables that the item itself uses. An act's own variables come first. */
export function variablesUsedBy(item: ScriptItem): string[] {
  const { act, extract, action, target, read, expect, repeat, for_each } = item;
  const namesIn = (...templates: unknown[]): string[] => stringsIn(templates).flatMap(variableNames);
  const stepTexts = act?.steps?.map(({ name, description, value }) => [name, description, value]);
  return [
    ...namesIn(act?.instruction, stepTexts).filter((name) => lookUp(act?.variables ?? {}, name) === undefined),
    ...namesIn(extract?.instruction, item.ask?.prompt, action, target, read, expect, item.if),
    ...namesIn(repeat?.while, repeat?.next, for_each?.target, for_each?.items),
  ];
}

/** Whether an action of this type takes an element. */
export function refUse(type: string): "required" | "optional" | "none" {
  const ref = actionDeclarations.find(({ name }) => name === type)?.params.shape.ref;
  if (!ref) return "none";
  return ref.safeParse(undefined).success ? "optional" : "required";
}

const observeOptions = z.object(observeFields);

/** What a page-changing action asks of the observation that it answers with, if anything. */
export function observeOptionsOf(template: ActionTemplate): ObserveOptions | undefined {
  if (actionDeclarations.some(({ name, readOnly }) => readOnly && name === template.type)) return undefined;
  const options = parseInput(observeOptions, template);
  return Object.keys(options).length > 0 ? options : undefined;
}

/** The item's action as a step, with the values in. Throws `invalid_request` unless it will be a valid action. */
export function stepOf(item: ScriptItem, variables: RunVariables): Step<RunTarget> {
  const { action = { type: "" } } = item;
  const options = observeOptionsOf(action) ?? {};
  const parameters = Object.fromEntries(Object.entries(action).filter(([name]) => !(name in options)));
  const template = mapTargets({ ...parameters, target: targetOf(item) }, (target, field) => [
    field,
    parseInput(runTarget, target),
  ]);
  const step = fillStep(template, variables);
  const isFoundLater = refUse(step.type) === "required" && !step.target && step.ref === undefined;
  const checked = parseInput(actionSchema, { ...withRefs(step, () => "e1"), ...(isFoundLater && { ref: "e1" }) });
  return isFoundLater || targetsOf(step).length > 0 ? step : checked;
}

/** The template as it was written, followed by its values as data: a value never reads as an instruction. */
export function withFencedVariables(template: string, variables: RunVariables): string {
  const used = usedVariables(template, variables);
  if (Object.keys(used).length === 0) return template;
  return `${template}\nThe values of the {{variables}} above:\n${fence(JSON.stringify(used), "variables")}`;
}

/** The names in `outputs` of the answers that are secret. */
export const secretAnswers = (items: PlacedItem[]): string[] =>
  allItems(items).flatMap(({ item }) => (item.ask?.secret && item.as) || []);
