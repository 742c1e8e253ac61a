// The changes that a person can see although no node of the document has changed.
import { closest, focusedElement, isRendered, matches, parentOf } from "../dom.ts";
import { isTextControl } from "../fields.ts";
import { knownRoots } from "../settle.ts";

const EVENTS = "input change reset scroll toggle close play pause seeking volumechange fullscreenchange copy".split(
  " ",
);
const MOST_FIELDS = 500;
const MOST_NEIGHBOURS = 100;

let before: { target: Element; look: string } | undefined;
let hasFired = false;

/** Values that a script sets, the caret, and whatever a style sheet shows while a control has the focus. */
function lookAround(target: Element): string {
  const fields = [document, ...knownRoots]
    .values()
    .flatMap((root) => root.querySelectorAll<HTMLInputElement>("input,select,textarea"));
  const neighbours = Element.prototype.getElementsByTagName.call(parentOf(target) ?? target, "*");
  const selection = getSelection();
  return JSON.stringify([
    fields
      .take(MOST_FIELDS)
      .map(({ value, checked }) => [value, checked])
      .toArray(),
    Iterator.from(neighbours).take(MOST_NEIGHBOURS).filter(isRendered).toArray().length,
    isTextControl(target)
      ? [target.selectionStart, target.selectionEnd]
      : matches(target, ":read-write") && selection?.focusOffset,
    selection?.type === "Range" && [selection.anchorOffset, selection.focusOffset],
    location.href,
  ]);
}

function noteInput(event: Event): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  before ??= { target, look: lookAround(target) };
  // A click into a field has done its work, even if the field had the focus already.
  hasFired ||=
    event.type === "pointerdown" && closest(target, 'select,label,:read-write,input[type="radio"]') !== undefined;
}

export function watchQuietChanges(): void {
  const noteEvent = (): void => {
    hasFired = true;
  };
  for (const type of EVENTS) window.addEventListener(type, noteEvent, true);
  for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, noteInput, true);
}

export function forgetQuietChanges(): void {
  before = undefined;
  hasFired = false;
}

export function mayHaveChangedQuietly(): boolean {
  // What is drawn on a canvas cannot be known.
  if (hasFired || document.querySelector("canvas")) return true;
  if (!before) return false;
  const { target, look } = before;
  const focused = focusedElement();
  const hasFocusMoved = focused && focused !== document.body && !focused.contains(target);
  return hasFocusMoved || lookAround(target) !== look;
}
