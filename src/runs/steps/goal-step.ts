// One step towards a goal, inside the session object: observe, let the model choose, check its choice, act.

import { Inference } from "../../agent/models/inference.ts";
import { placeholdersIn, VARIABLE } from "../../agent/variables.ts";
import { describeFile } from "../../files/files.ts";
import { parseUrl } from "../../policy/typed-url.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Observation } from "../../protocol/observation.ts";
import { cutText } from "../../protocol/tree.ts";
import { sha256Hex } from "../../runtime/digest.ts";
import type { OperationContext } from "../../session/operation.ts";
import { Instruction } from "../../verbs/act/instruction.ts";
import { runExtract } from "../../verbs/extract/extract.ts";
import { fillAction } from "../script.ts";
import { type Decision, decisionSchema, describeGoal, describePage, recall, SYSTEM } from "./goal-prompt.ts";
import { extractedEffect, failedEffect, performedEffect, type StepEffect, type StepGrants } from "./report.ts";

/** The same move on the same page once more than this is a circle. */
const REPEATS_ALLOWED = 2;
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

export interface GoalEffect extends StepEffect {
  /** A digest of the page and of what was done to it. */
  move?: string;
  /** For `history`. */
  memory?: string;
}

/** Refs are left out, since a page that is loaded again has new ones. */
async function digestMove(
  { url, tree = "", scroll }: Observation,
  { ref, ...action }: Decision["action"],
): Promise<string> {
  const page = tree.replace(/\[ref=(e\d+)\]/g, (_, found) => (found === ref ? "[this]" : ""));
  return (await sha256Hex(JSON.stringify([url, page, scroll, action]))).slice(0, 16);
}

/** A variable's value or a page's text may talk the model into a URL, so only the caller's and the page's links count. */
function checkOrigin(url: string, page: Observation, { goal, startUrl = "" }: GoalStepInput): void {
  const written = `${goal} ${startUrl}`
    .replace(VARIABLE, "{}")
    .matchAll(/(https?:\/\/)?[\w.{}-]+\.[\w{}-]+(:\d+)?|https?:\/\/[\w:{}-]+/gi);
  const links = (page.tree ?? "").matchAll(/ href=(https?:[^\s"]+)$/gm);
  const known = [
    page.url,
    ...Array.from(written, ([text]) => (text.includes("://") ? text : `https://${text}`)),
    ...Array.from(links, ([, href = ""]) => href),
  ];
  const { origin } = parseUrl(url, page.url);
  if (origin !== "null" && known.some((text) => URL.parse(text)?.origin === origin)) return;
  const message = `The model chose to open ${cutText(url, 200)}, on a site that neither the goal nor the page links to.`;
  throw new TillerError("destination_refused", message, { risk: "domain" });
}

async function carryOut(
  { driver }: OperationContext,
  choice: Decision["action"],
  page: Observation,
  input: GoalStepInput,
): Promise<StepEffect> {
  const { goal, variables, credentialIds, fileIds } = input;
  const placeholders = placeholdersIn(goal);
  // A value that the model copied out stays plain text, whatever placeholders it holds.
  const text = typeof choice.text === "string" ? new Instruction(goal, variables).toTemplate(choice.text) : undefined;
  const unwritten = placeholdersIn(text ?? "").find((used) => !placeholders.includes(used));
  if (unwritten) {
    throw new TillerError("secret_not_allowed", `The model tried to type ${unwritten}, which the goal does not name.`);
  }
  const action = fillAction({ ...choice, ...(text && { text }) }, variables);
  if (action.type === "navigate") checkOrigin(action.url, page, input);
  return performedEffect(await driver.perform(action, { gated: true, credentialIds, fileIds, placeholders }));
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
  if (action.type === "done") return { ...chosen, ...(await conclude(context, decision, briefing, input)) };
  if (action.type === "give_up") {
    return {
      ...chosen,
      error: { code: "gave_up", message: `The model gave up: ${cutText(action.reason ?? note, 500)}` },
    };
  }
  const move = await digestMove(page, action);
  if (input.moves.filter((earlier) => earlier === move).length >= REPEATS_ALLOWED) {
    const message = `The run is going in circles: the model chose the same ${action.type} on the same page again.`;
    return { ...chosen, error: { code: "no_progress", message } };
  }

  const { result, ...effect } = await carryOut(context, action, page, input).catch(failedEffect);
  const name = page.targets?.find(({ ref }) => ref === action.ref)?.name;
  const outcome = effect.error ? `failed: ${effect.error.message}` : result ? JSON.stringify(result) : "ok";
  const memory = `${note} | ${cutText(JSON.stringify({ ...action, name }), 400)} | ${cutText(outcome, 1500)}`;
  return { ...chosen, ...effect, move, memory };
}
