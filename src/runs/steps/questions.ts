// The session's side of a run that waits: wording the question, and taking up the answer.
import type { Action } from "../../actions/registry.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Preview } from "../../protocol/observation.ts";
import type { ScriptItem } from "../../protocol/script.ts";
import { quote } from "../../protocol/tree.ts";
import type { Question } from "../../protocol/waiting.ts";
import { unseal } from "../../runtime/sealed.ts";
import { writePlaceholder } from "../../secrets/placeholders.ts";
import { type AnyOperation, defineOperation, type OperationContext } from "../../session/operation.ts";
import { succeeded } from "../../session/perform.ts";
import { outcomeEffect, reportStep, type StepEffect, type StepGrants, type StepReport } from "./report.ts";
import { saveScreenshot } from "./trace.ts";

export type Matter =
  | { reason: "ask"; prompt: string; secret?: boolean }
  | { reason: "withheld"; approval: string }
  | { reason: "challenge" };

export interface AnswerInput extends StepGrants {
  item: ScriptItem;
  site: string;
  sealedValue: string;
}

/** No credential's name has a colon. */
const answerName = (as: string): string => `answer:${as.toLowerCase()}`;
export const answerPlaceholder = (as: string): string => writePlaceholder({ kind: "secret", name: answerName(as) });
export const answerBinding = (accountId: string, runId: string): string => `${accountId}/answer/${runId}`;

async function wordQuestion(context: OperationContext, matter: Matter): Promise<Question> {
  const { driver, redact } = context;
  const { url, challenge } = await driver.read({ maxChars: 1000 });
  const site = URL.parse(url)?.origin ?? "null";
  if (matter.reason === "ask") {
    if (matter.secret && site === "null")
      throw new TillerError("secret_not_allowed", "A secret answer belongs to the page's origin, and no page is open.");
    return { ...matter, prompt: redact(matter.prompt), site };
  }
  const screenshot = (await saveScreenshot(context)) ?? undefined;
  if (matter.reason === "challenge") {
    const prompt = `${site} shows a challenge. Answer it, and hand the page back.`;
    return { reason: "challenge", prompt, site, challenge: challenge ?? undefined, screenshot };
  }
  const { role, name, context: beside, risks, values } = await driver.state.heldStep.hold(matter.approval);
  const prompt = `Use the ${role} ${quote(name)}? It carries the risk: ${risks.join(", ")}.`;
  return { reason: "withheld", prompt, site, control: { role, name, context: beside, risks }, values, screenshot };
}

export const questionOperation = defineOperation<Matter, Question>({
  name: "run.question",
  free: true,
  isRedacted: true,
  changesPage: () => false,
  run: wordQuestion,
});

async function takeAnswer(
  { env, caller, driver }: OperationContext,
  { item, site, sealedValue }: AnswerInput,
): Promise<StepEffect> {
  const { keyring, journal } = driver.state;
  const { accountId, runId = "" } = caller;
  const value = await unseal<string>(env, answerBinding(accountId, runId), sealedValue);
  const { as = "", ask } = item;
  if (ask?.secret)
    await keyring.keepAnswer(runId, { id: "", placeholderName: answerName(as), value, allowedOrigins: [site] });
  const result = ask?.secret ? answerPlaceholder(as) : value;
  journal.addReading(
    { item: { ask, as }, text: ask?.secret ? undefined : keyring.redactor.redact(value) },
    driver.position().url,
    runId,
  );
  return { result };
}

export const answerOperation = defineOperation<AnswerInput, StepReport>({
  name: "run.answer",
  changesPage: () => false,
  run: (context, input) => reportStep(context, () => takeAnswer(context, input), input.picture),
});

/** The gate looks again, and lets the step through only if the control and its form are as the person saw them. */
async function takeApprovedStep(
  { driver }: OperationContext,
  { risks }: { risks: ScriptItem["allow_risks"] },
): Promise<StepEffect> {
  const { action, asker, approval } = await driver.state.heldStep.release();
  driver.liftedRisks = risks ?? [];
  const effect = outcomeEffect(await driver.perform(action, { ...asker, approve: [approval] }));
  const { code, details } = effect.error ?? {};
  if (details?.effect !== "none" || (code !== "withheld" && code !== "element_not_found")) return effect;
  const message = "The approval has lapsed, since the page changed while the run waited. Nothing was done.";
  return {
    ...effect,
    error: { code: "withheld", message, details: { kind: "gate", risk: details.risk ?? "", effect: "none" } },
  };
}

export const approvedOperation = defineOperation<StepGrants & { risks: ScriptItem["allow_risks"] }, StepReport>({
  name: "run.approved",
  changesPage: () => true,
  run: (context, input) => reportStep(context, () => takeApprovedStep(context, input), input.picture),
});

/** A person at a challenge meets the gate, and types no placeholder. */
export const takeOverOperation = defineOperation<Action | undefined, Pick<Preview, "image">>({
  name: "run.take_over",
  isRedacted: true,
  changesPage: () => true,
  async run({ driver }, action) {
    const asText = action?.type === "insert_text" && { literal_ranges: [[0, action.text.length]] };
    const asReal = action?.type === "click_at" && { input: "trusted" };
    if (action) succeeded(await driver.perform({ ...action, ...asText, ...asReal }, { kind: "person" }));
    return { image: (await driver.preview({ peek: true, max_chars: 1000 })).image };
  },
});

export const questionOperations: AnyOperation[] = [
  questionOperation,
  answerOperation,
  approvedOperation,
  takeOverOperation,
];
