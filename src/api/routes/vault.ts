import { z } from "zod";
import { accountStub } from "../../account/stub.ts";
import { deletion } from "../../protocol/listing.ts";
import { credentialChange, credentialInfo, newCredential, profileInfo } from "../../protocol/vault.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { defineRoute, type Route } from "../route.ts";
import { DEMO } from "./example-values.ts";

function updateRoute(method: "PATCH" | "PUT", summary: string): Route {
  return defineRoute({
    method,
    path: "/v1/credentials/:id",
    summary,
    scope: "vault",
    body: credentialChange,
    example: { value: "a new password" },
    answer: credentialInfo,
    handle: async ({ env, caller, id, body }) =>
      unwrap(await accountStub(env, caller.accountId).updateCredential(caller, id, body)),
  });
}

export const vaultRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/credentials",
    summary: "Save a credential",
    scope: "vault",
    body: newCredential,
    example: { name: "Demo", value: "demo-password", allowed_origins: [new URL(DEMO).origin] },
    status: 201,
    answer: credentialInfo,
    idempotency: "account",
    handle: async ({ env, caller, body }) =>
      unwrap(await accountStub(env, caller.accountId).createCredential(caller, body)),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/credentials",
    summary: "List credentials, without their values",
    scope: "vault",
    answer: z.object({ credentials: z.array(credentialInfo) }),
    handle: async ({ env, caller }) => ({
      credentials: await accountStub(env, caller.accountId).listCredentials(caller),
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/credentials/:id",
    summary: "Read a credential, without its value",
    scope: "vault",
    answer: credentialInfo,
    handle: async ({ env, caller, id }) => unwrap(await accountStub(env, caller.accountId).readCredential(caller, id)),
  }),
  updateRoute("PATCH", "Change some fields of a credential"),
  updateRoute("PUT", "Change a credential, as PATCH does"),
  defineRoute({
    method: "DELETE",
    path: "/v1/credentials/:id",
    summary: "Delete a credential",
    scope: "vault",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      unwrap(await accountStub(env, caller.accountId).deleteCredential(caller, id));
      return { id, deleted: true };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/profiles",
    summary: "List saved profiles, without their contents",
    scope: "vault",
    answer: z.object({ profiles: z.array(profileInfo) }),
    handle: async ({ env, caller }) => ({ profiles: await accountStub(env, caller.accountId).listProfiles(caller) }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/profiles/:id",
    summary: "Read a profile's size and dates, by its name",
    scope: "vault",
    answer: profileInfo,
    handle: async ({ env, caller, id }) => unwrap(await accountStub(env, caller.accountId).readProfile(caller, id)),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/profiles/:id",
    summary: "Delete a profile, by its name",
    scope: "vault",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      unwrap(await accountStub(env, caller.accountId).deleteProfile(caller, id));
      return { id, deleted: true };
    },
  }),
];
