import { timingSafeEqual } from "hono/utils/buffer";
import type { NewKey } from "../protocol/accounts.ts";
import { type Caller, requireScope, SCOPES } from "../protocol/caller.ts";
import { TillerError } from "../protocol/errors.ts";
import { sha256Hex } from "../runtime/digest.ts";
import { type EnvWith, setting } from "../runtime/env.ts";
import { accessTo, type Background } from "./access.ts";
import { accountOfKey, OPERATOR_KEY_ID } from "./key-format.ts";
import { askAccount, DEFAULT_ACCOUNT, suspendedAccount } from "./stub.ts";

export type Identity = Pick<Caller, "accountId" | "keyId" | "scopes" | "credentialIds">;

export interface Admitted {
  identity: Identity;
  requestsPerMinute: number | null;
}

/** A key without its text, as an OAuth grant remembers it. */
export interface KeyMark {
  accountId: string;
  keyId: string;
  hash: string;
}

async function asOperator(env: EnvWith<"ACCOUNTS">, background?: Background): Promise<Admitted> {
  const { requestsPerMinute } = await accessTo(env, DEFAULT_ACCOUNT, undefined, background);
  const identity = { accountId: DEFAULT_ACCOUNT, keyId: OPERATOR_KEY_ID, scopes: SCOPES, credentialIds: null };
  return { identity, requestsPerMinute };
}

async function asIssuedKey(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  hash: string,
  background?: Background,
): Promise<Admitted | undefined> {
  const { key, suspended, requestsPerMinute } = await accessTo(env, accountId, hash, background);
  if (!key) return undefined;
  if (suspended) throw suspendedAccount();
  const { id: keyId, scopes, credential_ids: credentialIds } = key;
  return { identity: { accountId, keyId, scopes, credentialIds }, requestsPerMinute };
}

export async function authenticate(
  env: EnvWith<"ACCOUNTS">,
  text: string | undefined,
  background: Background,
): Promise<Admitted> {
  const operatorKey = setting(env, "TILLER_API_KEY");
  if (!operatorKey) {
    throw new TillerError("unauthorized", "This service has no key yet. Run: wrangler secret put TILLER_API_KEY");
  }
  if (!text) throw new TillerError("unauthorized", 'Send a key as "Authorization: Bearer bb_…".');
  if (await timingSafeEqual(text, operatorKey)) return asOperator(env, background);
  const accountId = accountOfKey(text);
  const admitted = accountId && (await asIssuedKey(env, accountId, await sha256Hex(text), background));
  if (admitted) return admitted;
  throw new TillerError("unauthorized", "This key is unknown or revoked. Check that it was copied whole.");
}

/** Undefined once the key is revoked or, for the operator's, replaced. */
export async function authenticateMark(
  env: EnvWith<"ACCOUNTS">,
  { accountId, keyId, hash }: KeyMark,
  background?: Background,
): Promise<Admitted | undefined> {
  if (keyId !== OPERATOR_KEY_ID) return asIssuedKey(env, accountId, hash, background);
  return hash === (await sha256Hex(setting(env, "TILLER_API_KEY") ?? "")) ? asOperator(env, background) : undefined;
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
