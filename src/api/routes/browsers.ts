import { z } from "zod";
import { type Action, actionSchemaWith, declarationOf } from "../../actions/registry.ts";
import { fileResponse, openFile } from "../../files/files.ts";
import { TillerError } from "../../protocol/errors.ts";
import { identifier } from "../../protocol/input.ts";
import {
  findResult,
  type ObserveOptions,
  observation,
  observeFields,
  observeQuery,
  preview,
  previewQuery,
  snapshot,
  textResult,
} from "../../protocol/observation.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { callSession, sessionStub } from "../../runtime/session-stub.ts";
import { actionOperation, observeOperation, previewOperation, snapshotOperation } from "../../session/operations.ts";
import { defineRoute, type Route } from "../route.ts";

const frameId = identifier.describe("From the latest observation");

const actionRequest = actionSchemaWith<{ frame_id: string } & ObserveOptions>(({ readOnly }) => ({
  frame_id: frameId,
  ...(readOnly ? {} : observeFields),
}));

function splitRequest({ frame_id, ...request }: z.output<typeof actionRequest>): {
  frameId: string;
  action: Action;
  options: ObserveOptions;
} {
  if (declarationOf(request as Action).readOnly) return { frameId: frame_id, action: request as Action, options: {} };
  const entries = Object.entries(request);
  const pick = (isOption: boolean): object =>
    Object.fromEntries(entries.filter(([name]) => name in observeFields === isOption));
  return { frameId: frame_id, action: pick(false) as Action, options: pick(true) };
}

export const browserRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/v1/browsers/:id/observe",
    summary: "Observe the active tab",
    scope: "read",
    query: observeQuery,
    answer: observation,
    handle: ({ env, caller, id, query }) => callSession(env, caller, id, observeOperation, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/browsers/:id/preview",
    summary: "Observe, with a screenshot",
    scope: "read",
    query: previewQuery,
    answer: preview,
    handle: ({ env, caller, id, query }) => callSession(env, caller, id, previewOperation, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/browsers/:id/snapshot",
    summary: "Read the tree alone",
    scope: "read",
    query: observeQuery.pick({ max_chars: true, scope: true }),
    answer: snapshot,
    handle: ({ env, caller, id, query }) => callSession(env, caller, id, snapshotOperation, query),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/browsers/:id/action",
    summary: "Act on the page, and get the next observation or a read-only result",
    scope: "execute",
    body: actionRequest,
    example: { type: "click", ref: "e2", frame_id: "FRAME_ID" },
    query: observeQuery,
    answer: z.union([observation, findResult, textResult]),
    idempotency: "session",
    handle({ env, caller, id, body, query }) {
      const call = splitRequest(body);
      return callSession(env, caller, id, actionOperation, { ...call, options: { ...query, ...call.options } });
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/browsers/:id/downloads/:download",
    summary: "Fetch a download's bytes",
    scope: "read",
    produces: "application/octet-stream",
    async handle({ context, env, caller, id }) {
      const downloads = unwrap(await sessionStub(env, caller.accountId, id).downloads());
      const download = downloads.find((candidate) => candidate.id === context.req.param("download")?.trim());
      if (!download)
        throw new TillerError("not_found", "This session has no download with this id. An observation lists them.");
      if (download.state === "in_progress")
        throw new TillerError(
          "conflict",
          "The download is still in progress. Ask again once an observation says completed.",
        );
      if (download.state === "failed")
        throw new TillerError("not_found", `The download failed, so there are no bytes. ${download.error}`);
      return fileResponse(await openFile(env, caller, download.id));
    },
  }),
];
