// Bounds a tree by keeping what is nearest to the viewport. The page script shares this file.
import { cutText, type Line, parentIndexes, renderLine } from "./tree.ts";

/** A longer line is worth showing in part, if at least this much of it fits. */
const SHORTEST_EXCERPT = 80;

export const lineChars = (line: Line): number => renderLine(line).length + 1;

/** Shortens the line's text until it renders within `chars`; false if it cannot. */
export function shorten(line: Line, chars: number): boolean {
  if (line.options && lineChars(line) > chars) line.options = undefined;
  if (line.cells && lineChars(line) > chars)
    [line.name, line.cells] = [[line.name, ...line.cells].join(" | "), undefined];
  for (const key of ["value", "name"] as const) {
    for (let text = line[key] ?? ""; text.length > 1 && lineChars(line) > chars; line[key] = `${text}…`) {
      // Quoting makes some characters longer, so the excess is scaled to the text's own length.
      const excess = ((lineChars(line) - chars) * text.length) / JSON.stringify(text).length;
      text = cutText(text, Math.max(0, text.length - Math.ceil(excess) - 1));
    }
  }
  return lineChars(line) <= chars;
}

/**
 * The indexes, in order, of the lines to keep within `maxChars`, each with the lines that it is indented under.
 * `makeFit` is offered a line that is too long for the room that is left, and says whether to keep it.
 */
export function fitLines(
  lines: readonly Line[],
  maxChars: number,
  makeFit: (line: Line, chars: number) => boolean,
): number[] {
  const parents = parentIndexes(lines);
  const distance = (index: number): number => lines[index]?.distance ?? 0;
  const isKept = new Uint8Array(lines.length);
  // No one line may crowd out the rest of the screen.
  const longestLine = Math.max(SHORTEST_EXCERPT, lines.length > 1 ? Math.floor(maxChars / 2) : maxChars + 1);
  let room = maxChars + 1;
  for (const nearest of [...lines.keys()].sort((a, b) => distance(a) - distance(b))) {
    const chain: number[] = [];
    for (let index = nearest; index >= 0 && !isKept[index]; index = parents[index] as number) chain.unshift(index);
    for (const index of chain) {
      const line = lines[index] as Line;
      const allowed = Math.min(room, longestLine);
      let chars = lineChars(line);
      if (chars > allowed) {
        const isWorthCutting = allowed >= SHORTEST_EXCERPT || room === maxChars + 1;
        if (!isWorthCutting || !makeFit(line, allowed)) return [...lines.keys()].filter((kept) => isKept[kept]);
        chars = allowed;
      }
      isKept[index] = 1;
      room -= chars;
    }
  }
  return [...lines.keys()];
}
