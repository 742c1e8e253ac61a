import { z } from "zod";
import { listSessions } from "../../account/sessions.ts";
import { choice } from "../../protocol/input.ts";
import {
  type BrowserInfo,
  browserChange,
  browserInfo,
  browserOptions,
  sessionChange,
  sessionEvent,
  sessionInfo,
  sessionOptions,
  toBrowserOptions,
  toSessionInfo,
} from "../../protocol/session.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { changeSession, openSession, sessionStub } from "../../runtime/session-stub.ts";
import { defineRoute, type Route, type RouteRequest } from "../route.ts";
import { DEMO } from "./example-values.ts";

const listQuery = z.strictObject({ status: choice(["active", "closed"]).optional() });
const sessionAnswer = z.object({ session: sessionInfo });

async function list({ env, caller, query }: RouteRequest<unknown, z.output<typeof listQuery>>): Promise<BrowserInfo[]> {
  return (await listSessions(env, caller)).filter(({ status }) => status === (query.status ?? status));
}

async function read({ env, caller, id }: RouteRequest<unknown, unknown>): Promise<BrowserInfo> {
  return unwrap(await sessionStub(env, caller.accountId, id).describe());
}

async function close({ env, caller, id }: RouteRequest<unknown, unknown>): Promise<BrowserInfo> {
  return unwrap(await sessionStub(env, caller.accountId, id).close());
}

export const lifecycleRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/browsers",
    summary: "Open a browser",
    scope: "execute",
    body: browserOptions,
    example: { url: `${DEMO}/order`, ttl_seconds: 600 },
    status: 201,
    answer: browserInfo,
    idempotency: "account",
    handle: ({ env, caller, body }) => openSession(env, caller, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/browsers",
    summary: "List browsers, newest first",
    scope: "read",
    query: listQuery,
    answer: z.object({ browsers: z.array(browserInfo) }),
    handle: async (request) => ({ browsers: await list(request) }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/browsers/:id",
    summary: "Read a browser's status",
    scope: "read",
    answer: browserInfo,
    handle: read,
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/browsers/:id",
    summary: "Extend a browser, or give it more files",
    scope: "execute",
    body: browserChange,
    example: { ttl_seconds: 900 },
    answer: browserInfo,
    handle: ({ env, caller, id, body }) => changeSession(env, caller, id, body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/browsers/:id",
    summary: "Close a browser",
    scope: "execute",
    answer: browserInfo,
    handle: close,
  }),
  defineRoute({
    method: "GET",
    path: "/v1/browsers/:id/events",
    summary: "Read the events log, 500 entries at a time",
    scope: "read",
    query: z.strictObject({ after: z.coerce.number().int().min(0).default(0).describe("The last seq already seen") }),
    answer: z.object({ events: z.array(sessionEvent) }),
    handle: async ({ env, caller, id, query }) => ({
      events: unwrap(await sessionStub(env, caller.accountId, id).events(query.after)),
    }),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/sessions",
    summary: "Open a session",
    scope: "execute",
    body: sessionOptions,
    example: { url: `${DEMO}/order`, ttlSeconds: 600 },
    status: 201,
    answer: sessionAnswer,
    idempotency: "account",
    handle: async ({ env, caller, body }) => ({
      session: toSessionInfo(await openSession(env, caller, toBrowserOptions(body))),
    }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/sessions",
    summary: "List sessions, newest first",
    scope: "read",
    query: listQuery,
    answer: z.object({ sessions: z.array(sessionInfo) }),
    handle: async (request) => ({ sessions: (await list(request)).map(toSessionInfo) }),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/sessions/:id",
    summary: "Read a session's status",
    scope: "read",
    answer: sessionAnswer,
    handle: async (request) => ({ session: toSessionInfo(await read(request)) }),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/sessions/:id",
    summary: "Extend a session, or give it more files",
    scope: "execute",
    body: sessionChange,
    example: { ttlSeconds: 900 },
    answer: sessionAnswer,
    handle: async ({ env, caller, id, body }) => ({
      session: toSessionInfo(
        await changeSession(env, caller, id, { ttl_seconds: body.ttlSeconds, file_ids: body.fileIds }),
      ),
    }),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/sessions/:id",
    summary: "Close a session",
    scope: "execute",
    answer: sessionAnswer,
    handle: async (request) => ({ session: toSessionInfo(await close(request)) }),
  }),
];
