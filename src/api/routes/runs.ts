import { deletion } from "../../protocol/listing.ts";
import { runAccepted, runInfo, runList, runListQuery, runRequest } from "../../protocol/runs.ts";
import { newWebhookSecret } from "../../runs/scheduler/callback.ts";
import { schedulerOf } from "../../runs/scheduler-stub.ts";
import { planRun } from "../../runs/submit/check-request.ts";
import { submitRun } from "../../runs/submit/submit.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { defineRoute, type Route } from "../route.ts";

export const runRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/runs",
    summary: "Start a run of a script or a goal",
    scope: "execute",
    body: runRequest,
    status: 202,
    answer: runAccepted,
    idempotency: "account",
    handle: async ({ env, caller, body }) => {
      const secret = newWebhookSecret();
      const accepted = await submitRun(env, caller, planRun(body), secret);
      return { ...accepted, callback_secret: body.callback_url && secret };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/runs",
    summary: "List runs, newest first, without their steps and results",
    scope: "read",
    query: runListQuery,
    answer: runList,
    handle: async ({ env, caller, query }) => {
      const { items, has_more } = unwrap(
        await schedulerOf(env, caller.accountId).listRuns(query, caller.credentialIds),
      );
      return { runs: items, has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/runs/:id",
    summary: "Read a run",
    scope: "read",
    answer: runInfo,
    handle: async ({ env, caller, id }) => unwrap(await schedulerOf(env, caller.accountId).describeRun(id)),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/runs/:id/cancel",
    summary: "Cancel a run; one that has ended stays as it is",
    scope: "execute",
    answer: runInfo,
    handle: async ({ env, caller, id }) => {
      const scheduler = schedulerOf(env, caller.accountId);
      unwrap(await scheduler.finishRun(id, { status: "cancelled" }));
      return unwrap(await scheduler.describeRun(id));
    },
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/runs/:id",
    summary: "Delete a run that has ended; its files stay",
    scope: "execute",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      unwrap(await schedulerOf(env, caller.accountId).removeRun(id));
      return { id, deleted: true };
    },
  }),
];
