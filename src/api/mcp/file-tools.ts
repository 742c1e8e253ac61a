// An MCP client cannot POST or GET a file, so files travel in tool calls.
import { Buffer } from "node:buffer";
import { getMimeType } from "hono/utils/mime";
import { z } from "zod";
import { deleteFile, saveFile } from "../../files/files.ts";
import { identifier } from "../../protocol/input.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { callSession, changeSession } from "../../runtime/session-stub.ts";
import { readingText } from "./answers.ts";
import { mcpReadFile } from "./read-file.ts";
import { sessionTool, textResult } from "./tool.ts";

/** As tools print it: perhaps in lines, unpadded, in the URL alphabet, or as a data URL. */
const base64 = z
  .string()
  .transform((text) => text.replace(/^\s*data:[^,]*;base64,|\s/g, ""))
  .refine((text) => /^[\w+/-]*={0,2}$/.test(text) && text.replace(/=+$/, "").length % 4 !== 1, "not base64");

export const stageFile = sessionTool({
  name: "stage_file",
  description: "Make a file for upload, from text or base64",
  scope: "execute",
  params: z
    .strictObject({
      filename: z.string().trim().min(1).max(1000),
      text: z.string().optional(),
      base64: base64.optional(),
    })
    .refine(({ text, base64 }) => (text === undefined) !== (base64 === undefined), "give one of text and base64"),
  async run({ env, caller }, session, { filename, text, base64 }) {
    const bytes = base64 === undefined ? Buffer.from(text ?? "") : Buffer.from(base64, "base64");
    const { id } = await saveFile(env, caller.accountId, {
      filename,
      contentType: getMimeType(filename.toLowerCase()) ?? (text === undefined ? "" : "text/plain"),
      body: new Blob([bytes]).stream(),
      credentialIds: () => undefined,
    });
    try {
      await changeSession(env, caller, session, { file_ids: [id] });
    } catch (error) {
      await deleteFile(env, caller, id);
      throw error;
    }
    return textResult(`Staged ${id} (${bytes.length} bytes). Give it to upload in file_ids.`);
  },
});

export const readFile = sessionTool({
  name: "read_file",
  description: "Read a download (text, PDF or image); the latest by default",
  scope: "read",
  readOnly: true,
  params: z.strictObject({
    file_id: identifier.optional(),
    max_chars: z.int().min(1).max(LIMITS.textChars).optional(),
    offset: z.int().min(0).optional(),
  }),
  async run({ env, caller }, session, request) {
    const file = await callSession(env, caller, session, mcpReadFile, request);
    return "text" in file
      ? textResult(readingText(file, request.offset ?? 0))
      : { content: [{ type: "image", ...file }] };
  },
});
