// The controls of one reading, with what tells each from its look-alikes.

import { parentIndexes } from "../agent/relevance.ts";
import { cutText, type Line } from "../protocol/tree.ts";
import { fold } from "../text/words.ts";
import { type Subject, subjectsOf } from "./subjects.ts";

const CONTEXT_CHARS = 100;
const NEARBY_LINES = 4;
const AGE = /\b(?:\d+|an?) ?(?:s|m|h|d|sec|second|min|minute|hr|hour|day|week|month|year)s? ago\b|\bjust now\b/g;

export interface Control {
  line: Line;
  ref: string;
  /** Its row's text, without its own name. */
  row: string;
  /** The named group around it, or else the heading before it. */
  section: string;
  textBefore: string;
  textAfter: string;
}

/** What the facets of a fingerprint read from a control. An empty text means that the control has none. */
export const FACETS = {
  name: ({ line }: Control): string => fold(line.name),
  row: ({ row }: Control): string => withoutAges(row).trim(),
  rowWithValues: ({ line }: Control): string => withoutAges(rowWithoutName(line, line.details?.rowWithValues)),
  section: ({ line, section }: Control): string => `${line.details?.landmark ?? ""} ${fold(section)}`,
  // Both sides, since nothing says whether a label comes before its button or after it.
  neighbours: ({ textBefore, textAfter }: Control): string => `${fold(textBefore)}\n${fold(textAfter)}`,
  href: ({ line }: Control): string => (/^(#?$|javascript:)/i.test(line.href ?? "") ? "" : (line.href ?? "")),
  id: (control: Control): string => steadyHint(control, "id"),
  testId: (control: Control): string =>
    steadyHint(control, "data-testid") || steadyHint(control, "data-test") || steadyHint(control, "data-cy"),
  fieldName: (control: Control): string => steadyHint(control, "name"),
};
export type Facet = keyof typeof FACETS;

export function withoutAges(text: string): string {
  return fold(text).replace(AGE, "");
}

/** A hint with a digit is a position or is generated, and may pass to another element. */
function steadyHint({ line }: Control, name: string): string {
  const hint = line.details?.hints[name] ?? "";
  return /[\d:]/.test(hint) ? "" : hint;
}

type Groups = Map<string, readonly Control[]>;
const groupings = new WeakMap<readonly Control[], Partial<Record<Facet, Groups>>>();

/** Remembered, so that a page with 20,000 like buttons is sorted once and not once for each. */
export function groupByFacet(pool: readonly Control[], facet: Facet): Groups {
  const known = groupings.get(pool) ?? {};
  groupings.set(pool, known);
  known[facet] ??= Map.groupBy(pool, FACETS[facet]);
  return known[facet];
}

export function alikeIn(pool: readonly Control[], facet: Facet, control: Control): readonly Control[] {
  return groupByFacet(pool, facet).get(FACETS[facet](control)) ?? [];
}

export function hasState(line: Line, state: string): boolean {
  return line.states?.includes(state) ?? false;
}

export function isUsable({ line }: Control): boolean {
  return !line.occluded && !hasState(line, "disabled");
}

export function isInDialog({ line }: Control): boolean {
  return line.details?.landmark.endsWith("dialog") ?? false;
}

function rowWithoutName({ name }: Line, row = ""): string {
  const at = name ? row.lastIndexOf(name) : -1;
  return (at < 0 ? row : `${row.slice(0, at)} ${row.slice(at + name.length)}`).replace(/\s+/g, " ").trim();
}

function nearestText(lines: readonly Line[], index: number, direction: 1 | -1): string {
  for (let distance = 1; distance <= NEARBY_LINES; distance++) {
    const line = lines[index + distance * direction];
    if (line?.name && line.role !== "button" && line.name !== lines[index]?.name) return line.name;
  }
  return "";
}

function listControls(lines: readonly Line[]): Control[] {
  const parents = parentIndexes(lines);
  const controls: Control[] = [];
  let heading = { name: "", index: -1 };
  lines.forEach((line, index) => {
    if (line.role === "heading") heading = { name: line.name, index };
    if (!line.ref || !(line.target || line.occluded || hasState(line, "scrollable"))) return;
    let group = parents[index] ?? -1;
    while (group > heading.index && !lines[group]?.name) group = parents[group] ?? -1;
    controls.push({
      line,
      ref: line.ref,
      row: rowWithoutName(line, line.details?.row),
      section: group > heading.index ? (lines[group]?.name ?? "") : heading.name,
      textBefore: nearestText(lines, index, -1),
      textAfter: nearestText(lines, index, 1),
    });
  });
  return controls;
}

/** A page as plans and fingerprints know it: without its query, and with its fragment only if that is a route. */
export function pageKey(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return url;
  const route = /^#!?\/[^?]+/.exec(parsed.hash)?.[0] ?? "";
  return `${parsed.protocol}//${parsed.host}${parsed.pathname.replace(/\/+$/, "")}${route}`;
}

export class PageControls {
  readonly url: string;
  readonly lines: readonly Line[];
  readonly all: readonly Control[];
  readonly #byRef: Map<string, Control>;
  readonly #byRole: Map<string, Control[]>;
  #subjects: Map<Line, Subject> | undefined;

  constructor({ url, lines }: { url: string; lines: readonly Line[] }) {
    this.url = url;
    this.lines = lines;
    this.all = listControls(lines);
    this.#byRef = new Map(this.all.map((control) => [control.ref, control]));
    this.#byRole = Map.groupBy(this.all, ({ line }) => line.role);
  }

  withRef(ref: string | undefined): Control | undefined {
    return this.#byRef.get(ref ?? "");
  }

  withRole(role: string): readonly Control[] {
    return this.#byRole.get(role) ?? [];
  }

  subjectOf({ line }: Pick<Control, "line">): Subject {
    this.#subjects ??= subjectsOf(this.lines);
    return this.#subjects.get(line) ?? { outline: [], headed: 0, labels: [], isInList: false };
  }

  /** Those of the same role and name, the control itself among them. */
  lookAlikes(control: Control): readonly Control[] {
    return alikeIn(this.withRole(control.line.role), "name", control);
  }

  /** The text that tells a control from its look-alikes; empty if it has none, or if nothing does. */
  context(control: Control): string {
    const alike = this.lookAlikes(control);
    if (alike.length === 1 && control.line.name) return "";
    const differs = (facet: Facet): boolean => alike.length === 1 || groupByFacet(alike, facet).size > 1;
    const text =
      (alike.length > 1 && rowWithoutName(control.line, control.line.details?.rowWithValues)) ||
      (differs("row") && control.row) ||
      (differs("section") && (control.section || control.line.details?.landmark)) ||
      (differs("neighbours") && (control.textBefore || control.textAfter));
    return cutText(text || "", CONTEXT_CHARS);
  }

  describe(control: Control): string {
    const context = this.context(control);
    return `${control.line.name || control.line.role}${context && ` (${context})`}`;
  }
}
