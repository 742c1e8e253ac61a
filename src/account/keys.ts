import { timingSafeEqual } from "hono/utils/buffer";
import type { NewKey } from "../protocol/accounts.ts";
import { type Caller, requireScope, SCOPES } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import { sha256Hex } from "../runtime/digest.ts";
import { type EnvWith, setting } from "../runtime/env.ts";
import { accessTo } from "./access.ts";
import { accountOfKey, OPERATOR_KEY_ID } from "./key-format.ts";
import { askAccount, DEFAULT_ACCOUNT, suspendedAccount } from "./stub.ts";

export type Identity = Pick<Caller, "accountId" | "keyId" | "scopes" | "credentialIds">;

export async function authenticate(
  env: EnvWith<"ACCOUNTS">,
  text: string | undefined,
  background: Pick<ExecutionContext, "waitUntil">,
): Promise<{ identity: Identity; requestsPerMinute: number | null }> {
  const operatorKey = setting(env, "TILLER_API_KEY");
  if (!operatorKey) {
    throw new TillerError("unauthorized", "This service has no key yet. Run: wrangler secret put TILLER_API_KEY");
  }
  if (!text) throw new TillerError("unauthorized", 'Send a key as "Authorization: Bearer bb_…".');
  if (await timingSafeEqual(text, operatorKey)) {
    const { requestsPerMinute } = await accessTo(env, DEFAULT_ACCOUNT, undefined, background);
    const identity = { accountId: DEFAULT_ACCOUNT, keyId: OPERATOR_KEY_ID, scopes: SCOPES, credentialIds: null };
    return { identity, requestsPerMinute };
  }
  const accountId = accountOfKey(text);
  const access = accountId ? await accessTo(env, accountId, await sha256Hex(text), background) : undefined;
  if (!accountId || !access?.key) {
    throw new TillerError("unauthorized", "This key is unknown or revoked. Check that it was copied whole.");
  }
  if (access.suspended) throw suspendedAccount();
  const { id: keyId, scopes, credential_ids: credentialIds } = access.key;
  return { identity: { accountId, keyId, scopes, credentialIds }, requestsPerMinute: access.requestsPerMinute };
}

/** For work that outlasts the request that started it. False once the key is revoked or its account suspended. */
export async function keyIsLive(env: EnvWith<"ACCOUNTS">, accountId: string, keyId: string): Promise<boolean> {
  if (keyId === OPERATOR_KEY_ID) return accountId === DEFAULT_ACCOUNT;
  return askAccount(env, accountId, (account) => account.keyIsLive(keyId));
}

/** A key cannot grant more than it has. */
export function requireGrantable(caller: Caller, { scopes, credential_ids }: NewKey): void {
  if (scopes.includes("admin")) {
    const message = 'The "admin" scope belongs to TILLER_API_KEY alone. Leave it out of scopes.';
    throw new TillerError("forbidden", message, { scope: "admin" });
  }
  for (const scope of scopes) requireScope(caller, scope);
  const own = caller.credentialIds;
  if (own && !credential_ids?.every((id) => own.includes(id))) {
    const message = `This key is limited to the credentials ${JSON.stringify(own)}. Send credential_ids from among them.`;
    throw new TillerError("forbidden", message);
  }
}
