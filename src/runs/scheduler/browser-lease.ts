// A run's hold on its browser. Each of these may be repeated after a restart.
import { keyIsLive } from "../../account/keys.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RunError } from "../../protocol/runs.ts";
import { type BrowserInfo, browserOptions } from "../../protocol/session.ts";
import type { Env } from "../../runtime/env.ts";
import { type Outcome, unwrap } from "../../runtime/outcome.ts";
import { openSession, sessionStub } from "../../runtime/session-stub.ts";
import { type Principal, type RunPlan, type RunRecord, runCaller } from "../records.ts";

/** How long a browser and its ownership outlast the deadline, should nothing release them. */
const GRACE_SECONDS = LIMITS.callMs / 1000;
const MAX_TTL_SECONDS = 21_600;

/** The start URL is left to the run, which records what comes of it. */
export async function openBrowser(env: Env, run: RunRecord, { request }: RunPlan, sessionId: string): Promise<void> {
  const ttl_seconds = request.ttl_seconds ?? Math.min(request.timeout_seconds + GRACE_SECONDS, MAX_TTL_SECONDS);
  const options = browserOptions.strip().parse({ ...request, url: undefined, ttl_seconds });
  await openSession(env, runCaller(run.principal, run.id), options, sessionId);
}

/** Returns the credentials behind the browser. */
export async function claimBrowser(
  env: Env,
  run: { id: string; principal: Principal; timeoutMs: number },
  sessionId: string,
): Promise<string[] | undefined> {
  const until = Date.now() + run.timeoutMs + GRACE_SECONDS * 1000;
  return unwrap(await sessionStub(env, run.principal.accountId, sessionId).claim(run.id, until)).credential_ids;
}

/** Keeps a run's browser open and its own for so long from now. With `isLent`, others may work the page too. */
export async function holdBrowser(env: Env, run: RunRecord, forMs: number, isLent: boolean): Promise<void> {
  const session = sessionStub(env, run.principal.accountId, run.session_id ?? "");
  const ttl_seconds = Math.min(Math.ceil(forMs / 1000) + GRACE_SECONDS, MAX_TTL_SECONDS);
  const until = Date.now() + forMs + GRACE_SECONDS * 1000;
  const { expires_at } = unwrap(await session.claim(run.id, until, isLent));
  if (Date.parse(expires_at) < Date.now() + ttl_seconds * 1000)
    unwrap(await session.change(runCaller(run.principal, run.id), { ttl_seconds }));
}

/** Gives the run's own browser as it was closed. */
export async function releaseBrowser(
  env: Env,
  run: Pick<RunRecord, "id" | "principal" | "ownsBrowser">,
  sessionId: string,
): Promise<BrowserInfo | undefined> {
  const session = sessionStub(env, run.principal.accountId, sessionId);
  const unlessGone = <Value>(outcome: Outcome<Value>): Value | undefined =>
    !outcome.ok && ["not_found", "session_closed"].includes(outcome.failure.code) ? undefined : unwrap(outcome);
  unlessGone(await session.release(run.id));
  return run.ownsBrowser ? unlessGone(await session.close()) : undefined;
}

export async function revocation(env: Env, { accountId, keyId }: Principal): Promise<RunError | undefined> {
  if (await keyIsLive(env, accountId, keyId)) return undefined;
  return { code: "unauthorized", message: "The key that started this run no longer works." };
}

export async function browserLoss(env: Env, run: RunRecord): Promise<RunError | undefined> {
  const info = await sessionStub(env, run.principal.accountId, run.session_id ?? "").describe();
  if (!info.ok || info.value.status === "active") return undefined;
  const reason = info.value.close_reason;
  return { code: "session_closed", message: `The run's browser closed under it (${reason}).`, details: { reason } };
}
