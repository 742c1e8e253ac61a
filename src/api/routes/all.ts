import { z } from "zod";
import { defineRoute, type Route } from "../route.ts";
import { accountRoutes } from "./accounts.ts";
import { automationRoutes } from "./automations.ts";
import { browserRoutes } from "./browsers.ts";
import { diagnosticRoutes, doctorPageRoutes } from "./diagnostics.ts";
import { extractRoutes } from "./extract.ts";
import { fileRoutes } from "./files.ts";
import { lifecycleRoutes } from "./lifecycle.ts";
import { grantRoutes, oauthRoutes } from "./oauth.ts";
import { faceRoutes } from "./pages.ts";
import { planRoutes } from "./plans.ts";
import { resumeRoutes } from "./resume.ts";
import { runRoutes } from "./runs.ts";
import { scriptRoutes } from "./scripts.ts";
import { verbRoutes } from "./verbs.ts";

const health = defineRoute({
  method: "GET",
  path: "/healthz",
  summary: "Check that the service is up",
  scope: "public",
  answer: z.object({ ok: z.boolean() }),
  handle: () => ({ ok: true }),
});

const apiRoutes = [
  health,
  ...lifecycleRoutes,
  ...browserRoutes,
  ...verbRoutes,
  ...planRoutes,
  ...extractRoutes,
  ...fileRoutes,
  ...runRoutes,
  ...resumeRoutes,
  ...scriptRoutes,
  ...automationRoutes,
  ...accountRoutes,
  ...grantRoutes,
  ...diagnosticRoutes,
];

export const routes: Route[] = [...apiRoutes, ...oauthRoutes, ...doctorPageRoutes, ...faceRoutes(apiRoutes)];
