// One turn towards a goal, inside the session object: observe, let the model choose, and take the agent loop's turn.
import type { Step } from "../../actions/step.ts";
import { Instruction } from "../../agent/instruction.ts";
import { type Agent, type Turn, takeTurn } from "../../agent/loop.ts";
import { Inference } from "../../agent/models/inference.ts";
import { describeFile } from "../../files/files.ts";
import { cutText } from "../../protocol/tree.ts";
import type { OperationContext } from "../../session/operation.ts";
import { type StepOutcome, succeeded } from "../../session/perform.ts";
import { runExtract } from "../../verbs/extract/extract.ts";
import { stepOf } from "../script.ts";
import { type Decision, decisionSchema, describeGoal, describePage, recall, SYSTEM } from "./goal-prompt.ts";
import { extractedEffect, type StepEffect, type StepGrants } from "./report.ts";

const NOTE_CHARS = 1500;

export interface GoalStepInput extends StepGrants {
  goal: string;
  schema?: Record<string, unknown>;
  startUrl?: string;
  /** One entry for each earlier step. */
  history: string[];
  /** The `move` of each earlier step. */
  moves: string[];
}

export interface GoalEffect extends StepEffect, Turn {
  /** For `history`. */
  memory?: string;
}

class GoalAgent implements Agent<Decision["action"]> {
  readonly instruction: Instruction;
  readonly startUrl: string | undefined;
  readonly repeatsAllowed = 1;
  outcome: StepOutcome | undefined;
  readonly #context: OperationContext;
  readonly #input: GoalStepInput;

  constructor(context: OperationContext, input: GoalStepInput) {
    this.instruction = new Instruction(input.goal, input.variables);
    this.startUrl = input.startUrl;
    this.#context = context;
    this.#input = input;
  }

  /** A value that the model copied out becomes its variable again, and so stays plain text whatever it holds. */
  toStep(choice: Decision["action"]): Step {
    const text = typeof choice.text === "string" ? { text: this.instruction.toTemplate(choice.text) } : {};
    return stepOf({ action: { ...choice, ...text } }, this.#input.variables);
  }

  async perform(_: unknown, step: Step): Promise<void> {
    const { credentialIds, fileIds } = this.#input;
    this.outcome = await this.#context.driver.perform(step, { kind: "model", credentialIds, fileIds });
    succeeded(this.outcome);
  }
}

async function conclude(
  context: OperationContext,
  decision: Decision,
  briefing: string,
  input: GoalStepInput,
): Promise<StepEffect> {
  const answer = decision.action.answer ?? decision.note ?? "";
  if (!input.schema) return { result: context.redact(answer) };
  const instruction =
    `Give the result of this finished task, from the page and from the notes of its steps.\n${briefing}\n` +
    recall([`${decision.note ?? ""} ${answer}`.trim()], Number.POSITIVE_INFINITY);
  return extractedEffect(await runExtract(context, { instruction, schema: input.schema, includeLinks: true }));
}

export async function doGoalStep(context: OperationContext, input: GoalStepInput): Promise<GoalEffect> {
  const inference = new Inference(context);
  const files = await Promise.all(
    input.fileIds.map(async (id) => ({
      id,
      filename: (await describeFile(context.env, context.caller.accountId, id)).filename,
    })),
  );
  const steps =
    input.history.length > 0 ? `\nYour steps so far:\n${recall(input.history, inference.budgetChars / 3)}` : "";
  const briefing = describeGoal(input.goal, input.variables, files) + steps;
  const max_chars = Math.max(1000, inference.budgetChars - briefing.length);
  const page = await context.driver.observe({ max_chars });
  if (page.challenge) {
    const message = `The page shows a ${page.challenge.vendor} challenge, which Tiller does not solve.`;
    return { error: { code: "challenge", message, details: page.challenge } };
  }

  const prompt = `${briefing}\n${describePage(page)}`;
  const decision = await inference.ask({ system: SYSTEM, prompt, schema: decisionSchema(files.length > 0) });
  const { action } = decision;
  const note = cutText(decision.note ?? "", NOTE_CHARS);
  const chosen = { action: action.type, description: note };
  if (action.type === "done")
    return { ...chosen, isDone: true, ...(await conclude(context, decision, briefing, input)) };
  if (action.type === "give_up") {
    return {
      ...chosen,
      error: { code: "gave_up", message: `The model gave up: ${cutText(action.reason ?? note, 500)}` },
    };
  }
  const agent = new GoalAgent(context, input);
  const shown = { url: page.url, tree: `${page.scroll.above}\n${page.tree}` };
  const turn = await takeTurn(agent, shown, { moves: [action], isLast: false }, input.moves);
  const name = page.targets?.find(({ ref }) => ref === action.ref)?.name;
  const outcome = turn.error ? `failed: ${turn.error.message}` : (JSON.stringify(agent.outcome?.result) ?? "ok");
  const memory = `${note} | ${cutText(JSON.stringify({ ...action, name }), 400)} | ${cutText(outcome, 1500)}`;
  return { ...chosen, ...turn, memory, consequences: agent.outcome?.consequences };
}
