// Reads a checkbox, switch or radio button back after a click, which the page may cancel or undo.
import type { UnmovedControl } from "../../outcome/evidence.ts";
import { describe } from "../act/reach.ts";
import type { CheckState } from "../contract.ts";
import { closest, findAll, findInLightDom, isConnected, isRendered, lineage, matches, parentOf } from "../dom.ts";
import { isTarget } from "../elements.ts";
import { textPieces } from "../read/surroundings.ts";
import { checkStateOf, isRadio } from "../read/toggles.ts";

const TOGGLE =
  'input[type="checkbox"],input[type="radio"],[role="checkbox"],[role="switch"],[role="radio"],[role="menuitemcheckbox"]';
const STATED = "input,[aria-checked]";
const DIALOG =
  'dialog,[role="dialog"],[role="alertdialog"],[aria-modal="true"],[class*="modal" i],[class*="confirm" i]';

interface Pressed {
  control: Element;
  name: string;
  state: CheckState;
  /** A list may hand the same element to its next item. */
  subject: string[];
  dialogs: number;
}

let pressed: Pressed | undefined;
let presses = 0;

function stateOf(control: Element): CheckState | undefined {
  return matches(control, '[role="tab"][aria-selected]')
    ? matches(control, '[aria-selected="true"]')
    : checkStateOf(control);
}

const subjectOf = (control: Element): string[] =>
  textPieces([closest(control, 'tr,li,[role="row"]') ?? parentOf(control) ?? control], { chars: 1000 });
const countDialogs = (): number => findInLightDom(document.documentElement, DIALOG).filter(isRendered).length;

function notePress(event: PointerEvent | KeyboardEvent): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element) || (event instanceof KeyboardEvent ? event.key !== " " : event.button !== 0)) return;
  const hit = lineage(target).find((part) => isTarget(part) || matches(part, `${TOGGLE},label`));
  const control = hit instanceof HTMLLabelElement ? hit.control : hit;
  const state = control ? stateOf(control) : undefined;
  // A radio button, a tab or one of several pressed buttons is meant to stay on. A second press puts a checkbox back.
  const isMeantToStay = control && state === true && (isRadio(control) || !matches(control, TOGGLE));
  pressed = undefined;
  if (++presses > 1 || !control || state === undefined || isMeantToStay) return;
  pressed = { control, name: describe(control), state, subject: subjectOf(control), dialogs: countDialogs() };
}

export function watchToggles(): void {
  window.addEventListener("pointerdown", notePress, true);
  window.addEventListener("keydown", notePress, true);
}

export function forgetPress(): void {
  pressed = undefined;
  presses = 0;
}

/** The control, or the only like one that a re-render has left. */
function successorOf({ control, name }: Pressed): Element | undefined {
  if (isConnected(control)) return control;
  const [twin, another] = findAll(document.documentElement, TOGGLE).filter((other) => describe(other) === name);
  return another ? undefined : twin;
}

export function unmovedControl(hasLateTimer: boolean): UnmovedControl | undefined {
  const control = pressed && successorOf(pressed);
  if (!pressed || !control || stateOf(control) !== pressed.state || !isRendered(parentOf(control) ?? control)) return;
  const subject = subjectOf(control);
  if (describe(control) !== pressed.name || !pressed.subject.every((piece) => subject.includes(piece))) return;
  return {
    control: pressed.name,
    isOn: pressed.state === true,
    isGuessed: !matches(control, STATED),
    mayFollow: hasLateTimer || countDialogs() > pressed.dialogs,
  };
}
