// The text around a control, which is what tells "Delete" in Bob's row from "Delete" in Alice's.
import {
  attribute,
  closest,
  eachChild,
  isElement,
  isText,
  lineage,
  matches,
  parentOf,
  previousSibling,
  tagOf,
  tidy,
} from "../dom.ts";
import { isEditor, isTextControl, shownValue } from "../fields.ts";
import { LANDMARK_ROLES, roleOf } from "./roles.ts";

export const ROW_SELECTOR = 'tr,li,[role="row"],[role="listitem"]';
/** What a redesign tends to keep. */
export const HINTS = [
  "id",
  "name",
  "data-testid",
  "data-test",
  "data-cy",
  "data-qa",
  "type",
  "placeholder",
  "autocomplete",
];
const PHRASING = /^(span|b|i|em|strong|code|small|label|a|time|u|mark)$/;
const ROW_CHARS = 300;
const LONGEST_PIECE = 50_000;

export interface PieceOptions {
  chars?: number;
  /** Leaves out hidden text, at the price of a style lookup for each element. */
  visibleOnly?: boolean;
  values?: boolean;
}

/** The first few text nodes under the roots, each of them whole. */
export function textPieces(
  roots: readonly Node[],
  { chars = ROW_CHARS, visibleOnly, values }: PieceOptions = {},
): string[] {
  const pieces: string[] = [];
  let length = 0;
  const add = (text: string): boolean => {
    const piece = text.length > LONGEST_PIECE ? "" : tidy(text);
    if (piece) pieces.push(piece);
    length += piece.length;
    return length >= chars;
  };
  const visit = (node: Node): boolean => {
    if (isText(node)) return add(node.data);
    if (!isElement(node) || (visibleOnly && getComputedStyle(node).display === "none")) return false;
    const tag = tagOf(node);
    if (tag === "img") return add(attribute(node, "alt") ?? "");
    if (((tag === "input" || tag === "textarea") && isTextControl(node)) || isEditor(node))
      return values === true && add(shownValue(node));
    return eachChild(node, visit, tag);
  };
  roots.some(visit);
  return pieces;
}

/** What is written before the control on its own line of a plain `<div>`. */
function leadingNodes(control: Element): Node[] {
  const nodes: Node[] = [];
  if (control.parentNode === document.body) return nodes;
  for (let node = previousSibling(control); node && nodes.length < 8; node = previousSibling(node)) {
    if (isElement(node) && !PHRASING.test(tagOf(node))) break;
    nodes.unshift(node);
  }
  return nodes;
}

export function rowText(control: Element, row: Element | undefined, values = !isTextControl(control)): string {
  return textPieces(row ? [row] : leadingNodes(control), { visibleOnly: true, values }).join(" ");
}

export function landmarkOf(element: Element): string {
  const roles = lineage(parentOf(element)).map((ancestor) => roleOf(ancestor, tagOf(ancestor)) ?? "");
  return roles.find((role) => LANDMARK_ROLES.has(role)) ?? "";
}

export function hintsOf(element: Element, names: readonly string[]): Record<string, string> {
  const present = names.flatMap((name) => {
    const value = attribute(element, name);
    return value && value.length < LONGEST_PIECE ? [[name, value.toWellFormed()]] : [];
  });
  return Object.fromEntries(present);
}

export function dialogAround(element: Element): Element | undefined {
  const marked = closest(element, 'dialog,[role="dialog"],[role="alertdialog"],[aria-modal="true"]');
  const looksModal = (ancestor: Element): boolean => matches(ancestor, '[class*="modal" i],[class*="dialog" i]');
  return (
    marked ??
    lineage(element)
      .filter((ancestor) => ancestor !== document.body && looksModal(ancestor))
      .toArray()
      .at(-1)
  );
}
