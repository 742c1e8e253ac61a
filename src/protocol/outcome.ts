// What an action caused, as every face reports it.
import { z } from "zod";

export const pageMessage = z.object({ role: z.enum(["alert", "status"]), text: z.string() });
export type PageMessage = z.output<typeof pageMessage>;

export const dialogInfo = z.object({ type: z.string(), message: z.string(), handled: z.enum(["accept", "dismiss"]) });
export type DialogInfo = z.output<typeof dialogInfo>;

export const pageError = z.object({ kind: z.string(), message: z.string() });
export type PageError = z.output<typeof pageError>;

export const stepRequest = z.object({
  method: z.string(),
  url: z.string(),
  status: z.int().nullable().describe("Null if no answer came"),
});
export type StepRequest = z.output<typeof stepRequest>;

export const outcome = z
  .object({
    verdict: z.enum(["rejected", "unknown"]).describe("unknown: the evidence is mixed, so check before you repeat it"),
    reason: z.string(),
  })
  .describe("Absent when nothing speaks against the action");
export type Outcome = z.output<typeof outcome>;

/** On a step of an act or a run. Each is left out when it is empty. */
export const consequences = z.object({
  outcome: outcome.optional(),
  messages: z.array(pageMessage).optional(),
  dialogs: z.array(dialogInfo).optional(),
  errors: z.array(pageError).optional(),
  requests: z.array(stepRequest).optional().describe("The pages and script requests that it started"),
});
export type Consequences = z.output<typeof consequences>;
