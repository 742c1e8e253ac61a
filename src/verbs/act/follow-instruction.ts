// Carries out an instruction: a saved plan as far as it holds, and the agent loop for the rest.
import type { Step } from "../../actions/step.ts";
import { holdsAlready } from "../../agent/demands.ts";
import type { Task } from "../../agent/guards.ts";
import type { Instruction } from "../../agent/instruction.ts";
import { type Agent, runLoop, type Turn, takeTurn } from "../../agent/loop.ts";
import type { Inference } from "../../agent/models/inference.ts";
import { unfinished } from "../../agent/progress.ts";
import { objectionToClick } from "../../agent/surplus.ts";
import type { PageControls } from "../../element/controls.ts";
import { hasCode, TillerError } from "../../protocol/errors.ts";
import { renderTree } from "../../protocol/tree.ts";
import { MAX_STEPS } from "../../protocol/verbs.ts";
import type { Found } from "../../session/finder.ts";
import type { ModelReply } from "../model-steps.ts";
import { Finishing } from "./finishing.ts";
import { withWantedState } from "./named-fields.ts";
import { type Plan, type SavedPlan, type SavedStep, toActStep } from "./plan.ts";
import { OUTDATED, PlanSteps } from "./plan-steps.ts";
import { planNext, plannedStep } from "./planner.ts";
import { isNeighbour, restsOnData } from "./saved-element.ts";
import { type ActStep, toStep } from "./step.ts";
import { isMissing, NEXT_CONTROL_WAIT_MS, type StepLog } from "./step-log.ts";

const MAX_TURNS = 10;
const REPEATED = "The model chose its last click again.";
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
  readonly startUrls: readonly string[];
  readonly repeatsAllowed = 0;
  usedSavedPlan = false;
  readonly #inference: Inference;
  readonly #log: StepLog;
  readonly #finishing: Finishing;
  readonly #steps: PlanSteps;
  #usedModel = false;
  #break: Break | undefined;
  /** The step that the model chose last, and what was wrong with it. */
  #lastChosen: ActStep | undefined;
  #misstep: string | undefined;

  constructor(inference: Inference, log: StepLog, { instruction, startUrls }: Task) {
    this.#inference = inference;
    this.#log = log;
    this.instruction = instruction;
    this.startUrls = startUrls;
    this.#finishing = new Finishing(instruction, log.driver.finder);
    this.#steps = new PlanSteps(log, instruction, this.#finishing);
  }

  /** The plan to save, if the act has made or healed one. One odd ending does not replace the usual one. */
  get newPlan(): Plan | undefined {
    const { ending, expected, hasMissedEnding } = this.#finishing;
    const isNew = this.#log.healed || (this.#usedModel && !hasMissedEnding);
    // Such an act may have ended on an error, which must not become the ending to meet.
    const isInDoubt = this.#log.results.some(
      ({ outcome, errors }) => outcome && !errors?.some(({ kind }) => kind === "no_effect"),
    );
    return this.#log.isOk && isNew && !isInDoubt
      ? this.#steps.recorder.finish(this.#usedModel ? ending : expected)
      : undefined;
  }

  /** How it went is in the log. A model's failure is thrown only while nothing has been executed. */
  async run(saved: SavedPlan | undefined): Promise<void> {
    const log = this.#log;
    this.usedSavedPlan = saved !== undefined;
    this.#finishing.expected = saved?.ending;
    try {
      const isReplayed = saved && (await this.#replay(saved.steps));
      if (isReplayed && !(log.isOk && (await this.#finishing.checkEnding()))) return;
      const error = await runLoop((earlier) => this.#turn(earlier));
      if (error && log.isOk) log.fail(this.#lastChosen ?? this.#unplannedStep(), error);
    } catch (error) {
      if (!(error instanceof TillerError) || error.code === "session_closed") throw error;
      if (this.#break && hasCode(error, "inference_unavailable", "forbidden")) {
        const { lost, why } = this.#break;
        const message = `${why.message} No model could heal the plan: ${error.message}`;
        log.fail(toActStep(lost, this.instruction), { code: why.code, message });
      } else if (log.results.length > 0) log.fail(this.#unplannedStep(), this.#unfinished().error ?? error);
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
      if (this.#break && !step.ensures && isNeighbour(this.#break.lost, found))
        throw new TillerError("element_not_found", NEIGHBOUR);
      if (this.#finishing.wouldRepeat(found)) throw new TillerError("element_not_found", REPEATED);
    };
    const { error } = await this.#steps.attempt(step, { waitMs: 0, vet });
    if (error?.message === NEIGHBOUR && this.#break)
      this.#log.fail(toActStep(this.#break.lost, this.instruction), error);
    if (error) throw error;
  }

  /** True if no step is left to take. */
  async #replay(steps: SavedStep[]): Promise<boolean> {
    this.#break = undefined;
    this.#log.expect(steps.map((saved) => toActStep(saved, this.instruction)));
    for (const [index, saved] of steps.entries()) {
      const outcome = await this.#steps.replayStep(saved);
      if (!outcome.error) continue;
      if (!isMissing(outcome)) return true;
      if (outcome.error.message === OUTDATED || restsOnData(saved)) {
        this.usedSavedPlan = this.#log.results.length > 0;
        if (!saved.given) this.#finishing.expected = undefined;
      } else this.#break = { lost: saved, why: outcome.error, rest: steps.slice(index + 1) };
      return false;
    }
    return true;
  }

  async #turn(earlier: string[]): Promise<Turn> {
    const log = this.#log;
    const finishing = this.#finishing;
    this.#lastChosen = undefined;
    if (earlier.length >= MAX_TURNS) {
      const message = `The instruction was not finished after ${MAX_TURNS} rounds of planning. Split it up.`;
      return { error: { code: "inference_failed", message } };
    }
    const page = await log.driver.finder.freshPage();
    finishing.notePage(page);
    const reply = await planNext(this.#inference, this.instruction, page, {
      ...{ executed: log.results, lost: this.#owedStep(), misstep: this.#misstep },
      ...{ objection: finishing.objection, takesEvidence: finishing.hasMissedEnding },
    });
    this.#usedModel = true;
    log.driver.finder.age();
    return reply.steps.length === 0 ? this.#turnWithoutSteps(reply, page) : this.#turnWithSteps(reply, page, earlier);
  }

  async #turnWithSteps({ steps, done }: ModelReply, page: PageControls, earlier: string[]): Promise<Turn> {
    const { instruction } = this;
    const faults = steps.map(
      ({ action, control }) => action === "click" && control && objectionToClick(control, page, instruction),
    );
    const chosen = steps.filter((_, at) => !faults[at]).map((step) => withWantedState(step, page, instruction));
    this.#misstep =
      chosen.length === 0 ? String(faults[0]) : done && !this.#break ? this.#steps.leftOut(chosen) : undefined;
    if (this.#misstep) return { error: { code: "element_not_found", message: this.#misstep }, isMisstep: true };

    // A step that replaces a lost one is followed by the rest of its plan.
    const completed = this.#owedStep() ? chosen : this.#steps.complete(chosen, page);
    const moves = completed.map((step) => plannedStep(page, step, instruction));
    this.#log.expect(moves);
    const turn = await takeTurn(
      this,
      { url: page.url, tree: renderTree(page.lines) },
      { moves, isLast: done },
      earlier,
    );
    this.#misstep = turn.error?.message;
    if (this.#finishing.objection && (this.#misstep === REPEATED || turn.error?.code === "no_progress"))
      return this.#unfinished();
    // A step that was tried and went wrong is in the log, and ends the act.
    if (turn.error) return { ...turn, isMisstep: turn.isMisstep && this.#log.isOk };
    this.#finishing.objection = undefined;
    const isOver = await this.#isOverAfter(chosen.length, done);
    if (!isOver || !this.#log.isOk) return { ...turn, isDone: isOver };
    const isDone = !(await this.#finishing.check());
    // The steps may only have opened a form, and found it as the instruction wants it.
    if (isDone && !this.#finishing.progress.record.hasEntered)
      this.#steps.complete([], await this.#log.driver.finder.freshPage());
    return { ...turn, isDone };
  }

  async #turnWithoutSteps({ done, evidence }: ModelReply, page: PageControls): Promise<Turn> {
    const { results, driver } = this.#log;
    const wasToldWhy = this.#finishing.objection !== undefined;
    if (done && results.length === 0 && holdsAlready(this.instruction, page)) return { isDone: true };
    // A model's word is not enough to call it a success when nothing was done, or a known step is still owed.
    if (done && results.length > 0 && !this.#owedStep()) {
      if (await this.#finishing.check(evidence)) return wasToldWhy ? this.#unfinished() : {};
      this.#steps.complete([], page);
      return { isDone: true };
    }
    if (wasToldWhy) return this.#unfinished();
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
    const reason = done
      ? "The model says that it is so already, but the page does not show that."
      : "The model found no control for the instruction.";
    return { error: { code: "element_not_found", message: `${reason} Observe to see what the page offers.` } };
  }

  /** Ends the act, if there is an objection to its being finished. */
  #unfinished(): Turn {
    const { objection } = this.#finishing;
    this.#lastChosen = undefined;
    return objection ? { error: { ...unfinished(objection), details: { effect: this.#log.driver.effect } } } : {};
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
