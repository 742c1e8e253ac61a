import { mayReach, type Viewer } from "../protocol/caller.ts";
import type { BrowserInfo } from "../protocol/session.ts";
import type { EnvWith } from "../runtime/env.ts";
import { askAccount } from "./stub.ts";

/** Newest first: every open session, and the latest of those that closed in the last 24 hours. */
export async function listSessions(env: EnvWith<"ACCOUNTS">, viewer: Viewer): Promise<BrowserInfo[]> {
  const sessions = await askAccount(env, viewer.accountId, (account) => account.listSessions());
  return sessions.filter((info) => mayReach(viewer.credentialIds, info.credential_ids));
}
