import { z } from "zod";
import { queryFlag } from "./input.ts";
import { LIMITS } from "./limits.ts";
import { dialogInfo, outcome, pageError, pageMessage } from "./outcome.ts";

export type { DialogInfo, PageError } from "./outcome.ts";

export const elementRef = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^e\d{1,12}$/, 'expected a ref from the tree, such as "e12"');

export const observeQuery = z.strictObject({
  boxes: queryFlag.optional().describe("Add each target's box"),
  attributes: queryFlag.optional().describe("Add each target's form attributes"),
  diff: queryFlag.optional().describe("Return only the lines that changed since the last observation"),
  max_chars: z.coerce.number().int().min(1).max(LIMITS.treeChars).optional().describe("Bound of the tree"),
  scope: elementRef.optional().describe("Read only this element"),
});

/** The same options in an action's body. */
export const observeFields = {
  boxes: z.boolean().optional(),
  attributes: z.boolean().optional(),
  diff: z.boolean().optional(),
  max_chars: z.int().min(1).max(LIMITS.treeChars).optional(),
  scope: elementRef.optional(),
};
export type ObserveOptions = z.output<typeof observeQuery>;

export const previewQuery = observeQuery.extend({
  texts: queryFlag.optional().describe("Add the texts in the top frame's viewport, each with its box"),
  peek: queryFlag.optional().describe("Leave dialogs, errors and changes for the next observation to report"),
});
export type PreviewOptions = z.output<typeof previewQuery>;

const box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Box = z.output<typeof box>;

export const target = z.object({
  ref: z.string(),
  role: z.string(),
  name: z.string(),
  box: box.optional(),
  attributes: z.record(z.string(), z.union([z.string(), z.boolean()])).optional(),
});
export type Target = z.output<typeof target>;

const tab = z.object({
  id: z.string(),
  url: z.string(),
  title: z.string(),
  active: z.boolean(),
  new: z.boolean().describe("A page opened it, and it has not been active yet"),
});
export type TabInfo = z.output<typeof tab>;

const download = z.object({
  id: z.string(),
  filename: z.string(),
  url: z.string(),
  state: z.enum(["in_progress", "completed", "failed"]),
  bytes: z.int(),
  error: z.string().optional(),
  redacted: z.boolean().optional().describe("True if a secret in it was masked"),
});
export type Download = z.output<typeof download>;

const pagination = z.object({
  next: z.string().optional(),
  previous: z.string().optional(),
  load_more: z.string().optional(),
  pages: z.array(z.string()).optional(),
});
export type Pagination = z.output<typeof pagination>;

export const challenge = z.object({ kind: z.string(), vendor: z.string(), sitekey: z.string().nullable() });
export type Challenge = z.output<typeof challenge>;

const size = z.object({ returned: z.int(), total: z.int(), estimated: z.boolean().optional() });
export type Size = z.output<typeof size>;

export const observation = z.object({
  frame_id: z.string(),
  url: z.string(),
  title: z.string(),
  tree: z.string().optional().describe("Absent when tree_diff stands in its place"),
  tree_diff: z.string().optional().describe("Removed lines start with -, added ones with +"),
  truncated: z.boolean(),
  targets: z.array(target).optional(),
  tabs: z.array(tab),
  dialogs: z.array(dialogInfo),
  dialog_policy: z.enum(["dismiss", "accept"]),
  downloads: z.array(download),
  navigation: z.object({
    load_state: z.enum(["loading", "domcontentloaded", "load"]),
    pending_requests: z.int(),
    is_pdf: z.boolean().describe("The last navigation gave a PDF"),
  }),
  errors: z.array(pageError),
  messages: z.array(pageMessage).describe("Alerts, status messages and toasts, also those that have gone again"),
  outcome: outcome.optional(),
  scroll: z.object({ above: z.number(), below: z.number() }),
  scrollables: z.array(
    z.object({ ref: z.string(), above: z.number(), below: z.number(), left: z.number(), right: z.number() }),
  ),
  new_refs: z.array(z.string()).describe("Those that the last observation did not show"),
  occluded_refs: z.array(z.string()).describe("Controls that something covers, such as a dialog"),
  pagination: pagination.nullable(),
  challenge: challenge.nullable(),
  sizes: z.record(z.string(), size).describe("For each bounded field, how much was returned of how much"),
  occlusion_check: z
    .enum(["full", "partial", "skipped"])
    .describe("Whether every control in view was checked for a cover"),
  secrets: z.array(z.string()).describe("The names that {{secret:name}} may use in this session"),
});
export type Observation = z.output<typeof observation>;

const placedText = z.object({ text: z.string(), box });
export type PlacedText = z.output<typeof placedText>;

export const preview = observation.extend({
  texts: z.array(placedText).optional(),
  image: z.object({ mime_type: z.literal("image/jpeg"), data: z.string() }),
});
export type Preview = z.output<typeof preview>;

export const snapshot = z.object({ frame_id: z.string(), tree: z.string(), truncated: z.boolean() });
export type Snapshot = z.output<typeof snapshot>;

export const findResult = z.object({ matches: z.array(target), total: z.int() });
export type FindResult = z.output<typeof findResult>;

export const textResult = z.object({ text: z.string(), truncated: z.boolean(), total: z.int() });
export type TextResult = z.output<typeof textResult>;
