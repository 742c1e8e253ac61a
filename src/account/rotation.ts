import type { ListingQuery } from "../protocol/listing.ts";
import type { RotationCount, RotationPage } from "../protocol/vault.ts";
import type { EnvWith, Stub } from "../runtime/env.ts";
import { unwrap } from "../runtime/outcome.ts";
import type { HoldsSealedRecords } from "../runtime/reseal.ts";
import { accountStub, DEFAULT_ACCOUNT } from "./stub.ts";

/** Every object that keeps sealed records for longer than a session lasts. */
async function rotateAccount(env: EnvWith<"ACCOUNTS" | "WORKSPACES">, accountId: string): Promise<RotationCount[]> {
  return [
    unwrap(await accountStub(env, accountId).rotateVaultKey()),
    await (env.WORKSPACES.getByName(accountId) as unknown as Stub<HoldsSealedRecords>).rotateVaultKey(),
  ];
}

/** Moves one page of accounts to the present vault key. The first page includes the default account. */
export async function rotateVaultKey(
  env: EnvWith<"ACCOUNTS" | "WORKSPACES">,
  query: ListingQuery,
): Promise<RotationPage> {
  const { items, has_more } = unwrap(await accountStub(env, DEFAULT_ACCOUNT).listAccounts(query));
  const ids = [...(query.before ? [] : [DEFAULT_ACCOUNT]), ...items.map(({ id }) => id)];
  const page = { accounts: ids.length, resealed: 0, unreadable: 0, next_before: (has_more && ids.at(-1)) || null };
  for (const id of ids) {
    for (const { resealed, unreadable } of await rotateAccount(env, id)) {
      page.resealed += resealed;
      page.unreadable += unreadable;
    }
  }
  return page;
}
