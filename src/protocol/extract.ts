import { z } from "zod";
import { provenance } from "./provenance.ts";

/** Only its outer shape: `compileSchema` checks the rest. */
export const jsonSchemaInput = z.record(z.string(), z.unknown(), { error: "expected a JSON Schema object" });

export const extractRequest = z
  .strictObject({
    instruction: z.string().trim().max(2000).optional().describe("What to take from the page"),
    schema: jsonSchemaInput.optional().describe("JSON Schema that `data` will satisfy"),
    includeLinks: z.boolean().optional().describe("Lets link targets into the result"),
    timeoutMs: z.int().min(1000).max(180_000).optional().describe("For the whole call; 30,000 by default"),
  })
  .refine(({ instruction, schema }) => instruction || schema, "give an instruction, a schema or both");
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
  warnings: z
    .array(extractWarning)
    .optional()
    .describe("Values that the page does not contain, or has only in another row"),
  truncated: z.boolean().optional().describe("True when part of the page went unread"),
  provenance,
});
export type ExtractAnswer = z.output<typeof extractAnswer>;
