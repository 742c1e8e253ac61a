import type { Caller, Viewer } from "../protocol/caller.ts";
import type { ProfileState } from "../protocol/stored-secrets.ts";
import type { EnvWith } from "../runtime/env.ts";
import { unwrap } from "../runtime/outcome.ts";
import { type ChangeOrigin, requireProfileRoom } from "./profile-changes.ts";
import { askAccount } from "./stub.ts";

/** The credentials that were typed in the profile's sessions. `not_found` if the key lacks one of them. */
export async function credentialsOfProfile(
  env: EnvWith<"ACCOUNTS">,
  { accountId, credentialIds }: Viewer,
  name: string | undefined,
): Promise<string[] | undefined> {
  if (name === undefined) return undefined;
  return unwrap(await askAccount(env, accountId, (account) => account.findProfile(name, credentialIds)))
    ?.credential_ids;
}

/** `not_found` if it holds a login with a credential outside `allowed`. */
export async function loadProfile(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  name: string,
  allowed: Caller["credentialIds"] = null,
): Promise<ProfileState | undefined> {
  return unwrap(await askAccount(env, accountId, (account) => account.loadProfile(name, allowed)));
}

/** Leaves the last save as it was, and throws, if the profile would be too large or no vault key opens that save. */
export async function saveProfile(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  name: string,
  changed: ProfileState,
  logins: readonly string[],
  origin: ChangeOrigin,
): Promise<void> {
  requireProfileRoom(changed);
  unwrap(await askAccount(env, accountId, (account) => account.saveProfile(name, changed, logins, origin)));
}
