import { Inference } from "../../agent/models/inference.ts";
import { placeholdersIn } from "../../agent/variables.ts";
import type { ActAnswer, ActRequest } from "../../protocol/verbs.ts";
import type { OperationContext } from "../../session/operation.ts";
import { Instruction } from "./instruction.ts";
import { Performer } from "./performer.ts";
import { PlanCache } from "./plan-cache.ts";
import { Pursuit } from "./pursuit.ts";
import { readCallerStep, type Step } from "./step.ts";

export interface ActOptions {
  /** Workspace files that may be uploaded, beside the session's own. */
  fileIds?: readonly string[];
  /** The only credential placeholders that may resolve. The default is those that the request itself holds. */
  placeholders?: readonly string[];
}

async function replay(performer: Performer, steps: readonly Step[]): Promise<void> {
  performer.finder.expect(steps);
  for (const step of steps) {
    const outcome = await performer.attempt(step, { patient: true });
    if (typeof outcome === "object") performer.fail(step, outcome);
    if (outcome !== "done") return;
  }
}

/** A step that fails or is withheld is part of the answer. Bad input, and a model's failure before any step, throw. */
export async function runAct(
  context: OperationContext,
  request: ActRequest,
  options: ActOptions = {},
): Promise<ActAnswer> {
  const { env, caller, driver } = context;
  const { variables = {}, credentialIds = [] } = request;
  const inference = new Inference(context);
  const rules = { variables, fixedOrigin: caller.runId !== undefined };
  const steps = request.steps?.map((step, index) => readCallerStep(step, index, rules));
  const instruction = request.instruction ? new Instruction(request.instruction, variables) : undefined;
  if (credentialIds.length > 0) await driver.attachCredentials(credentialIds);

  const performer = new Performer(context, rules, { ...options, credentialIds });
  const succeeded = (): boolean => performer.results.every(({ ok }) => ok);
  let planCacheHit = false;
  if (instruction) {
    const cache =
      request.cache === false ? undefined : new PlanCache(env, caller.accountId, driver.position().url, instruction);
    const pursuit = new Pursuit(
      inference,
      performer,
      instruction,
      options.placeholders ?? placeholdersIn(instruction.template),
    );
    await pursuit.run(await cache?.load());
    planCacheHit = pursuit.usedSavedPlan;
    const plan = succeeded() && (pursuit.usedModel || performer.healed) && pursuit.recorder.finish();
    if (plan) await cache?.save(plan);
  } else await replay(performer, steps ?? []);

  return {
    ok: succeeded(),
    steps: performer.results,
    url: driver.position().url,
    provenance: inference.provenance({ planCacheHit, healApplied: performer.healed, world: performer.finder.world }),
  };
}
