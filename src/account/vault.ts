import type { Caller } from "../protocol/caller.ts";
import type { OpenCredential } from "../protocol/stored-secrets.ts";
import type { EnvWith } from "../runtime/env.ts";
import { unwrap } from "../runtime/outcome.ts";
import { askAccount } from "./stub.ts";

/** `not_found` for an id that the account does not have; `forbidden` if the key is limited to other credentials. */
export async function openCredentials(
  env: EnvWith<"ACCOUNTS">,
  caller: Caller,
  ids: readonly string[],
): Promise<OpenCredential[]> {
  return ids.length === 0
    ? []
    : unwrap(await askAccount(env, caller.accountId, (account) => account.openCredentials(caller, ids)));
}

/** The credentials as they are now, without those that have been deleted. */
export async function openCredentialsIfPresent(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  ids: readonly string[],
): Promise<OpenCredential[]> {
  return ids.length === 0
    ? []
    : unwrap(await askAccount(env, accountId, (account) => account.openCredentialsIfPresent(ids)));
}
