// What concerns a whole account, whose things are spread over its own object, its Workspace and its sessions.
import PQueue from "p-queue";
import { forgetAccess } from "../account/access.ts";
import { deleteFromRedis } from "../account/redis.ts";
import { accountStub, DEFAULT_ACCOUNT, unknownAccount } from "../account/stub.ts";
import { readMeters } from "../account/usage.ts";
import { fileIndexOf } from "../files/file-index.ts";
import type { AccountInfo } from "../protocol/accounts.ts";
import { TillerError } from "../protocol/errors.ts";
import type { UsageQuery, UsageReport } from "../protocol/usage.ts";
import { schedulerOf } from "../runs/scheduler-stub.ts";
import type { Env } from "../runtime/env.ts";
import { unwrap } from "../runtime/outcome.ts";
import { sessionStub } from "../runtime/session-stub.ts";

const ERASED_AT_ONCE = 20;

export async function existingAccount(env: Env, id: string): Promise<AccountInfo> {
  if (id !== DEFAULT_ACCOUNT && !/^acct_[\da-f]{32}$/.test(id)) throw unknownAccount();
  return unwrap(await accountStub(env, id).describe());
}

/** Passes an account's settings on to those who keep a copy. */
export async function announceAccount(env: Env, { id, name, created_at, limits }: AccountInfo): Promise<void> {
  forgetAccess(id);
  await schedulerOf(env, id).setLimits({ retention_days: limits.retention_days, storage_bytes: limits.storage_bytes });
  if (created_at) await accountStub(env, DEFAULT_ACCOUNT).enterAccount({ id, name, created_at });
}

export async function readUsage(env: Env, accountId: string, query: UsageQuery): Promise<UsageReport> {
  const [meters, storage_bytes] = await Promise.all([
    readMeters(env, accountId, query),
    fileIndexOf(env, accountId).storedBytes(),
  ]);
  return { ...meters, storage_bytes };
}

/** The account is suspended first and its own record goes last, so a deletion that was cut short can be repeated. */
export async function deleteAccount(env: Env, id: string): Promise<void> {
  if (id === DEFAULT_ACCOUNT) {
    throw new TillerError("invalid_request", "The default account is the operator's own, and cannot be deleted.");
  }
  await existingAccount(env, id);
  unwrap(await accountStub(env, id).update({ suspended: true }));
  forgetAccess(id);
  unwrap(await schedulerOf(env, id).erase(id));
  const sessionIds = await accountStub(env, id).storedSessionIds();
  await new PQueue({ concurrency: ERASED_AT_ONCE }).addAll(
    sessionIds.map((sessionId) => async () => unwrap(await sessionStub(env, id, sessionId).erase())),
  );
  await deleteFromRedis(env, id);
  await accountStub(env, DEFAULT_ACCOUNT).removeAccount(id);
  await accountStub(env, id).erase();
  forgetAccess(id);
}
