import type { AutomationCall } from "../../protocol/automations.ts";
import { type Caller, unionOf } from "../../protocol/caller.ts";
import type { RunAccepted } from "../../protocol/runs.ts";
import type { Env } from "../../runtime/env.ts";
import { unseal } from "../../runtime/sealed.ts";
import { type Automation, secretBinding } from "../records.ts";
import { planRun } from "./check-request.ts";
import { inputsOf, requireKnownInputs } from "./run-inputs.ts";
import { submitRun } from "./submit.ts";

/** The run has the rights of the key that calls, and not those of the one that saved the automation. */
export async function startAutomation(
  env: Env,
  caller: Caller,
  automation: Automation,
  { variables = {}, file_ids }: AutomationCall,
): Promise<RunAccepted> {
  const { id, version, run } = automation;
  requireKnownInputs(inputsOf(run), variables);
  const plan = planRun(file_ids ? { ...run, file_ids: unionOf(run.file_ids, file_ids) } : run, variables);
  const secret = await unseal<string>(env, secretBinding(automation), automation.sealedSecret);
  return submitRun(env, caller, plan, secret, { automationId: id, version, deliveryIds: [] });
}
