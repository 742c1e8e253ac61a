// What a call reads: the tab's page, or a file.
import { openedFile, readDownload } from "../../actions/opened-file.ts";
import { textOutline } from "../../extractors/page/text-outline.ts";
import { type FileText, readFileText } from "../../files/file-text.ts";
import { deleteFile } from "../../files/files.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Download } from "../../protocol/observation.ts";
import type { Outline } from "../../protocol/outline.ts";
import type { Line } from "../../protocol/tree.ts";
import type { Reading } from "../../session/observation/lines.ts";
import type { OperationContext } from "../../session/operation.ts";
import { readOutline } from "../../session/outline.ts";

/** Everything that it gives has been redacted. */
export interface Source {
  read(maxChars: number): Promise<Pick<Reading, "url" | "title" | "lines" | "truncated" | "world">>;
  outline(): Promise<Outline>;
  /** Present if it is no page. */
  file?: FileText & { url: string };
}

function pageSource({ driver }: OperationContext): Source {
  return { read: (maxChars) => driver.read({ maxChars }), outline: () => readOutline(driver) };
}

function toLine(text: string): Line {
  const [name = "", ...cells] = text.split("\t");
  return cells.length > 0 ? { depth: 0, role: "row", name, cells } : { depth: 0, role: "text", name };
}

function fileSource(
  { redact }: OperationContext,
  { text: raw, title: rawTitle, ...rest }: FileText,
  url: string,
): Source {
  const [text, title] = redact([raw, rawTitle] as const);
  return {
    file: { ...rest, url, title, text },
    async read(maxChars) {
      const lines = text
        .slice(0, maxChars)
        .toWellFormed()
        .split("\n")
        .filter((line) => line.trim())
        .map(toLine);
      return { url, title, lines, truncated: rest.truncated || text.length > maxChars, world: "extension" };
    },
    outline: async () => textOutline(text, { url, title, truncated: rest.truncated }),
  };
}

async function downloadSource(context: OperationContext, download: Download): Promise<Source> {
  const { env, caller, deadline } = context;
  return fileSource(context, await readDownload(env, caller.accountId, download, deadline), download.url);
}

/** The file that the tab was sent to by its address, once that has arrived. */
async function fileInTab({ driver }: OperationContext): Promise<Download | undefined> {
  const access = await driver.access();
  await access.until(() => !access.tab.download?.isSaving);
  return openedFile(access.tab, false);
}

export async function sessionSource(context: OperationContext, from: "page" | "download" = "page"): Promise<Source> {
  const download = from === "download" ? (await context.driver.finishDownloads()).at(-1) : await fileInTab(context);
  if (download) return downloadSource(context, download);
  if (from === "page") return pageSource(context);
  throw new TillerError("not_found", "This session has no download to extract from.");
}

/** Nobody sees this browser's errors, so an error page must not pass for the content. */
function refuseErrorPage({ driver }: OperationContext, url: string): void {
  const { items } = driver.state.errors.take();
  const error = items.findLast(
    ({ kind, message }) => kind === "http_status" && message.startsWith(`${url.split("#")[0]} `),
  );
  if (!error) return;
  const status = Number(/HTTP (\d+)/.exec(error.message)?.[1]);
  throw new TillerError("navigation_failed", `${error.message} To read an error page, open a session.`, { status });
}

async function workspaceSource(context: OperationContext, id: string): Promise<Source> {
  const { env, caller, deadline, driver } = context;
  const file = await readFileText(env, caller.accountId, id, deadline);
  if (file.info.content_type !== "text/html" && !/\.html?$/i.test(file.info.filename))
    return fileSource(context, file, `/v1/files/${id}`);
  const access = await driver.access();
  await access.send("Page.setDocumentContent", { frameId: access.tab.top.id, html: file.text });
  return pageSource(context);
}

/**
 * For a browser that was opened for this alone, at its address or with `fileId` among its files. A file that the
 * address gave is not left behind in the Workspace.
 */
export async function withOwnSource<Value>(
  context: OperationContext,
  fileId: string | undefined,
  work: (source: Source) => Promise<Value>,
): Promise<Value> {
  if (fileId) return work(await workspaceSource(context, fileId));
  const download = await fileInTab(context);
  try {
    refuseErrorPage(context, download?.url ?? context.driver.position().url);
    return await work(download ? await downloadSource(context, download) : pageSource(context));
  } finally {
    if (download?.state === "completed") await deleteFile(context.env, context.caller, download.id);
  }
}
