import { Redis } from "@upstash/redis/cloudflare";
import { within } from "../runtime/deadline.ts";
import { type Settings, setting } from "../runtime/env.ts";
import { log } from "../runtime/log.ts";

const DEFAULT_TIMEOUT_MS = 500;

/** After a failure Redis is left alone this long, so that an outage does not cost every call a timeout. */
const REST_MS = 5000;

let restingUntil = 0;

export function hasRedis(env: Settings): boolean {
  return setting(env, "UPSTASH_REDIS_REST_URL") !== undefined;
}

/** Deletes an account's cached plans and rate counters. What Redis fails to delete expires by itself. */
export async function deleteFromRedis(env: Settings, accountId: string): Promise<void> {
  let cursor: string | undefined = "0";
  do {
    const from: string = cursor;
    cursor = await tryRedis(env, async (redis) => {
      const [next, keys] = await redis.scan(from, { match: `${accountId}:*`, count: 1000 });
      if (keys.length > 0) await redis.del(...keys);
      return next;
    });
  } while (cursor !== undefined && cursor !== "0");
}

/** The work's result, or undefined when Redis is not configured, is down or slow, or answers nonsense. */
export async function tryRedis<Value>(
  env: Settings,
  work: (redis: Redis) => Promise<Value>,
): Promise<Value | undefined> {
  if (!hasRedis(env) || Date.now() < restingUntil) return undefined;
  const timeoutMs = Number(setting(env, "TILLER_REDIS_TIMEOUT_MS")) || DEFAULT_TIMEOUT_MS;
  let reason = "timeout";
  try {
    const redis = new Redis({
      url: setting(env, "UPSTASH_REDIS_REST_URL"),
      token: setting(env, "UPSTASH_REDIS_REST_TOKEN"),
      automaticDeserialization: false,
      enableAutoPipelining: false,
      enableTelemetry: false,
      retry: false,
      signal: () => AbortSignal.timeout(timeoutMs),
    });
    const answer = await within(timeoutMs, Promise.all([work(redis)]));
    if (answer) return answer[0];
  } catch (error) {
    // The client's messages quote the command, values included.
    reason = error instanceof Error ? error.name : "unknown";
  }
  restingUntil = Date.now() + REST_MS;
  log("redis_unavailable", { reason });
  return undefined;
}
