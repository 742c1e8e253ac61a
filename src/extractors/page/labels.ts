// The words around a place that tell a person what it is.
import { fold } from "../../text/words.ts";
import { elementPlace, firstWhere, lineage, type Page, type PageNode, type Place, type Span } from "./page.ts";

export const LONGEST_LABEL = 60;
const LABEL_TAGS = /^(th|dt|label|legend|b|strong)$/;
const LABEL_MARKS = /label|key|term|caption/i;

interface Neighbours {
  /** Visible runs with a letter or a digit. */
  runs: Place[];
  headings: PageNode[];
  headerRows: Map<PageNode, PageNode | undefined>;
  keys: Map<Place | PageNode, string>;
}

const known = new WeakMap<Page, Neighbours>();

function neighbours(page: Page): Neighbours {
  const found = known.get(page) ?? {
    runs: page.runs.filter(
      ({ node, start, end }) => !node.isData && !node.isStruck && /[\p{L}\p{N}]/u.test(page.text.slice(start, end)),
    ),
    headings: page.nodes.filter(({ tag, start, end }) => /^h[1-6]$/.test(tag) && end > start),
    headerRows: new Map(),
    keys: new Map(),
  };
  known.set(page, found);
  return found;
}

export const toLabelKey = (text: string): string => fold(text).replace(/^[\s:|•·*–-]+|[\s:|•·*–-]+$/g, "");

/** The same for every spelling of one label. Undefined for a text that is too long to be one. */
export function labelKey(page: Page, label: Place | PageNode | undefined): string | undefined {
  if (!label || label.end - label.start > LONGEST_LABEL) return undefined;
  const { keys } = neighbours(page);
  if (!keys.has(label)) keys.set(label, toLabelKey(page.text.slice(label.start, label.end)));
  return keys.get(label);
}

/** With a distance of 1 the run just before the span, with -1 the one just after. */
export function runNear(page: Page, { start, end }: Span, distance: number): Place | undefined {
  const { runs } = neighbours(page);
  if (distance > 0) return runs[firstWhere(runs, (run) => run.end > start) - distance];
  return runs[firstWhere(runs, (run) => run.start >= end) - distance - 1];
}

export function headingAbove(page: Page, { start }: Span): PageNode | undefined {
  const { headings } = neighbours(page);
  return headings[firstWhere(headings, ({ end }) => end > start) - 1];
}

function cellOf(node: PageNode): PageNode | undefined {
  let cell: PageNode | undefined = node;
  while (cell && cell.tag !== "td" && cell.tag !== "th") cell = cell.parent;
  return cell;
}

export function rowHeader(node: PageNode): PageNode | undefined {
  const cell = cellOf(node);
  return cell?.position ? cell.parent?.children.find(({ start, end }) => end > start && end <= cell.start) : undefined;
}

/** The last row of the table's head, or else its first row with several cells. */
function headerRow(page: Page, group: PageNode): PageNode | undefined {
  const { headerRows } = neighbours(page);
  if (!headerRows.has(group)) {
    const head = group.parent?.children.find(({ tag }) => tag === "thead");
    headerRows.set(group, head?.children.at(-1) ?? group.children.find(({ children }) => children.length > 1));
  }
  return headerRows.get(group);
}

export function columnHeader(page: Page, node: PageNode): PageNode | undefined {
  const cell = cellOf(node);
  const row = cell?.parent;
  const header = row?.parent && headerRow(page, row.parent);
  if (!cell || !row || !header || header.index >= row.index) return undefined;
  const width = ({ attributes }: PageNode): number => Number(attributes?.colspan) || 1;
  let column = row.children.slice(0, cell.position).reduce((sum, other) => sum + width(other), 0);
  return header.children.find((other) => {
    column -= width(other);
    return column < 0;
  });
}

/** Whether the page presents this text as a label, and not as content that happens to stand there. */
export function looksLikeLabel(page: Page, { node, start, end }: Place): boolean {
  const text = page.text.slice(start, end);
  if (text.length > LONGEST_LABEL || !/\p{L}/u.test(text)) return false;
  if (/[:：]$/.test(text) || /^ ?[:：]/.test(page.text.slice(end, end + 2))) return true;
  const wrappers = [...lineage(node).take(4)].filter((wrapper) => wrapper.start === start && wrapper.end <= end + 1);
  return wrappers.some(
    ({ tag, marks, position, parent }) =>
      LABEL_TAGS.test(tag) ||
      marks.some((mark) => LABEL_MARKS.test(mark)) ||
      (tag === "td" && position === 0 && parent?.children.length === 2),
  );
}

/** What a person would say that the value at this span is labelled. */
export function labelOf(page: Page, span: Span): string | undefined {
  const run = page.runAt(span.start);
  if (!run) return undefined;
  if (run.node.isData) {
    const keys = [...lineage(run.node)].map(({ tag, marks }) => (tag === "$item" ? (marks[0] ?? "") : tag).slice(1));
    return keys.filter(Boolean).reverse().join(".");
  }
  const inline = /([^:：|,;]{1,40})[:：][^\p{L}\d]*$/u.exec(
    page.text.slice(Math.max(run.start, span.start - 50), span.start),
  );
  if (inline?.[1] && /\p{L}/u.test(inline[1])) return inline[1].trim();
  const column = columnHeader(page, run.node);
  const before = runNear(page, run, 1);
  const isHeaded =
    column?.tag === "th" && column.parent?.children.every(({ tag }) => tag === "th") && column.position > 0;
  const label = isHeaded ? elementPlace(column) : before && !/^h\d$/.test(run.node.tag) ? before : undefined;
  if (!label || !looksLikeLabel(page, label)) return undefined;
  return page.text.slice(label.start, label.end).replace(/\s*[:：]$/, "");
}
