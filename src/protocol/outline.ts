// A page as its text and the elements that span it: what extractors learn from, and what values are checked against.
// Extractors keep their examples in this form, so a change here is a change of their stored format.

export interface OutlineElement {
  /** An index into the outline's elements, which are in document order; -1 for a root. */
  parent: number;
  tag: string;
  /** Offsets into the outline's text. */
  start: number;
  end: number;
  /** Counts from 1 among the siblings with the same tag; left out for the first. */
  nth?: number;
  /** What the page's author calls it: "#id", ".class", "itemprop=price". */
  marks?: string[];
  /** Those that may hold a value. Addresses are absolute. */
  attributes?: Record<string, string>;
  inline?: true;
  struck?: true;
}

export interface Outline {
  url: string;
  title: string;
  language: string;
  /** What is rendered, with a line break between blocks. */
  text: string;
  elements: OutlineElement[];
  /** JSON-LD scripts as they are written, and microdata items in the same form. */
  data: string[];
  meta: [name: string, content: string][];
  truncated: boolean;
}
