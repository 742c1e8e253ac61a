import type { FocusState } from "../contract.ts";
import { contains, findAll, focusedElement, isRendered, lineage } from "../dom.ts";
import { isTarget, noteActionOn } from "../elements.ts";
import { Refusal } from "../errors.ts";
import { isEditor, isInTaintedField, isTextControl, rawValue, taint } from "../fields.ts";
import { frameIdOf } from "../frames.ts";
import { hitTest, scrollsClearOf } from "../hit-test.ts";
import { aimAtFormOf } from "../outcome/forms.ts";
import { currentAction, startAction } from "../settle.ts";
import { beginOn, describe, reach, requireEnabled, requireNotInert } from "./reach.ts";

export function hasFocus(element: Element): boolean {
  const focused = focusedElement();
  return focused !== undefined && contains(element, focused);
}

function readyForKeys(focused: Element | undefined): FocusState {
  if (focused) aimAtFormOf(focused);
  const tainted = isInTaintedField(focused);
  const isField = focused && !tainted && (isTextControl(focused) || isEditor(focused));
  return { tainted, text: isField ? rawValue(focused) : undefined };
}

export function taintFocused(shownAs: string): void {
  const focused = focusedElement();
  if (focused) taint(focused, shownAs);
}

export function focusState(): FocusState {
  const focused = focusedElement();
  const control = lineage(focused).find(isTarget);
  if (control) noteActionOn(control);
  startAction();
  return { frameId: focused && frameIdOf(focused), ...readyForKeys(focused) };
}

/** Gives an element the focus, for real keys to follow. */
export function focusOn(id: number): FocusState {
  const element = beginOn(id);
  requireEnabled(element);
  requireNotInert(element);
  const { cover } = hitTest(element, isTarget);
  if (cover && !scrollsClearOf(cover, element)) reach(element);
  for (const candidate of [element, ...findAll(element, "input,textarea").filter(isRendered).slice(0, 1)]) {
    if (!hasFocus(element) || !document.hasFocus()) (candidate as HTMLElement).focus();
  }
  if (!hasFocus(element))
    throw new Refusal(`The ${describe(element)} cannot take the keyboard focus. Click it instead.`);
  return readyForKeys(focusedElement());
}

/** The clipboard and drag and drop would carry a secret to any other page. */
export function guardTaintedFields(): void {
  for (const type of ["copy", "cut", "dragstart"]) {
    window.addEventListener(type, (event) => isInTaintedField(focusedElement()) && event.preventDefault(), true);
  }
  // A page may show a secret as plain text, which a selection would carry by a drag or by the middle button.
  const stopSelectionDrag = (event: Event): void => {
    if (
      !event
        .composedPath()
        .slice(0, 1)
        .some((source) => source instanceof Element && !isTextControl(source))
    )
      event.preventDefault();
  };
  window.addEventListener("dragstart", stopSelectionDrag, true);
  let middleClickIn: number | undefined;
  const noteButton = ({ button }: PointerEvent): void => {
    middleClickIn = button === 1 ? currentAction() : undefined;
  };
  const stopMiddlePaste = (event: Event): void => {
    if (middleClickIn !== currentAction()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("pointerup", noteButton, true);
  window.addEventListener("paste", stopMiddlePaste, true);
}
