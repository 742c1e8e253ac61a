import type { Outline, OutlineElement } from "../../protocol/outline.ts";

const MOST_ELEMENTS = 60_000;

/** A PDF or a text file as a page: each line is a paragraph, and lines with tabs are the rows of a table. */
export function textOutline(source: string, about: Pick<Outline, "url" | "title" | "truncated">): Outline {
  const elements: OutlineElement[] = [];
  const counts = new Map<string, number>();
  const parts: string[] = [];
  let length = 0;
  const open = (parent: number, tag: string): number => {
    const nth = (counts.get(`${parent} ${tag}`) ?? 0) + 1;
    counts.set(`${parent} ${tag}`, nth);
    return elements.push({ parent, tag, nth, start: length, end: length }) - 1;
  };
  const write = (parent: number, tag: string, text: string): void => {
    const index = open(parent, tag);
    for (let element = elements[index]; element; element = elements[element.parent]) element.end = length + text.length;
    parts.push(text);
    length += text.length + 1;
  };
  const body = open(-1, "body");
  let table: { index: number; width: number } | undefined;
  for (const line of source.split("\n")) {
    if (elements.length > MOST_ELEMENTS) break;
    const cells = line
      .trim()
      .split("\t")
      .map((cell) => cell.replace(/\s+/g, " ").trim());
    if (cells.length !== table?.width) table = undefined;
    if (cells.length > 1) {
      table ??= { index: open(body, "table"), width: cells.length };
      const row = open(table.index, "tr");
      for (const cell of cells) write(row, "td", cell);
    } else if (cells[0]) write(body, "p", cells[0]);
  }
  const truncated = about.truncated || elements.length > MOST_ELEMENTS;
  return { ...about, truncated, language: "", text: parts.join("\n"), elements, data: [], meta: [] };
}
