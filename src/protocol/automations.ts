import { z } from "zod";
import { choice } from "./input.ts";
import { runRequest } from "./runs.ts";

const TRIGGER_AUTHS = ["standard", "github", "token"] as const;
export type TriggerAuth = (typeof TRIGGER_AUTHS)[number];

export const automationRequest = z.strictObject({
  name: z.string().trim().min(1).max(200),
  run: runRequest,
  auth: choice(TRIGGER_AUTHS).default("standard").describe("How a delivery proves that it knows the secret"),
  once_per_payload: z
    .boolean()
    .optional()
    .describe("A body that has been seen before starts no second run; by default true for github"),
});

export const automationSummary = z.object({
  id: z.string(),
  name: z.string(),
  auth: z.enum(TRIGGER_AUTHS),
  once_per_payload: z.boolean(),
  trigger_url: z.string(),
  created_at: z.iso.datetime(),
});
export type AutomationSummary = z.output<typeof automationSummary>;

export const automationInfo = automationSummary.extend({
  run: z.record(z.string(), z.unknown()).describe("The saved body of the run"),
});

export const automationCreated = automationInfo.extend({
  secret: z.string().describe("Authenticates deliveries and verifies callbacks; shown only here"),
});

export const automationList = z.object({ automations: z.array(automationSummary), has_more: z.boolean() });

export const triggerAnswer = z.object({ run_id: z.string() });
