import { z } from "zod";
import { choice, identifier } from "./input.ts";
import { provenance } from "./provenance.ts";

/** Only its outer shape: `compileSchema` checks the rest. */
export const jsonSchemaInput = z.record(z.string(), z.unknown(), { error: "expected a JSON Schema object" });

export const extractFields = {
  instruction: z.string().trim().max(2000).optional().describe("What to take from the page"),
  schema: jsonSchemaInput.optional().describe("JSON Schema that `data` will satisfy"),
  extractor: identifier.optional().describe("A learned extractor's id, which reads the page with no model"),
  includeLinks: z.boolean().optional().describe("Lets link targets and image addresses into the result"),
  timeoutMs: z.int().min(1000).max(180_000).optional().describe("For the whole call; 30,000 by default"),
};

export const TASK_NEEDED = "give an instruction, a schema or both, or an extractor";
export const hasTask = ({
  instruction,
  schema,
  extractor,
}: Partial<Record<keyof typeof extractFields, unknown>>): boolean => Boolean(instruction || schema || extractor);

export const extractRequest = z
  .strictObject({
    ...extractFields,
    source: choice(["page", "download"]).optional().describe("download: the session's latest, such as a PDF"),
  })
  .refine(hasTask, TASK_NEEDED);
export type ExtractRequest = z.output<typeof extractRequest>;

export const extractWarning = z.object({
  path: z.string().describe("A JSON Pointer into `data`"),
  value: z.unknown(),
  reason: z.string(),
});
export type ExtractWarning = z.output<typeof extractWarning>;

export const extractSource = z.object({
  text: z.string().describe("The page's own words around the value"),
  label: z.string().optional().describe("What the page calls it, or its path in the page's structured data"),
});
export type ExtractSource = z.output<typeof extractSource>;

export const extractAnswer = z.object({
  data: z.unknown(),
  url: z.string(),
  sources: z.record(z.string(), extractSource).describe("Where on the page each value stands, by its JSON Pointer"),
  warnings: z
    .array(extractWarning)
    .optional()
    .describe("Values that the page does not bear out, and fields that an extractor could not read"),
  truncated: z.boolean().optional().describe("True when part of the page went unread"),
  provenance,
});
export type ExtractAnswer = z.output<typeof extractAnswer>;
