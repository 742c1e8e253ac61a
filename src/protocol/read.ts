// Calls that open a browser, do one thing and close it.
import { z } from "zod";
import { extractFields, hasTask, TASK_NEEDED } from "./extract.ts";
import { fileInfo } from "./files.ts";
import { choice, identifier, urlText } from "./input.ts";
import { LIMITS } from "./limits.ts";
import { browserOptions } from "./session.ts";

const { url: _url, ...creationOptions } = browserOptions.shape;
export const ownBrowserOptions = z.strictObject(creationOptions);

export const placeFields = {
  url: urlText.optional().describe("A page, a PDF or a text file"),
  file_id: identifier
    .optional()
    .describe("In place of url: a PDF, text or HTML file of the Workspace, such as a download"),
};

const ONE_PLACE_NEEDED = "give a url or a file_id, not both";
const hasOnePlace = ({ url, file_id }: { url?: string; file_id?: string }): boolean => !url !== !file_id;

const readFields = {
  format: choice(["markdown", "text", "tree", "screenshot", "pdf"]).default("markdown"),
  main_only: z.boolean().default(false).describe("Leaves out navigation and boilerplate"),
  max_chars: z.int().min(1).max(LIMITS.treeChars).default(1_000_000),
  offset: z.int().min(0).default(0).describe("Characters to skip, for reading on"),
};

export const readRequest = z
  .strictObject({ ...placeFields, ...readFields, ...creationOptions })
  .refine(hasOnePlace, ONE_PLACE_NEEDED);
export type ReadRequest = z.output<typeof readRequest>;
export type ReadOptions = Pick<ReadRequest, keyof typeof readFields | "file_id">;

export const readAnswer = z.object({
  url: z.string(),
  title: z.string(),
  content: z.string().optional().describe("For markdown, text and tree"),
  file: fileInfo.optional().describe("For screenshot and pdf"),
  truncated: z.boolean(),
});
export type ReadAnswer = z.output<typeof readAnswer>;

const { includeLinks, timeoutMs, ...taskFields } = extractFields;

export const extractOnceRequest = z
  .strictObject({
    ...placeFields,
    ...taskFields,
    include_links: includeLinks,
    timeout_ms: timeoutMs,
    ...creationOptions,
  })
  .refine(hasOnePlace, ONE_PLACE_NEEDED)
  .refine(hasTask, TASK_NEEDED);
export type ExtractOnceRequest = z.output<typeof extractOnceRequest>;

const VERB_SPELLINGS = new Map([
  ["includeLinks", "include_links"],
  ["timeoutMs", "timeout_ms"],
]);

/** It takes the verb's spelling too, so that a body can move between the two. */
export const extractOnceBody = z.preprocess((body) => {
  if (typeof body !== "object" || body === null || Array.isArray(body)) return body;
  return Object.fromEntries(Object.entries(body).map(([key, value]) => [VERB_SPELLINGS.get(key) ?? key, value]));
}, extractOnceRequest);
