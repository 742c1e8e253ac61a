import { actAnswer, actRequest, observeAnswer, observeRequest } from "../../protocol/verbs.ts";
import { callSession } from "../../runtime/session-stub.ts";
import { actVerb, observeVerb } from "../../verbs/operations.ts";
import { defineRoute, type Route } from "../route.ts";

export const verbRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/sessions/:id/observe",
    summary: "List what can be done on the page, as steps for act",
    scope: "read",
    body: observeRequest,
    example: { scope: "main" },
    answer: observeAnswer,
    idempotency: "session",
    handle: ({ env, caller, id, body }) => callSession(env, caller, id, observeVerb, body),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/sessions/:id/act",
    summary: "Carry out an instruction, or replay steps",
    scope: "execute",
    body: actRequest,
    example: { steps: [{ action: "type", role: "textbox", name: "Customer", value: "Alder Ltd" }] },
    answer: actAnswer,
    idempotency: "session",
    handle: ({ env, caller, id, body }) => callSession(env, caller, id, actVerb, body),
  }),
];
