// What `tiller doctor` needs of the service: pages to try a browser on, and what the API does not otherwise show.

import { z } from "zod";
import { hasRedis, tryRedis } from "../../account/redis.ts";
import { requireModel } from "../../agent/models/tiers.ts";
import { doctorPage, framedPage, receiptPage } from "../../console/doctor-pages.ts";
import { type Diagnostics, diagnostics, restartRequest } from "../../protocol/diagnostics.ts";
import { DOWNLOAD_TEXT } from "../../protocol/doctor-page.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Tier } from "../../protocol/session.ts";
import { type Env, flagSetting, setting } from "../../runtime/env.ts";
import { newId } from "../../runtime/ids.ts";
import { describeSession, sessionStub } from "../../runtime/session-stub.ts";
import { defineRoute, type Route } from "../route.ts";

async function probeRedis(env: Env, accountId: string): Promise<Diagnostics["redis"]> {
  if (!hasRedis(env)) return null;
  const [key, startedAt] = [`${accountId}:${newId("doctor")}`, Date.now()];
  await tryRedis(env, (redis) => redis.set(key, key, { ex: 60 }));
  const round_trip_ms = Date.now() - startedAt;
  return { ok: (await tryRedis(env, (redis) => redis.getdel(key))) === key, round_trip_ms };
}

function modelOf(env: Env, tier: Tier, prefix: "MODEL" | "SOVEREIGN_MODEL"): Diagnostics[Tier] {
  try {
    return { model: requireModel(env, tier).name };
  } catch (error) {
    if (!(error instanceof TillerError)) throw error;
    const isMeant = (["BASE_URL", "NAME", "API_KEY", "CONTEXT_TOKENS", "RESPONSE_FORMAT"] as const).some((name) =>
      setting(env, `${prefix}_${name}`),
    );
    return { model: null, ...(isMeant && { fault: error.message }) };
  }
}

export const diagnosticRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/v1/diagnostics",
    summary: "Say how the service is set up, and try Redis",
    scope: "admin",
    answer: diagnostics,
    handle: async ({ env, caller }) => ({
      local: flagSetting(env, "TILLER_LOCAL"),
      allow_private_network: flagSetting(env, "ALLOW_PRIVATE_NETWORK"),
      redis: await probeRedis(env, caller.accountId),
      performance: modelOf(env, "performance", "MODEL"),
      sovereign: modelOf(env, "sovereign", "SOVEREIGN_MODEL"),
    }),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/diagnostics/restart",
    summary: "Reset a session's object as a deploy does, so that it has to reconnect to its browser",
    scope: "admin",
    body: restartRequest,
    example: { session_id: "SESSION_ID" },
    answer: z.object({ ok: z.boolean() }),
    async handle({ env, caller, body: { session_id } }) {
      await describeSession(env, caller, session_id);
      // The reset is what breaks this call.
      await sessionStub(env, caller.accountId, session_id)
        .restart()
        .catch(() => {});
      return { ok: true };
    },
  }),
];

const download = (): Response =>
  new Response(DOWNLOAD_TEXT, { headers: { "content-disposition": 'attachment; filename="doctor.txt"' } });

export const doctorPageRoutes: Route[] = (
  [
    ["GET", "/doctor", "The page on which the doctor tries a browser", doctorPage],
    ["GET", "/doctor/frame", "Its frame", framedPage],
    ["GET", "/doctor/download", "Its download", download],
    ["POST", "/doctor/upload", "Its form's answer", receiptPage],
  ] as const
).map(([method, path, summary, answer]) =>
  defineRoute({ method, path, summary, scope: "public", handle: ({ context }) => answer(context.req.raw) }),
);
