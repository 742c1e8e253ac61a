import { z } from "zod";
import { requireGrantable } from "../../account/keys.ts";
import { rotateVaultKey } from "../../account/rotation.ts";
import { accountStub, DEFAULT_ACCOUNT } from "../../account/stub.ts";
import { accountChange, accountEntry, accountInfo, issuedKey, newAccount, newKey } from "../../protocol/accounts.ts";
import { SCOPES } from "../../protocol/caller.ts";
import { deletion, listingQuery } from "../../protocol/listing.ts";
import { usageQuery, usageReport } from "../../protocol/usage.ts";
import { rotationPage } from "../../protocol/vault.ts";
import { newId } from "../../runtime/ids.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { announceAccount, deleteAccount, existingAccount, readUsage } from "../accounts.ts";
import { defineRoute, type Route } from "../route.ts";

export const operatorRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/accounts",
    summary: "Make an account and its first key",
    scope: "admin",
    body: newAccount,
    example: { name: "Alder Ltd", limits: { max_sessions: 5 } },
    status: 201,
    answer: accountInfo.extend({ key: issuedKey.shape.key, key_id: z.string() }),
    idempotency: "account",
    handle: async ({ env, body }) => {
      const account = accountStub(env, newId("acct"));
      const info = await account.create(body);
      const scopes = SCOPES.filter((scope) => scope !== "admin");
      const { key, id: key_id } = unwrap(await account.issueKey({ name: "First key", scopes }));
      await announceAccount(env, info);
      return { ...info, key, key_id };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/accounts",
    summary: "List accounts, newest first",
    scope: "admin",
    query: listingQuery,
    answer: z.object({ accounts: z.array(accountEntry), has_more: z.boolean() }),
    handle: async ({ env, query }) => {
      const { items, has_more } = unwrap(await accountStub(env, DEFAULT_ACCOUNT).listAccounts(query));
      return { accounts: items, has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/accounts/:id",
    summary: "Read an account and its limits",
    scope: "admin",
    answer: accountInfo,
    handle: ({ env, id }) => existingAccount(env, id),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/accounts/:id",
    summary: "Rename, limit or suspend an account",
    scope: "admin",
    body: accountChange,
    example: { limits: { monthly_requests: 100_000 } },
    answer: accountInfo,
    handle: async ({ env, id, body }) => {
      await existingAccount(env, id);
      const info = unwrap(await accountStub(env, id).update(body));
      await announceAccount(env, info);
      return info;
    },
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/accounts/:id",
    summary: "Delete an account: close its sessions and remove all that it stored",
    scope: "admin",
    answer: deletion,
    handle: async ({ env, id }) => {
      await deleteAccount(env, id);
      return { id, deleted: true };
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/accounts/:id/keys",
    summary: "Make a key for an account that has lost its own",
    scope: "admin",
    body: newKey,
    example: { name: "Billing server", scopes: ["read", "execute"] },
    status: 201,
    answer: issuedKey,
    idempotency: "account",
    handle: async ({ env, caller, id, body }) => {
      await existingAccount(env, id);
      requireGrantable(caller, body);
      return unwrap(await accountStub(env, id).issueKey(body));
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/accounts/:id/usage",
    summary: "Read an account's usage, to bill it",
    scope: "admin",
    query: usageQuery,
    answer: usageReport,
    handle: async ({ env, id, query }) => readUsage(env, (await existingAccount(env, id)).id, query),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/vault/rotate",
    summary: "Encrypt stored secrets again under the present vault key",
    scope: "admin",
    query: listingQuery,
    answer: rotationPage,
    handle: ({ env, query }) => rotateVaultKey(env, query),
  }),
];
