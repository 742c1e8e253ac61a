// The order in which a script's items run.
import { substitute, VARIABLE } from "../../agent/variables.ts";
import { describeTarget } from "../../element/refusals.ts";
import { hasWholeName } from "../../element/targets.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunError } from "../../protocol/runs.ts";
import type { RunTarget, ScriptItem } from "../../protocol/script.ts";
import { cutText } from "../../protocol/tree.ts";
import { type Bindings, entriesOf, type ListLoop, listLoopOf, valuesOf } from "../item-variables.ts";
import type { RunVariables } from "../records.ts";
import {
  allItems,
  bodyOf,
  listOutputs,
  type PlacedItem,
  placeItems,
  secretAnswers,
  targetOf,
  typeOf,
  variablesUsedBy,
} from "../script.ts";
import { scriptStepOperation } from "../steps/operations.ts";
import { answerOperation, answerPlaceholder } from "../steps/questions.ts";
import type { Matches, ScriptStepInput } from "../steps/script-step.ts";
import { attend } from "./asking.ts";
import { type Execution, RunFailure, type StepEnd, type StepLabel } from "./execution.ts";
import { usesOutputs, type VariableScope } from "./variables.ts";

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

const LONGEST_PROMPT = 2000;

interface Scope extends VariableScope {
  inLoop?: ScriptStepInput["inLoop"];
  /** Inside an optional loop or branch. */
  optional?: boolean;
  risks: NonNullable<ScriptItem["allow_risks"]>;
}

function isSkippable({ code }: RunError): boolean {
  return SKIPPABLE.includes(code);
}

/** As a variable, a placeholder would be typed as plain text. */
function withSecretAnswers(item: ScriptItem, secrets: string[]): ScriptItem {
  const replace = (written: string, name: string): string => {
    const as = secrets.find((each) => name === `outputs.${each}`);
    return as === undefined ? written : answerPlaceholder(as);
  };
  const revive = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(VARIABLE, replace) : value;
  return secrets.length > 0 ? JSON.parse(JSON.stringify(item), revive) : item;
}

class ScriptFollower {
  readonly #run: Execution;
  readonly #lists: Set<string>;
  readonly #secrets: string[];
  readonly #isExcused: StepLabel["canSkip"];

  constructor(run: Execution, items: PlacedItem[], isExcused?: StepLabel["canSkip"]) {
    this.#run = run;
    this.#lists = listOutputs(items);
    this.#secrets = secretAnswers(items);
    this.#isExcused = isExcused;
  }

  async follow(items: PlacedItem[], scope: Scope): Promise<void> {
    const batch: (() => Promise<void>)[] = [];
    for (const placed of items) {
      if (this.#suitsBatch(placed.item, scope)) batch.push(() => this.#followOne(placed, scope));
      else {
        await this.#run.inBatches(batch.splice(0));
        await this.#followOne(placed, scope);
      }
    }
    await this.#run.inBatches(batch);
  }

  /** Outputs grow as a run goes on, so an item that uses one might not be the same a second time. */
  #suitsBatch(item: ScriptItem, { bindings }: Scope): boolean {
    const { on_withheld, on_challenge } = this.#run.request;
    const mayAsk = item.ask || on_withheld === "ask" || on_challenge === "ask";
    return !mayAsk && !(item.if ?? item.repeat ?? item.for_each) && !usesOutputs(variablesUsedBy(item), bindings);
  }

  async #followOne(placed: PlacedItem, outer: Scope): Promise<void> {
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
      description: target ? describeTarget(target) : ((item.act ?? item.extract)?.instruction ?? item.ask?.prompt),
      keep: item.as ? { name: item.as, inList: this.#lists.has(item.as) } : undefined,
      // A goal that is replayed answers with the confirmation that it met.
      hasResult: this.#run.request.goal
        ? item.expect !== undefined
        : item.as !== undefined || !(item.expect ?? item.if),
      canSkip: scope.optional ? isSkippable : this.#isExcused,
    };
    const end = await (item.ask ? this.#ask(item, item.ask, label, scope) : this.#take(item, label, scope, turnsPage));
    if (end.error) throw new RunFailure({ ...end.error, details: { ...end.error.details, item: path } });
    return end;
  }

  async #variablesOf(item: ScriptItem, scope: Scope): Promise<RunVariables> {
    const names = variablesUsedBy(item);
    return { ...this.#run.grants.variables, ...valuesOf(names, await this.#run.variables.source(names, scope)) };
  }

  async #take(written: ScriptItem, label: StepLabel, scope: Scope, turnsPage?: boolean): Promise<StepEnd> {
    const run = this.#run;
    const item = withSecretAnswers(written, this.#secrets);
    const input = async (): Promise<ScriptStepInput> => {
      const variables = await this.#variablesOf(item, scope);
      return {
        ...run.grants,
        variables,
        item,
        inLoop: scope.inLoop,
        turnsPage,
        failsOnDoubt: run.request.on_doubt === "fail",
      };
    };
    const { wasApproved, ...end } = await attend(
      run,
      label,
      (own) => run.step(own, scriptStepOperation, input),
      scope.risks,
    );
    if (!wasApproved || end.error || !item.act) return end;
    // The act goes on after the approved step. Its plan is not replayed, since that would begin again.
    const steps = item.act.steps?.slice(end.actSteps);
    if (steps?.length === 0) return end;
    const rest = { ...item, act: steps ? { ...item.act, steps } : { ...item.act, cache: false } };
    return this.#take(rest, { ...label, keep: undefined }, scope);
  }

  async #ask(item: ScriptItem, ask: NonNullable<ScriptItem["ask"]>, label: StepLabel, scope: Scope): Promise<StepEnd> {
    const run = this.#run;
    const { isDeclined, answer } = await run.ask(async () => {
      const { text } = substitute(ask.prompt, await this.#variablesOf(item, scope));
      return { reason: "ask", secret: ask.secret, prompt: cutText(text, LONGEST_PROMPT) };
    });
    if (isDeclined) return { error: { code: "withheld", message: "The person who was asked declined to answer." } };
    return run.step(label, answerOperation, async () => {
      const { site, sealedValue = "" } = await answer();
      return { ...run.grants, item, site, sealedValue };
    });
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

/** A step that fails with an error that `isExcused` ends the script, but does not count against the run. */
export function followScript(run: Execution, script: ScriptItem[], isExcused?: StepLabel["canSkip"]): Promise<void> {
  const items = placeItems(script);
  return new ScriptFollower(run, items, isExcused).follow(items, { risks: [], bindings: [], latest: [] });
}
