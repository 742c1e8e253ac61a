// Reads one of a session's files inside the session, which alone knows the secrets to redact.
import { Buffer } from "node:buffer";
import { downloadText, partOf } from "../../actions/reading.ts";
import { describeFile, openFile } from "../../files/files.ts";
import { TillerError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Download, TextResult } from "../../protocol/observation.ts";
import { defineOperation, type OperationContext } from "../../session/operation.ts";

/** The kinds that models take as images. */
const IMAGE = /^image\/(png|jpeg|gif|webp)$/;

interface FileRequest {
  file_id?: string;
  max_chars?: number;
  offset?: number;
}

/** Waits for it, if it is still on its way. */
async function findDownload({ driver }: OperationContext, id: string | undefined): Promise<Download> {
  const among = (downloads: readonly Download[]) =>
    downloads.findLast((download) => (id ?? download.id) === download.id);
  const known = among(driver.state.downloads.list);
  const download = id !== undefined && known?.state !== "in_progress" ? known : among(await driver.finishDownloads());
  if (download) return download;
  throw new TillerError("not_found", `This session has no download${id === undefined ? "s" : " with this id"}.`);
}

export const mcpReadFile = defineOperation<FileRequest, TextResult | { mimeType: string; data: string }>({
  name: "mcp.read_file",
  isRedacted: true,
  changesPage: () => false,
  async run(context, { file_id, max_chars = LIMITS.defaultTreeChars, offset = 0 }) {
    const { env, caller, driver, deadline } = context;
    const download = await findDownload(context, file_id);
    const info = download.state === "completed" ? await describeFile(env, caller, download.id) : undefined;
    if (!info || !IMAGE.test(info.content_type))
      return partOf(await downloadText(driver.state, caller.accountId, download, deadline), offset, max_chars);
    if (info.bytes > LIMITS.previewBytes)
      throw new TillerError(
        "too_large",
        `The image is larger than 2 MiB. Fetch it at GET /v1/files/${info.id}/content.`,
      );
    const { body } = await openFile(env, caller, info.id);
    return {
      mimeType: info.content_type,
      data: Buffer.from(await new Response(body).arrayBuffer()).toString("base64"),
    };
  },
});
