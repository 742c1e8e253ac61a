// An account's requests a minute are counted in Redis, or else in its object. An isolate takes them a block at a time.
import { Ratelimit } from "@upstash/ratelimit";
import { TillerError } from "../protocol/errors.ts";
import type { EnvWith } from "../runtime/env.ts";
import { accessTo } from "./access.ts";
import { tryRedis } from "./redis.ts";
import type { RateGrant } from "./rpc.ts";
import { askAccount } from "./stub.ts";

export const RATE_WINDOW_MS = 60_000;

interface Block {
  limit: number;
  left: number;
  expiresAt: number;
  nextSize: number;
  refusedUntil: number;
}

const MAX_BLOCK = 200;
const MAX_ACCOUNTS = 10_000;
const blocks = new Map<string, Block>();

function blockOf(accountId: string, limit: number): Block {
  const known = blocks.get(accountId);
  if (known?.limit === limit && Date.now() < known.expiresAt) return known;
  if (blocks.size >= MAX_ACCOUNTS) blocks.clear();
  const block = { limit, left: 0, expiresAt: Date.now() + RATE_WINDOW_MS, nextSize: 1, refusedUntil: 0 };
  blocks.set(accountId, block);
  return block;
}

function takeFromRedis(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  limit: number,
  size: number,
): Promise<RateGrant | undefined> {
  return tryRedis(env, async (redis) => {
    const limiter = Ratelimit.slidingWindow(limit, `${RATE_WINDOW_MS} ms`);
    const rate = new Ratelimit({ redis, limiter, prefix: accountId, ephemeralCache: false, timeout: 0 });
    const answer = await rate.limit("rate", { rate: size });
    if (answer.limit !== limit) throw new TypeError("Not the rate limit script's answer");
    const waitMs = Math.max(answer.reset - Date.now(), RATE_WINDOW_MS / limit);
    return { granted: answer.success ? size : 0, remaining: answer.remaining, waitMs };
  });
}

/** Blocks start at one and double as they are used up, so an isolate never holds more than it has spent. */
async function refill(env: EnvWith<"ACCOUNTS">, accountId: string, block: Block): Promise<void> {
  const { limit, nextSize: size } = block;
  block.nextSize = 1;
  const { granted, remaining, waitMs } =
    (await takeFromRedis(env, accountId, limit, size)) ??
    (await askAccount(env, accountId, (account) => account.takeRate(limit, size)));
  if (granted === 0) block.refusedUntil = Date.now() + waitMs;
  block.left += granted;
  block.expiresAt = Date.now() + RATE_WINDOW_MS;
  block.nextSize = Math.max(block.nextSize, Math.min(size * 2, Math.floor(remaining / 20), MAX_BLOCK));
}

/** Counts one request, or throws `rate_limited`. */
export async function countRequest(env: EnvWith<"ACCOUNTS">, accountId: string, limit: number | null): Promise<void> {
  if (limit === null) return;
  const block = blockOf(accountId, limit);
  while (block.left === 0) {
    const retry_after = Math.ceil((block.refusedUntil - Date.now()) / 1000);
    if (retry_after > 0) {
      const message = `This account may make ${limit} requests a minute. Wait ${retry_after} s, then try again.`;
      throw new TillerError("rate_limited", message, { limit: "requests_per_minute", retry_after });
    }
    await refill(env, accountId, block);
  }
  block.left--;
}

/** The same, for a request that carries no key. */
export async function limitRate(env: EnvWith<"ACCOUNTS">, accountId: string): Promise<void> {
  await countRequest(env, accountId, (await accessTo(env, accountId)).requestsPerMinute);
}
