import { consolePage } from "../../console/console-page.ts";
import { pageResponse } from "../../console/page.ts";
import { openApiDocument } from "../openapi/document.ts";
import { referencePage } from "../openapi/reference-page.ts";
import { defineRoute, type Route } from "../route.ts";

/** Built on its first request, so that an isolate that serves only the API never pays for it. */
function lazily<Value>(build: () => Value): () => Value {
  let built: Value | undefined;
  return () => {
    built ??= build();
    return built;
  };
}

const mcpRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/mcp",
    summary: "MCP over Streamable HTTP",
    scope: "any",
    handle: async ({ env, caller, context }) =>
      (await import("../mcp/server.ts")).serveMcp({ env, caller }, context.req.raw),
  }),
  // Clients ask for an event stream and for the end of a transport session. This status tells them there is neither.
  ...(["GET", "DELETE"] as const).map((method) =>
    defineRoute({
      method,
      path: "/mcp",
      summary: "Not offered",
      scope: "any",
      handle({ caller }) {
        const error = {
          code: "invalid_request",
          message: "Send MCP messages with POST.",
          request_id: caller.requestId,
        };
        return Response.json({ error }, { status: 405, headers: { allow: "POST" } });
      },
    }),
  ),
];

export function faceRoutes(apiRoutes: readonly Route[]): Route[] {
  const document = lazily(() => openApiDocument(apiRoutes));
  const reference = lazily(() => referencePage(document()));
  const webConsole = lazily(consolePage);
  return [
    ...mcpRoutes,
    defineRoute({
      method: "GET",
      path: "/",
      summary: "The console",
      scope: "public",
      handle: async () => pageResponse(await webConsole()),
    }),
    defineRoute({
      method: "GET",
      path: "/openapi.json",
      summary: "The OpenAPI document",
      scope: "public",
      handle: () => Response.json(document()),
    }),
    defineRoute({
      method: "GET",
      path: "/docs",
      summary: "The reference page",
      scope: "public",
      handle: async () => pageResponse(await reference()),
    }),
  ];
}
