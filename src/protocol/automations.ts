import { z } from "zod";
import { choice, identifier } from "./input.ts";
import { runRequest } from "./runs.ts";
import { timezoneName } from "./session.ts";
import { variablesInput } from "./verbs.ts";

const TRIGGER_AUTHS = ["standard", "github", "token"] as const;
export type TriggerAuth = (typeof TRIGGER_AUTHS)[number];

export const schedule = z.strictObject({
  cron: z.string().trim().min(1).max(200).describe("Minute, hour, day, month and weekday; seconds may come first"),
  timezone: timezoneName.optional().describe("UTC by default"),
});
export type Schedule = z.output<typeof schedule>;

export const notify = z.strictObject({
  on: choice(["change"]),
  output: z.string().trim().min(1).max(64).describe('A name that the script keeps with `as`, or "output"'),
  key: z.string().trim().min(1).max(200).optional().describe("The field that tells a list's rows apart"),
});
export type Notify = z.output<typeof notify>;

const scheduleTick = z.object({
  at: z.iso.datetime(),
  outcome: z.enum(["started", "skipped"]),
  run_id: z.string().describe("The run that it started, or that was still going"),
});
export type ScheduleTick = z.output<typeof scheduleTick>;

export const automationRequest = z.strictObject({
  name: z.string().trim().min(1).max(200),
  run: runRequest,
  schedule: schedule.optional(),
  notify: notify.optional(),
  auth: choice(TRIGGER_AUTHS).default("standard").describe("How a delivery proves that it knows the secret"),
  once_per_payload: z
    .boolean()
    .optional()
    .describe("A body that has been seen before starts no second run; by default true for github"),
});

const version = z.int().min(1);

export const automationChange = z
  .strictObject({
    ...automationRequest.partial().shape,
    auth: choice(TRIGGER_AUTHS).optional(),
    schedule: schedule.nullable().optional(),
    notify: notify.nullable().optional(),
    paused: z.boolean().optional().describe("Stops or starts its schedule"),
    version: version.optional().describe("Refuse the change unless this is still the version"),
  })
  .refine(({ version: _, ...change }) => Object.keys(change).length > 0, "give something to change");
export type AutomationChange = z.output<typeof automationChange>;

export const automationCall = z.strictObject({
  variables: variablesInput.optional().describe("Its inputs"),
  file_ids: z.array(identifier).max(100).optional().describe("Files that this run may upload, beside the saved ones"),
});
export type AutomationCall = z.output<typeof automationCall>;

export const automationInput = z.object({
  name: z.string(),
  type: z.enum(["text", "list"]),
  required: z.boolean().describe("False if the saved variables have a value for it"),
});
export type AutomationInput = z.output<typeof automationInput>;

export const automationSummary = z.object({
  id: z.string(),
  name: z.string(),
  auth: z.enum(TRIGGER_AUTHS),
  once_per_payload: z.boolean(),
  trigger_url: z.string(),
  created_at: z.iso.datetime(),
  version: version.describe("Counts its changes, from 1"),
  updated_at: z.iso.datetime(),
  inputs: z.array(automationInput),
  schedule: z.object({ cron: z.string(), timezone: z.string().optional() }).nullable(),
  next_run_at: z.iso.datetime().nullable(),
  paused: z.boolean(),
  paused_because: z.string().optional(),
  notify: z.object({ on: z.string(), output: z.string(), key: z.string().optional() }).nullable(),
});
export type AutomationSummary = z.output<typeof automationSummary>;

export const automationInfo = automationSummary.extend({
  run: z.record(z.string(), z.unknown()).describe("The saved body of the run"),
  ticks: z.array(scheduleTick).describe("Its schedule's last 20, newest first"),
  learned_script: z
    .array(z.record(z.string(), z.unknown()))
    .optional()
    .describe("What a goal replays before it asks a model"),
});

export const automationVersions = z.object({ versions: z.array(automationSummary), has_more: z.boolean() });

export const versionsQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(100).default(100),
  before: z.coerce.number().int().min(1).optional().describe("The last version of the previous page"),
});
export type VersionsQuery = z.output<typeof versionsQuery>;

export const automationCreated = automationInfo.extend({
  secret: z.string().describe("Authenticates deliveries and verifies callbacks; shown only here"),
});

export const automationList = z.object({ automations: z.array(automationSummary), has_more: z.boolean() });

export const triggerAnswer = z.object({ run_id: z.string() });
