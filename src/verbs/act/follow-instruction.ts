// Carries out an instruction: a saved plan as far as it holds, and the agent loop for the rest.
import type { Step } from "../../actions/step.ts";
import type { Instruction } from "../../agent/instruction.ts";
import { type Agent, runLoop, type Turn, takeTurn } from "../../agent/loop.ts";
import type { Inference } from "../../agent/models/inference.ts";
import type { PageControls } from "../../element/controls.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import { renderTree } from "../../protocol/tree.ts";
import { MAX_STEPS } from "../../protocol/verbs.ts";
import type { Found } from "../../session/finder.ts";
import type { PerformOptions, StepOutcome } from "../../session/perform.ts";
import { isNeighbour, isOutdated, PlanRecorder, type SavedStep, toActStep } from "./plan.ts";
import { planNext } from "./planner.ts";
import { type ActStep, toStep } from "./step.ts";
import { isMissing, NEXT_CONTROL_WAIT_MS, type StepLog } from "./step-log.ts";

const MAX_TURNS = 10;
const OUTDATED = "The page has changed since this step was planned.";
const NEIGHBOUR =
  "The element that the instruction names is gone, and the model chose a like one that belongs to something else.";

/** A saved step whose element was not found, and those after it. */
interface Break {
  lost: SavedStep;
  why: TillerError;
  rest: SavedStep[];
  /** The model has since taken steps towards it. */
  isBeingMended?: boolean;
}

/** Without refs, which a reload changes. */
function shownText({ url, lines }: PageControls): string {
  return `${url}\n${renderTree(lines.map((line) => ({ ...line, ref: undefined })))}`;
}

export class InstructionFollower implements Agent<ActStep> {
  readonly instruction: Instruction;
  readonly repeatsAllowed = 0;
  readonly recorder: PlanRecorder;
  usedSavedPlan = false;
  usedModel = false;
  readonly #inference: Inference;
  readonly #log: StepLog;
  #break: Break | undefined;
  /** The step that the model chose last, and what was wrong with it. */
  #lastChosen: ActStep | undefined;
  #misstep: string | undefined;

  constructor(inference: Inference, log: StepLog, instruction: Instruction) {
    this.#inference = inference;
    this.#log = log;
    this.instruction = instruction;
    this.recorder = new PlanRecorder(instruction);
  }

  /** How it went is in the log. A model's failure is thrown only while nothing has been executed. */
  async run(saved: SavedStep[] | undefined): Promise<void> {
    const log = this.#log;
    this.usedSavedPlan = saved !== undefined;
    if (saved && (await this.#replay(saved))) return;
    try {
      const error = await runLoop((earlier) => this.#turn(earlier));
      if (error && log.isOk) log.fail(this.#lastChosen ?? this.#unplannedStep(), error);
    } catch (error) {
      if (this.#break && hasCode(error, "inference_unavailable", "forbidden")) {
        const { lost, why } = this.#break;
        const message = `${why.message} No model could heal the plan: ${error.message}`;
        log.fail(toActStep(lost, this.instruction), { code: why.code, message });
      } else if (log.results.length > 0 && error instanceof TillerError && error.code !== "session_closed")
        log.fail(this.#unplannedStep(), error);
      else throw error;
    }
  }

  toStep(step: ActStep): Step {
    this.#lastChosen = step;
    return toStep(step, this.#log.rules, this.#log.driver.position().url);
  }

  async perform(step: ActStep): Promise<void> {
    if (this.#log.results.length >= MAX_STEPS)
      throw new TillerError("inference_failed", `An act takes ${MAX_STEPS} steps at most. Split the instruction up.`);
    const vet = (found: Found): void => {
      if (this.#break && isNeighbour(this.#break.lost, found)) throw new TillerError("element_not_found", NEIGHBOUR);
    };
    const { error } = await this.#attempt(step, { waitMs: 0, vet });
    if (error?.message === NEIGHBOUR && this.#break)
      this.#log.fail(toActStep(this.#break.lost, this.instruction), error);
    if (error) throw error;
  }

  async #attempt(step: ActStep, how: PerformOptions): Promise<StepOutcome> {
    const outcome = await this.#log.attempt(step, how);
    if (!outcome.error) this.recorder.add(step, outcome.found[0]);
    return outcome;
  }

  /** True if the act is over. */
  async #replay(steps: SavedStep[]): Promise<boolean> {
    this.#break = undefined;
    this.#log.expect(steps.map((saved) => toActStep(saved, this.instruction)));
    for (const [index, saved] of steps.entries()) {
      const outcome = await this.#attempt(toActStep(saved, this.instruction), {
        needsFresh: saved.among !== undefined || Boolean(saved.state),
        vet(found) {
          if (isOutdated(saved, found)) throw new TillerError("element_not_found", OUTDATED);
        },
      });
      if (!outcome.error) continue;
      if (!isMissing(outcome)) return true;
      if (outcome.error.message === OUTDATED || saved.among !== undefined)
        this.usedSavedPlan = this.#log.results.length > 0;
      else this.#break = { lost: saved, why: outcome.error, rest: steps.slice(index + 1) };
      return false;
    }
    return true;
  }

  async #turn(earlier: string[]): Promise<Turn> {
    const log = this.#log;
    this.#lastChosen = undefined;
    if (earlier.length >= MAX_TURNS) {
      const message = `The instruction was not finished after ${MAX_TURNS} rounds of planning. Split it up.`;
      return { error: { code: "inference_failed", message } };
    }
    const page = await log.driver.finder.freshPage();
    const progress = { executed: log.results, lost: this.#owedStep(), misstep: this.#misstep };
    const choice = await planNext(this.#inference, this.instruction, page, progress);
    this.usedModel = true;
    log.driver.finder.age();
    if (choice.moves.length === 0) return this.#turnWithoutSteps(choice.isLast, page);

    log.expect(choice.moves);
    const turn = await takeTurn(this, { url: page.url, tree: renderTree(page.lines) }, choice, earlier);
    this.#misstep = turn.error?.message;
    // A step that was tried and went wrong is in the log, and ends the act.
    if (turn.error) return { ...turn, isMisstep: turn.isMisstep && log.isOk };
    return { ...turn, isDone: await this.#isOverAfter(choice.moves.length, choice.isLast) };
  }

  async #turnWithoutSteps(isLast: boolean, page: PageControls): Promise<Turn> {
    const { results, driver } = this.#log;
    // A model's word is not enough to call it a success when nothing was done, or a known step is still owed.
    if (isLast && results.length > 0 && !this.#owedStep()) return { isDone: true };
    if (this.#break) {
      this.#lastChosen = toActStep(this.#break.lost, this.instruction);
      return { error: this.#break.why };
    }
    const shown = shownText(page);
    const hasChanged = (now: PageControls): { result: boolean; isFinal: boolean } => {
      const result = shownText(now) !== shown;
      return { result, isFinal: result };
    };
    if (results.length > 0 && (await driver.finder.poll(NEXT_CONTROL_WAIT_MS, hasChanged))) return {};
    const message = "The model found no control for the instruction. Observe to see what the page offers.";
    return { error: { code: "element_not_found", message } };
  }

  async #isOverAfter(stepCount: number, isLast: boolean): Promise<boolean> {
    const broken = this.#break;
    if (!broken) return isLast;
    this.#log.healed = true;
    const wasAskedToReplace = !broken.isBeingMended;
    broken.isBeingMended = true;
    if (!isLast || !wasAskedToReplace) return isLast;
    // The saved steps after the replaced one may still hold, and cost no further call.
    if (stepCount === 1) return this.#replay(broken.rest);
    this.#break = undefined;
    return stepCount > broken.rest.length;
  }

  #owedStep(): ActStep | undefined {
    return this.#break && !this.#break.isBeingMended ? toActStep(this.#break.lost, this.instruction) : undefined;
  }

  /** Stands in the answer for the step that could not be planned. */
  #unplannedStep(): ActStep {
    return { action: "wait", description: this.instruction.text };
  }
}
