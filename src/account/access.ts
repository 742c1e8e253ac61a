// What the Worker needs to know of an account on every call, cached in the isolate.
import type { EnvWith } from "../runtime/env.ts";
import type { Access } from "./rpc.ts";
import { askAccount } from "./stub.ts";

interface Entry {
  value: unknown;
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

export type Background = Pick<ExecutionContext, "waitUntil">;

/** What `ask` last found, for a few seconds. An answer that is not `isKept`, as for a wrong key, is asked for each time. */
export async function cachedAccess<Value>(
  name: `${string}/${string}`,
  ask: () => Promise<Value>,
  isKept: (value: Value) => boolean,
  background?: Background,
): Promise<Value> {
  const load = async (): Promise<Value> => {
    const [askedAt, forgottenBefore] = [Date.now(), timesForgotten];
    const value = await ask();
    entries.delete(name);
    if (entries.size >= MAX_ENTRIES) entries.delete(entries.keys().next().value as string);
    if (isKept(value) && forgottenBefore === timesForgotten) entries.set(name, { value, askedAt });
    return value;
  };
  const entry = entries.get(name);
  if (!entry || Date.now() - entry.askedAt >= EXPIRY_MS) return load();
  if (background && !entry.isRefreshing && Date.now() - entry.askedAt >= REFRESH_MS) {
    entry.isRefreshing = true;
    // Should it fail, the entry expires and a call reports the failure.
    background.waitUntil(load().catch(() => {}));
  }
  return entry.value as Value;
}

export function accessTo(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  keyHash?: string,
  background?: Background,
): Promise<Access> {
  const ask = (): Promise<Access> => askAccount(env, accountId, (account) => account.access(keyHash));
  return cachedAccess(`${accountId}/${keyHash}`, ask, ({ key }) => keyHash === undefined || !!key, background);
}

/** Makes a change to the account take effect at once in this isolate. The others follow when their entries expire. */
export function forgetAccess(accountId: string): void {
  timesForgotten++;
  for (const name of entries.keys()) if (name.startsWith(`${accountId}/`)) entries.delete(name);
}
