// What every step of a run does inside the session object, whatever its kind.

import { mergeConsequences } from "../../outcome/consequences.ts";
import { TillerError, toFailureData } from "../../protocol/errors.ts";
import type { ExtractAnswer, ExtractWarning } from "../../protocol/extract.ts";
import type { Observation } from "../../protocol/observation.ts";
import type { Consequences } from "../../protocol/outcome.ts";
import type { RunError, RunStep } from "../../protocol/runs.ts";
import type { InferenceUsage, OperationContext } from "../../session/operation.ts";
import type { StepOutcome } from "../../session/perform.ts";
import type { RunVariables } from "../records.ts";
import { type PageTrace, traceStep } from "./trace.ts";

/** What the run's request gives each of its steps. */
export interface StepGrants {
  variables: RunVariables;
  credentialIds: string[];
  fileIds: string[];
  /** When the step leaves a screenshot for the trace. */
  picture: "always" | "on-failure";
}

export interface StepEffect {
  /** The step's type, where that is known only once it has run. */
  action?: string;
  description?: string;
  /** Absent when the observation is the result. */
  result?: unknown;
  error?: RunError;
  consequences?: Consequences;
  warnings?: ExtractWarning[];
  truncated?: boolean;
  /** A click on a loop's `next` changed nothing. */
  isLastPage?: boolean;
  /** What came of an `if`. */
  holds?: boolean;
  /** How many of an act's steps were tried. */
  actSteps?: number;
  healed?: RunStep["healed"];
}

export interface StepReport extends StepEffect {
  /** Absent if the page could no longer be read. */
  observation?: Observation;
  inference?: InferenceUsage;
  trace?: PageTrace;
}

function failedEffect(error: unknown): StepEffect {
  if (!(error instanceof TillerError)) throw error;
  return { error: toFailureData(error) };
}

export function outcomeEffect({ error, result, consequences }: StepOutcome): StepEffect {
  return {
    ...(error ? failedEffect(error) : { result, truncated: result && "text" in result && result.truncated }),
    consequences,
  };
}

export function extractedEffect({
  data,
  warnings,
  truncated,
}: Pick<ExtractAnswer, "data" | "warnings" | "truncated">): StepEffect {
  return { result: data ?? null, warnings, truncated };
}

/** A failure comes back as data, with the page as it was left and the model calls that it cost. */
export async function reportStep<Effect extends StepEffect>(
  context: OperationContext,
  work: (context: OperationContext) => Promise<Effect>,
  picture?: StepGrants["picture"],
): Promise<StepReport & Partial<Effect>> {
  const treeBefore = context.driver.state.last?.tree;
  const inference = { calls: 0, inputTokens: 0, outputTokens: 0 };
  const countInference = (usage: InferenceUsage): void => {
    inference.calls += usage.calls;
    inference.inputTokens += usage.inputTokens;
    inference.outputTokens += usage.outputTokens;
    context.countInference(usage);
  };
  const effect = (await work({ ...context, countInference }).catch(failedEffect)) as StepEffect & Partial<Effect>;
  // The step has had its effect, which a page that cannot be read afterwards does not undo.
  const observation = await context.driver.observeAfterStep().catch(() => undefined);
  const error = effect.error && {
    ...effect.error,
    details: { effect: context.driver.effect, ...effect.error.details },
  };
  // The observation adds what came between the steps.
  const consequences = mergeConsequences([effect.consequences ?? {}], observation);
  const trace =
    picture && (await traceStep(context, treeBefore, observation, picture === "always" || error !== undefined));
  return { ...effect, error, consequences, observation, inference, trace };
}
