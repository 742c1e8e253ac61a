import type { z } from "zod";
import { keyIsLive } from "../../account/keys.ts";
import { limitRate } from "../../account/rate-limit.ts";
import {
  type AutomationSummary,
  automationCall,
  automationChange,
  automationCreated,
  automationInfo,
  automationList,
  automationRequest,
  automationVersions,
  triggerAnswer,
  versionsQuery,
} from "../../protocol/automations.ts";
import { TillerError } from "../../protocol/errors.ts";
import { deletion, listingQuery } from "../../protocol/listing.ts";
import { type Automation, type ListedAutomation, principalOf, secretBinding } from "../../runs/records.ts";
import { newWebhookSecret } from "../../runs/scheduler/callback.ts";
import { schedulerAddress, schedulerAt, schedulerOf } from "../../runs/scheduler-stub.ts";
import { checkAutomation, planRun } from "../../runs/submit/check-request.ts";
import { authenticate, isOncePerPayload, sourceOf } from "../../runs/submit/delivery.ts";
import { toListed } from "../../runs/submit/run-inputs.ts";
import { startAutomation } from "../../runs/submit/start-automation.ts";
import { checkResources, submitRun } from "../../runs/submit/submit.ts";
import { newId } from "../../runtime/ids.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { seal, unseal } from "../../runtime/sealed.ts";
import { readPayload } from "../payload/payload.ts";
import { defineRoute, type Route, type RouteRequest } from "../route.ts";
import { EXAMPLE_INPUTS, EXAMPLE_RUN } from "./example-values.ts";
import { startsRun } from "./runs.ts";

type AnyRequest = RouteRequest<unknown, unknown>;

function summarize({ env, context }: AnyRequest, automation: ListedAutomation): AutomationSummary {
  const { id, name, auth, created_at, principal, inputs, version = 1, updated_at = created_at } = automation;
  const once_per_payload = isOncePerPayload(automation);
  const trigger_url = new URL(`/v1/triggers/${id}.${schedulerAddress(env, principal.accountId)}`, context.req.url).href;
  const { schedule = null, notify = null, timing } = automation;
  const next_run_at = timing?.nextAt === undefined ? null : new Date(timing.nextAt).toISOString();
  const clock = {
    schedule,
    next_run_at,
    paused: timing?.pausedBecause !== undefined,
    paused_because: timing?.pausedBecause,
  };
  return { id, name, auth, once_per_payload, trigger_url, created_at, version, updated_at, inputs, ...clock, notify };
}

function describe(request: AnyRequest, automation: Automation): z.output<typeof automationInfo> {
  const learned_script = automation.learned?.script.map((item) => ({ ...item }));
  return {
    ...summarize(request, toListed(automation)),
    run: automation.run,
    ticks: automation.timing?.ticks ?? [],
    learned_script,
  };
}

async function load({ env, caller, id }: AnyRequest, version?: number): Promise<Automation> {
  return unwrap(await schedulerOf(env, caller.accountId).getAutomation(id, version));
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
      "The key that saved this automation no longer works. Change it with another, which then takes its place.",
    );
  }
  await limitRate(env, principal.accountId);
  // GitHub sends this when a webhook is added, with nothing having happened.
  if (auth === "github" && delivery.headers.get("x-github-event") === "ping") return Response.json({ ok: true });

  const source = await sourceOf(automation, delivery);
  const earlier = await scheduler.runStartedBy(source);
  if (earlier) return { run_id: earlier };
  const plan = planRun(automation.run, await readPayload(delivery));
  const run = await submitRun(
    env,
    { ...principal, requestId: context.var.requestId, origin: new URL(context.req.url).origin },
    plan,
    secret,
    source,
  );
  return { run_id: run.id };
}

export const automationRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/automations",
    summary: "Save a run for a webhook or a call to start",
    scope: "execute",
    body: automationRequest,
    example: { name: "Order rope", auth: "token", run: EXAMPLE_RUN },
    status: 201,
    answer: automationCreated,
    idempotency: "account",
    handle: async (request) => {
      const { env, caller, body } = request;
      checkAutomation(body);
      const credential_ids = await checkResources(env, caller, body.run);
      const secret = newWebhookSecret();
      const saved = {
        ...body,
        id: newId("auto"),
        version: 1,
        created_at: new Date().toISOString(),
        principal: principalOf(caller),
        credential_ids,
      };
      const automation = { ...saved, sealedSecret: await seal(env, secretBinding(saved), secret) };
      return {
        ...describe(request, unwrap(await schedulerOf(env, caller.accountId).addAutomation(automation))),
        secret,
      };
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
    handle: async (request) => describe(request, await load(request)),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/automations/:id",
    summary: "Change an automation, keeping its URL and secret; a run replaces the whole saved one",
    scope: "execute",
    body: automationChange,
    example: {
      run: { ...EXAMPLE_RUN, variables: EXAMPLE_INPUTS },
      schedule: { cron: "0 9 * * mon-fri", timezone: "Europe/Berlin" },
    },
    answer: automationInfo,
    handle: async (request) => {
      const { env, caller, id, body } = request;
      const saved = await load(request);
      const run = body.run ?? saved.run;
      checkAutomation({ ...saved, ...body });
      // From here on it runs as this key, or a weak key could put its own steps in a strong one's hands.
      const rights = { principal: principalOf(caller), credential_ids: await checkResources(env, caller, run) };
      const update = { ...body, ...rights, version: body.version ?? saved.version };
      return describe(request, unwrap(await schedulerOf(env, caller.accountId).updateAutomation(id, update)));
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/automations/:id/versions",
    summary: "List an automation's versions, newest first",
    scope: "read",
    query: versionsQuery,
    answer: automationVersions,
    handle: async (request) => {
      const { env, caller, id, query } = request;
      const { items, has_more } = unwrap(await schedulerOf(env, caller.accountId).listVersions(id, query));
      return { versions: items.map((version) => summarize(request, version)), has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/automations/:id/versions/:version",
    summary: "Read one version of an automation",
    scope: "read",
    answer: automationInfo,
    handle: async (request) =>
      describe(request, await load(request, Number(request.context.req.param("version")) || -1)),
  }),
  defineRoute({
    ...startsRun,
    path: "/v1/automations/:id/runs",
    summary: "Start an automation's run with its inputs",
    body: automationCall,
    example: { variables: EXAMPLE_INPUTS },
    handle: async (request) => startAutomation(request.env, request.caller, await load(request), request.body),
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
    example: EXAMPLE_INPUTS,
    status: 202,
    answer: triggerAnswer,
    handle: trigger,
  }),
];
