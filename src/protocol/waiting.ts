// A run that waits for a person: what it asks, and what it takes for an answer.
import { z } from "zod";
import { challenge } from "./observation.ts";
import { GATE_RISKS } from "./session.ts";

export const askRequest = z.strictObject({
  prompt: z.string().trim().min(1).max(1000),
  secret: z
    .boolean()
    .optional()
    .describe("The answer is a credential of the page's origin: typed there, and never shown"),
});

export const waiting = z.object({
  reason: z.enum(["ask", "withheld", "challenge"]),
  prompt: z.string(),
  resume_url: z
    .string()
    .optional()
    .describe("A page for a person, good for this one question. A key needs execute to see it"),
  expires_at: z.iso.datetime(),
  site: z.string().describe("The origin of the page that the browser is on"),
  secret: z.boolean().optional(),
  control: z
    .object({ role: z.string(), name: z.string(), context: z.string(), risks: z.array(z.enum(GATE_RISKS)) })
    .optional(),
  values: z
    .array(z.object({ label: z.string(), value: z.string() }))
    .optional()
    .describe("Of the control's form"),
  challenge: challenge.optional(),
  screenshot: z.string().optional().describe("A file's id"),
});
export type Waiting = z.output<typeof waiting>;

/** As the session words it. */
export type Question = Omit<Waiting, "resume_url" | "expires_at">;

export const resumeRequest = z.strictObject({
  value: z
    .union([z.string().trim().min(1).max(10_000), z.number().transform(String)])
    .optional()
    .describe("The answer to an ask"),
  approve: z.boolean().optional().describe("false ends the run"),
});
export type ResumeRequest = z.output<typeof resumeRequest>;
