import type { Point } from "../contract.ts";
import { closest, contains, elementAt, focusedElement, isConnected, lineage, matches, rootOf } from "../dom.ts";
import { elementWithId, isTarget, noteActionOn } from "../elements.ts";
import { Refusal, reportError } from "../errors.ts";
import { isEditor, isTextControl } from "../fields.ts";
import { frameIdOf, intoFrame } from "../frames.ts";
import type { Hit } from "../hit-test.ts";
import { aimAtFormOf } from "../outcome/forms.ts";
import { startAction, watchChanges } from "../settle.ts";
import { dismissPopovers, fire, moveOnto } from "./pointer-events.ts";
import { beginOn, describe, isForScreenReaders, reach, requireEnabled } from "./reach.ts";

const FOCUSABLE = "a[href],button,input,select,textarea,summary,[tabindex]";

function moveFocus(pressed: Element): void {
  const focusable = lineage(pressed).find((element) => matches(element, FOCUSABLE) || isEditor(element));
  if (focusable) (focusable as HTMLElement).focus({ preventScroll: true });
  else (focusedElement() as HTMLElement | undefined)?.blur();
}

function afterRedraw(target: Element, findAgain: () => Element): Element {
  try {
    return findAgain();
  } catch (error) {
    if (isConnected(target)) throw error;
    // A list of suggestions acts on the press and then goes, so this is not certain to be a failure.
    reportError("no_effect", "The element left the page as it was pressed, before the click. Check the result.");
    return target;
  }
}

/** The events of a real click, in their order. `findAgain` gives what stands for the target now, or refuses. */
export function clickOn(hit: Hit, aimedAt: Element = hit.element, findAgain?: () => Element): void {
  let { element } = hit;
  let target = aimedAt;
  aimAtFormOf(aimedAt);
  dismissPopovers(element);
  moveOnto(element, hit);
  // Hovering may redraw a control's inside, or the control itself.
  if (!isConnected(element)) element = target;
  if (!isConnected(element))
    throw new Refusal("The page replaced the element as the pointer reached it. Observe again.", "element_not_found");
  const sendsMouseEvents = fire(element, "pointerdown", hit, 1);
  if (sendsMouseEvents && fire(element, "mousedown", hit, 1)) {
    const left = focusedElement();
    const mayBeRedrawn = findAgain && left && isTextControl(left) && !contains(target, left) && isConnected(target);
    const stopWatching = mayBeRedrawn ? watchChanges() : undefined;
    moveFocus(element);
    // Leaving a field commits it, and a page may redraw or re-sort its rows at once.
    if (stopWatching?.() && findAgain) {
      target = afterRedraw(target, findAgain);
      if (!contains(target, element)) element = target;
    }
  }
  if (!isConnected(element)) element = target;
  fire(element, "pointerup", hit);
  if (sendsMouseEvents) fire(element, "mouseup", hit);
  // A widget that acts on the press, such as an option of a list that then closes, gets no click from a person either.
  if (isConnected(element)) fire(element, "click", hit);
}

/** Where real input has to aim. */
export function aim({ id, enabled }: { id: number; enabled: boolean }): Point {
  const element = beginOn(id);
  if (enabled) requireEnabled(element);
  const { x, y } = reach(element);
  return { x, y };
}

export function click(id: number): void {
  const element = beginOn(id);
  requireEnabled(element);
  clickOn(isForScreenReaders(element) ? { x: 0, y: 0, element } : reach(element), element, () => elementWithId(id));
}

export function elementAtPoint(point: Point): Element {
  const element = elementAt(point.x, point.y);
  if (element) return element;
  throw new Refusal(`There is nothing at that point: the viewport is ${innerWidth} by ${innerHeight} pixels.`);
}

/** The browser draws a list or a calendar over the page, but passes a click on it to whatever lies underneath. */
function refuseUnderPopup(): void {
  const focused = focusedElement();
  const hasPopup = focused instanceof HTMLSelectElement || focused instanceof HTMLInputElement;
  if (!hasPopup || !CSS.supports("selector(:open)") || !matches(focused, ":open")) return;
  if (getComputedStyle(focused).appearance === "base-select") return;
  focused.blur();
  focused.focus({ preventScroll: true });
  throw new Refusal(
    `The browser's own popup of the ${describe(focused)} was open, and a click cannot reach it. It is closed now. Set the value with select, type or the keys.`,
  );
}

/** Says where the point lies if it is inside a child frame. */
export function frameAt(point: Point): { frameId: string; point: Point } | undefined {
  refuseUnderPopup();
  const element = elementAtPoint(point);
  const frameId = frameIdOf(element);
  startAction();
  if (frameId) return { frameId, point: intoFrame(element, point) };
  requireEnabled(closest(element, FOCUSABLE) ?? element);
  const control = lineage(element).find(isTarget);
  if (control) noteActionOn(control);
}

export function clickAt(point: Point): void {
  const element = elementAtPoint(point);
  clickOn({ ...point, element });
  // A real click also puts the caret where it landed.
  const focused = focusedElement();
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
    if (focused === element) getSelection()?.modify("move", "forward", "documentboundary");
  } else if (focused && isEditor(focused) && rootOf(focused) === document) {
    const caret = document.caretPositionFromPoint(point.x, point.y);
    if (caret && focused.contains(caret.offsetNode)) getSelection()?.collapse(caret.offsetNode, caret.offset);
  }
}
