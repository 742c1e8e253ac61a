// What the Worker needs to know of an account on every call, cached in the isolate.
import type { EnvWith } from "../runtime/env.ts";
import type { Access } from "./rpc.ts";
import { askAccount } from "./stub.ts";

interface Entry {
  access: Access;
  askedAt: number;
  isRefreshing?: boolean;
}

/** Revocation is promised within 10 seconds. */
const EXPIRY_MS = 8000;
/** From this age a call has the entry refreshed behind its back, so that steady traffic never waits for the account. */
const REFRESH_MS = 5000;
const MAX_ENTRIES = 10_000;

const entries = new Map<string, Entry>();
let timesForgotten = 0;

export async function accessTo(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  keyHash?: string,
  background?: Pick<ExecutionContext, "waitUntil">,
): Promise<Access> {
  const name = `${accountId}/${keyHash}`;
  const load = async (): Promise<Access> => {
    const [askedAt, forgottenBefore] = [Date.now(), timesForgotten];
    const access = await askAccount(env, accountId, (account) => account.access(keyHash));
    entries.delete(name);
    if (entries.size >= MAX_ENTRIES) entries.delete(entries.keys().next().value as string);
    const isWrongKey = keyHash !== undefined && !access.key;
    if (!isWrongKey && forgottenBefore === timesForgotten) entries.set(name, { access, askedAt });
    return access;
  };
  const entry = entries.get(name);
  if (!entry || Date.now() - entry.askedAt >= EXPIRY_MS) return load();
  if (background && !entry.isRefreshing && Date.now() - entry.askedAt >= REFRESH_MS) {
    entry.isRefreshing = true;
    // Should it fail, the entry expires and a call reports the failure.
    background.waitUntil(load().catch(() => {}));
  }
  return entry.access;
}

/** Makes a change to the account take effect at once in this isolate. The others follow when their entries expire. */
export function forgetAccess(accountId: string): void {
  timesForgotten++;
  for (const name of entries.keys()) if (name.startsWith(`${accountId}/`)) entries.delete(name);
}
