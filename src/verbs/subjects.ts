// What a control is about when no row says so. The only "Edit" on a page is Bob's because of what stands above it.
import type { Line } from "../protocol/tree.ts";
import { fold } from "../text/words.ts";

const LABEL_LINES = 3;
/** Leaves room for lines that have come between a label and its control. */
const LABEL_REACH = 6;
const LONGEST_LABEL = 80;
const LONGEST_TEXT = 300;
const DEEPEST_OUTLINE = 8;
/** Counts, sums, ages and clocks change while the subject stays. The number in "Invoice 12" is the subject. */
const PASSING =
  /\(\d+\)|\d+:\d\d:\d\d(?:\.\d+)?|\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?[\p{Sc}%]|^\d{1,3}(?= \p{L}|$)|(?<=: )\d{1,3}$|\b(?:\d+|an?) ?\p{L}+ ago\b|\bjust now\b/gu;

/** In a label, unlike a title, a small number before a word counts something: "Only 4 left". */
const PASSING_IN_LABELS = /(?<![\p{L}\p{N}#.,:/-])\d{1,3}(?= \p{L})|(?<=updated:? (?:at )?)\d.*/gu;

export interface Subject {
  /** The headings and named groups that it stands under, outermost first. */
  outline: readonly string[];
  /** How many of them are left without the groups after the last heading, which a redesign may wrap around anything. */
  headed: number;
  /** The short texts since the last of those, or the last field, in page order. */
  labels: readonly string[];
  isInList: boolean;
}

interface Scope extends Pick<Subject, "outline" | "isInList"> {
  depth: number;
  /** Of each entry of the outline; 0 for a group's name. */
  levels: readonly number[];
}

export function steadyText(text: string): string {
  return fold(text.slice(0, LONGEST_TEXT)).replace(PASSING, "#");
}

export function steadyLabel(text: string): string {
  return steadyText(text).replace(PASSING_IN_LABELS, "#");
}

function isLabel({ role, name }: Line): boolean {
  return (role === "text" || role === "link") && name !== "" && name.length <= LONGEST_LABEL && !/[.!…]$/.test(name);
}

function under(scope: Scope, name: string, level: number): Scope {
  const ended = level > 0 ? scope.levels.findIndex((open) => open >= level) : -1;
  const kept = ended < 0 ? scope.levels.length : ended;
  return {
    ...scope,
    outline: [...scope.outline.slice(0, kept), steadyText(name)].slice(-DEEPEST_OUTLINE),
    levels: [...scope.levels.slice(0, kept), level].slice(-DEEPEST_OUTLINE),
  };
}

function inside(outer: Scope, { role, name, depth }: Line): Scope {
  const isInList = outer.isInList || role === "row" || role === "listitem";
  const scope = role.endsWith("dialog")
    ? { depth, outline: [], levels: [], isInList: false }
    : { ...outer, depth, isInList };
  return name && role !== "row" ? under(scope, name, 0) : scope;
}

/** The subject of each line that has a ref. */
export function subjectsOf(lines: readonly Line[]): Map<Line, Subject> {
  const subjects = new Map<Line, Subject>();
  const around: Scope[] = [];
  let scope: Scope = { depth: -1, outline: [], levels: [], isInList: false };
  let labels: string[] = [];
  lines.forEach((line, index) => {
    for (; line.depth <= scope.depth; labels = []) scope = around.pop() ?? scope;
    const { outline, levels, isInList } = scope;
    if (line.ref) subjects.set(line, { outline, headed: levels.findLastIndex(Boolean) + 1, labels, isInList });
    const hasChildren = (lines[index + 1]?.depth ?? 0) > line.depth;
    if (line.role === "heading") scope = under(scope, line.name, line.level ?? 2);
    // A heading in the page's header goes on to govern what follows.
    else if (hasChildren && line.role !== "banner" && !line.target) {
      around.push(scope);
      scope = inside(scope, line);
    }
    if (isLabel(line)) labels = [...labels.slice(1 - LABEL_REACH), line.name];
    else if (!["text", "img", "button"].includes(line.role)) labels = [];
  });
  return subjects;
}

/** The text to remember of a subject's outline or labels; empty if it has none. */
export function subjectTexts({ outline, labels }: Subject): { outline: string; labels: string } {
  return { outline: outline.join("\n"), labels: labels.slice(-LABEL_LINES).map(steadyLabel).join("\n") };
}

/** The ways in which these texts may end, since a redesign may put others before the ones that were remembered. */
export function endingsOf(texts: readonly string[]): string[] {
  return texts.map((_, start) => texts.slice(start).join("\n"));
}

/** The same for texts that may have been followed by others too. */
export function runsOf(texts: readonly string[]): string[] {
  return texts.flatMap((_, last) => endingsOf(texts.slice(0, last + 1)));
}
