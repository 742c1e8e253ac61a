import { Instruction } from "../../agent/instruction.ts";
import { Inference } from "../../agent/models/inference.ts";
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

  const log = new StepLog(driver, rules, { kind: instruction ? "model" : "script", credentialIds, fileIds, approve });
  let planCacheHit = false;
  if (instruction) {
    const cache =
      request.cache === false ? undefined : new PlanCache(env, caller.accountId, driver.position().url, instruction);
    const follower = new InstructionFollower(inference, log, instruction);
    await follower.run(await cache?.load());
    planCacheHit = follower.usedSavedPlan;
    const plan = log.isOk && (follower.usedModel || log.healed) && follower.recorder.finish();
    if (plan) await cache?.save(plan);
  } else await replay(log, steps ?? []);

  return {
    ok: log.isOk,
    steps: log.results,
    url: driver.position().url,
    provenance: inference.provenance({ planCacheHit, healApplied: log.healed, world: driver.finder.world }),
  };
}
