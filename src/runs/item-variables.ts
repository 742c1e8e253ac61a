// The values that one item of a script sees: the run's variables, the entries that its loops are at, and earlier results.
import { lookUp, variableNames } from "../agent/variables.ts";
import { TillerError } from "../protocol/errors.ts";
import type { ScriptItem } from "../protocol/script.ts";
import type { RunVariables } from "./records.ts";

/** A loop over data: the variable that holds its list, and the name of an entry. */
export interface ListLoop {
  list: string;
  as: string;
}

/** Outermost first. */
export type Bindings = readonly (ListLoop & { index: number })[];

export type Source = (name: string) => string | undefined;

export const isWithin = (name: string, root: string): boolean =>
  name === root || name.startsWith(`${root}.`) || name.startsWith(`${root}[`);

export function listLoopOf({ for_each }: ScriptItem): ListLoop | undefined {
  if (!for_each?.items) return undefined;
  const [list] = variableNames(for_each.items);
  if (list && /^\{\{[^{}]*\}\}$/.test(for_each.items)) return { list, as: for_each.as ?? "item" };
  throw new TillerError("invalid_request", 'for_each.items: expected one variable, such as "{{lines}}".');
}

/** The variable of the run, or the output, that a name comes from in the end. */
export function rootOf(name: string, loops: readonly ListLoop[]): string {
  return loops.reduceRight((root, { list, as }) => (isWithin(root, as) ? list : root), name);
}

export function entriesOf(list: string, source: Source): unknown[] {
  const text = source(list);
  try {
    const entries: unknown = JSON.parse(text ?? "");
    if (Array.isArray(entries)) return entries;
  } catch {}
  const fault = text === undefined ? "has no value" : "is not a list";
  throw new TillerError("invalid_request", `The variable {{${list}}} ${fault}, and for_each needs one.`);
}

export function withBindings(source: Source, bindings: Bindings): Source {
  return bindings.reduce<Source>((outer, { list, as, index }) => {
    const entry = { [as]: entriesOf(list, outer)[index] };
    return (name) => (isWithin(name, as) ? lookUp(entry, name) : outer(name));
  }, source);
}

/** A run's own variable comes before an output of the same name. */
export function withOutputs(variables: RunVariables, outputs: Record<string, unknown>): Source {
  const dotted = Object.fromEntries(Object.entries(outputs).map(([name, value]) => [`outputs.${name}`, value]));
  return (name) => lookUp(variables, name) ?? lookUp({ ...dotted, outputs }, name);
}

/** Leaves out those that have no value. */
export function valuesOf(names: readonly string[], source: Source): RunVariables {
  return Object.fromEntries(names.map((name) => [name, source(name)]).filter(([, value]) => value !== undefined));
}
