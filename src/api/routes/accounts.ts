// What an account does for itself: keys and usage.
import { z } from "zod";
import { forgetAccess } from "../../account/access.ts";
import { requireGrantable } from "../../account/keys.ts";
import { accountStub } from "../../account/stub.ts";
import { accountInfo, issuedKey, keyInfo, newKey } from "../../protocol/accounts.ts";
import { deletion } from "../../protocol/listing.ts";
import { usageQuery, usageReport } from "../../protocol/usage.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { readUsage } from "../accounts.ts";
import { defineRoute, type Route } from "../route.ts";
import { operatorRoutes } from "./operator.ts";
import { vaultRoutes } from "./vault.ts";

export const accountRoutes: Route[] = [
  ...vaultRoutes,
  defineRoute({
    method: "POST",
    path: "/v1/keys",
    summary: "Make an API key",
    scope: "manage",
    body: newKey,
    example: { name: "Billing server", scopes: ["read", "execute"] },
    status: 201,
    answer: issuedKey,
    idempotency: "account",
    handle: async ({ env, caller, body }) => {
      requireGrantable(caller, body);
      return unwrap(await accountStub(env, caller.accountId).issueKey(body));
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/keys",
    summary: "List API keys, newest first",
    scope: "manage",
    answer: z.object({ keys: z.array(keyInfo) }),
    handle: async ({ env, caller }) => ({ keys: await accountStub(env, caller.accountId).listKeys() }),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/keys/:id",
    summary: "Revoke an API key",
    scope: "manage",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      unwrap(await accountStub(env, caller.accountId).revokeKey(id));
      forgetAccess(caller.accountId);
      return { id, deleted: true };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/usage",
    summary: "Read usage and its cost, by day",
    scope: "read",
    query: usageQuery,
    answer: usageReport,
    handle: ({ env, caller, query }) => readUsage(env, caller.accountId, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/account",
    summary: "Read this key's account and its limits",
    scope: "read",
    answer: accountInfo,
    handle: async ({ env, caller }) => unwrap(await accountStub(env, caller.accountId).describe()),
  }),
  ...operatorRoutes,
];
