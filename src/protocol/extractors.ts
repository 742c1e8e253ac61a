import { z } from "zod";
import { extractWarning, jsonSchemaInput } from "./extract.ts";
import { identifier } from "./input.ts";
import { ownBrowserOptions, placeFields } from "./read.ts";

export const MOST_EXAMPLES = 10;

const exampleFields = {
  ...placeFields,
  session_id: identifier.optional().describe("In place of url: the page that this open browser shows"),
  data: z.unknown().optional().describe("What to get from this page. Without it, a model reads the page once"),
};

const placesIn = ({ url, file_id, session_id }: Partial<Record<keyof typeof exampleFields, unknown>>): number =>
  [url, file_id, session_id].filter(Boolean).length;

export const extractorExample = z
  .strictObject(exampleFields)
  .refine((example) => placesIn(example) === 1, "give one of url, file_id and session_id");
export type ExtractorExample = z.output<typeof extractorExample>;

const examples = z.array(extractorExample).min(1).max(MOST_EXAMPLES);

export const extractorRequest = z.strictObject({
  name: z.string().trim().min(1).max(100).optional(),
  schema: jsonSchemaInput.describe("JSON Schema that names the fields"),
  examples,
  ...ownBrowserOptions.shape,
});
export type ExtractorRequest = z.output<typeof extractorRequest>;

export const examplesRequest = z
  .strictObject({ examples: examples.optional(), ...exampleFields, ...ownBrowserOptions.shape })
  .refine(
    (body) => (body.examples ? placesIn(body) === 0 && body.data === undefined : placesIn(body) === 1),
    "give either examples, or one example's url, file_id or session_id, and data",
  );
export type ExamplesRequest = z.output<typeof examplesRequest>;

export const extractorField = z.object({
  path: z.string().describe('A JSON Pointer into `data`, with "*" for the items of a list'),
  rule: z.string().nullable().describe("Its strongest rule, in words. Null if none was learned"),
});
export type ExtractorField = z.output<typeof extractorField>;

export const exampleWarning = extractWarning.extend({ example: z.int().describe("Its index in `examples`") });
export type ExampleWarning = z.output<typeof exampleWarning>;

export const extractorSummary = z.object({
  id: z.string(),
  name: z.string().nullable(),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
  credential_ids: z.array(z.string()).optional().describe("Those behind its examples. A limited key needs them all"),
});
export type ExtractorSummary = z.output<typeof extractorSummary>;

export const extractorInfo = extractorSummary.extend({
  schema: jsonSchemaInput,
  examples: z.array(z.object({ url: z.string(), data: z.unknown() })),
  fields: z.array(extractorField),
  warnings: z.array(exampleWarning).describe("Where the rules do not reproduce an example"),
});
export type ExtractorInfo = z.output<typeof extractorInfo>;

export const extractorList = z.object({ extractors: z.array(extractorSummary), has_more: z.boolean() });
