import { afterAll, afterEach, expect, test, vi } from "vitest";
import { readCache, writeCache } from "../../src/account/cache.ts";
import { countVerdicts, inSequence, newAccount } from "../support/accounts.ts";
import { startRedis } from "../support/redis.ts";
import { useStack } from "../support/stack.ts";

let redis;
const stack = useStack(async () => {
  redis = await startRedis();
  return { faults: true, env: { ...redis.env, TILLER_REDIS_TIMEOUT_MS: "1500" } };
});
afterAll(() => redis?.stop());

let clockAheadMs = 0;

/** Moves the service's clock to the start of a minute: a new window, and past the rest that follows a failure. */
async function startNewMinute() {
  clockAheadMs += 120_000 - ((Date.now() + clockAheadMs) % 60_000);
  await stack.service.fault("set", { clockAheadMs });
}

afterEach(() => redis.setMode("up"));

async function countedInRedis(account) {
  const entries = Object.entries(await redis.entries()).filter(([key]) => key.startsWith(`${account.id}:rate:`));
  return entries.reduce((sum, [, count]) => sum + Number(count), 0);
}

const send = async (account, count) => countVerdicts(await inSequence(count, () => account.get("/v1/account")));

test("an account's rate is counted in Redis, under its id", async () => {
  await startNewMinute();
  const account = await newAccount(stack.service, { requests_per_minute: 3 });
  expect(await send(account, 5)).toEqual({ 200: 3, "429 rate_limited": 2 });
  expect(Number((await account.get("/v1/account")).headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await countedInRedis(account)).toBe(3);
});

test("Redis is asked a block at a time, and not at all without a limit", async () => {
  await startNewMinute();
  redis.commands.length = 0;
  expect(await send(await newAccount(stack.service), 3)).toEqual({ 200: 3 });
  expect(redis.commands).toEqual([]);
  expect(await send(await newAccount(stack.service, { requests_per_minute: 10_000 }), 63)).toEqual({ 200: 63 });
  expect(redis.commands.filter(([name]) => name === "evalsha")).toHaveLength(6);
});

test.each(["down", "slow", "wrong", "unauthorized"])(
  "with Redis %s, one call tries it, the limit still holds, and it is used again once it is well",
  async (mode) => {
    await startNewMinute();
    const account = await newAccount(stack.service, { requests_per_minute: 3 });
    redis.setMode(mode);
    redis.commands.length = 0;
    expect(await send(account, 5)).toEqual({ 200: 3, "429 rate_limited": 2 });
    expect(redis.commands).toHaveLength(1);

    redis.setMode("up");
    await startNewMinute();
    expect(await send(account, 1)).toEqual({ 200: 1 });
    expect(await countedInRedis(account)).toBe(1);
    expect(stack.service.logs()).not.toContain(redis.env.UPSTASH_REDIS_REST_TOKEN);
  },
);

test("the plan cache keeps text as text for one account, and any fault of Redis is a miss", async ({
  onTestFinished,
}) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  await writeCache(redis.env, "first", "plan", "123", 600);
  expect(await readCache(redis.env, "second", "plan")).toBeUndefined();
  for (const mode of ["down", "slow", "wrong", "unauthorized"]) {
    const impatient = { ...redis.env, TILLER_REDIS_TIMEOUT_MS: mode === "slow" ? "50" : "2000" };
    redis.setMode(mode);
    for (const [use, miss] of [
      [readCache, undefined],
      [writeCache, false],
    ]) {
      expect(await use(impatient, "first", "plan", "456", 600), mode).toBe(miss);
      vi.setSystemTime(Date.now() + 5000);
    }
  }
  redis.setMode("up");
  expect(await readCache(redis.env, "first", "plan")).toBe("123");
});
