import type { Caller } from "../../protocol/caller.ts";
import { deletion } from "../../protocol/listing.ts";
import {
  type RunAccepted,
  type RunSummary,
  runAccepted,
  runInfo,
  runList,
  runListQuery,
  runRequest,
  runResult,
  runTrace,
  waitQuery,
} from "../../protocol/runs.ts";
import { awaitRun, isUnderWay } from "../../runs/await-run.ts";
import { newWebhookSecret } from "../../runs/scheduler/callback.ts";
import { schedulerOf } from "../../runs/scheduler-stub.ts";
import { planRun } from "../../runs/submit/check-request.ts";
import { submitRun } from "../../runs/submit/submit.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { defineRoute, type Route, type RouteRequest } from "../route.ts";
import { EXAMPLE_INPUTS, EXAMPLE_RUN } from "./example-values.ts";

/** Whoever has a resume_url can answer, which a key that may only read must not. */
function shownTo<Run extends RunSummary>({ scopes }: Caller, run: Run): Run {
  return run.waiting && !scopes.includes("execute")
    ? { ...run, waiting: { ...run.waiting, resume_url: undefined } }
    : run;
}

/** What the routes that start a run share. */
export const startsRun = {
  method: "POST",
  scope: "execute",
  query: waitQuery,
  status: 202,
  answer: runAccepted,
  idempotency: "account",
  followUp: {
    answer: runResult,
    async give({ env, caller, query }: RouteRequest<unknown, { wait?: number }>, first: Response): Promise<Response> {
      // Without the scope to read runs, a key is told only that this one has started.
      if (!query.wait || !caller.scopes.includes("read")) return first;
      const accepted = await first.json<RunAccepted>();
      // The run has started, and an error here would have the caller start another.
      const run = await awaitRun(env, caller.accountId, accepted.id, query.wait).catch(() => accepted);
      if (!("steps" in run) || isUnderWay(run))
        return Response.json({ ...accepted, status: run.status }, { status: 202 });
      return Response.json({ ...accepted, ...run });
    },
  },
} as const;

export const runRoutes: Route[] = [
  defineRoute({
    ...startsRun,
    path: "/v1/runs",
    summary: "Start a run of a script or a goal",
    body: runRequest,
    example: { ...EXAMPLE_RUN, variables: EXAMPLE_INPUTS },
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
      return { runs: items.map((run) => shownTo(caller, run)), has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/runs/:id",
    summary: "Read a run",
    scope: "read",
    query: waitQuery,
    answer: runInfo,
    handle: async ({ env, caller, id, query }) =>
      shownTo(caller, await awaitRun(env, caller.accountId, id, query.wait)),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/runs/:id/trace",
    summary: "Read what each of a run's steps changed, heard and sent",
    scope: "read",
    answer: runTrace,
    handle: async ({ env, caller, id }) => ({ steps: unwrap(await schedulerOf(env, caller.accountId).traceRun(id)) }),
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
