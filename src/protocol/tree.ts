// The tree as data, and its one rendering as text. The page script shares this file, so it imports no library.
import type { Box } from "./observation.ts";

/** The words around a control that say which thing it acts on. */
export interface Surroundings {
  /** Of its row or card, or else of the nearest block that has text of its own. A line to an entry. */
  subject: string[];
  /** The titles that this stands under: the view's main heading, sections and panels. */
  outline: string[];
  /** What the fields there hold, and in a row what its other buttons say. */
  values: string[];
  /** It is in a row or a card, of which the page may have others. */
  isItem: boolean;
  inDialog: boolean;
  /** The target of a link that merely navigates. */
  leadsTo?: string;
}

/** What only a detailed reading says of a control. */
export interface LineDetails {
  surroundings: Surroundings;
  /** The separately marked-up texts within its subject's lines. */
  parts?: string[];
  /** The same of its name. */
  nameParts?: string[];
  /** The visible text of the table row, list item or card around it; empty if there is none. */
  row: string;
  /** The same with what its fields hold, if they hold anything. */
  rowWithValues?: string;
  /** The role of the nearest landmark or dialog around it; empty if there is none. */
  landmark: string;
  tag: string;
  /** What a redesign tends to keep: id, name, data-testid, type, placeholder and the like, where present. */
  hints: Record<string, string>;
}

export interface Line {
  depth: number;
  /** An ARIA role; "text" for readable text, which is then in `name`; "clickable" for an element with only a handler. */
  role: string;
  name: string;
  ref?: string;
  /** It can be acted on. Headings, frames and scrolling regions have refs too, but are not targets. */
  target?: boolean;
  /** Something covers it, so its ref is withheld. */
  occluded?: boolean;
  /** Words such as "checked", "disabled", "expanded", "filled" and "scrollable". */
  states?: string[];
  value?: string;
  /** A path or fragment when it is on the top page's origin; resolve it against the page's URL. */
  href?: string;
  /** The labels of a native select. */
  options?: string[];
  /** Further cells of a row that holds only text; the first is in `name`. */
  cells?: string[];
  inViewport?: boolean;
  /** Pixels from the viewport, where a bound made it matter. */
  distance?: number;
  box?: Box;
  attributes?: Record<string, string | boolean>;
  details?: LineDetails;
  /** A heading's level, in a detailed reading. */
  level?: number;
}

/** Roles whose name is a label, and whose content is a value. */
export const FIELD_ROLE = /^(textbox|searchbox|combobox|listbox|spinbutton|slider)$/;

export function hasState(line: Line, state: string): boolean {
  return line.states?.includes(state) ?? false;
}

/** The index of the line that each one is nested in; -1 at the top. */
export function parentIndexes(lines: readonly Line[]): number[] {
  const open: { depth: number; index: number }[] = [];
  return lines.map(({ depth }, index) => {
    while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
    const parent = open.at(-1)?.index ?? -1;
    open.push({ depth, index });
    return parent;
  });
}

const OPTIONS_SHOWN = 25;

/** JSON leaves these line breaks raw, and some readers split on them. */
const RAW_BREAKS = /[\u0085\u2028\u2029]/g;

const NEEDS_ESCAPES = /[^ !#-[\]-\u0084\u0086-\u2027\u202a-\ud7ff]/;

export function quote(text: string): string {
  if (!NEEDS_ESCAPES.test(text)) return `"${text}"`;
  return JSON.stringify(text).replace(RAW_BREAKS, " ");
}

export function renderLine(line: Line): string {
  const indent = " ".repeat(line.depth);
  if (line.role === "text") return indent + quote(line.name);
  let text = `${indent}${line.occluded ? "[occluded] " : line.ref ? `[ref=${line.ref}] ` : ""}${line.role}`;
  if (line.name || line.cells) text += ` ${quote(line.name)}`;
  if (line.cells) for (const cell of line.cells) text += ` ${quote(cell)}`;
  if (line.states) for (const state of line.states) text += ` [${state}]`;
  if (line.value) text += ` value=${quote(line.value)}`;
  if (line.options) {
    const more = line.options.length - OPTIONS_SHOWN;
    text += ` options=[${line.options.slice(0, OPTIONS_SHOWN).map(quote).join(",")}]${more > 0 ? ` +${more} more` : ""}`;
  }
  if (line.href) text += ` href=${line.href}`;
  return text;
}

export function renderTree(lines: readonly Line[]): string {
  return lines.map(renderLine).join("\n");
}

/** The first `length` code units of the text at most, never ending inside a character. */
export function cutText(text: string, length: number): string {
  if (text.length <= length) return text;
  // From the start, since flags pair up from there.
  return text.slice(0, new Intl.Segmenter().segment(text.slice(0, length + 8)).containing(length)?.index);
}
