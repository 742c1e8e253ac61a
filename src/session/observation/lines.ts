// Turns what the pages said into lines that may leave the session: redacted first, and only then bounded.
import { CUT_MARGIN, type TabReading } from "../../browser/read-tab.ts";
import type { PageLine } from "../../page/contract.ts";
import { fitLines, shorten } from "../../protocol/fit.ts";
import { cutText, renderLine } from "../../protocol/tree.ts";
import type { Redactor } from "../../secrets/redactor.ts";

const LONGEST_ROW = 300;
const LONGEST_HINT = 500;

export interface CleanLines {
  lines: PageLine[];
  tree: string;
  truncated: boolean;
}

/** A reading with its text redacted and bounded. */
export type CleanReading = Omit<TabReading, "lines" | "truncated"> & CleanLines;

export interface LastObservation {
  tree: string;
  refs: Set<string>;
  navigationCount: number;
  /** Enough to answer from while a download holds up the page; left out for a tree that is too large to keep. */
  reading: CleanReading | undefined;
}

function redactLine(line: PageLine, redactor: Redactor, maxChars: number): void {
  const redact = (text: string): string => {
    const redacted = redactor.redact(text);
    // The page's own cut may have split a secret, which would then not be recognised.
    return text.length < maxChars + CUT_MARGIN ? redacted : redacted.slice(0, -CUT_MARGIN / 2).toWellFormed();
  };
  line.name = redact(line.name);
  if (line.value) line.value = redact(line.value);
  if (line.href) line.href = redact(line.href);
  if (line.cells) line.cells = line.cells.map(redact);
  if (line.options) line.options = line.options.map(redact);
  if (line.attributes) line.attributes = redactor.redactDeep(line.attributes);
  if (line.details) {
    const { row, hints, surroundings } = line.details;
    Object.assign(line.details, { row: redact(row), ...redactor.redactDeep({ hints, surroundings }) });
  }
  if (line.details?.rowWithValues) line.details.rowWithValues = redact(line.details.rowWithValues);
}

export function cleanLines({ lines, truncated }: TabReading, redactor: Redactor, maxChars: number): CleanLines {
  for (const line of lines) {
    if (!redactor.isEmpty) redactLine(line, redactor, maxChars);
    if (!line.details) continue;
    line.details.row = cutText(line.details.row, LONGEST_ROW);
    line.details.rowWithValues &&= cutText(line.details.rowWithValues, LONGEST_ROW);
    for (const [name, hint] of Object.entries(line.details.hints))
      line.details.hints[name] = cutText(hint, LONGEST_HINT);
  }
  const tree = lines.map(renderLine).join("\n");
  if (tree.length <= maxChars) return { lines, tree, truncated };
  const kept = fitLines(lines, maxChars, shorten).map((index) => lines[index] as PageLine);
  return { lines: kept, tree: kept.map(renderLine).join("\n"), truncated: true };
}
