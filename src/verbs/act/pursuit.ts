// Carries out an instruction: a saved plan as far as it holds, and the model for the rest.
import type { Inference } from "../../agent/models/inference.ts";
import { placeholdersIn } from "../../agent/variables.ts";
import { hasCode } from "../../protocol/errors.ts";
import { renderTree } from "../../protocol/tree.ts";
import { MAX_STEPS } from "../../protocol/verbs.ts";
import type { PageControls } from "../controls.ts";
import type { Found, Missing } from "./finder.ts";
import type { Instruction } from "./instruction.ts";
import type { Attempt, Performer } from "./performer.ts";
import { isNeighbour, isOutdated, PlanRecorder, type SavedStep, toStep } from "./plan.ts";
import { type Planned, planNext } from "./planner.ts";
import type { Step } from "./step.ts";

const MAX_ROUNDS = 10;
const OUTDATED = "The page has changed since this step was planned.";
const NEIGHBOUR =
  "The element that the instruction names is gone, and the model chose a like one that belongs to something else.";

/** A saved step whose element was not found, and those after it. */
interface Break {
  lost: SavedStep;
  why: Missing;
  rest: SavedStep[];
  /** The model has since taken steps towards it. */
  isBeingMended?: boolean;
}

export class Pursuit {
  readonly recorder: PlanRecorder;
  usedSavedPlan = false;
  usedModel = false;
  readonly #inference: Inference;
  readonly #performer: Performer;
  readonly #instruction: Instruction;
  readonly #placeholders: readonly string[];
  #break: Break | undefined;

  constructor(inference: Inference, performer: Performer, instruction: Instruction, placeholders: readonly string[]) {
    this.#inference = inference;
    this.#performer = performer;
    this.#instruction = instruction;
    this.#placeholders = placeholders;
    this.recorder = new PlanRecorder(instruction);
  }

  /** How it went is in the performer's results. A model's failure is thrown only while nothing has been executed. */
  async run(saved: SavedStep[] | undefined): Promise<void> {
    this.usedSavedPlan = saved !== undefined;
    if (saved && (await this.#replay(saved))) return;
    try {
      await this.#followModel();
    } catch (error) {
      if (this.#break && hasCode(error, "inference_unavailable", "forbidden")) {
        const { lost, why } = this.#break;
        const message = `${why.message} No model could heal the plan: ${error.message}`;
        this.#performer.fail(toStep(lost, this.#instruction), { ...why, message });
      } else if (this.#performer.results.length > 0) this.#performer.failWith(this.#unplannedStep(), error);
      else throw error;
    }
  }

  /** True if the act is over. */
  async #replay(steps: SavedStep[]): Promise<boolean> {
    this.#break = undefined;
    this.#performer.finder.expect(steps.map((saved) => toStep(saved, this.#instruction)));
    for (const [index, saved] of steps.entries()) {
      const outcome = await this.#attempt(toStep(saved, this.#instruction), {
        patient: true,
        current: saved.among !== undefined || Boolean(saved.state) || saved.checked !== undefined,
        objection: (found) => (isOutdated(saved, found) ? OUTDATED : undefined),
      });
      if (outcome === "ended") return true;
      if (outcome === "done") continue;
      if (outcome.message === OUTDATED || saved.among !== undefined)
        this.usedSavedPlan = this.#performer.results.length > 0;
      else this.#break = { lost: saved, why: outcome, rest: steps.slice(index + 1) };
      return false;
    }
    return true;
  }

  async #followModel(): Promise<void> {
    const performer = this.#performer;
    const tried = new Set<string>();
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const page = await performer.finder.freshPage();
      const owed = this.#owedStep();
      const planned = await planNext(this.#inference, this.#instruction, page, performer.results, owed);
      this.usedModel = true;
      performer.finder.age();
      if (planned.steps.length === 0) {
        if (await this.#endsWithoutSteps(planned, page)) return;
        continue;
      }
      // The same steps on the same page would only do the same thing twice, such as send a form again.
      const situation = JSON.stringify(planned.steps) + shownText(page);
      if (tried.has(situation) && planned.steps.some(({ action }) => action !== "wait" && action !== "scroll")) {
        return this.#giveUp(
          "The model repeated steps that had changed nothing. Check the page, or reword the instruction.",
        );
      }
      tried.add(situation);
      if (await this.#follow(planned)) return;
    }
    this.#giveUp(`The instruction was not finished after ${MAX_ROUNDS} rounds of planning. Split it up.`);
  }

  async #endsWithoutSteps({ done }: Planned, page: PageControls): Promise<boolean> {
    const performer = this.#performer;
    const hasActed = performer.results.length > 0;
    // A model's word is not enough to call it a success when nothing was done, or a known step is still owed.
    if (done && hasActed && !this.#owedStep()) return true;
    const shown = shownText(page);
    if (hasActed && !this.#break && (await performer.finder.waitForChange((now) => shownText(now) !== shown)))
      return false;
    const message = "The model found no control for the instruction. Observe to see what the page offers.";
    if (this.#break) performer.fail(toStep(this.#break.lost, this.#instruction), this.#break.why);
    else performer.fail(this.#unplannedStep(), { failure: "element_not_found", message });
    return true;
  }

  /** True if the act is over. */
  async #follow({ steps, done }: Planned): Promise<boolean> {
    const broken = this.#break;
    const objection = (found: Found): string | undefined =>
      this.#break && isNeighbour(this.#break.lost, found) ? NEIGHBOUR : undefined;
    this.#performer.finder.expect(steps);
    for (const step of steps) {
      const outcome = await this.#attemptPlanned(step, {
        patient: false,
        current: step.checked !== undefined,
        objection,
      });
      if (outcome === "ended") return true;
      if (outcome === "done") continue;
      // Otherwise the page has moved on under the plan, so the model looks again.
      if (outcome.message !== NEIGHBOUR || !broken) return false;
      this.#performer.fail(toStep(broken.lost, this.#instruction), outcome);
      return true;
    }
    if (!broken) return done;
    this.#performer.healed = true;
    const wasAskedToReplace = !broken.isBeingMended;
    broken.isBeingMended = true;
    if (!done || !wasAskedToReplace) return done;
    // The saved steps after the replaced one may still hold, and cost no further call.
    if (steps.length === 1) return this.#replay(broken.rest);
    this.#break = undefined;
    return steps.length > broken.rest.length;
  }

  #owedStep(): Step | undefined {
    return this.#break && !this.#break.isBeingMended ? toStep(this.#break.lost, this.#instruction) : undefined;
  }

  async #attemptPlanned(step: Step, how: Attempt): ReturnType<Performer["attempt"]> {
    const foreign = placeholdersIn(step.value ?? "").find((written) => !this.#placeholders.includes(written));
    if (this.#performer.results.length >= MAX_STEPS) {
      this.#giveUp(`An act takes ${MAX_STEPS} steps at most. Split the instruction up.`);
    } else if (foreign) {
      const message =
        "The model used a placeholder that the instruction does not hold. Write it in the instruction to allow it.";
      this.#performer.fail(step, { failure: "error", code: "secret_not_allowed", message });
    } else return this.#attempt(step, how);
    return "ended";
  }

  #attempt(step: Step, how: Attempt): ReturnType<Performer["attempt"]> {
    return this.#performer.attempt(step, { ...how, onDone: (done, found) => this.recorder.add(done, found) });
  }

  #giveUp(message: string): void {
    this.#performer.fail(this.#unplannedStep(), { failure: "error", code: "inference_failed", message });
  }

  /** Stands in the answer for the step that could not be planned. */
  #unplannedStep(): Step {
    return { action: "wait", description: this.#instruction.text };
  }
}

/** Without refs, which a reload changes. */
function shownText({ url, lines }: PageControls): string {
  return `${url}\n${renderTree(lines.map((line) => ({ ...line, ref: undefined })))}`;
}
