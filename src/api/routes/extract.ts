import { extractAnswer, extractRequest } from "../../protocol/extract.ts";
import { extractOnceBody, readAnswer, readRequest } from "../../protocol/read.ts";
import { callSession } from "../../runtime/session-stub.ts";
import { extractOperation } from "../../verbs/extract/operations.ts";
import { compileSchema } from "../../verbs/extract/schema.ts";
import { extractOnce, readOnce } from "../one-call.ts";
import { defineRoute, type Route } from "../route.ts";
import { DEMO, PRODUCT_SCHEMA } from "./example-values.ts";
import { extractorRoutes } from "./extractors.ts";

export const extractRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/sessions/:id/extract",
    summary: "Extract data from the page, checked against a schema and against the page",
    scope: "read",
    body: extractRequest,
    example: { instruction: "The product and its price", schema: PRODUCT_SCHEMA },
    answer: extractAnswer,
    idempotency: "session",
    handle: ({ env, caller, id, body }) => {
      // A bad schema is refused here, so that it does not wait in the session's queue first.
      if (body.schema) compileSchema(body.schema);
      return callSession(env, caller, id, extractOperation, body);
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/read",
    summary: "Read a page, a PDF or a file in one call",
    scope: "execute",
    body: readRequest,
    example: { url: `${DEMO}/prices`, format: "markdown" },
    answer: readAnswer,
    idempotency: "account",
    handle: (request) => readOnce(request, request.body),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/extract",
    summary: "Extract data from a page, a PDF or a file in one call",
    scope: "execute",
    body: extractOnceBody,
    example: { url: `${DEMO}/prices/HR-22`, schema: PRODUCT_SCHEMA },
    answer: extractAnswer,
    idempotency: "account",
    handle: (request) => extractOnce(request, request.body),
  }),
  ...extractorRoutes,
];
