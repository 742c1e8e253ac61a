// The order in which a script's items run.
import { fillTarget } from "../../agent/fill-step.ts";
import { describeTarget } from "../../element/refusals.ts";
import { hasWholeName } from "../../element/targets.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunError, RunTarget, ScriptItem } from "../../protocol/runs.ts";
import { allItems, bodyOf, type PlacedItem, placeItems, targetOf } from "../script.ts";
import { scriptStepOperation } from "../steps/operations.ts";
import type { ScriptStepInput } from "../steps/script-step.ts";
import { type Execution, RunFailure, type StepEnd } from "./execution.ts";

/** What `optional` excuses. A refusal, a lost browser or an unknown outcome ends the run regardless. */
const SKIPPABLE: RunError["code"][] = [
  "element_not_found",
  "not_actionable",
  "timeout",
  "navigation_failed",
  "inference_failed",
  "inference_unavailable",
];

interface Scope {
  inLoop?: ScriptStepInput["inLoop"];
  /** Inside an optional loop. */
  optional?: boolean;
}

function isSkippable({ code }: RunError): boolean {
  return SKIPPABLE.includes(code);
}

class ScriptFollower {
  readonly #run: Execution;
  /** Names in `outputs` that can be given more than once. */
  readonly #lists = new Set<string>();

  constructor(run: Execution, items: PlacedItem[]) {
    this.#run = run;
    const named = new Set<string>();
    for (const { item, loops } of allItems(items)) {
      if (!item.as) continue;
      if (loops.length > 0 || named.has(item.as)) this.#lists.add(item.as);
      named.add(item.as);
    }
  }

  async follow(items: PlacedItem[], outer: Scope): Promise<void> {
    for (const placed of items) {
      const { repeat, for_each, optional } = placed.item;
      const scope = { ...outer, optional: outer.optional || optional };
      try {
        if (repeat) await this.#repeat(placed, repeat, scope);
        else if (for_each) await this.#forEach(placed, for_each.target, scope);
        else await this.#step(placed.item, placed.path, scope);
      } catch (error) {
        if (!(optional && error instanceof RunFailure && isSkippable(error.error))) throw error;
      }
    }
  }

  async #step(item: ScriptItem, path: string, { inLoop, optional }: Scope, turnsPage?: boolean): Promise<StepEnd> {
    const target = targetOf(item);
    const label = {
      type: item.action?.type ?? (item.act ? "act" : "extract"),
      item: path,
      description: target ? describeTarget(target) : (item.act ?? item.extract)?.instruction,
      keep: item.as ? { name: item.as, inList: this.#lists.has(item.as) } : undefined,
      canSkip: optional ? isSkippable : undefined,
    };
    const end = await this.#run.step(label, scriptStepOperation, { ...this.#run.grants, item, inLoop, turnsPage });
    if (end.error) throw new RunFailure({ ...end.error, details: { ...end.error.details, item: path } });
    return end;
  }

  async #forEach(placed: PlacedItem, template: RunTarget, scope: Scope): Promise<void> {
    const target = fillTarget(template, this.#run.grants.variables);
    const { loop, items } = await this.#run.matches(target);
    if (items.length === 0 && !placed.item.optional) {
      await this.#run.warn(`${placed.path} found no ${describeTarget(target)} to visit.`);
    }
    for (const item of items) await this.follow(bodyOf(placed), { ...scope, inLoop: { loop, item } });
  }

  async #repeat(placed: PlacedItem, loop: NonNullable<ScriptItem["repeat"]>, scope: Scope): Promise<void> {
    const condition = loop.while && { ...loop.while };
    const next = loop.next && { nth: 1, ...loop.next };
    const max = loop.max ?? LIMITS.runSteps;
    for (let passes = 0; ; passes++) {
      if (condition && !(await this.#isPresent(condition))) return;
      if (next && passes > 0 && !(await this.#isPresent(next))) return;
      if (passes === max) break;
      if (next && passes > 0) {
        const turn: ScriptItem = { action: { type: "click" }, target: next };
        const { isLastPage } = await this.#step(
          turn,
          `${placed.path}.repeat.next`,
          { ...scope, inLoop: undefined },
          true,
        );
        if (isLastPage) return;
      }
      await this.follow(bodyOf(placed), scope);
    }
    if (!condition && !next) return;
    const message = `${placed.path} stopped after ${max} passes, with more to do.`;
    if (!loop.max) throw new RunFailure({ code: "max_steps", message });
    await this.#run.warn(message);
  }

  /** Once "Next" has been seen whole, "Next steps" does not stand in for it on the last page. */
  async #isPresent(template: RunTarget): Promise<boolean> {
    const target = fillTarget(template, this.#run.grants.variables);
    const [first] = (await this.#run.matches(target)).items;
    if (first && hasWholeName(first, target)) template.exact = true;
    return first !== undefined;
  }
}

export function followScript(run: Execution, script: ScriptItem[]): Promise<void> {
  const items = placeItems(script);
  return new ScriptFollower(run, items).follow(items, {});
}
