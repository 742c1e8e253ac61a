import type { Context } from "hono";
import type { z } from "zod";
import type { Caller, Scope } from "../protocol/caller.ts";
import type { Env } from "../runtime/env.ts";

export interface AppEnv {
  Bindings: Env;
  Variables: { requestId: string; takesSteps?: boolean; caller: Caller };
}

export interface RouteRequest<Body, Query> {
  context: Context<AppEnv>;
  env: Env;
  /** Not set on a route whose scope is "public". */
  caller: Caller;
  /** The path's `:id`. */
  id: string;
  body: Body;
  query: Query;
}

/** One declaration serves the router, validation, the key check and the OpenAPI document. */
export interface Route<Body = unknown, Query = unknown, Answer = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** In Hono's syntax. */
  path: string;
  summary: string;
  /** "any" takes every valid key and leaves scopes to the handler; "public" needs no key. */
  scope: Scope | "any" | "public";
  /** The JSON body. Without one, the handler may read the raw request. */
  body?: z.ZodType<Body>;
  /** A body to show in the reference. A route that takes JSON needs one. */
  example?: object;
  query?: z.ZodType<Query>;
  /** Media types of a request or an answer that is not JSON. */
  consumes?: string;
  produces?: string;
  status?: 200 | 201 | 202;
  answer?: z.ZodType<Answer>;
  /** Who remembers an Idempotency-Key: the account, or the session that the call goes to anyway. */
  idempotency?: "account" | "session";
  /** Replaces the answer once any Idempotency-Key has stored it, so that a repeat waits afresh. */
  followUp?: { answer: z.ZodType; give(request: RouteRequest<unknown, Query>, first: Response): Promise<Response> };
  handle(request: RouteRequest<Body, Query>): Promise<NoInfer<Answer> | Response> | NoInfer<Answer> | Response;
}

export function defineRoute<Body = undefined, Query = undefined, Answer = never>(
  route: Route<Body, Query, Answer>,
): Route {
  return route;
}
