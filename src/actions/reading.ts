// Both of these search and cut text that has been redacted, so neither can be used to probe for a secret.
import { z } from "zod";
import type { PageDocument } from "../browser/page-document.ts";
import type { TabAccess } from "../browser/tab-access.ts";
import markdownSource from "../generated/markdown.txt";
import type { Searchable } from "../page/contract.ts";
import { choice } from "../protocol/input.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Download, FindResult, TextResult } from "../protocol/observation.ts";
import { cutText } from "../protocol/tree.ts";
import { type ActionContext, type ActionSession, defineAction } from "./declaration.ts";
import { openedFile, readDownload } from "./opened-file.ts";

const MARKDOWN = { name: "tiller.markdown", source: markdownSource };
const LONGEST_MATCH_NAME = 500;
/** Lines that only hold text or group others. They match when no control or heading does. */
const PROSE_ROLES =
  /^(text|row|listitem|img|iframe|article|table|grid|group|region|form|main|navigation|banner|contentinfo|complementary|status|alert)$/;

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
  signal: AbortSignal,
): Promise<string> {
  const { text, truncated } = await readDownload(state.env, accountId, file, signal);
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
  return file ? downloadText(state, caller.accountId, file, access.deadline.signal) : pageText(context, format);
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

interface Match {
  document: PageDocument;
  index: number;
  role: string;
  name: string;
}

const soughtPart = z.string().max(LIMITS.typedChars).optional();

export const find = defineAction({
  name: "find",
  description: "Search the whole page, beyond the bounded tree, by parts of an element's text, role or name",
  readOnly: true,
  params: z
    .strictObject({
      text: soughtPart,
      role: soughtPart,
      name: soughtPart,
      max: z.int().min(1).max(1000).optional().describe("50 by default"),
    })
    .refine(({ text, role, name }) => [text, role, name].some((part) => part?.trim()), "give text, role or name"),
  async run({ access, state }, query): Promise<FindResult> {
    const { redactor } = state.keyring;
    const [text, role, name] = [query.text, query.role, query.name].map((part) => fold(part ?? "")) as [
      string,
      string,
      string,
    ];
    const listings = access.inEveryFrame(async (document) => ({
      document,
      lines: await access.ask(document, "listSearchables", undefined),
    }));
    const isMatch = ([lineRole, lineName, more]: Searchable): boolean =>
      lineRole.includes(role) &&
      (!name || lineName.toLowerCase().includes(name)) &&
      (!text || fold(`${lineName} ${more}`).includes(text));

    const found: Match[] = [];
    const search = async (frameId: string): Promise<void> => {
      const listing = await listings.get(frameId);
      if (!listing) return;
      const pieces = redactor.redactPieces(listing.lines.flatMap(([, lineName, more = ""]) => [lineName, more]));
      for (const [index, [lineRole, , , childFrameId]] of listing.lines.entries()) {
        const [lineName = "", more = ""] = pieces.slice(2 * index, 2 * index + 2);
        const shown = lineRole === "row" && more ? `${lineName} ${more}` : lineName;
        if (isMatch([lineRole, lineName, more]))
          found.push({ document: listing.document, index, role: lineRole, name: shown });
        if (childFrameId) await search(childFrameId);
      }
    };
    await search(access.tab.top.id);
    const controls = found.filter((match) => !PROSE_ROLES.test(match.role));
    const matches = controls.length > 0 ? controls : found;
    const returned = matches.slice(0, query.max ?? 50);

    const refs = new Map<Match, string>();
    const claims = [...Map.groupBy(returned, ({ document }) => document)].map(async ([document, own]) => {
      const ids = await access.ask(
        document,
        "claimSearchables",
        own.map(({ index }) => index),
      );
      const refOf = access.refs.namerFor(document);
      for (const [position, match] of own.entries()) refs.set(match, refOf(ids[position] as number));
    });
    await Promise.all(claims);
    return {
      matches: returned.map((match) => ({
        ref: refs.get(match) as string,
        role: match.role,
        name: cutText(match.name, LONGEST_MATCH_NAME),
      })),
      total: matches.length,
    };
  },
});
