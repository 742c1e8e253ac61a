import { recordedScript, recordRequest } from "../../protocol/runs.ts";
import { scriptOfRun, scriptOfSession } from "../../runs/recording/sources.ts";
import { defineRoute, type Route } from "../route.ts";
import { EXAMPLE_INPUTS } from "./example-values.ts";

const recording = {
  method: "POST",
  scope: "execute",
  body: recordRequest,
  answer: recordedScript,
  example: { inputs: EXAMPLE_INPUTS },
} as const;

export const scriptRoutes: Route[] = [
  ...["browsers", "sessions"].map((collection) =>
    defineRoute({
      ...recording,
      path: `/v1/${collection}/:id/script`,
      summary: "Turn what the session did into a script; works until 24 hours after it closed",
      handle: ({ env, caller, id, body }) => scriptOfSession(env, caller, id, body.inputs),
    }),
  ),
  defineRoute({
    ...recording,
    path: "/v1/runs/:id/script",
    summary: "Turn what a run that succeeded did into a script",
    handle: ({ env, caller, id, body }) => scriptOfRun(env, caller, id, body.inputs),
  }),
];
