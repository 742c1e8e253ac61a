// A step with the variables' values in it.

import { mapTargets, type Step } from "../actions/step.ts";
import type { FilledTarget } from "../element/targets.ts";
import type { RunTarget } from "../protocol/script.ts";
import type { Variables } from "../protocol/verbs.ts";
import { substitute, substituteUrl, usedVariables } from "./variables.ts";

export function fillTarget(target: RunTarget, variables: Variables): FilledTarget {
  const fill = (text?: string): string | undefined => text && substitute(text, variables).text;
  // "Approve {{id}}" without its id must not come to mean whichever "Approve 17" is there.
  const hasBlank = (text = ""): boolean => Object.values(usedVariables(text, variables)).some((value) => !value.trim());
  const fillRow = (text?: string): string | undefined => (hasBlank(text) ? "" : fill(text));
  const name = fill(target.name);
  // A code such as "INV-1" is whole by itself.
  const isRecordName = !target.contains && /^\{\{[^{}]*\}\}$/.test(target.name ?? "") && !/\d/.test(name ?? "");
  return {
    ...target,
    name,
    row: Array.isArray(target.row) ? target.row.map((text) => fillRow(text) ?? "") : fillRow(target.row),
    exact: target.exact || hasBlank(target.name),
    isRecordName,
    hasCount: target.name?.includes(" * ") || undefined,
  };
}

/** `typedField` holds text to type, in which a variable's value must not be read as a placeholder. */
function fillFields(holder: object, variables: Variables, typedField?: string): Record<string, unknown> {
  const fill = (value: unknown): unknown => (typeof value === "string" ? substitute(value, variables).text : value);
  const inList = (item: unknown): unknown =>
    typeof item === "object" && item !== null && !Array.isArray(item)
      ? fillFields(item, variables, "value")
      : fill(item);
  const filled = Object.fromEntries(
    Object.entries(holder).map(([name, value]) => [name, Array.isArray(value) ? value.map(inList) : fill(value)]),
  );
  const typed = typedField && Reflect.get(holder, typedField);
  const { literalRanges } = substitute(typeof typed === "string" ? typed : "", variables);
  return literalRanges.length > 0 ? { ...filled, literal_ranges: literalRanges } : filled;
}

/** Throws `invalid_request` for a missing variable, and with `fixedOrigin` for one that could choose a URL's origin. */
export function fillStep(template: Step<RunTarget>, variables: Variables, fixedOrigin = true): Step<RunTarget> {
  const typedField = ["type", "insert_text"].includes(template.type) ? "text" : undefined;
  const filled = fillFields(template, variables, typedField);
  if (typeof template.url === "string") filled.url = substituteUrl(template.url, variables, { fixedOrigin });
  return mapTargets<RunTarget>(filled, (target, field) => [field, fillTarget(target, variables)]);
}
