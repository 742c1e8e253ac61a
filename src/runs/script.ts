// A script's items as templates: which variables they use, and what they become with the values in.
import { z } from "zod";
import { type Action, actionDeclarations, actionSchema } from "../actions/registry.ts";
import { lookUp, substitute, substituteUrl, usedVariables, variableNames } from "../agent/variables.ts";
import { fence } from "../protocol/fence.ts";
import { parseInput } from "../protocol/input.ts";
import { type ObserveOptions, observeFields } from "../protocol/observation.ts";
import type { RunTarget, ScriptItem } from "../protocol/runs.ts";
import type { RunVariables } from "./records.ts";

export type ActionTemplate = NonNullable<ScriptItem["action"]>;

export interface PlacedItem {
  item: ScriptItem;
  /** Such as "script[2].repeat.steps[0]". */
  path: string;
  /** The loops around it, outermost first. */
  loops: ("repeat" | "for_each")[];
}

export function placeItems(script: ScriptItem[]): PlacedItem[] {
  return script.map((item, index) => ({ item, path: `script[${index}]`, loops: [] }));
}

/** The items of a loop; none for any other item. */
export function bodyOf({ item, path, loops }: PlacedItem): PlacedItem[] {
  const kind = item.repeat ? "repeat" : "for_each";
  return (item[kind]?.steps ?? []).map((inner, index) => ({
    item: inner,
    path: `${path}.${kind}.steps[${index}]`,
    loops: [...loops, kind],
  }));
}

export function allItems(items: PlacedItem[]): PlacedItem[] {
  return items.flatMap((placed) => [placed, ...allItems(bodyOf(placed))]);
}

export function targetOf(item: ScriptItem): RunTarget | undefined {
  return item.target ?? item.action?.target;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The run's variables that the item itself uses. An act's own variables come first. */
export function variablesUsedBy({ act, extract, action, target, repeat, for_each }: ScriptItem): string[] {
  const namesIn = (...templates: unknown[]): string[] => stringsIn(templates).flatMap(variableNames);
  const stepTexts = act?.steps?.map(({ name, description, value }) => [name, description, value]);
  return [
    ...namesIn(act?.instruction, stepTexts).filter((name) => lookUp(act?.variables ?? {}, name) === undefined),
    ...namesIn(extract?.instruction, action, target, repeat?.while, repeat?.next, for_each?.target),
  ];
}

/** Whether an action of this type takes an element. */
export function refUse(type: string): "required" | "optional" | "none" {
  const ref = actionDeclarations.find(({ name }) => name === type)?.params.shape.ref;
  if (!ref) return "none";
  return ref.safeParse(undefined).success ? "optional" : "required";
}

export function fillTarget(target: RunTarget, variables: RunVariables): RunTarget {
  const fill = (text?: string): string | undefined => text && substitute(text, variables).text;
  // "Approve {{id}}" without its id must not come to mean whichever "Approve 17" is there.
  const hasBlank = (text = ""): boolean => Object.values(usedVariables(text, variables)).some((value) => !value.trim());
  return {
    ...target,
    name: fill(target.name),
    row: hasBlank(target.row) ? "" : fill(target.row),
    exact: target.exact || hasBlank(target.name),
  };
}

const observeOptions = z.object(observeFields);

/** What a page-changing action asks of the observation that it answers with, if anything. */
export function observeOptionsOf(template: ActionTemplate): ObserveOptions | undefined {
  if (actionDeclarations.some(({ name, readOnly }) => readOnly && name === template.type)) return undefined;
  const options = parseInput(observeOptions, template);
  return Object.keys(options).length > 0 ? options : undefined;
}

/** Throws `invalid_request` unless the result is a valid action. */
export function fillAction({ target: _, ...template }: ActionTemplate, variables: RunVariables): Action {
  const fill = (value: unknown): unknown => (typeof value === "string" ? substitute(value, variables).text : value);
  const options = observeOptionsOf(template) ?? {};
  const action = Object.fromEntries(
    Object.entries(template)
      .filter(([name]) => !(name in options))
      .map(([name, value]) => [name, Array.isArray(value) ? value.map(fill) : fill(value)]),
  );
  if (typeof template.url === "string") action.url = substituteUrl(template.url, variables, { fixedOrigin: true });
  if (typeof template.text === "string" && ["type", "insert_text"].includes(template.type)) {
    const { literalRanges } = substitute(template.text, variables);
    if (literalRanges.length > 0) action.literal_ranges = literalRanges;
  }
  return parseInput(actionSchema, action);
}

/** The template as it was written, followed by its values as data: a value never reads as an instruction. */
export function withFencedVariables(template: string, variables: RunVariables): string {
  const used = usedVariables(template, variables);
  if (Object.keys(used).length === 0) return template;
  return `${template}\nThe values of the {{variables}} above:\n${fence(JSON.stringify(used), "variables")}`;
}
