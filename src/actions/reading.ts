// Text is cut only after it has been redacted, so a bound cannot be used to probe for a secret.

import { z } from "zod";
import type { TabAccess } from "../browser/tab-access.ts";
import markdownSource from "../generated/markdown.txt";
import { choice } from "../protocol/input.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Download, TextResult } from "../protocol/observation.ts";
import { cutText } from "../protocol/tree.ts";
import type { Deadline } from "../runtime/deadline.ts";
import { type ActionContext, type ActionSession, defineAction } from "./declaration.ts";
import { openedFile, readDownload } from "./opened-file.ts";

const MARKDOWN = { name: "tiller.markdown", source: markdownSource };

export const fold = (text: string): string => text.replace(/\s+/g, " ").trim().toLowerCase();

/** Not yet redacted. */
export async function rawPageText(access: TabAccess, format: "text" | "markdown"): Promise<string> {
  const mark = crypto.randomUUID().replaceAll("-", "");
  const texts = access.inEveryFrame((document) =>
    format === "text"
      ? access.ask(document, "plainText", mark)
      : access.deadline.race(document.callPlugin<string>(MARKDOWN, "convert", mark)),
  );
  const withFrames = async (frameId: string): Promise<string> => {
    const parts = ((await texts.get(frameId)) ?? "").split(mark);
    return (await Promise.all(parts.map((part, index) => (index % 2 === 1 ? withFrames(part) : part)))).join("\n");
  };
  const whole = await withFrames(access.tab.top.id);
  return whole.replace(/\n{3,}/g, "\n\n").trim();
}

export async function pageText({ access, state }: ActionContext, format: "text" | "markdown"): Promise<string> {
  return state.keyring.redactor.redact(await rawPageText(access, format));
}

export async function downloadText(
  state: ActionSession,
  accountId: string,
  file: Download,
  deadline: Deadline,
): Promise<string> {
  const { text, truncated } = await readDownload(state.env, accountId, file, deadline);
  return state.keyring.redactor.redact(truncated ? `${text}\n\n[The rest of the file is too long to read]` : text);
}

export function partOf(whole: string, offset: number, maxChars: number): TextResult {
  const rest = whole.slice(offset).replace(/^[\udc00-\udfff]/, "");
  const part = cutText(rest, maxChars);
  return { text: part, truncated: part.length < rest.length, total: whole.length };
}

async function tabText(context: ActionContext, format: "text" | "markdown"): Promise<string> {
  const { access, state, caller } = context;
  const file = openedFile(access.tab, true);
  return file ? downloadText(state, caller.accountId, file, access.deadline) : pageText(context, format);
}

export const text = defineAction({
  name: "text",
  description: "Read the page's text, plain or as Markdown with tables and links",
  readOnly: true,
  params: z.strictObject({
    format: choice(["text", "markdown"]).optional(),
    max_chars: z.int().min(1).max(LIMITS.textChars).optional(),
    offset: z.int().min(0).optional().describe("Characters to skip, for reading on"),
  }),
  async run(context, { format = "text", max_chars, offset = 0 }): Promise<TextResult> {
    // A script cannot read on, so it gets the whole text. The run refuses a result that is too large for it.
    const maxChars = max_chars ?? (context.asker.kind === "script" ? LIMITS.treeChars : LIMITS.textChars);
    return partOf(await tabText(context, format), offset, maxChars);
  },
});
