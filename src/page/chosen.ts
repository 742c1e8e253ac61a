// Describes the element that a step is about to work, for the session's journal. It rests on the last readings, so
// that a click costs no further walk of the page.
import { keysOf } from "../element/controls.ts";
import type { ChosenElement, Rivals, TypedField } from "../protocol/journal.ts";
import { elementAtPoint } from "./act/pointer.ts";
import type { Point } from "./contract.ts";
import { contains, focusedElement, isConnected, isRendered, lineage, parentOf, rectOf } from "./dom.ts";
import { findSkippedRows, type Known, knownElements, knownOf, knownRow } from "./elements.ts";
import { isEditor, isPassword, isTextControl, rawValue } from "./fields.ts";
import { surfacesOf } from "./hit-test.ts";
import { piecesOfItem } from "./items.ts";
import { HINTS, hintsOf } from "./read/surroundings.ts";
import { checkStateOf } from "./read/toggles.ts";
import { partsOfName, partsOfSubject } from "./subject.ts";
import { whileUnchanged } from "./subject-text.ts";

const MOST_CELLS = 12;
const MOST_PEERS = 8;
const MOST_RIVALS = 2000;
const SMALLEST_FIELD = 12;

interface Live {
  known: Known;
  element: Element;
}

/** A link that merely navigates is remembered by where it leads, which is no text of the page. */
const subjectOf = ({ seen, item }: Known): string[] => (seen.leadsTo && !item ? [] : seen.subject);

function cellsOf({ known, element }: Live): string[] {
  const parts = partsOfSubject(element, subjectOf(known), known.item);
  const split = subjectOf(known).flatMap((piece) => {
    const own = parts.filter((part) => piece.includes(part));
    return own.length > 0 ? own : piece;
  });
  const values = known.item ? known.seen.values.filter((value) => value !== known.seen.leadsTo) : [];
  return [...new Set([...split, ...values])].slice(0, MOST_CELLS);
}

function hasCell({ known, element }: Live, cell: string): boolean {
  const subject = subjectOf(known);
  if (subject.includes(cell) || known.seen.values.includes(cell)) return true;
  return subject.some((piece) => piece.includes(cell)) && partsOfSubject(element, subject, known.item).includes(cell);
}

const isBefore = (one: Live, other: Live): boolean =>
  one.element.getRootNode() === other.element.getRootNode()
    ? Boolean(one.element.compareDocumentPosition(other.element) & Node.DOCUMENT_POSITION_FOLLOWING)
    : one.known.id < other.known.id;

function rivalsOf(own: Live, cells: string[], alike: Live[]): Rivals[] {
  const groups = new Map<string, Rivals>();
  for (const rival of alike) {
    const { line, seen } = rival.known;
    if (seen.leadsTo !== undefined && seen.leadsTo === own.known.seen.leadsTo) continue;
    const share = cells.flatMap((cell, index) => (hasCell(rival, cell) ? index : []));
    const areCovered = line.occluded === true && (!seen.isItem || own.known.seen.inDialog);
    const key = `${share} ${areCovered}`;
    const group = groups.get(key) ?? { share, before: 0, after: 0, areCovered };
    groups.set(key, group);
    group[isBefore(rival, own) ? "before" : "after"]++;
  }
  return [...groups.values()];
}

function describe(own: Live): ChosenElement {
  const { element, known } = own;
  const { role, name, isItem, leadsTo } = known.seen;
  const isShown = ({ element }: Live): boolean => isRendered(element) || surfacesOf(element).length > 0;
  const others = knownElements()
    .filter((other) => other !== known && other.seen.role === role)
    .map((other) => ({ known: other, element: other.element.deref() }))
    .filter((other): other is Live => other.element !== undefined && isConnected(other.element))
    .toArray();
  const near = others.toSorted((a, b) => Math.abs(a.known.id - known.id) - Math.abs(b.known.id - known.id));
  const alike = near
    .filter((other) => !name || other.known.seen.name === name)
    .slice(0, MOST_RIVALS)
    .filter(isShown);
  const row = knownRow(element);
  const around = near.slice(0, 5 * MOST_PEERS).filter(isShown);
  const inRow = row ? around.filter((other) => contains(row, other.element)) : [];
  const inOtherRows = around.filter((other) => !inRow.includes(other));
  const hasOtherRows = inOtherRows.some(
    ({ element }) => row && parentOf(knownRow(element) ?? element) === parentOf(row),
  );
  const opensRow = known.item !== undefined && piecesOfItem(element, known.item)[0]?.text === name;
  const cells = cellsOf(own);
  const checked = checkStateOf(element);
  const isField = isTextControl(element) || isEditor(element);
  return {
    role,
    name,
    nameParts: partsOfName(element, name),
    cells,
    isItem,
    rivals: rivalsOf(own, cells, alike),
    inRow: { nth: inRow.filter((other) => isBefore(other, own)).length + 1, of: inRow.length + 1 },
    isNamedForRow: role === "link" && alike.length === 0 && (opensRow || hasOtherRows),
    peers: inOtherRows.slice(0, MOST_PEERS).map((other) => other.known.seen.name),
    keys: keysOf(hintsOf(element, HINTS), leadsTo),
    checked: typeof checked === "boolean" ? checked : undefined,
    isSingleChoice: element instanceof HTMLSelectElement && !element.multiple,
    field: isField ? { isPassword: isPassword(element), isBlank: rawValue(element).trim() === "" } : undefined,
  };
}

export function focusesPassword(): boolean {
  const element = focusedElement();
  return element != null && isPassword(element);
}

/** Undefined unless keys would now be typed into a field. A terminal's or an editor's hidden one is not described. */
export function describeTypedField(): TypedField | undefined {
  const element = focusedElement();
  if (!element || !isTextControl(element)) return undefined;
  const selected = (element.selectionEnd ?? 0) - (element.selectionStart ?? 0);
  const isShown = rectOf(element).width > SMALLEST_FIELD && getComputedStyle(element).opacity !== "0";
  const known = isShown && selected === rawValue(element).length ? knownOf(element) : undefined;
  return { replaced: known && whileUnchanged(() => describe({ known, element })) };
}

/** Undefined where no known control stands. It never refuses: that is left to the step. */
export function describeChosen({ id, point }: { id?: number; point?: Point }): ChosenElement | undefined {
  const under = lineage((point && elementAtPoint(point)) ?? undefined).map((part) =>
    knownOf((part instanceof HTMLLabelElement && part.control) || part),
  );
  const known = id === undefined ? under.find((each) => each?.isTarget) : knownOf(id);
  const element = known?.element.deref();
  if (element) findSkippedRows(element);
  return known && element && whileUnchanged(() => describe({ known, element }));
}
