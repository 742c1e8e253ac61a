import { z } from "zod";

export const fileInfo = z.object({
  id: z.string(),
  filename: z.string(),
  bytes: z.int(),
  content_type: z.string(),
  created_at: z.iso.datetime(),
  redacted: z.boolean().optional().describe("True if a secret in it was masked"),
  credential_ids: z.array(z.string()).optional().describe("Of the session that made it; a key needs them all"),
});
export type FileInfo = z.output<typeof fileInfo>;

export const fileList = z.object({ files: z.array(fileInfo), has_more: z.boolean() });
