// The library is loaded by the first call that needs it.
import { z } from "zod";
import { grantInfo } from "../../protocol/accounts.ts";
import { deletion } from "../../protocol/listing.ts";
import { RESOURCE_METADATA_PATH, resourceMetadata } from "../oauth/discovery.ts";
import type { Grants } from "../oauth/grants.ts";
import { defineRoute, type Route, type RouteRequest } from "../route.ts";

type AnyRequest = RouteRequest<unknown, unknown>;

const grantsFor = async ({ env, context }: AnyRequest): Promise<Grants> =>
  new (await import("../oauth/grants.ts")).Grants(env, context.req.url);

export const grantRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/v1/grants",
    summary: "List the MCP clients that signed in with this key; with manage, with any of the account's",
    scope: "any",
    answer: z.object({ grants: z.array(grantInfo) }),
    handle: async (request) => ({ grants: await (await grantsFor(request)).list(request.caller) }),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/grants/:id",
    summary: "Revoke an MCP client's access",
    scope: "any",
    answer: deletion,
    async handle(request) {
      await (await grantsFor(request)).revoke(request.caller, request.id);
      return { id: request.id, deleted: true };
    },
  }),
];

const byLibrary = async ({ env, context }: AnyRequest): Promise<Response> =>
  (await import("../oauth/server.ts")).serveOAuth(env, context.req.raw, context.executionCtx);
const signIn = async ({ context }: AnyRequest): Promise<Response> =>
  (await import("../oauth/sign-in.ts")).signIn(context);
const describeEndpoint = ({ context }: AnyRequest): Response => Response.json(resourceMetadata(context.req.url));

/** They answer as OAuth's own specifications say, and the metadata describes them. */
export const oauthRoutes: Route[] = (
  [
    ["GET", `${RESOURCE_METADATA_PATH}/mcp`, "Where the MCP endpoint's clients sign in", describeEndpoint],
    ["GET", RESOURCE_METADATA_PATH, "The same, for clients that ask at the root", describeEndpoint],
    ["GET", "/.well-known/oauth-authorization-server", "The OAuth endpoints", byLibrary],
    ["POST", "/oauth/register", "Register a client", byLibrary],
    ["GET", "/oauth/authorize", "The sign-in page", signIn],
    ["POST", "/oauth/authorize", "The person's answer", signIn],
    ["POST", "/oauth/token", "Get, refresh or revoke tokens", byLibrary],
  ] as const
).map(([method, path, summary, handle]) => defineRoute({ method, path, summary, scope: "public", handle }));
