// Which element a script means. When that is not certain the answer is an error, never the nearest one.

import { parentIndexes } from "../../agent/relevance.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { RunTarget } from "../../protocol/runs.ts";
import { cutText, type Line, quote } from "../../protocol/tree.ts";
import { fold } from "../../text/words.ts";
import { digest } from "../../verbs/fingerprint.ts";
import { reverses } from "../../verbs/renames.ts";

/** One match of a for_each, described so that it is found again after the page has been left and loaded anew. */
export interface Visit {
  target: RunTarget;
  url: string;
  ref?: string;
  role: string;
  name: string;
  row: string;
  href?: string;
  /** Its place among the matches that look just the same, and their number. */
  twin: number;
  twins: number;
  /** Digests of the rows that stood beside the matches' when the loop began. */
  rowsBeside?: string[];
}

export interface Page {
  url: string;
  lines: readonly Line[];
}

/** Scripts without letter case mostly have no spaces either, so any place is a word's edge there. */
const WORD_CHARACTER = /[\p{Cased}\p{N}]/u;
const JOINED_BEFORE = /[\p{Cased}\p{N}][-.,_+@/:][\p{Cased}\p{N}]$/u;
const JOINED_AFTER = /^[\p{Cased}\p{N}][-.,_+@/:][\p{Cased}\p{N}]/u;
const CANDIDATES_NAMED = 5;
/** How far a card is taken to reach on either side of its control. */
const CARD_LINES = 8;

/** Whether the part is only a piece of a code, an address or an amount, with these texts on either side of it. */
function isPiece(before: string, part: string, after: string): boolean {
  if (!/[\d@]/.test(part)) return false;
  const isPrefixed = /^\d/.test(part) && /\p{L}-$/u.test(before);
  const isFileName = !part.includes("@") && /^\.[a-z][a-z\d]{1,3}\b/.test(after);
  const isMonth = /^\d{4}-\d\d$/.test(part);
  return (
    (JOINED_BEFORE.test(before + part.charAt(0)) && !isPrefixed) ||
    (JOINED_AFTER.test(part.slice(-1) + after) && !isFileName && !isMonth)
  );
}

/** "INV-1" is in "Download INV-1" and "INV-1.pdf", but not in "INV-10" or "INV-1-B". */
function hasWords(text: string, words: string): boolean {
  const [whole, part] = [fold(text), fold(words)];
  const isInsideWord = (at: number): boolean =>
    WORD_CHARACTER.test(whole.charAt(at - 1)) && WORD_CHARACTER.test(whole.charAt(at));
  for (let at = whole.indexOf(part); part && at >= 0; at = whole.indexOf(part, at + 1)) {
    const end = at + part.length;
    const isWhole = !isInsideWord(at) && !isInsideWord(end);
    if (isWhole && !isPiece(whole.slice(Math.max(0, at - 2), at), part, whole.slice(end, end + 6))) return true;
  }
  return false;
}

function rowOf(line: Line): string {
  return line.details?.row ?? "";
}

export function hasWholeName(line: Pick<Line, "name">, { name }: RunTarget): boolean {
  return name === undefined || (fold(name) !== "" && fold(line.name) === fold(name));
}

function hasPartOfName({ name: whole }: Line, part: string): boolean {
  return hasWords(whole, part) && !reverses(fold(whole).slice(0, fold(whole).indexOf(fold(part))));
}

/** Whole names win over parts of names. */
export function matchesOf(lines: readonly Line[], target: RunTarget): Line[] {
  const { role, name = "", row, exact, nth } = target;
  const pool = lines.filter(
    (line) =>
      (role ? line.role === role : line.target || line.occluded) &&
      (row === undefined || hasWords(rowOf(line), row) || hasWords(line.details?.rowWithValues ?? "", row)),
  );
  const whole = pool.filter((line) => hasWholeName(line, target));
  const matches = whole.length > 0 || exact ? whole : pool.filter((line) => hasPartOfName(line, name));
  return nth ? matches.slice(nth - 1, nth) : matches;
}

function isEnabled(line: Line): boolean {
  return !line.states?.includes("disabled");
}

export function describeTarget({ role = "element", name, row }: RunTarget): string {
  return role + (name === undefined ? "" : ` ${quote(name)}`) + (row ? ` in ${quote(cutText(row, 120))}` : "");
}

export function describeLine(line: Line): string {
  return describeTarget({ role: line.role, name: line.name, row: rowOf(line) === line.name ? "" : rowOf(line) });
}

function likeness({ role, name, href }: Pick<Line, "role" | "name" | "href">, row: string): string {
  return JSON.stringify([role, name, row, href]);
}

export function visitsOf({ url, lines }: Page, target: RunTarget): Visit[] {
  const matches = matchesOf(lines, target).filter(isEnabled);
  const lookAlikes = Map.groupBy(matches, (line) => likeness(line, rowOf(line)));
  return matches.map((line) => {
    const twins = lookAlikes.get(likeness(line, rowOf(line))) ?? [];
    const { ref, role, name, href } = line;
    return { target, url, ref, role, name, href, row: rowOf(line), twin: twins.indexOf(line), twins: twins.length };
  });
}

/** The other rows of the matches' table or list, and cards that have the same controls as theirs. */
export function rowsBeside({ lines }: Page, target: RunTarget): string[] {
  const parents = parentIndexes(lines);
  const kindsOf = ({ role, name }: Line, index: number): string[] => {
    let row = index;
    while (row >= 0 && lines[row]?.role !== "row" && lines[row]?.role !== "listitem") row = parents[row] ?? -1;
    return [`${role} ${name}`, ...(row >= 0 ? [`${parents[row]}/${lines[row]?.role}`] : [])];
  };
  const visited = new Set(matchesOf(lines, target).map(rowOf));
  const inRows = lines.flatMap((line, index) => (rowOf(line) ? { row: rowOf(line), kinds: kindsOf(line, index) } : []));
  const kinds = new Set(inRows.flatMap(({ row, kinds }) => (visited.has(row) ? kinds : [])));
  const beside = inRows.filter((each) => each.kinds.some((kind) => kinds.has(kind)));
  return [...new Set(beside.map(({ row }) => digest(row)))];
}

/** A card is known by its look-alikes, so the last one left has no row. Its lines still spell that row out. */
function spellsRow(lines: readonly Line[], control: Line, row: string): boolean {
  const at = lines.indexOf(control);
  const reaches = Array.from({ length: CARD_LINES + 1 }, (_, reach) => reach);
  const textOf = (card: readonly Line[]): string => fold(card.map(({ name }) => name).join(" "));
  return reaches.some((before) =>
    reaches.some((after) => textOf(lines.slice(Math.max(0, at - before), at + after + 1)) === fold(row)),
  );
}

function revisit(lines: readonly Line[], visit: Visit): Line {
  const alike = lines.filter((line) => line.role === visit.role && line.name === visit.name);
  const named = alike.filter(
    (line) => rowOf(line) === visit.row || (alike.length === 1 && spellsRow(lines, line, visit.row)),
  );
  const same = named.filter(({ href }) => href === visit.href);
  // A signed link differs at every load, and then its row has to tell it apart alone.
  const twins = same.length === 0 && visit.row ? named : same;
  const line =
    twins.find(({ ref }) => ref && ref === visit.ref) ?? (twins.length === visit.twins ? twins[visit.twin] : undefined);
  if (line) return line;
  throw new TillerError("element_not_found", `The loop's ${describeTarget(visit)} has changed or left the page.`);
}

/** Inside a for_each, the rows of its other matches, and those beside them, are out of bounds. */
function withinVisit(lines: readonly Line[], matches: Line[], visit: Visit): Line[] {
  const inRow = matches.filter((line) => visit.row && rowOf(line) === visit.row);
  if (inRow.length > 0) return inRow;
  const otherRows = new Set(matchesOf(lines, { ...visit.target, row: undefined, nth: undefined }).map(rowOf));
  const beside = new Set(visit.rowsBeside);
  return matches.filter((line) => !rowOf(line) || !(otherRows.has(rowOf(line)) || beside.has(digest(rowOf(line)))));
}

function theOnly(matches: Line[], target: RunTarget): Line {
  const open = matches.filter(({ occluded }) => !occluded);
  const candidates =
    open.length > 0 && open.every(({ details }) => details?.landmark.endsWith("dialog")) ? open : matches;
  const [first] = candidates;
  if (!first) {
    throw new TillerError("element_not_found", `No ${describeTarget(target)} is on the page. See last_observation.`);
  }
  const leadsSomewhere = /^(\/|\?|https?:)/.test(first.href ?? "");
  const isSameLink = (line: Line): boolean =>
    leadsSomewhere && line.href === first.href && rowOf(line) === rowOf(first);
  if (candidates.slice(1).every(isSameLink)) return first;
  const named = candidates.slice(0, CANDIDATES_NAMED).map(describeLine).join("; ");
  throw new TillerError(
    "element_not_found",
    `${candidates.length} elements match ${describeTarget(target)}: ${named}. Narrow it with "role", "row" or "nth".`,
  );
}

/** Without a target, or with one that describes it, the element is the one that the loop is visiting. */
export function locate({ url, lines }: Page, target: RunTarget | undefined, visit?: Visit): Line {
  if (!target && !visit) throw new TillerError("invalid_request", "This action needs a target.");
  if (!visit) return theOnly(matchesOf(lines, target ?? {}), target ?? {});
  if (!target) return revisit(lines, visit);
  const visited = { ...visit, depth: 0, target: true };
  if (url === visit.url && !target.row && !target.nth && matchesOf([visited], target).length > 0) {
    const isOutranked = !hasWholeName(visited, target) && matchesOf(lines, { ...target, exact: true }).length > 0;
    if (!isOutranked) return revisit(lines, visit);
  }
  const matches = matchesOf(lines, target);
  return theOnly(target.row || target.nth ? matches : withinVisit(lines, matches, visit), target);
}
