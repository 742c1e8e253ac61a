import type { MiddlewareHandler } from "hono";
import { authenticate } from "../account/keys.ts";
import { countRequest } from "../account/rate-limit.ts";
import { requireScope } from "../protocol/caller.ts";
import { requireVaultKey } from "../runtime/sealed.ts";
import { idempotencyKeyOf } from "./idempotency.ts";
import { requireReach } from "./reach.ts";
import type { AppEnv, Route } from "./route.ts";

/** However busy an account is, it can close a browser and revoke a key, and the operator can raise its limit. */
function isRateLimited({ method, scope }: Route): boolean {
  return method !== "DELETE" && scope !== "admin";
}

/** Checks the key, the route's scope, the account's request rate and the key's reach, and sets `caller`. */
export function admit(route: Route): MiddlewareHandler<AppEnv> {
  return async (context, next) => {
    if (route.scope === "public") return next();
    const key = /^bearer\s+(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1];
    const { identity, requestsPerMinute } = await authenticate(context.env, key, context.executionCtx);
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
