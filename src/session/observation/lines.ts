// Turns what the pages said into lines that may leave the session: redacted first, and only then bounded.

import type { TabReading } from "../../browser/read-tab.ts";
import type { PageLine } from "../../page/contract.ts";
import { fitLines, shorten } from "../../protocol/fit.ts";
import type { Line } from "../../protocol/tree.ts";
import { cutText, renderLine } from "../../protocol/tree.ts";
import type { FragmentHider, Redactor } from "../../secrets/redactor.ts";
import { redactLines } from "./redact-lines.ts";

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
  /** Enough to answer from while the page is unchanged, or held up by a download. A large one may be collected. */
  reading: Pick<WeakRef<CleanReading>, "deref">;
}

export function cleanLines(
  reading: TabReading,
  redactor: Redactor,
  maxChars: number,
  hide?: FragmentHider,
): CleanLines {
  const { truncated } = reading;
  const lines = redactor.isEmpty ? reading.lines : redactLines(reading.lines, redactor, maxChars, hide);
  for (const line of lines) {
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

/** A reading for Tiller's own use. */
export interface Reading {
  url: string;
  title: string;
  /** Frames and shadow roots merged in, in reading order, redacted. */
  lines: Line[];
  truncated: boolean;
  challenge: TabReading["challenge"];
  /** "cdp" when the protocol fallback had to help. */
  world: "extension" | "cdp";
  /** Grows with every navigation of the active tab, its own included, and with every switch of tab. */
  navigationCount: number;
}
