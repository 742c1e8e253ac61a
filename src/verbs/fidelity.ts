import { isControl } from "../element/controls.ts";
import { cutText, type Line, parentIndexes } from "../protocol/tree.ts";
import type { Fidelity } from "../protocol/verbs.ts";

const LABEL_CHARS = 80;
const TABLE_ROWS = ["row", "cell", "gridcell", "columnheader", "rowheader"];
const ANNOUNCEMENTS = ["alert", "status", "dialog", "alertdialog"];

export function atFidelity(lines: readonly Line[], fidelity: Fidelity): readonly Line[] {
  if (fidelity === "full") return lines;
  if (fidelity === "lean") return lines.filter(isControl).map((line) => ({ ...line, depth: 0 }));

  const parents = parentIndexes(lines);
  const kept = new Set<number>();
  const inTable = new Set<number>();
  lines.forEach((line, index) => {
    if (TABLE_ROWS.includes(line.role) || inTable.has(parents[index] ?? -1)) inTable.add(index);
    const isBesideControl = isControl(lines[index - 1]) || isControl(lines[index + 1]);
    const isLabel = line.role === "text" && isBesideControl && line.name.length <= LABEL_CHARS;
    const isAnnounced = [line, lines[parents[index] ?? -1]].some((at) => at && ANNOUNCEMENTS.includes(at.role));
    if (!isControl(line) && line.role !== "heading" && !isLabel && !isAnnounced && !inTable.has(index)) return;
    for (let at = index; at >= 0 && !kept.has(at); at = parents[at] ?? -1) kept.add(at);
  });
  return lines
    .filter((_, index) => kept.has(index))
    .map((line) => (line.role === "text" ? { ...line, name: cutText(line.name, 2 * LABEL_CHARS) } : line));
}
