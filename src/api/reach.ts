// A key that is limited by `credential_ids` gets 404 for whatever another credential made possible. The check goes by
// the path, so that every route under one of these collections has it, whatever its handler does.
import { loadExtractor } from "../extractors/store.ts";
import { mayReach, type Viewer } from "../protocol/caller.ts";
import { unknownAutomation } from "../runs/scheduler/automations.ts";
import { unknownRun } from "../runs/scheduler/run-store.ts";
import { schedulerOf } from "../runs/scheduler-stub.ts";
import type { Env } from "../runtime/env.ts";
import { unwrap } from "../runtime/outcome.ts";
import { describeSession } from "../runtime/session-stub.ts";

/** Files, profiles and credentials are checked where they are opened. */
const CHECKS: Record<string, (env: Env, viewer: Viewer, id: string) => Promise<unknown>> = {
  browsers: describeSession,
  sessions: describeSession,
  extractors: (env, viewer, id) => loadExtractor(env, viewer, id, "info"),
  async runs(env, { accountId, credentialIds }, id) {
    if (!mayReach(credentialIds, unwrap(await schedulerOf(env, accountId).credentialsOfRun(id)))) throw unknownRun();
  },
  async automations(env, { accountId, credentialIds }, id) {
    const { credential_ids } = unwrap(await schedulerOf(env, accountId).getAutomation(id));
    if (!mayReach(credentialIds, credential_ids)) throw unknownAutomation();
  },
};

/** These are calls in the session's queue. It checks each one itself, which spares them a second trip. */
const SESSION_CALL = /^\/v1\/(browsers|sessions)\/:id\/(observe|preview|snapshot|action|act|extract)$/;

/** `path` is the route's pattern. */
export async function requireReach(env: Env, viewer: Viewer, path: string, id: string | undefined): Promise<void> {
  if (!viewer.credentialIds || id === undefined || SESSION_CALL.test(path)) return;
  await CHECKS[path.split("/")[2] ?? ""]?.(env, viewer, id.trim());
}
