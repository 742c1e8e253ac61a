// Finds the value that is on the page, but in another item's row: a model's commonest slip in a long table.
import type { ExtractWarning } from "../../../protocol/extract.ts";
import { cutText, type Line, quote } from "../../../protocol/tree.ts";
import { pointerTo } from "../../../text/json-pointer.ts";
import { isObject } from "../json.ts";
import { textsOf } from "../parts.ts";
import type { Shape } from "../schema/shape.ts";
import { Evidence } from "./evidence.ts";

const CONTAINERS = ["row", "listitem", "article"];
const QUOTED_CHARS = 80;
/** Each list with a suspect value costs another pass over the page. */
const MAX_SUSPECT_LISTS = 10;

type Item = Record<string, unknown>;

/** A table row, a list item, an article, or a heading with what follows it. */
interface PageRecord {
  start: number;
  end: number;
}

function recordsOf(lines: readonly Line[]): { records: PageRecord[]; texts: string[] } {
  const found: (PageRecord & { texts: string[] })[] = [];
  const open: typeof found = [];
  lines.forEach((line, index) => {
    const isHeading = line.role === "heading";
    const ends = ({ start }: PageRecord): boolean => {
      const { role, depth } = lines[start] as Line;
      return role === "heading" ? line.depth < depth || (isHeading && line.depth === depth) : line.depth <= depth;
    };
    for (let last = open.at(-1); last && ends(last); last = open.at(-1)) (open.pop() ?? last).end = index;
    // A heading inside a container is that container's title.
    if (CONTAINERS.includes(line.role) || (isHeading && open.every(({ start }) => lines[start]?.role === "heading"))) {
      const record = { start: index, end: lines.length, texts: [] };
      found.push(record);
      open.push(record);
    }
    open.at(-1)?.texts.push(...textsOf(line));
  });
  return { records: found, texts: found.map(({ texts }) => texts.join("\n")) };
}

function states(evidence: Evidence, value: string | number): boolean {
  return typeof value === "number" ? evidence.hasNumber(value) : evidence.hasText(value);
}

export class RowCheck {
  readonly #lines: readonly Line[];
  readonly #evidenceOf: (lines: readonly Line[]) => Evidence;
  #index: { records: PageRecord[]; evidence: Evidence } | undefined;
  #listsLeft = MAX_SUSPECT_LISTS;

  constructor(lines: readonly Line[], evidenceOf: (lines: readonly Line[]) => Evidence) {
    this.#lines = lines;
    this.#evidenceOf = evidenceOf;
  }

  /** The values of a list's items that the page has only in the rows of the list's other items. */
  misplaced(list: readonly unknown[], shape: Shape, page: Evidence, path: string): ExtractWarning[] {
    if (list.length < 2 || !list.every(isObject)) return [];
    const { key, placed } = this.#place(list);
    const inOrder = [...placed.values()].sort((a, b) => a.start - b.start);
    // In a tree of comments or categories, an item takes values from those around it.
    if (placed.size < 2 || inOrder.some(({ start }, at) => start < (inOrder[at - 1]?.end ?? 0))) return [];

    const absent: { index: number; field: string; value: string | number; record: PageRecord }[] = [];
    const tally = new Map<string, number>();
    for (const [index, record] of placed) {
      const own = this.#evidenceOf(this.#lines.slice(record.start, record.end));
      for (const [field, value] of Object.entries(list[index] ?? {})) {
        if ((typeof value !== "string" && typeof value !== "number") || shape.at(index).at(field).isChoice(value))
          continue;
        const isOwn = states(own, value);
        tally.set(field, (tally.get(field) ?? 0) + (isOwn ? 1 : -1));
        if (!isOwn && states(page, value)) absent.push({ index, field, value, record });
      }
    }
    const suspects = absent.filter(({ field, value, record }) =>
      // A card may begin before its heading, and then the field is out of place in most of them.
      this.#lines[record.start]?.role === "heading" ? (tally.get(field) ?? 0) > 0 : !this.#isSpanned(record, value),
    );
    if (suspects.length === 0 || this.#listsLeft-- <= 0) return [];

    const gaps = [...inOrder, undefined].flatMap((next, at) =>
      this.#lines.slice(inOrder[at - 1]?.end ?? 0, next?.start),
    );
    const elsewhere = this.#evidenceOf(gaps);
    return suspects
      .filter(({ value }) => !states(elsewhere, value))
      .map(({ index, field, value }) => {
        const name = quote(cutText(String(list[index]?.[key]), QUOTED_CHARS));
        const reason = `The page has this value in another row, not in that of ${name}.`;
        return { path: pointerTo(pointerTo(path, index), field), value, reason };
      });
  }

  /** By the field that gives the most items a record of their own. */
  #place(items: readonly Item[]): { key: string; placed: Map<number, PageRecord> } {
    if (!this.#index) {
      const { records, texts } = recordsOf(this.#lines);
      this.#index = { records, evidence: new Evidence(texts) };
    }
    const { records, evidence } = this.#index;
    let best = { key: "", placed: new Map<number, PageRecord>() };
    for (const key of Object.keys(items[0] ?? {})) {
      const claims = Map.groupBy(items.keys(), (index) => {
        const value = items[index]?.[key];
        return typeof value === "string" ? records[evidence.onlyTextWith(value) ?? -1] : undefined;
      });
      const placed = new Map<number, PageRecord>();
      for (const [record, [index = 0, ...rivals]] of claims)
        if (record && rivals.length === 0) placed.set(index, record);
      if (placed.size > best.placed.size) best = { key, placed };
      if (placed.size === items.length) break;
    }
    return best;
  }

  /** A table row that is short of cells may share one with the last longer row above it. */
  #isSpanned(record: PageRecord, value: string | number): boolean {
    const width = ({ start, end }: PageRecord): number => end - start + (this.#lines[start]?.cells?.length ?? 0);
    if (this.#lines[record.start]?.role !== "row") return false;
    const above = this.#index?.records.findLast((other) => other.end <= record.start && width(other) > width(record));
    return above !== undefined && states(this.#evidenceOf(this.#lines.slice(above.start, above.end)), value);
  }
}
