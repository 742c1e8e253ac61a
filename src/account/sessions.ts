import type { BrowserInfo } from "../protocol/session.ts";
import type { EnvWith } from "../runtime/env.ts";
import { askAccount } from "./stub.ts";

/** Newest first: every open session, and the latest of those that closed in the last 24 hours. */
export function listSessions(env: EnvWith<"ACCOUNTS">, accountId: string): Promise<BrowserInfo[]> {
  return askAccount(env, accountId, (account) => account.listSessions());
}
