/** A piece of text on a page, in points from the lower left corner. */
export interface TextItem {
  str: string;
  x: number;
  y: number;
  width: number;
  fontSize: number;
}

/** Both in units of the font's size. */
const WORD_GAP = 0.15;
const COLUMN_GAP = 1;

/**
 * Lines in the order in which they were drawn, which keeps the columns of an article apart. Each is cut into cells at
 * its wide gaps.
 */
export function toRows(items: readonly TextItem[]): string[][] {
  const rows: string[][] = [];
  let last: TextItem | undefined;
  let isSpaced = false;
  for (const item of items) {
    if (!item.str.trim()) {
      isSpaced ||= item.str !== "";
      continue;
    }
    const row = rows.at(-1);
    const size = Math.max(item.fontSize, last?.fontSize ?? 0);
    if (!row || !last || Math.abs(item.y - last.y) > size / 2) rows.push([item.str]);
    else {
      const gap = Math.max(item.x - last.x - last.width, last.x - item.x - item.width) / size;
      row.push(gap > COLUMN_GAP ? item.str : `${row.pop()}${isSpaced || gap > WORD_GAP ? " " : ""}${item.str}`);
    }
    [last, isSpaced] = [item, false];
  }
  return rows.map((cells) => cells.map((cell) => cell.replace(/\s+/g, " ").trim().toWellFormed()));
}
