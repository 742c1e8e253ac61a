// An outline, made ready to search. What the page tells crawlers is added as elements whose tags begin with "$", so
// that one kind of rule serves both.
import type { Outline, OutlineElement } from "../../protocol/outline.ts";
import { type DataItem, dataItems, isDataItem, typeOf } from "./structured-data.ts";

export interface PageNode {
  /** In document order. Its descendants run up to `last`. */
  index: number;
  last: number;
  parent: PageNode | undefined;
  children: PageNode[];
  /** Among all of its siblings, from 0. */
  position: number;
  nth: number;
  tag: string;
  marks: readonly string[];
  attributes: Record<string, string> | undefined;
  start: number;
  end: number;
  isInline: boolean;
  isStruck: boolean;
  isData: boolean;
}

export interface Span {
  start: number;
  end: number;
}

/** Where a value may stand. */
export interface Place extends Span {
  /** An element's tag, "@" and an attribute, ":run" for text between two tags, or ":line". "~" first if struck out. */
  kind: string;
  node: PageNode;
  /** For a run or a line: which of its element's it is, from 1. */
  piece?: number;
  attribute?: string;
}

/** The index of the first item for which the test holds, given that it holds for all later ones. */
export function firstWhere<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function* lineage(node: PageNode | undefined): Generator<PageNode> {
  for (let current = node; current; current = current.parent) yield current;
}

const kindOf = (node: PageNode, name: string): string => (node.isStruck ? `~${name}` : name);

export const elementPlace = (node: PageNode): Place => ({
  kind: kindOf(node, node.tag),
  node,
  start: node.start,
  end: node.end,
});

export class Page {
  readonly outline: Outline;
  readonly nodes: PageNode[] = [];
  readonly items: DataItem[];
  /** Each of these is in the text's order. */
  readonly runs: Place[] = [];
  readonly lines: Place[] = [];
  readonly attributes: Place[] = [];
  /** The visible text, and then the data's. */
  text: string;
  readonly #struckRuns: Place[];
  readonly #kinds = new Map<string, Place[]>();

  constructor(outline: Outline) {
    this.outline = outline;
    this.text = outline.text;
    this.items = dataItems(outline);
    for (const element of outline.elements) this.#add(element);
    this.#addData("$title", outline.title);
    this.#addData("$url", outline.url);
    for (const [name, content] of outline.meta) this.#addData(`$${name}`, content);
    for (const item of this.items) this.#addData("$item", item);
    for (const node of this.nodes.toReversed()) node.last = node.children.at(-1)?.last ?? node.index;
    for (const node of this.nodes) if (!node.parent) this.#findRuns(node);
    this.#findLines();
    this.#struckRuns = this.runs.filter(({ node }) => node.isStruck);
  }

  #add({
    parent: parentIndex,
    tag,
    start,
    end,
    nth = 1,
    marks = [],
    attributes,
    inline,
    struck,
  }: OutlineElement): PageNode {
    const parent = this.nodes[parentIndex];
    const index = this.nodes.length;
    const node: PageNode = {
      index,
      last: index,
      parent,
      children: [],
      position: parent?.children.length ?? 0,
      nth,
      tag,
      marks,
      attributes,
      start,
      end,
      isInline: inline === true,
      isStruck: struck === true || parent?.isStruck === true,
      isData: tag.startsWith("$"),
    };
    parent?.children.push(node);
    this.nodes.push(node);
    for (const attribute in attributes)
      if (attribute !== "colspan") this.attributes.push({ kind: `@${attribute}`, node, start, end, attribute });
    return node;
  }

  #addData(tag: string, value: unknown, parent = -1): void {
    for (const [index, item] of [value].flat().entries()) {
      const start = this.text.length + 1;
      const marks = isDataItem(item) ? [`@${typeOf(item)}`] : [];
      const node = this.#add({ parent, tag, start, end: start, nth: index + 1, marks });
      if (!isDataItem(item)) this.text += `\n${item}`;
      else
        for (const [key, child] of Object.entries(item))
          if (key !== "@type") this.#addData(`$${key}`, child, node.index);
      node.end = Math.max(start, this.text.length);
    }
  }

  #findRuns(node: PageNode): void {
    let piece = 0;
    let from = node.start;
    const addUpTo = (to: number): void => {
      if (to <= from) return;
      for (const { 0: run, index } of this.text.slice(from, to).matchAll(/\S(?:[^\n]*\S)?/g)) {
        const start = from + index;
        this.runs.push({ kind: kindOf(node, ":run"), node, start, end: start + run.length, piece: ++piece });
      }
    };
    for (const child of node.children) {
      if (child.end === child.start) continue;
      addUpTo(child.start);
      this.#findRuns(child);
      from = child.end;
    }
    addUpTo(node.end);
  }

  #findLines(): void {
    const counts = new Map<PageNode, number>();
    for (const { node, start, end } of this.runs) {
      if (node.isData) return;
      const line = this.lines.at(-1);
      if (line && this.text[start - 1] !== "\n") line.end = end;
      else {
        let block = node;
        while (block.isInline && block.parent) block = block.parent;
        const piece = (counts.get(block) ?? 0) + 1;
        counts.set(block, piece);
        this.lines.push({ kind: kindOf(block, ":line"), node: block, start, end, piece });
      }
    }
  }

  /** In document order. */
  placesOf(kind: string): Place[] {
    let places = this.#kinds.get(kind);
    if (places) return places;
    const name = kind.replace(/^~/, "");
    const all =
      name === ":run"
        ? this.runs
        : name === ":line"
          ? this.lines
          : name.startsWith("@")
            ? this.attributes
            : this.nodes.filter(({ tag }) => tag === name).map(elementPlace);
    places = all.filter((place) => place.kind === kind);
    this.#kinds.set(kind, places);
    return places;
  }

  runAt(offset: number): Place | undefined {
    return this.runs[firstWhere(this.runs, ({ end }) => end > offset)];
  }

  lineAt(offset: number): Place | undefined {
    return this.lines[firstWhere(this.lines, ({ end }) => end > offset)];
  }

  /** What is struck out inside a place is blanked, so that offsets still hold. */
  textOf({ node, start, end, attribute }: Place): string {
    if (attribute) return node.attributes?.[attribute] ?? "";
    let text = this.text.slice(start, end);
    if (node.isStruck) return text;
    const struck = this.#struckRuns;
    for (let at = firstWhere(struck, (run) => run.start >= start); (struck[at]?.end ?? end + 1) <= end; at++) {
      const run = struck[at] as Place;
      text = text.slice(0, run.start - start) + " ".repeat(run.end - run.start) + text.slice(run.end - start);
    }
    return text;
  }
}
