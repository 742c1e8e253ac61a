// Answering a run that waits: with a key, or at its resume_url.
import { Buffer } from "node:buffer";
import { z } from "zod";
import { limitRate } from "../../account/rate-limit.ts";
import { actionSchema } from "../../actions/registry.ts";
import { pageResponse } from "../../console/page.ts";
import { noticePage, resumePage } from "../../console/resume-page.ts";
import { fileKey } from "../../files/files.ts";
import { ERROR_STATUS, hasCode, TillerError } from "../../protocol/errors.ts";
import { parseInput } from "../../protocol/input.ts";
import { preview } from "../../protocol/observation.ts";
import { runAccepted } from "../../protocol/runs.ts";
import { resumeRequest } from "../../protocol/waiting.ts";
import { type Asked, runCaller } from "../../runs/records.ts";
import { spentLink } from "../../runs/scheduler/questions.ts";
import { type SchedulerRpc, schedulerAt, schedulerOf } from "../../runs/scheduler-stub.ts";
import { takeOverOperation } from "../../runs/steps/questions.ts";
import type { Stub } from "../../runtime/env.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { callSession } from "../../runtime/session-stub.ts";
import { parseJsonBody } from "../json-body.ts";
import { defineRoute, type Route, type RouteRequest } from "../route.ts";

type AnyRequest = RouteRequest<unknown, unknown>;

const BY_HAND = ["click_at", "drag_at", "scroll", "press", "insert_text"];

async function follow({ env, id }: AnyRequest): Promise<Asked & { scheduler: Stub<SchedulerRpc>; token: string }> {
  const [runId = "", address = "", token = ""] = id.split(".");
  const scheduler = schedulerAt(env, address);
  if (!scheduler) throw spentLink();
  const asked = unwrap(await scheduler.questionBehind(runId, token));
  await limitRate(env, asked.principal.accountId);
  return { ...asked, scheduler, token };
}

async function showQuestion(request: AnyRequest, complaint?: string): Promise<Response> {
  const asked = await follow(request);
  const { screenshot } = asked.waiting;
  const file = screenshot && (await request.env.FILES.get(fileKey(asked.principal.accountId, screenshot)));
  const picture = file ? Buffer.from(await file.arrayBuffer()).toString("base64") : undefined;
  return pageResponse(await resumePage({ ...asked, picture, complaint }), complaint ? 400 : 200);
}

async function showFailure(error: unknown): Promise<Response> {
  if (!(error instanceof TillerError)) throw error;
  return pageResponse(await noticePage("Nothing to answer", error.message), ERROR_STATUS[error.code]);
}

/** JSON, or the page's own form. */
async function readAnswer({ context }: AnyRequest): Promise<z.output<typeof resumeRequest>> {
  const text = await context.req.text();
  if (!/^(value|approve)=/.test(text)) return parseInput(resumeRequest, parseJsonBody(text));
  const { approve, ...fields } = Object.fromEntries(new URLSearchParams(text));
  return parseInput(resumeRequest, { ...fields, approve: { true: true, false: false }[approve ?? ""] ?? approve });
}

async function takeAnswer(request: AnyRequest): Promise<z.output<typeof runAccepted>> {
  const { scheduler, runId, token } = await follow(request);
  return unwrap(await scheduler.resumeRun(runId, await readAnswer(request), token));
}

export const resumeRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/runs/:id/resume",
    summary: "Answer a run that is waiting",
    scope: "execute",
    body: resumeRequest,
    example: { value: "482913" },
    answer: runAccepted,
    idempotency: "account",
    handle: async ({ env, caller, id, body }) => unwrap(await schedulerOf(env, caller.accountId).resumeRun(id, body)),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/resume/:id",
    summary: "A waiting run's question, as a page for a person; needs no key, and changes nothing",
    scope: "public",
    produces: "text/html",
    handle: (request) => showQuestion(request).catch(showFailure),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/resume/:id",
    summary: "Answer that question with {value} or {approve}",
    scope: "public",
    consumes: "application/json",
    example: { approve: true },
    answer: runAccepted,
    handle: (request) => {
      if (!request.context.req.header("accept")?.includes("text/html")) return takeAnswer(request);
      return takeAnswer(request)
        .then(async () =>
          pageResponse(await noticePage("Thank you", "The run has your answer. You can close this page.")),
        )
        .catch((error) =>
          hasCode(error, "invalid_request") ? showQuestion(request, error.message) : Promise.reject(error),
        )
        .catch(showFailure);
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/resume/:id/screen",
    summary: "At a challenge: pass a person's click, drag, scroll or keys to the page, and get its picture",
    scope: "public",
    body: z.strictObject({ action: z.record(z.string(), z.unknown()).optional() }),
    example: { action: { type: "click_at", x: 120, y: 340 } },
    answer: preview.pick({ image: true }),
    handle: async (request) => {
      const { waiting, principal, runId, sessionId } = await follow(request);
      if (waiting.reason !== "challenge")
        throw new TillerError("forbidden", "Only a challenge lets the page be taken over.");
      const action = request.body.action && parseInput(actionSchema, request.body.action);
      if (action && (!BY_HAND.includes(action.type) || "ref" in action))
        throw new TillerError("invalid_request", `action: expected one of ${BY_HAND.join(", ")}, without a ref.`);
      return callSession(request.env, runCaller(principal, runId), sessionId, takeOverOperation, action);
    },
  }),
];
