// It searches text that has been redacted, so it cannot be used to probe for a secret.
import { z } from "zod";
import type { PageDocument } from "../browser/page-document.ts";
import { matchesAmong } from "../element/targets.ts";
import type { Searchable } from "../page/contract.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { FindResult } from "../protocol/observation.ts";
import { type RunTarget, runTarget } from "../protocol/script.ts";
import { cutText } from "../protocol/tree.ts";
import { type ActionContext, defineAction } from "./declaration.ts";
import { fold } from "./reading.ts";

const LONGEST_MATCH_NAME = 500;
/** Lines that only hold text or group others. They match when no control or heading does. */
const PROSE_ROLES =
  /^(text|row|listitem|img|iframe|article|table|grid|group|region|form|main|navigation|banner|contentinfo|complementary|status|alert)$/;

type LineTest = (line: Searchable) => boolean;

interface Match {
  document: PageDocument;
  index: number;
  role: string;
  name: string;
}

function lineTest(query: { text?: string; role?: string; name?: string }): LineTest {
  const [text = "", role = "", name = ""] = [query.text, query.role, query.name].map((part) => fold(part ?? ""));
  return ([lineRole, lineName, more]) =>
    lineRole.includes(role) &&
    (!name || lineName.toLowerCase().includes(name)) &&
    (!text || fold(`${lineName} ${more}`).includes(text));
}

/** By the matcher that a script's targets use, which needs each control's surroundings and so a detailed reading. */
async function findInRow(context: ActionContext, row: RunTarget, isMatch: LineTest, max: number): Promise<FindResult> {
  const page = await context.controls();
  const alike = page.all.filter(({ role, name, line }) =>
    isMatch([role, name, [line.value ?? [], line.cells ?? [], line.options ?? []].flat().join(" ")]),
  );
  const matches = matchesAmong(page, alike, row);
  return {
    matches: matches
      .slice(0, max)
      .map(({ ref, role, name }) => ({ ref, role, name: cutText(name, LONGEST_MATCH_NAME) })),
    total: matches.length,
  };
}

async function findAnywhere({ access, state }: ActionContext, isMatch: LineTest, max: number): Promise<FindResult> {
  const { redactor } = state.keyring;
  const listings = access.inEveryFrame(async (document) => ({
    document,
    lines: await access.ask(document, "listSearchables", undefined),
  }));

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
  const returned = matches.slice(0, max);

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
      row: runTarget.shape.row.describe("Words in its row or card"),
      row_match: runTarget.shape.row_match.unwrap().optional(),
      max: z.int().min(1).max(1000).optional().describe("50 by default"),
    })
    .refine(
      ({ text, role, name, row }) => row || [text, role, name].some((part) => part?.trim()),
      "give text, role, name or row",
    )
    .refine(({ row, row_match }) => row || !row_match, '"row_match" needs a "row"'),
  run(context, { row, row_match, max = 50, ...parts }): Promise<FindResult> {
    const isMatch = lineTest(parts);
    return row ? findInRow(context, { row, row_match }, isMatch, max) : findAnywhere(context, isMatch, max);
  },
});
