import { printToDownload } from "../../actions/pdf.ts";
import { rawPageText } from "../../actions/reading.ts";
import { describeFile, openFile, saveFile } from "../../files/files.ts";
import mainContentSource from "../../generated/main-content.txt";
import { TillerError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { ReadAnswer, ReadOptions } from "../../protocol/read.ts";
import { cutText, renderTree } from "../../protocol/tree.ts";
import { defineOperation, type OperationContext } from "../../session/operation.ts";
import { savePicture } from "./picture.ts";
import { type Source, withOwnSource } from "./source.ts";

const MAIN_CONTENT = { name: "tiller.main-content", source: mainContentSource };

/** Rows of cells, which a file's text parts with tabs, become tables. */
function fileMarkdown(text: string): string {
  return text
    .replace(/(?:^.*\t.*(?:\n|$)){2,}/gm, (block) => {
      const rows = block
        .trimEnd()
        .split("\n")
        .map((line) => line.replaceAll("|", "\\|").split("\t"));
      const rule = Array(rows.reduce((most, { length }) => Math.max(most, length), 0)).fill("---");
      const lines = rows
        .toSpliced(1, 0, rule)
        .map((cells) => `| ${rule.map((_, at) => cells[at] ?? "").join(" | ")} |`);
      return `\n${lines.join("\n")}\n\n`;
    })
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

async function contentOf(
  context: OperationContext,
  source: Source,
  { format }: ReadOptions,
): Promise<ReadAnswer & { content: string }> {
  const { file } = source;
  if (file && format !== "tree") {
    const { url, title, truncated, text } = file;
    return { url, title, truncated, content: format === "text" ? text : fileMarkdown(text) };
  }
  const { url, title, lines, truncated } = await source.read(format === "tree" ? LIMITS.treeChars : 1);
  // Refs would name elements of a browser that is about to close.
  if (format === "tree")
    return {
      url,
      title,
      truncated,
      content: renderTree(lines.map((line) => ({ ...line, ref: undefined, occluded: false }))),
    };
  const text = await rawPageText(await context.driver.access(), format === "text" ? "text" : "markdown");
  return { url, title, truncated: false, content: context.redact(text) };
}

async function fileOf(
  context: OperationContext,
  source: Source,
  { format, file_id }: ReadOptions,
): Promise<ReadAnswer> {
  const { env, caller, driver } = context;
  const { url, title } = await source.read(1);
  if (!source.file) {
    if (format === "screenshot") return { url, title, ...(await savePicture(context)) };
    const { id } = await printToDownload(await driver.access());
    return { url, title, truncated: false, file: await describeFile(env, caller, id) };
  }
  const { info, isPdf } = source.file;
  if (format !== "pdf" || !isPdf)
    throw new TillerError("not_actionable", `This is a file, not a page, so it has no ${format}. Ask for its text.`);
  if (file_id) return { url, title, truncated: false, file: info };
  const { body } = await openFile(env, caller, info.id);
  const copy = {
    filename: info.filename,
    contentType: "application/pdf",
    body,
    credentialIds: driver.state.credentialIds,
  };
  return { url, title, truncated: false, file: await saveFile(env, caller.accountId, copy) };
}

async function runRead(context: OperationContext, source: Source, options: ReadOptions): Promise<ReadAnswer> {
  const { format, main_only, offset, max_chars } = options;
  if (main_only && !source.file) {
    const access = await context.driver.access();
    await context.deadline.race(access.tab.top.document.callPlugin(MAIN_CONTENT, "hideTheRest", undefined));
  }
  if (format === "screenshot" || format === "pdf") return fileOf(context, source, options);
  const whole = await contentOf(context, source, options);
  const rest = whole.content.slice(offset).replace(/^[\udc00-\udfff]/, "");
  const content = cutText(rest, max_chars);
  return { ...whole, content, truncated: whole.truncated || content.length < rest.length };
}

/** Only for a browser that was opened for it, since it may change how the page looks. */
export const readOperation = defineOperation<ReadOptions, ReadAnswer>({
  name: "read",
  changesPage: () => true,
  isRedacted: true,
  summary: ({ format }) => ({ format }),
  run: (context, options) => withOwnSource(context, options.file_id, (source) => runRead(context, source, options)),
});
