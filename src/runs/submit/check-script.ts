// Refuses a faulty script before it starts, naming the item.
import { targetsOf } from "../../actions/step.ts";
import { substituteUrl } from "../../agent/variables.ts";
import { TillerError } from "../../protocol/errors.ts";
import { compileSchema } from "../../verbs/extract/schema.ts";
import {
  entriesOf,
  isWithin,
  type ListLoop,
  listLoopOf,
  rootOf,
  type Source,
  valuesOf,
  withBindings,
} from "../item-variables.ts";
import type { RunVariables } from "../records.ts";
import {
  bodyOf,
  isLoop,
  type PlacedItem,
  refUse,
  secretAnswers,
  stepOf,
  targetOf,
  variablesUsedBy,
} from "../script.ts";

const MAX_LOOP_DEPTH = 3;
const MAX_DEPTH = 8;
/** Stands for a value that is not known yet. It is valid as text, as a number and as an id. */
export const ANY_VALUE = "1";

/** `checks` runs down, since branches in nested loops multiply the work without adding to the fewest steps. */
export interface Budget {
  steps: number;
  checks: number;
}

const invalid = (message: string): TillerError => new TillerError("invalid_request", message);

export function naming<Value>({ path }: PlacedItem, check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    throw error instanceof TillerError ? new TillerError(error.code, `${path}: ${error.message}`) : error;
  }
}

const listLoopsAround = ({ around }: PlacedItem): ListLoop[] => around.flatMap(({ item }) => listLoopOf(item) ?? []);

/** The run's variables and the outputs that an item rests on, through any loops over data. */
export function rootsUsedBy(placed: PlacedItem): string[] {
  return naming(placed, () => {
    listLoopOf(placed.item);
    return variablesUsedBy(placed.item).map((name) => rootOf(name, listLoopsAround(placed)));
  });
}

/** Whether one of these items keeps its result under the name that the variable begins with. */
export function isOutputOf(items: readonly PlacedItem[], name: string): boolean {
  return items.some(({ item }) => item.as !== undefined && isWithin(name, `outputs.${item.as}`));
}

/** A secret answer stands for its placeholder, which means something only where text is typed. */
export function checkSecretAnswers(items: PlacedItem[]): void {
  const secrets = secretAnswers(items.filter(({ around }) => around.length === 0));
  for (const placed of items) {
    const { item, path } = placed;
    const { text: _, fields, ...action } = item.action ?? { type: "" };
    const untyped = {
      ...item,
      act: undefined,
      action: { ...action, fields: Array.isArray(fields) ? fields.map((field) => field?.target) : undefined },
    };
    const misused = variablesUsedBy(action.type === "wait" ? item : untyped).find((name) =>
      secrets.some((as) => isWithin(name, `outputs.${as}`)),
    );
    if (misused) throw invalid(`${path}: {{${misused}}} is secret, and can only be typed into a field.`);
    if (item.as && secrets.includes(item.as) && !item.ask?.secret)
      throw invalid(`${path}: "${item.as}" names a secret answer too.`);
  }
}

function checkAction({ item, around }: PlacedItem, variables: RunVariables): void {
  if (!item.action) return;
  const { type, ref } = item.action;
  const namings = [item.target, item.action.target, ref].filter((each) => each !== undefined).length;
  if (namings > 1) throw invalid("Name the element once, by target or by ref.");
  if (targetOf(item) && refUse(type) === "none") throw invalid(`A ${type} action takes no target.`);
  stepOf(item, variables);
  if (refUse(type) === "required" && namings === 0 && !around.some((outer) => outer.item.for_each?.target))
    throw invalid(`A ${type} action needs a target, such as {"role": "button", "name": "Save"}.`);
}

function checkItem(placed: PlacedItem, variables: RunVariables): void {
  const { item, around } = placed;
  if (around.filter(isLoop).length > MAX_LOOP_DEPTH) throw invalid(`Loops nest ${MAX_LOOP_DEPTH} deep at most.`);
  if (around.length > MAX_DEPTH) throw invalid(`Loops and branches nest ${MAX_DEPTH} deep at most.`);
  if (item.target && !item.action) throw invalid('"target" belongs beside an "action" only.');
  if (item.known_by && targetsOf({ type: "", ...item.action, target: targetOf(item) }).length === 0)
    throw invalid('"known_by" belongs beside a target.');
  if (item.ask && !item.as) throw invalid('An "ask" needs "as", to name its answer.');
  if (item.as && isLoop(placed)) throw invalid('A loop has no result. Put "as" on one of its steps.');
  if (item.extract?.schema) compileSchema(item.extract.schema, "extract.schema");
  for (const { action, value } of item.act?.steps ?? []) {
    if (action !== "navigate") continue;
    substituteUrl(String(value), { ...variables, ...item.act?.variables }, { fixedOrigin: true });
  }
  checkAction(placed, variables);
}

/**
 * Goes through the script as the run will, with each entry of each list that is known, and gives the fewest steps that
 * it can take. `isKnown` is false for a variable whose value comes later.
 */
export function checkScript(
  items: PlacedItem[],
  source: Source,
  isKnown: (root: string) => boolean,
  budget: Budget,
): number {
  const checkOne = (placed: PlacedItem): number => {
    if (budget.checks-- < 0)
      throw invalid("The script's loops have too many passes. Split the lists over several runs.");
    const loops = listLoopsAround(placed);
    const given: Source = (name) => (isKnown(rootOf(name, loops)) ? source(name) : ANY_VALUE);
    const loop = listLoopOf(placed.item);
    const entries = naming(placed, () => {
      const names = variablesUsedBy(placed.item);
      const missing = names.find((name) => given(name) === undefined);
      if (missing) throw invalid(`The variable {{${missing}}} has no value in one of the list's entries.`);
      checkItem(placed, valuesOf(names, given));
      return loop && isKnown(rootOf(loop.list, loops)) ? entriesOf(loop.list, source) : undefined;
    });
    const stepsIn = (body: PlacedItem[], inner = source): number => checkScript(body, inner, isKnown, budget);
    if (placed.item.if) return 1 + Math.min(stepsIn(bodyOf(placed, "then")), stepsIn(bodyOf(placed, "else")));
    if (!isLoop(placed)) return 1;
    if (!loop || !entries?.length) {
      checkScript(
        bodyOf(placed),
        source,
        (root) => root !== (loop && rootOf(loop.list, loops)) && isKnown(root),
        budget,
      );
      return 0;
    }
    let steps = 0;
    for (const index of entries.keys()) {
      // A pass that takes no step still costs a look at the page.
      steps += Math.max(1, stepsIn(bodyOf(placed), withBindings(source, [{ ...loop, index }])));
      if (steps > budget.steps)
        throw invalid(
          `${placed.path}: the ${entries.length} entries of {{${loop.list}}} need more than ${budget.steps} steps. Split the list over several runs.`,
        );
    }
    return steps;
  };
  return items.reduce((sum, placed) => sum + checkOne(placed), 0);
}
