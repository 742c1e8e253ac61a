import { z } from "zod";
import { ERROR_STATUS, type ErrorCode } from "./errors.ts";
import { extractWarning, jsonSchemaInput } from "./extract.ts";
import { choice, identifier, urlText } from "./input.ts";
import { LIMITS } from "./limits.ts";
import { listingQuery } from "./listing.ts";
import { observation } from "./observation.ts";
import { consequences } from "./outcome.ts";
import { script } from "./script.ts";
import { browserOptions } from "./session.ts";
import { variablesInput } from "./verbs.ts";
import { waiting } from "./waiting.ts";

type WithoutDefault<Field extends z.ZodType> = Field extends z.ZodDefault<infer Inner> ? z.ZodOptional<Inner> : Field;
type OptionFields = typeof browserOptions.shape;

/** Defaults wait until the run opens a browser, so that options given beside `session_id` can be told apart. */
const creationOptions = Object.fromEntries(
  Object.entries(browserOptions.shape).map(([name, field]) => [
    name,
    field instanceof z.ZodDefault ? z.optional(field.unwrap()) : field,
  ]),
) as { [Name in keyof OptionFields]: WithoutDefault<OptionFields[Name]> };

const seconds = z.int().min(1).max(21_600);

export const runRequest = z
  .strictObject({
    goal: z.string().trim().min(1).max(4000).optional().describe("What a model is to achieve"),
    script: script.optional(),
    session_id: identifier.optional().describe("An open browser to borrow; without it the run opens its own"),
    variables: variablesInput.optional().describe("Values for {{name}} and {{name.field}}"),
    schema: jsonSchemaInput.optional().describe("JSON Schema that a goal's `output` will satisfy"),
    max_steps: z.int().min(1).max(LIMITS.runSteps).optional().describe("100 for a script and 25 for a goal by default"),
    timeout_seconds: seconds.default(300).describe("Counted from when the run leaves the queue"),
    queue_timeout_seconds: seconds.default(3600).describe("How long the run may wait for a browser"),
    callback_url: urlText.optional().describe("Receives the finished run as a signed POST"),
    on_withheld: choice(["fail", "ask"]).optional().describe("ask: wait for a person to approve a withheld step"),
    on_challenge: choice(["fail", "ask"]).optional().describe("ask: wait for a person to answer a challenge"),
    on_doubt: choice(["continue", "fail"])
      .optional()
      .describe("fail: end with outcome_unknown at an action that the site may have turned down"),
    wait_timeout_seconds: seconds.optional().describe("How long each question may wait for its answer; 900 by default"),
    trace: z.boolean().optional().describe("Keep a screenshot of every step, and not only of one that fails"),
    ...creationOptions,
  })
  .refine(({ goal, script }) => !goal !== !script, 'give exactly one of "goal" and "script"');
export type RunRequest = z.output<typeof runRequest>;

const RUN_STATUSES = ["queued", "running", "waiting", "succeeded", "failed", "cancelled"] as const;

/** What can end a run, beside the API's own errors. */
const RUN_ERROR_CODES = [
  "max_steps",
  "no_progress",
  "gave_up",
  "unfinished",
  "challenge",
  "download_failed",
  "interrupted",
  "expectation_failed",
] as const;

export const runError = z.object({
  code: z.enum([...(Object.keys(ERROR_STATUS) as ErrorCode[]), ...RUN_ERROR_CODES]),
  message: z.string(),
  details: z.record(z.string(), z.unknown()).optional(),
});
export type RunError = z.output<typeof runError>;

export const runStep = z.object({
  index: z.int().describe("Counts from 0"),
  type: z.string().describe("The item's kind or the action's type; in a goal run also decide, done and give_up"),
  item: z.string().optional().describe("Where the script has it, such as script[2].repeat.steps[0]"),
  description: z.string().optional(),
  status: z.enum(["running", "succeeded", "skipped", "failed", "interrupted"]),
  ok: z.boolean(),
  error: runError.optional(),
  withheld: z.object({ kind: z.enum(["gate", "destination"]), risk: z.string() }).optional(),
  warnings: z.array(extractWarning).optional().describe("Extracted values that the page does not contain"),
  healed: z
    .object({ from: z.string(), to: z.string() })
    .optional()
    .describe("Its target had changed, and was recognised"),
  url: z.string().optional().describe("Of the active tab afterwards"),
  duration_ms: z.number().optional(),
  ...consequences.shape,
});
export type RunStep = z.output<typeof runStep>;

export const stepTrace = runStep.required({ messages: true, requests: true }).extend({
  tree_diff: z.string().describe("The lines of the tree that went (-) and came (+)"),
  screenshot: z.string().nullable().describe("A file's id"),
});
export type StepTrace = z.output<typeof stepTrace>;

export const runTrace = z.object({ steps: z.array(stepTrace) });

export const runFile = z.object({ id: z.string(), filename: z.string(), bytes: z.int() });
export type RunFile = z.output<typeof runFile>;

export const runUsage = z.object({
  steps: z.int(),
  browser_seconds: z.number(),
  inference_calls: z.int(),
  input_tokens: z.int(),
  output_tokens: z.int(),
});

export const callbackState = z.object({
  url: z.string(),
  state: z.enum(["pending", "delivered", "failed", "unchanged"]),
  attempts: z.int(),
  last_status: z.int().optional(),
  last_error: z.string().optional(),
  next_attempt_at: z.iso.datetime().optional(),
});
export type CallbackState = z.output<typeof callbackState>;

export const runSummary = z.object({
  id: z.string(),
  status: z.enum(RUN_STATUSES),
  url: z.string().optional().describe("The page that its last step ended on, without its query"),
  session_id: z.string().nullable(),
  automation_id: z.string().nullable(),
  automation_version: z.int().optional(),
  created_at: z.iso.datetime(),
  started_at: z.iso.datetime().nullable(),
  finished_at: z.iso.datetime().nullable(),
  files: z.array(runFile).describe("What the run downloaded, as Workspace files"),
  error: runError.nullable(),
  warnings: z.array(z.string()).describe("Reasons to think that the result is incomplete"),
  usage: runUsage,
  waiting: waiting.optional(),
  schedule_paused: z.boolean().optional().describe("This failure has paused its automation's schedule"),
  callback: callbackState.nullable(),
});
export type RunSummary = z.output<typeof runSummary>;

const outputChanges = z.object({
  added: z.array(z.unknown()),
  changed: z.array(z.object({ key: z.unknown().optional(), before: z.unknown(), after: z.unknown() })),
  removed: z.array(z.unknown()),
});
export type OutputChanges = z.output<typeof outputChanges>;

export const runInfo = runSummary.extend({
  steps: z.array(runStep),
  output: z.unknown().describe("The last result; null until there is one"),
  outputs: z.record(z.string(), z.unknown()),
  changes: outputChanges.optional().describe("With notify: how its output differs from the last successful run's"),
  last_observation: observation.optional().describe("Of a run that failed"),
});
export type RunInfo = z.output<typeof runInfo>;

export const runAccepted = z.object({
  id: z.string(),
  status: z.enum(RUN_STATUSES),
  callback_secret: z.string().optional().describe("Verifies the callback; shown only here"),
});
export type RunAccepted = z.output<typeof runAccepted>;

export const runResult = runInfo.extend({ callback_secret: runAccepted.shape.callback_secret });

export const waitQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(120)
    .optional()
    .describe("Seconds to wait for the run to end, or to wait for a person"),
});

export const recordRequest = z.strictObject({
  inputs: variablesInput.optional().describe("The example's values by name; each becomes a {{variable}}"),
});

export const recordedScript = z.object({
  run: z.record(z.string(), z.unknown()).describe("A body for POST /v1/runs or an automation, once it has variables"),
  warnings: z.array(z.string()),
});
export type RecordedScript = z.output<typeof recordedScript>;

export const runListQuery = listingQuery.extend({
  status: choice(RUN_STATUSES).optional(),
  automation_id: identifier.optional(),
});
export type RunListQuery = z.output<typeof runListQuery>;

export const runList = z.object({ runs: z.array(runSummary), has_more: z.boolean() });
