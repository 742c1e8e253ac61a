// The calls that a run makes to its session object.

import { actionDeclarations } from "../../actions/registry.ts";
import type { RunError } from "../../protocol/runs.ts";
import { quote } from "../../protocol/tree.ts";
import { finishWork } from "../../session/late-work.ts";
import { type AnyOperation, defineOperation } from "../../session/operation.ts";
import { stepOf, typeOf } from "../script.ts";
import { doGoalStep, type GoalEffect, type GoalStepInput } from "./goal-step.ts";
import { outcomeEffect, reportStep, type StepGrants, type StepReport } from "./report.ts";
import {
  doScriptStep,
  findMatches,
  type Matches,
  type MatchesInput,
  type ScriptStepInput,
  stepTimeoutMs,
} from "./script-step.ts";

/** A model's choice, an action and perhaps an extraction. The run's own deadline bounds it too. */
export const LONGEST_CALL_MS = 180_000;

export const beginOperation = defineOperation<StepGrants & { url?: string }, StepReport>({
  name: "run.begin",
  free: true,
  changesPage: () => true,
  run: (context, { url, variables, credentialIds }) =>
    reportStep(context, async ({ driver }) => {
      driver.state.openQuestion = undefined;
      await driver.attachCredentials(credentialIds);
      if (!url) return {};
      driver.readsOnSettling = true;
      return outcomeEffect(
        await driver.perform(stepOf({ action: { type: "navigate", url } }, variables), { kind: "script" }),
      );
    }),
});

export const scriptStepOperation = defineOperation<ScriptStepInput, StepReport>({
  name: "run.step",
  changesPage: ({ item }) =>
    Boolean(item.act ?? item.action) &&
    !actionDeclarations.some(({ name, readOnly }) => readOnly && name === item.action?.type),
  timeoutMs: ({ item }) => stepTimeoutMs(item),
  outwaitsTransfers: ({ item }) => (item.act ?? item.extract)?.timeoutMs === undefined,
  summary: ({ item }) => ({ step: typeOf(item) }),
  run: (context, input) => reportStep(context, (counted) => doScriptStep(counted, input), input.picture),
});

export const goalStepOperation = defineOperation<GoalStepInput, StepReport & GoalEffect>({
  name: "run.goal_step",
  changesPage: () => true,
  timeoutMs: () => LONGEST_CALL_MS,
  run(context, input) {
    context.driver.state.openQuestion = undefined;
    return reportStep(context, (counted) => doGoalStep(counted, input), input.picture);
  },
});

export const matchesOperation = defineOperation<MatchesInput, Matches>({
  name: "run.matches",
  free: true,
  changesPage: () => false,
  run: findMatches,
});

export const finishOperation = defineOperation<Record<string, never>, RunError | undefined>({
  name: "run.finish",
  free: true,
  changesPage: () => false,
  timeoutMs: () => LONGEST_CALL_MS,
  async run({ driver }) {
    await finishWork(driver);
    const { openQuestion } = driver.state;
    if (openQuestion === undefined) return undefined;
    const message = `The last step raised a confirmation, and nothing answered it. Add a click on the button ${quote(openQuestion)}, or end with an "expect" if the job is to stop there.`;
    return { code: "unfinished", message, details: { effect: "done" } };
  },
});

export const runOperations: AnyOperation[] = [
  beginOperation,
  scriptStepOperation,
  goalStepOperation,
  matchesOperation,
  finishOperation,
];
