// The matches of a for_each, and which elements belong to the one that it is at.
import type { RunTarget } from "../protocol/script.ts";
import { hasState, parentIndexes } from "../protocol/tree.ts";
import type { Control, PageControls } from "./controls.ts";
import { lastingIdentity } from "./encoded-id.ts";
import { type Identity, marksOf } from "./identity.ts";
import { type Match, match } from "./match.ts";
import { describeElement } from "./refusals.ts";
import { hasWholeName, matchesOf, theOnly } from "./targets.ts";

/** One match, described so that it is found again after the page has been left and loaded anew. */
export interface LoopItem {
  identity: Identity;
  ref: string;
  name: string;
  description: string;
}

/** What the items of one loop share. */
export interface Loop {
  target: RunTarget;
  url: string;
  /** The first words of its rows and of those beside them, as digests. */
  rows: string[];
}

const firstWordsOf = (control: Control): string => marksOf(control).subject[0] ?? "";

/** The other rows of the matches' table or list, and cards that have the same controls as theirs. */
function rowsBeside({ lines, all }: PageControls, matches: Control[]): string[] {
  const parents = parentIndexes(lines);
  const indexes = new Map(lines.map((line, index) => [line, index]));
  const kindsOf = ({ role, name, line }: Control): string[] => {
    let row = indexes.get(line) ?? -1;
    while (row >= 0 && lines[row]?.role !== "row" && lines[row]?.role !== "listitem") row = parents[row] ?? -1;
    return [`${role} ${name}`, ...(row >= 0 ? [`${parents[row]}/${lines[row]?.role}`] : [])];
  };
  const visited = new Set(matches.map(firstWordsOf));
  const inRows = all.filter(({ isItem }) => isItem);
  const kinds = new Set(inRows.filter((control) => visited.has(firstWordsOf(control))).flatMap(kindsOf));
  return [...new Set(inRows.filter((control) => kindsOf(control).some((kind) => kinds.has(kind))).map(firstWordsOf))];
}

/** The enabled matches: their number, and the first `most` of them. */
export function startLoop(
  page: PageControls,
  target: RunTarget,
  most: number,
): { loop: Loop; items: LoopItem[]; count: number } {
  const matches = matchesOf(page, target).filter(({ line }) => !hasState(line, "disabled"));
  const items = matches.slice(0, most).map((control) => ({
    identity: lastingIdentity(page, control),
    ref: control.ref,
    name: control.name,
    description: describeElement(control),
  }));
  return { loop: { target, url: page.url, rows: rowsBeside(page, matches) }, items, count: matches.length };
}

/** The ref comes first: the page has watched what the loop's own steps did to the row. */
export function matchItem(page: PageControls, item: LoopItem): Match<Control> {
  const element = page.withRef(item.ref);
  return element?.name === item.name ? { verdict: "same", element } : match(item.identity, page.all);
}

/** Whether a target inside the loop only describes the loop's own item again. */
export function meansItem(page: PageControls, target: RunTarget, loop: Loop, item: LoopItem): boolean {
  if (page.url !== loop.url || target.row || target.nth) return false;
  if (target.role && target.role !== item.identity.role) return false;
  const isLoopsOwn = target.name === loop.target.name && matchesOf(page, { ...target, exact: true }).length === 0;
  return hasWholeName(item, target) || isLoopsOwn;
}

/** Without a `row` or an `nth` of its own, a target is never taken from another row of the loop's list. */
export function matchInLoop(page: PageControls, target: RunTarget, loop: Loop, item: LoopItem): Match<Control> {
  const matches = matchesOf(page, target);
  if (target.row || target.nth) return theOnly(page, target, matches);
  const found = matchItem(page, item);
  const { wholeSubject, subject } = "element" in found ? marksOf(found.element) : item.identity;
  const inRow = matches.filter((control) => subject.length > 0 && marksOf(control).wholeSubject === wholeSubject);
  const rowText = "element" in found ? found.element.line.details?.row : undefined;
  const inSameText = inRow.filter(({ line }) => line.details?.row === rowText);
  if (inRow.length > 0) return theOnly(page, target, inSameText.length > 0 ? inSameText : inRow);
  const others = matchesOf(page, { ...loop.target, row: undefined, nth: undefined }).filter(({ isItem }) => isItem);
  const rows = new Set([...loop.rows, ...others.map(firstWordsOf)]);
  // The item's own page or dialog may well begin with the same words as its row.
  const isOwnPage = (control: Control): boolean => !control.isItem && firstWordsOf(control) === subject[0];
  const outsideRows = matches.filter((control) => !rows.has(firstWordsOf(control)) || isOwnPage(control));
  return theOnly(page, target, outsideRows);
}
