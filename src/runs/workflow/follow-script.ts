// The order in which a script's items run.
import { describeTarget } from "../../element/refusals.ts";
import { hasWholeName } from "../../element/targets.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunError } from "../../protocol/runs.ts";
import type { RunTarget, ScriptItem } from "../../protocol/script.ts";
import { type Bindings, entriesOf, type ListLoop, listLoopOf, valuesOf } from "../item-variables.ts";
import {
  allItems,
  bodyOf,
  listOutputs,
  type PlacedItem,
  placeItems,
  targetOf,
  typeOf,
  variablesUsedBy,
} from "../script.ts";
import { scriptStepOperation } from "../steps/operations.ts";
import type { Matches, ScriptStepInput } from "../steps/script-step.ts";
import { type Execution, RunFailure, type StepEnd } from "./execution.ts";
import type { VariableScope } from "./variables.ts";

/** What `optional` excuses. A refusal, a lost browser or an unknown outcome ends the run regardless. */
const SKIPPABLE: RunError["code"][] = [
  "element_not_found",
  "not_actionable",
  "timeout",
  "navigation_failed",
  "inference_failed",
  "inference_unavailable",
  "expectation_failed",
];

interface Scope extends VariableScope {
  inLoop?: ScriptStepInput["inLoop"];
  /** Inside an optional loop or branch. */
  optional?: boolean;
  risks: NonNullable<ScriptItem["allow_risks"]>;
}

function isSkippable({ code }: RunError): boolean {
  return SKIPPABLE.includes(code);
}

class ScriptFollower {
  readonly #run: Execution;
  readonly #lists: Set<string>;
  readonly #onStep: ((end: StepEnd) => void) | undefined;

  constructor(run: Execution, items: PlacedItem[], onStep?: (end: StepEnd) => void) {
    this.#run = run;
    this.#lists = listOutputs(items);
    this.#onStep = onStep;
  }

  async follow(items: PlacedItem[], outer: Scope): Promise<void> {
    for (const placed of items) {
      const { item } = placed;
      const scope = {
        ...outer,
        optional: outer.optional || item.optional,
        risks: [...outer.risks, ...(item.allow_risks ?? [])],
      };
      const overData = listLoopOf(item);
      try {
        if (item.repeat) await this.#repeat(placed, item.repeat, scope);
        else if (overData) await this.#forEachEntry(placed, overData, scope);
        else if (item.for_each?.target) await this.#forEachMatch(placed, item.for_each.target, scope);
        else {
          const { holds } = await this.#step(item, placed.path, scope);
          if (item.if) await this.follow(bodyOf(placed, holds ? "then" : "else"), scope);
        }
      } catch (error) {
        if (!(item.optional && error instanceof RunFailure && isSkippable(error.error))) throw error;
      }
    }
  }

  /** Inside a loop, an output that the loop keeps is that of the latest pass. */
  #pass(loop: PlacedItem, scope: Scope, more: { inLoop?: Scope["inLoop"]; bindings?: Bindings } = {}): Promise<void> {
    const body = bodyOf(loop);
    const latest = [...scope.latest, ...allItems(body).flatMap(({ item }) => item.as ?? [])];
    return this.follow(body, { ...scope, ...more, latest });
  }

  async #step(written: ScriptItem, path: string, scope: Scope, turnsPage?: boolean): Promise<StepEnd> {
    const { then: _, else: __, ...own } = written;
    const item = { ...own, allow_risks: scope.risks };
    const target = targetOf(item) ?? item.read;
    const label = {
      type: typeOf(item),
      item: path,
      description: target ? describeTarget(target) : (item.act ?? item.extract)?.instruction,
      keep: item.as ? { name: item.as, inList: this.#lists.has(item.as) } : undefined,
      // A goal that is replayed answers with the confirmation that it met.
      hasResult: this.#run.request.goal
        ? item.expect !== undefined
        : item.as !== undefined || !(item.expect ?? item.if),
      canSkip: scope.optional ? isSkippable : undefined,
    };
    const names = variablesUsedBy(item);
    const end = await this.#run.step(label, scriptStepOperation, async () => {
      const { grants } = this.#run;
      const variables = { ...grants.variables, ...valuesOf(names, await this.#run.variables.source(names, scope)) };
      return { ...grants, variables, item, inLoop: scope.inLoop, turnsPage };
    });
    this.#onStep?.(end);
    if (end.error) throw new RunFailure({ ...end.error, details: { ...end.error.details, item: path } });
    return end;
  }

  #matches(target: RunTarget, scope: Scope): Promise<Matches> {
    const names = variablesUsedBy({ target });
    return this.#run.matches(async () => ({
      target,
      variables: valuesOf(names, await this.#run.variables.source(names, scope)),
    }));
  }

  async #forEachEntry(placed: PlacedItem, loop: ListLoop, scope: Scope): Promise<void> {
    const count = await this.#run.settle(
      "list",
      async () => entriesOf(loop.list, await this.#run.variables.source([loop.list], scope)).length,
      { item: placed.path },
    );
    if (count > this.#run.stepsLeft) {
      const message = `${placed.path}: the ${count} entries of {{${loop.list}}} need more steps than the run has left.`;
      throw new RunFailure({ code: "max_steps", message });
    }
    for (let index = 0; index < count; index++)
      await this.#pass(placed, scope, { bindings: [...scope.bindings, { ...loop, index }] });
  }

  async #forEachMatch(placed: PlacedItem, target: RunTarget, scope: Scope): Promise<void> {
    const { loop, items, count } = await this.#matches(target, scope);
    if (items.length === 0 && !placed.item.optional) {
      await this.#run.warn(`${placed.path} found no ${describeTarget(loop.target)} to visit.`);
    }
    const stepsEach = bodyOf(placed).filter(({ item }) => !item.repeat && !item.for_each).length;
    if (count * stepsEach > this.#run.stepsLeft && !placed.item.optional) {
      const message = `${placed.path} has ${count} matches to visit, which need more than the ${this.#run.stepsLeft} steps that max_steps leaves. None was visited.`;
      throw new RunFailure({ code: "max_steps", message });
    }
    for (const item of items) await this.#pass(placed, scope, { inLoop: { loop, item } });
  }

  async #repeat(placed: PlacedItem, loop: NonNullable<ScriptItem["repeat"]>, scope: Scope): Promise<void> {
    const condition = loop.while && { ...loop.while };
    const next = loop.next && { nth: 1, ...loop.next };
    const max = loop.max ?? LIMITS.runSteps;
    for (let passes = 0; ; passes++) {
      if (condition && !(await this.#isPresent(condition, scope))) return;
      if (next && passes > 0 && !(await this.#isPresent(next, scope))) return;
      if (passes === max) break;
      if (next && passes > 0) {
        const turn: ScriptItem = { action: { type: "click" }, target: next };
        const path = `${placed.path}.repeat.next`;
        if ((await this.#step(turn, path, { ...scope, inLoop: undefined }, true)).isLastPage) return;
      }
      await this.#pass(placed, scope);
    }
    if (!condition && !next) return;
    const message = `${placed.path} stopped after ${max} passes, with more to do.`;
    if (!loop.max) throw new RunFailure({ code: "max_steps", message });
    await this.#run.warn(message);
  }

  /** Once "Next" has been seen whole, "Next steps" does not stand in for it on the last page. */
  async #isPresent(template: RunTarget, scope: Scope): Promise<boolean> {
    const { loop, items } = await this.#matches(template, scope);
    const [first] = items;
    if (first && hasWholeName(first, loop.target)) template.exact = true;
    return first !== undefined;
  }
}

export function followScript(run: Execution, script: ScriptItem[], onStep?: (end: StepEnd) => void): Promise<void> {
  const items = placeItems(script);
  return new ScriptFollower(run, items, onStep).follow(items, { risks: [], bindings: [], latest: [] });
}
