import type { Instruction } from "../../agent/instruction.ts";
import type { Deed } from "../../agent/progress.ts";
import { variableNames } from "../../agent/variables.ts";
import { type Control, type PageControls, pageKey } from "../../element/controls.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { PerformOptions, StepOutcome } from "../../session/perform.ts";
import type { ModelStep } from "../model-steps.ts";
import type { Finishing } from "./finishing.ts";
import { fieldKey, stateDigest, withNamedFields } from "./named-fields.ts";
import { PlanRecorder, type SavedStep, toActStep } from "./plan.ts";
import { isOutdated, restsOnData } from "./saved-element.ts";
import { type ActStep, stepValue } from "./step.ts";
import type { StepLog } from "./step-log.ts";

export const OUTDATED = "The page has changed since this step was planned.";

function deedOf({ action, checked }: ActStep | ModelStep, control: Control | undefined, text?: string): Deed {
  return { type: checked === undefined ? action : "check", control, text, checked };
}

export class PlanSteps {
  readonly recorder: PlanRecorder;
  readonly #log: StepLog;
  readonly #instruction: Instruction;
  readonly #finishing: Finishing;
  readonly #firstPage: string;
  readonly #fields = { handled: new Set<string>(), entered: new Set<string>() };

  constructor(log: StepLog, instruction: Instruction, finishing: Finishing) {
    const { url } = log.driver.position();
    this.recorder = new PlanRecorder(instruction, url);
    this.#log = log;
    this.#instruction = instruction;
    this.#finishing = finishing;
    this.#firstPage = pageKey(url);
  }

  /** The model's steps, and one for each field that it left out as right already. */
  complete(chosen: readonly ModelStep[], page: PageControls): ModelStep[] {
    const { steps, given } = withNamedFields(chosen, page, this.#instruction, this.#fields);
    this.recorder.addGiven(given.map(stateDigest));
    for (const field of given) this.#fields.handled.add(fieldKey(field));
    return steps;
  }

  async attempt(step: ActStep, how: PerformOptions): Promise<StepOutcome> {
    const outcome = await this.#log.attempt(step, how);
    if (outcome.error) return outcome;
    const [found, destination] = outcome.found;
    const messages = outcome.consequences?.messages?.map(({ text }) => text) ?? [];
    this.recorder.add(step, found, destination);
    this.#finishing.noteStep(deedOf(step, found?.control, stepValue(step, this.#log.rules)), found, messages);
    if (found) this.#fields.handled.add(fieldKey(found.control));
    for (const name of variableNames(step.value ?? "")) this.#fields.entered.add(name);
    return outcome;
  }

  async replayStep(saved: SavedStep): Promise<StepOutcome> {
    const outdated = new TillerError("element_not_found", OUTDATED, { effect: "none" });
    if (saved.given) {
      const held = (await this.#log.driver.finder.freshPage()).all.map(stateDigest);
      if (!saved.given.every((field) => held.includes(field))) return { found: [], error: outdated };
      this.recorder.addGiven(saved.given);
      return { found: [] };
    }
    return this.attempt(toActStep(saved, this.#instruction), {
      needsFresh: restsOnData(saved) || Boolean(saved.state) || saved.to !== undefined,
      vet: (found, isDestination) => {
        const element = (isDestination && saved.to) || saved;
        const hasLeft = saved.isOnFirstPage && pageKey(found.page.url) !== this.#firstPage;
        if (hasLeft || isOutdated(element, found, this.#instruction)) throw outdated;
      },
    });
  }

  /** A form that is sent without one of its fields cannot be taken back. */
  leftOut(steps: readonly ModelStep[]): string | undefined {
    const deeds = steps.map((step) => deedOf(step, step.control, step.value));
    const sendsForm =
      deeds.length > 1 && deeds[0]?.type !== "click" && ["click", "press"].includes(deeds.at(-1)?.type ?? "");
    const owed = sendsForm && this.#finishing.progress.leftOutBy(deeds);
    return owed ? `Those steps would send the form unfinished. ${owed}` : undefined;
  }
}
