// A page as the texts and tables that values can be picked from.
import type { Observation } from "../../../protocol/observation.ts";
import { FIELD_ROLE } from "../../../protocol/tree.ts";
import { linesOf } from "../sessions/page-lines.ts";

export type Block = { text: string; role: string } | { rows: string[][] };

/** A text, a cell, or without `row` the column from `firstRow` down. */
export interface Spot {
  block: number;
  column?: number;
  row?: number;
  firstRow?: number;
}

const LONGEST_LABEL = 30;
const NO_VALUE = /^(navigation|button|form|main|banner|contentinfo|table|grid|group|region)$/;

export function blocksOf(page: Observation): Block[] {
  const blocks: Block[] = [];
  let row: { depth: number; cells: string[] } | undefined;
  for (const { depth, role, name, cells = [], value } of linesOf(page)) {
    const text = FIELD_ROLE.test(role) ? (value ?? "") : name;
    if (row && depth > row.depth) {
      if (text) row.cells.push(text);
      continue;
    }
    const table = row && blocks.at(-1);
    row = role === "row" ? { depth, cells: name || cells.length > 0 ? [name, ...cells] : [] } : undefined;
    if (row && table && "rows" in table) table.rows.push(row.cells);
    else if (row) blocks.push({ rows: [row.cells] });
    else if (text && !NO_VALUE.test(role)) blocks.push({ text, role });
  }
  return blocks;
}

/** The tree does not tell a heading's cell from another. */
export const seemsHeaded = (rows: string[][]): boolean => rows.length > 1 && !/\d/.test(String(rows[0]));

export function valuesAt(blocks: Block[], { block, row, column = 0, firstRow }: Spot): string[] {
  const found = blocks[block] ?? { rows: [] };
  if ("text" in found) return [found.text];
  const rows = row === undefined ? found.rows.slice(firstRow) : found.rows.slice(row, row + 1);
  return rows.map((cells) => cells[column] ?? "");
}

/** What the page seems to call it. */
export function labelAt(blocks: Block[], { block, row = -1, column = 0, firstRow }: Spot): string {
  const [found, before] = [blocks[block], blocks[block - 1]];
  if (found && "rows" in found) {
    const isHeaded = firstRow === undefined ? seemsHeaded(found.rows) : firstRow > 0;
    return (isHeaded ? found.rows[0]?.[column] : found.rows[row]?.[column - 1]) ?? "";
  }
  if (found?.role === "heading") return "title";
  const text = before && "text" in before && before.role === "text" ? before.text : "";
  return text.length <= LONGEST_LABEL && !/\d/.test(text) ? text : "";
}

/** Only if the text stands in one place. */
export function spotOf(blocks: Block[], text: string): Spot | undefined {
  const spots = blocks.flatMap((found, block): Spot[] => {
    if ("text" in found) return found.text === text ? [{ block }] : [];
    return found.rows.flatMap((cells, row) =>
      cells.flatMap((cell, column) => (cell === text ? { block, row, column } : [])),
    );
  });
  return spots.length === 1 ? spots[0] : undefined;
}

/** Pages of one outline differ at most in their figures, so a spot means the same on both. */
export const outlineOf = (blocks: Block[]): string => JSON.stringify(blocks).replace(/\d+([.,]\d+)*/g, "0");
