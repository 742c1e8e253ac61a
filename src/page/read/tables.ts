// What a table or a grid says of its cells.
import { attribute, childrenOf, closest, matches, parentOf } from "../dom.ts";

const CELL = 'td,th,[role="cell"],[role="gridcell"],[role="columnheader"],[role="rowheader"]';
const TABLE = 'table,[role="table"],[role="grid"],[role="treegrid"]';
const DRAWN_ORDER = /(?:^|[\s_-])(asc|desc)(?:ending)?(?:\s|$)|Sort(Up|Down)\b/;

export const firstCellOf = (row: Element): Element | undefined =>
  inDrawnOrder(row, "aria-colindex")?.[0] ?? [...childrenOf(row)].find((cell) => matches(cell, CELL));

function cellAt(row: HTMLTableRowElement, column: number): HTMLTableCellElement | undefined {
  let end = 0;
  return [...row.cells].find(({ colSpan }) => {
    end += colSpan;
    return end > column;
  });
}

function nativeHeaders(cell: HTMLTableCellElement, table: HTMLTableElement): (Element | undefined)[] {
  const row = parentOf(cell) as HTMLTableRowElement;
  const before = [...row.cells].slice(0, cell.cellIndex);
  const column = before.reduce((sum, { colSpan }) => sum + colSpan, 0);
  const [first] = table.rows;
  const isHeading = first !== undefined && [...first.cells].slice(1).every(({ localName }) => localName === "th");
  const headings = table.tHead?.rows.length ? [...table.tHead.rows].reverse() : isHeading ? [first] : [];
  const own = before.findLast(({ localName }) => localName === "th");
  return [...headings.filter((heading) => heading !== row).map((heading) => cellAt(heading, column)), own];
}

/** The cells that may say what a field is for, the likeliest first: its column's headers, then its row's. */
export function headersOf(field: Element): Element[] {
  const cell = closest(field, CELL);
  const [row, table] = [cell && parentOf(cell), closest(cell, TABLE)];
  if (!cell || !row || !table) return [];
  if (cell instanceof HTMLTableCellElement && table instanceof HTMLTableElement && row instanceof HTMLTableRowElement)
    return nativeHeaders(cell, table).flatMap((header) => header ?? []);
  const index = Number(attribute(cell, "aria-colindex"));
  if (index) return [...table.querySelectorAll(`[role="columnheader"][aria-colindex="${index}"]`)].reverse();
  const header = table.querySelectorAll('[role="columnheader"]')[[...childrenOf(row)].indexOf(cell)];
  return header ? [header] : [];
}

/** The states of the header that a table is sorted by; undefined for any other. */
export function sortStatesOf(header: Element): string[] | undefined {
  const stated = attribute(header, "aria-sort");
  if (stated) return stated === "none" ? undefined : ["sorted", ...(/^(a|de)scending$/.test(stated) ? [stated] : [])];
  const classes = attribute(header, "class") ?? "";
  const [, order, arrow] = (/sort/i.test(classes) && DRAWN_ORDER.exec(classes)) || [];
  return order || arrow ? ["sorted", order === "asc" || arrow === "Up" ? "ascending" : "descending"] : undefined;
}

/** A grid that draws only what is in view adds rows and cells in any order, and numbers them. */
export function inDrawnOrder(parent: Element, index: "aria-rowindex" | "aria-colindex"): Element[] | undefined {
  const children = childrenOf(parent);
  if (children.length < 2 || attribute(children[0] as Element, index) === null) return;
  const placeOf = (child: Element): number => Number(attribute(child, index) ?? Number.NaN);
  const all = [...children];
  return all.every((child) => placeOf(child) > 0) ? all.sort((one, other) => placeOf(one) - placeOf(other)) : undefined;
}

/** Whether a person can select or open the row itself, which ARIA says and no handler need show. */
export function isWorkableRow(row: Element): boolean {
  if (attribute(row, "role") === null) return false;
  return (
    attribute(row, "aria-expanded") !== null ||
    (closest(row, TABLE)?.role === "treegrid" && !row.querySelector('[role="columnheader"],th'))
  );
}

/** A grid's cell that takes the focus can be selected or edited, and its header sorted. */
export const isWorkableCell = (cell: Element, role: string): boolean =>
  (role === "gridcell" || role === "columnheader") &&
  attribute(cell, "tabindex") !== null &&
  attribute(cell, "aria-readonly") !== "true";
