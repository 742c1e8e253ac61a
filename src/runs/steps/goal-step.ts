// One turn towards a goal, inside the session object: observe, let the model choose, and take the agent loop's turn.

import type { Step } from "../../actions/step.ts";
import { stateWantedOf } from "../../agent/demands.ts";
import { ModelGuard } from "../../agent/guards.ts";
import { Instruction } from "../../agent/instruction.ts";
import { type Agent, type Turn, takeTurn } from "../../agent/loop.ts";
import { Inference } from "../../agent/models/inference.ts";
import { Progress, type ProgressRecord, unfinished } from "../../agent/progress.ts";
import { objectionToClick } from "../../agent/surplus.ts";
import type { PageControls } from "../../element/controls.ts";
import { describeFile } from "../../files/files.ts";
import { TillerError } from "../../protocol/errors.ts";
import { cutText } from "../../protocol/tree.ts";
import type { OperationContext } from "../../session/operation.ts";
import { type StepOutcome, succeeded } from "../../session/perform.ts";
import { stepOf } from "../script.ts";
import { type DoneStep, deedOf, doneBy, memoryOf, refuseRepeat } from "./earlier-steps.ts";
import {
  type Decision,
  decisionSchema,
  describeGoal,
  describePage,
  movesOf,
  recall,
  systemPrompt,
} from "./goal-prompt.ts";
import { GoalResult } from "./goal-result.ts";
import type { PageRows } from "./goal-rows.ts";
import type { StepEffect, StepGrants } from "./report.ts";

const NOTE_CHARS = 1500;

/** What one turn hands to the next. */
export interface GoalState {
  /** Where the first turn found the browser, which the run's url may have redirected to. */
  firstUrl: string;
  progress: ProgressRecord;
  /** The last step moved on through a list. */
  isInList?: boolean;
  /** The last turn called the goal reached, and was told why it is not. */
  wasObjected?: boolean;
  /** The journal's last entry as of this turn. Later ones are not the model's. */
  seq?: number;
  /** What a script did before the model's first turn. */
  replayed: string[];
  done: DoneStep[];
}

export interface GoalStepInput extends StepGrants {
  goal: string;
  schema?: Record<string, unknown>;
  startUrl?: string;
  /** One entry for each earlier step. */
  history: string[];
  /** The `move` of each earlier step. */
  moves: string[];
  state?: GoalState;
  /** A person has dealt with the challenge that the page still shows. */
  isPastChallenge?: boolean;
  /** The rows of the pages that have been left. */
  pages?: PageRows[];
}

export interface GoalEffect extends StepEffect, Turn {
  /** For `history`. */
  memory?: string;
  carried?: { state: GoalState; rows?: PageRows };
}

class GoalAgent implements Agent<Decision["action"]> {
  readonly instruction: Instruction;
  readonly startUrls: string[];
  readonly repeatsAllowed = 1;
  readonly progress: Progress;
  readonly state: GoalState;
  outcome: StepOutcome | undefined;
  readonly #context: OperationContext;
  readonly #input: GoalStepInput;
  readonly #page: PageControls;

  constructor(context: OperationContext, input: GoalStepInput, page: PageControls) {
    const { goal, variables, startUrl = "", state } = input;
    this.instruction = new Instruction(goal, variables);
    this.progress = new Progress(this.instruction, state?.progress);
    this.progress.notePage(page);
    const earlier = context.driver.state.journal
      .entries(context.caller.runId, state?.seq)
      .filter(({ reading, step, fate }) => !reading && step.type !== "navigate" && fate !== "rejected");
    for (const entry of earlier) this.progress.noteDeed(deedOf(entry));
    this.state = {
      firstUrl: state?.firstUrl ?? page.url,
      progress: this.progress.record,
      isInList: state?.isInList,
      seq: context.driver.state.journal.lastSeq,
      replayed: state?.replayed ?? earlier.map(memoryOf),
      done: [...(state?.done ?? []), ...earlier.flatMap(doneBy)],
    };
    this.startUrls = [startUrl, this.state.firstUrl];
    this.#context = context;
    this.#input = input;
    this.#page = page;
  }

  /** A value that the model copied out becomes its variable again, and so stays plain text whatever it holds. */
  toStep(choice: Decision["action"]): Step {
    const text = typeof choice.text === "string" ? { text: this.instruction.toTemplate(choice.text) } : {};
    const step = stepOf({ action: { ...choice, ...text } }, this.#input.variables);
    const control = this.#page.withRef(String(step.ref));
    refuseRepeat(step, control, this.#page.url, this.state.done);
    if (!control || !["click", "check"].includes(step.type)) return step;
    const objection = objectionToClick(control, this.#page, this.instruction);
    if (objection) throw new TillerError("element_not_found", objection);
    // A click on a box that is on already would turn it off.
    const checked = step.type === "click" ? stateWantedOf(control, this.#page, this.instruction) : undefined;
    return checked === undefined ? step : { type: "check", ref: step.ref, checked };
  }

  async perform(_: unknown, step: Step): Promise<void> {
    const { driver } = this.#context;
    const { credentialIds, fileIds } = this.#input;
    const guard = new ModelGuard(driver, this, credentialIds, this.progress.record.hasEntered);
    this.outcome = await driver.perform(step, { kind: "model", credentialIds, fileIds }, { guard });
    this.state.seq = driver.state.journal.lastSeq;
    succeeded(this.outcome);
    const { type, ref, text, values, url, file_ids, submit, checked } = step;
    const entered = [text, values, url, file_ids].flat().filter(Boolean).join(" ");
    const control = this.#page.withRef(String(ref));
    this.progress.noteDeed(
      { type, control, text: entered, submits: submit === true, checked: checked as boolean | undefined },
      this.#page,
    );
  }
}

export async function doGoalStep(context: OperationContext, input: GoalStepInput): Promise<GoalEffect> {
  const inference = new Inference(context);
  const files = await Promise.all(
    input.fileIds.map(async (id) => ({
      id,
      filename: (await describeFile(context.env, context.caller.accountId, id)).filename,
    })),
  );
  const controls = await context.driver.finder.freshPage();
  const agent = new GoalAgent(context, input, controls);
  const { state } = agent;
  const history = [...state.replayed, ...input.history];
  const asked = await inference.fitted(async () => {
    const steps = history.length > 0 ? `\nYour steps so far:\n${recall(history, inference.budgetChars / 3)}` : "";
    const briefing = describeGoal(input.goal, input.variables, files) + steps;
    const max_chars = Math.max(1000, inference.budgetChars - briefing.length);
    const page = await context.driver.observe({ max_chars });
    if (page.challenge && !input.isPastChallenge) return { challenge: page.challenge };
    const result = new GoalResult(context, input, briefing);
    const offer = { canUpload: files.length > 0, gathersRows: result.gathersRows };
    const prompt = `${briefing}\n${describePage(page)}`;
    const decision = await inference.ask({ system: systemPrompt(offer), prompt, schema: decisionSchema(offer) });
    return { page, result, decision };
  });
  if (asked.challenge) {
    const message = `The page shows a ${asked.challenge.vendor} challenge, which Tiller does not solve.`;
    return { error: { code: "challenge", message, details: asked.challenge } };
  }

  const { page, result, decision } = asked;
  context.driver.finder.age();
  const { action } = decision;
  const note = cutText(decision.note ?? "", NOTE_CHARS);
  const chosen = { action: action.type, description: note };
  if (action.type === "done") {
    const objection = agent.progress.objection(await context.driver.finder.freshPage());
    if (!objection) return { ...chosen, isDone: true, ...(await result.conclude(decision, page)) };
    const error = unfinished(objection);
    const carried = { state: { ...state, wasObjected: true } };
    return {
      ...chosen,
      error,
      isMisstep: !input.state?.wasObjected,
      carried,
      memory: `${note} | done | failed: ${error.message}`,
    };
  }
  if (action.type === "give_up") {
    return {
      ...chosen,
      error: { code: "gave_up", message: `The model gave up: ${cutText(action.reason ?? note, 500)}` },
    };
  }
  const shown = { url: page.url, tree: `${page.scroll.above}\n${page.tree}` };
  const { turn, rows } = await result.gatherAround(decision, page, state, () =>
    takeTurn(agent, shown, { moves: movesOf(action, controls), isLast: false }, input.moves),
  );
  const name = page.targets?.find(({ ref }) => ref === action.ref)?.name;
  const outcome = turn.error ? `failed: ${turn.error.message}` : (JSON.stringify(agent.outcome?.result) ?? "ok");
  const memory = `${note} | ${cutText(JSON.stringify({ ...action, name }), 400)} | ${cutText(outcome, 1500)}`;
  return { ...chosen, ...turn, memory, carried: { state, rows }, consequences: agent.outcome?.consequences };
}
