import { credentialsOfProfile } from "../../account/profiles.ts";
import { requireQuota } from "../../account/quota.ts";
import { openCredentials } from "../../account/vault.ts";
import { requireModel } from "../../agent/models/tiers.ts";
import { loadExtractor } from "../../extractors/store.ts";
import { describeFile } from "../../files/files.ts";
import { allowedUrl } from "../../policy/typed-url.ts";
import { type Caller, requireScope, unionOf } from "../../protocol/caller.ts";
import type { RunAccepted } from "../../protocol/runs.ts";
import { type Env, flagSetting } from "../../runtime/env.ts";
import { newId } from "../../runtime/ids.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { seal } from "../../runtime/sealed.ts";
import { describeSession } from "../../runtime/session-stub.ts";
import { type NewRun, principalOf, type RunPlan, secretBinding, type TriggerSource } from "../records.ts";
import { callbackTarget } from "../scheduler/callback.ts";
import { schedulerOf } from "../scheduler-stub.ts";
import { credentialsNamedIn, itemsOf } from "./check-request.ts";

/** Throws unless the caller may use, and the service has, all that the run will need. Returns the credentials behind it. */
export async function checkResources(env: Env, caller: Caller, request: RunPlan["request"]): Promise<string[]> {
  if (request.callback_url) callbackTarget(env, request.callback_url);
  if (request.url && !request.session_id) {
    allowedUrl(request.url, {
      allowPrivateNetwork: flagSetting(env, "ALLOW_PRIVATE_NETWORK"),
      allowedDomains: request.allowed_domains,
      blockedDomains: request.blocked_domains,
    });
  }
  const items = itemsOf(request).map(({ item }) => item);
  // An act's instruction may be served from the plan cache, with no model.
  if (request.goal || items.some(({ extract, optional }) => extract && !extract.extractor && !optional)) {
    requireScope(caller, "inference");
    if (!request.session_id) requireModel(env, request.tier ?? "performance");
  }
  const named = credentialsNamedIn(request);
  const [, ofProfile, ...used] = await Promise.all([
    openCredentials(env, caller, named),
    credentialsOfProfile(env, caller, request.profile),
    request.session_id ? describeSession(env, caller, request.session_id) : undefined,
    ...items.flatMap(({ extract }) =>
      extract?.extractor ? loadExtractor(env, caller, extract.extractor, "info") : [],
    ),
    ...(request.file_ids ?? []).map((id) => describeFile(env, caller, id)),
  ]);
  return unionOf(named, ofProfile, ...used.map((info) => info?.credential_ids));
}

/** `secret` signs the callback, if the run has one. */
export async function submitRun(
  env: Env,
  caller: Caller,
  plan: RunPlan,
  secret: string,
  trigger?: TriggerSource,
): Promise<RunAccepted> {
  const credentialIds = await checkResources(env, caller, plan.request);
  await requireQuota(env, caller.accountId);
  const run: NewRun = { id: newId("run"), principal: principalOf(caller), plan, credentialIds, trigger };
  if (plan.request.callback_url) run.sealedCallbackSecret = await seal(env, secretBinding(run), secret);
  return unwrap(await schedulerOf(env, caller.accountId).acceptRun(run));
}
