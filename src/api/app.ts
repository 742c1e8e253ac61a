import { type Context, Hono, type MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { demoSite } from "../demo/site.ts";
import { ERROR_STATUS, type Failure } from "../protocol/errors.ts";
import { parseInput } from "../protocol/input.ts";
import { within } from "../runtime/deadline.ts";
import { newId } from "../runtime/ids.ts";
import { log } from "../runtime/log.ts";
import { toFailure, withEffect } from "../runtime/outcome.ts";
import { admit } from "./admission.ts";
import { once } from "./idempotency.ts";
import { parseJsonBody } from "./json-body.ts";
import { mcpChallenge } from "./oauth/discovery.ts";
import { limitBody, skipUnreadBody } from "./request-body.ts";
import type { AppEnv, Route } from "./route.ts";
import { routes } from "./routes/all.ts";

const SKIPPING_MS = 1000;

async function errorResponse(context: Context<AppEnv>, { code, message, details }: Failure): Promise<Response> {
  await within(SKIPPING_MS, skipUnreadBody(context.req.raw)).catch(() => {});
  if (details?.retry_after !== undefined) context.header("retry-after", String(Math.ceil(details.retry_after)));
  if (code === "unauthorized")
    context.header("www-authenticate", context.req.path === "/mcp" ? mcpChallenge(context.req.raw) : "Bearer");
  return context.json({ error: { code, message, request_id: context.var.requestId, details } }, ERROR_STATUS[code]);
}

const traceRequest: MiddlewareHandler<AppEnv> = async (context, next) => {
  const startedAt = Date.now();
  context.set("requestId", newId("req"));
  await next();
  context.header("x-request-id", context.var.requestId);
  log("request", {
    request_id: context.var.requestId,
    method: context.req.method,
    route: routePath(context, -1),
    status: context.res.status,
    account_id: context.var.caller?.accountId,
    key_id: context.var.caller?.keyId,
    duration_ms: Date.now() - startedAt,
  });
};

/** A file upload is streamed, and counts its own bytes. */
function limitBodyFor(route: Route): MiddlewareHandler<AppEnv> {
  return route.consumes === "multipart/form-data" ? (_, next) => next() : limitBody;
}

/** Every error of a route that takes steps says whether they had an effect. */
function sayEffect({ idempotency, scope }: Route): MiddlewareHandler<AppEnv> {
  return (context, next) => {
    context.set("takesSteps", idempotency === "session" && scope === "execute");
    return next();
  };
}

async function answer(route: Route, context: Context<AppEnv>): Promise<Response> {
  const query = route.query && parseInput(route.query, context.req.query());
  const body = route.body && parseInput(route.body, parseJsonBody(await context.req.arrayBuffer()));
  const id = context.req.param("id")?.trim() ?? "";
  const request = { context, env: context.env, caller: context.var.caller, id, body, query };
  const response = await once(route, context, body, async () => {
    const result = await route.handle(request);
    return result instanceof Response ? result : Response.json(result, { status: route.status ?? 200 });
  });
  return route.followUp?.give(request, response) ?? response;
}

export const app = new Hono<AppEnv>({ strict: false });

app.use(traceRequest);
for (const route of routes) {
  app.on(route.method, route.path, sayEffect(route), admit(route), limitBodyFor(route), (context) =>
    answer(route, context),
  );
}
app.use("/demo/*", limitBody).route("/demo", demoSite);
app.notFound((context) => {
  const message = `There is no route for ${context.req.method} on this path. The routes are listed at /docs.`;
  return errorResponse(context, { code: "not_found", message });
});
app.onError((error, context) => {
  const failure = toFailure(error, context.var.requestId);
  return errorResponse(context, context.var.takesSteps ? withEffect(failure, error) : failure);
});
