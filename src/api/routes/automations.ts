import { keyIsLive } from "../../account/keys.ts";
import { limitRate } from "../../account/rate-limit.ts";
import {
  type AutomationSummary,
  automationCreated,
  automationInfo,
  automationList,
  automationRequest,
  triggerAnswer,
} from "../../protocol/automations.ts";
import { TillerError } from "../../protocol/errors.ts";
import { deletion, listingQuery } from "../../protocol/listing.ts";
import { type AutomationRecord, principalOf, secretBinding } from "../../runs/records.ts";
import { newWebhookSecret } from "../../runs/scheduler/callback.ts";
import { schedulerAddress, schedulerAt, schedulerOf } from "../../runs/scheduler-stub.ts";
import { checkTemplate, planRun } from "../../runs/submit/check-request.ts";
import { authenticate, isOncePerPayload, sourceOf } from "../../runs/submit/delivery.ts";
import { checkResources, submitRun } from "../../runs/submit/submit.ts";
import { newId } from "../../runtime/ids.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { seal, unseal } from "../../runtime/sealed.ts";
import { readPayload } from "../payload/payload.ts";
import { defineRoute, type Route, type RouteRequest } from "../route.ts";

type AnyRequest = RouteRequest<unknown, unknown>;

function summarize({ env, context }: AnyRequest, automation: AutomationRecord): AutomationSummary {
  const { id, name, auth, created_at, principal } = automation;
  const once_per_payload = isOncePerPayload(automation);
  const path = `/v1/triggers/${id}.${schedulerAddress(env, principal.accountId)}`;
  return { id, name, auth, once_per_payload, trigger_url: new URL(path, context.req.url).href, created_at };
}

async function trigger({ env, context, id }: AnyRequest): Promise<{ run_id: string } | Response> {
  const [automationId = "", address = ""] = id.split(".");
  const scheduler = schedulerAt(env, address);
  const found = await scheduler?.getAutomation(automationId);
  if (!scheduler || !found?.ok) {
    throw new TillerError("not_found", "There is no automation at this URL. Copy its trigger_url again.");
  }
  const automation = found.value;
  const { auth, principal } = automation;
  const delivery = { headers: context.req.raw.headers, body: await context.req.arrayBuffer() };
  const secret = await unseal<string>(env, secretBinding(automation), automation.sealedSecret);
  await authenticate(auth, delivery, secret);
  if (!(await keyIsLive(env, principal.accountId, principal.keyId))) {
    throw new TillerError(
      "forbidden",
      "The key that saved this automation no longer works. Save it again with another.",
    );
  }
  await limitRate(env, principal.accountId);
  // GitHub sends this when a webhook is added, with nothing having happened.
  if (auth === "github" && delivery.headers.get("x-github-event") === "ping") return Response.json({ ok: true });

  const source = await sourceOf(automation, delivery);
  const earlier = await scheduler.runStartedBy(source);
  if (earlier) return { run_id: earlier };
  const plan = planRun(automation.run, await readPayload(delivery));
  const run = await submitRun(env, { ...principal, requestId: context.var.requestId }, plan, secret, source);
  return { run_id: run.id };
}

export const automationRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/automations",
    summary: "Save a run for a webhook to start",
    scope: "execute",
    body: automationRequest,
    status: 201,
    answer: automationCreated,
    idempotency: "account",
    handle: async (request) => {
      const { env, caller, body } = request;
      checkTemplate(body.run);
      const credential_ids = await checkResources(env, caller, body.run);
      const secret = newWebhookSecret();
      const saved = {
        ...body,
        id: newId("auto"),
        created_at: new Date().toISOString(),
        principal: principalOf(caller),
        credential_ids,
      };
      const automation = { ...saved, sealedSecret: await seal(env, secretBinding(saved), secret) };
      unwrap(await schedulerOf(env, caller.accountId).addAutomation(automation));
      return { ...summarize(request, automation), run: body.run, secret };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/automations",
    summary: "List automations, newest first",
    scope: "read",
    query: listingQuery,
    answer: automationList,
    handle: async (request) => {
      const { env, caller, query } = request;
      const { items, has_more } = unwrap(
        await schedulerOf(env, caller.accountId).listAutomations(query, caller.credentialIds),
      );
      return { automations: items.map((automation) => summarize(request, automation)), has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/automations/:id",
    summary: "Read an automation",
    scope: "read",
    answer: automationInfo,
    handle: async (request) => {
      const automation = unwrap(await schedulerOf(request.env, request.caller.accountId).getAutomation(request.id));
      return { ...summarize(request, automation), run: automation.run };
    },
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/automations/:id",
    summary: "Delete an automation; runs that it has started go on",
    scope: "execute",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      unwrap(await schedulerOf(env, caller.accountId).removeAutomation(id));
      return { id, deleted: true };
    },
  }),
  defineRoute({
    method: "POST",
    path: "/v1/triggers/:id",
    summary: "Start an automation's run; takes the automation's secret, not a key",
    scope: "public",
    consumes: "application/json",
    status: 202,
    answer: triggerAnswer,
    handle: trigger,
  }),
];
