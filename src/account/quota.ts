import { within } from "../runtime/deadline.ts";
import type { EnvWith } from "../runtime/env.ts";
import { type Outcome, unwrap } from "../runtime/outcome.ts";
import { sessionStub } from "../runtime/session-stub.ts";
import { askAccount } from "./stub.ts";

type QuotaEnv = EnvWith<"ACCOUNTS" | "SESSIONS">;

const RETURN_WAIT_MS = 5000;

/** Has the account's sessions, but for one, give back what they have not used. False if none holds any. */
export async function recallQuota(env: QuotaEnv, accountId: string, besides = ""): Promise<boolean> {
  const holders = await askAccount(env, accountId, (account) => account.quotaHoldersBesides(besides));
  const returns = holders.map(async (id) => sessionStub(env, accountId, id).returnQuota());
  await within(RETURN_WAIT_MS, Promise.allSettled(returns));
  return holders.length > 0;
}

/** Throws `quota_exceeded` unless the account has a request left this month. */
export async function requireQuota(env: QuotaEnv, accountId: string): Promise<void> {
  const ask = (): Promise<Outcome<void>> => askAccount(env, accountId, (account) => account.requireQuota());
  const first = await ask();
  unwrap(!first.ok && (await recallQuota(env, accountId)) ? await ask() : first);
}
