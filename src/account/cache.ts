// The plan cache's store: Redis when it is configured, otherwise the account object. A failure is only a miss.
import type { Redis } from "@upstash/redis/cloudflare";
import { within } from "../runtime/deadline.ts";
import type { EnvWith } from "../runtime/env.ts";
import { logFault } from "../runtime/log.ts";
import { hasRedis, tryRedis } from "./redis.ts";
import { type AccountStub, accountStub } from "./stub.ts";

const MAX_VALUE_CHARS = 128 * 1024;
const ACCOUNT_TIMEOUT_MS = 3000;

async function inStore(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  inRedis: (redis: Redis, prefix: string) => Promise<unknown>,
  inAccount: (account: AccountStub) => Promise<unknown>,
): Promise<unknown> {
  if (hasRedis(env)) return tryRedis(env, (redis) => inRedis(redis, `${accountId}:cache:v1:`));
  return within(ACCOUNT_TIMEOUT_MS, inAccount(accountStub(env, accountId))).catch((error) =>
    logFault("cache_unavailable", error),
  );
}

export async function readCache(env: EnvWith<"ACCOUNTS">, accountId: string, key: string): Promise<string | undefined> {
  const value = await inStore(
    env,
    accountId,
    (redis, prefix) => redis.get(prefix + key),
    (account) => account.readCache(key),
  );
  return typeof value === "string" ? value : undefined;
}

/** False if the value was not stored. */
export async function writeCache(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  key: string,
  value: string,
  ttlSeconds: number,
): Promise<boolean> {
  if (value.length > MAX_VALUE_CHARS) return deleteCache(env, accountId, key).then(() => false);
  const answer = await inStore(
    env,
    accountId,
    (redis, prefix) => redis.set(prefix + key, value, { ex: Math.ceil(ttlSeconds) }),
    (account) => account.writeCache(key, value, ttlSeconds).then(() => "OK"),
  );
  return answer === "OK";
}

/** False if the value may still be there. */
export async function deleteCache(env: EnvWith<"ACCOUNTS">, accountId: string, key: string): Promise<boolean> {
  const count = await inStore(
    env,
    accountId,
    (redis, prefix) => redis.del(prefix + key),
    (account) => account.deleteCache(key).then(() => 1),
  );
  return typeof count === "number";
}
