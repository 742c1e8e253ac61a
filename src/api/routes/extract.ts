import { extractAnswer, extractRequest } from "../../protocol/extract.ts";
import { callSession } from "../../runtime/session-stub.ts";
import { extractOperation } from "../../verbs/extract/operations.ts";
import { compileSchema } from "../../verbs/extract/schema.ts";
import { defineRoute, type Route } from "../route.ts";

export const extractRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/sessions/:id/extract",
    summary: "Extract data from the page, checked against a schema and against the page",
    scope: "read",
    body: extractRequest,
    answer: extractAnswer,
    idempotency: "session",
    handle: ({ env, caller, id, body }) => {
      // A bad schema is refused here, so that it does not wait in the session's queue first.
      if (body.schema) compileSchema(body.schema);
      return callSession(env, caller, id, extractOperation, body);
    },
  }),
];
