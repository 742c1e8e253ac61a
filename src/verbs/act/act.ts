import { ModelGuard } from "../../agent/guards.ts";
import { Instruction } from "../../agent/instruction.ts";
import { Inference } from "../../agent/models/inference.ts";
import { variableNames } from "../../agent/variables.ts";
import type { Provenance } from "../../protocol/provenance.ts";
import type { ActAnswer, ActRequest } from "../../protocol/verbs.ts";
import type { OperationContext } from "../../session/operation.ts";
import { InstructionFollower } from "./follow-instruction.ts";
import { PlanCache } from "./plan-cache.ts";
import { type ActStep, readCallerStep } from "./step.ts";
import { isMissing, StepLog } from "./step-log.ts";

async function replay(log: StepLog, steps: readonly ActStep[]): Promise<void> {
  log.expect(steps);
  for (const step of steps) {
    const outcome = await log.attempt(step);
    if (outcome.error && isMissing(outcome)) log.fail(step, outcome.error);
    if (outcome.error) return;
  }
}

/** With "open {{url}}" the caller names that address. In a run, where values come from outside, it names none. */
function addressesToOpen({ clauses, values }: Instruction): string[] {
  const opening = clauses.filter(({ words }) => /^(open|go|visit|navigate)$/.test(words.join(" ")));
  return opening.flatMap(({ template }) => variableNames(template)).map((name) => values[name]?.trim() ?? "");
}

function answerOf(log: StepLog, inference: Inference, plan: Pick<Provenance, "planCacheHit" | "planId">): ActAnswer {
  const { driver, isOk, results, healed } = log;
  const provenance = inference.provenance({ ...plan, healApplied: healed, world: driver.finder.world });
  return { ok: isOk, steps: results, url: driver.position().url, provenance };
}

/**
 * A step that fails or is withheld is part of the answer. Bad input, and a model's failure before any step, throw.
 * `fileIds` may be uploaded beside the session's own.
 */
export async function runAct(context: OperationContext, request: ActRequest, fileIds?: string[]): Promise<ActAnswer> {
  const { env, caller, driver } = context;
  const { variables = {}, credentialIds = [], approve } = request;
  const inference = new Inference(context);
  const rules = { variables, fixedOrigin: caller.runId !== undefined };
  const steps = request.steps?.map((step, index) => readCallerStep(step, index, rules));
  const instruction = request.instruction ? new Instruction(request.instruction, variables) : undefined;
  if (credentialIds.length > 0) await driver.attachCredentials(credentialIds);

  const grants = { credentialIds, fileIds, approve };
  if (!instruction) {
    const log = new StepLog(driver, rules, { kind: "script", ...grants });
    await replay(log, steps ?? []);
    return answerOf(log, inference, { planCacheHit: false });
  }

  const { url } = driver.position();
  const task = { instruction, startUrls: [url, ...(rules.fixedOrigin ? [] : addressesToOpen(instruction))] };
  const log = new StepLog(driver, rules, { kind: "model", ...grants }, new ModelGuard(driver, task, credentialIds));
  const cache = request.cache === false ? undefined : new PlanCache(env, caller, url, instruction);
  const saved = await cache?.load();
  const follower = new InstructionFollower(inference, log, task);
  await follower.run(saved);
  const { newPlan, usedSavedPlan } = follower;
  const newId = newPlan && (await cache?.save(newPlan, [...(driver.state.credentialIds() ?? [])]));
  const planId = newId ?? (usedSavedPlan ? saved?.id : undefined);
  const answer = answerOf(log, inference, { planCacheHit: usedSavedPlan, planId });
  return answer.ok && !log.hasActed ? { ...answer, steps: [] } : answer;
}
