import type { Context, MiddlewareHandler } from "hono";
import { accountOfToken } from "../account/key-format.ts";
import { type Admitted, authenticate } from "../account/keys.ts";
import { countRequest } from "../account/rate-limit.ts";
import { requireScope } from "../protocol/caller.ts";
import { requireVaultKey } from "../runtime/sealed.ts";
import { idempotencyKeyOf } from "./idempotency.ts";
import { requireKnownOrigin } from "./mcp/origin.ts";
import { requireReach } from "./reach.ts";
import type { AppEnv, Route } from "./route.ts";

/** However busy an account is, it can close a browser and revoke a key, and the operator can raise its limit. */
function isRateLimited({ method, scope }: Route): boolean {
  return method !== "DELETE" && scope !== "admin";
}

/** An OAuth token is good at the MCP endpoint alone. */
async function identify({ path }: Route, { env, req, executionCtx }: Context<AppEnv>): Promise<Admitted> {
  const bearer = /^bearer\s+(.+)$/i.exec(req.header("authorization") ?? "")?.[1];
  if (path !== "/mcp") return authenticate(env, bearer, executionCtx);
  requireKnownOrigin(env, req.raw);
  if (!bearer || !accountOfToken(bearer)) return authenticate(env, bearer, executionCtx);
  return (await import("./oauth/server.ts")).authenticateToken(env, req.url, bearer, executionCtx);
}

/** Checks the key, the route's scope, the account's request rate and the key's reach, and sets `caller`. */
export function admit(route: Route): MiddlewareHandler<AppEnv> {
  return async (context, next) => {
    if (route.scope === "public") return next();
    const { identity, requestsPerMinute } = await identify(route, context);
    context.set("caller", { ...identity, requestId: context.var.requestId, origin: new URL(context.req.url).origin });
    requireVaultKey(context.env);
    if (route.scope !== "any") requireScope(context.var.caller, route.scope);
    if (isRateLimited(route)) await countRequest(context.env, identity.accountId, requestsPerMinute);
    if (route.idempotency === "session") context.var.caller.idempotencyKey = idempotencyKeyOf(context);
    const checkReach = (): Promise<void> => requireReach(context.env, identity, route.path, context.req.param("id"));
    await checkReach();
    await next();
    // A queued run takes on the credentials of its browser when it gets one.
    if (context.req.query("wait")) await checkReach();
  };
}
