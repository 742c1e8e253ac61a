// Typing, which succeeds only if the text is really in the field afterwards.
import type { TypeRequest, TypeResult } from "../contract.ts";
import { findAll, focusedElement, isConnected, isRendered, matches } from "../dom.ts";
import { Refusal } from "../errors.ts";
import { isEditor, isTextControl, rawValue } from "../fields.ts";
import { FORMATTED_INPUTS } from "../read/states.ts";
import { currentAction, sleep, startAction, until, yieldToPage } from "../settle.ts";
import { editContextOf, faceOf } from "../widgets.ts";
import { boxAfter, boxesFrom } from "./boxes.ts";
import { isCodeEditor, keepDraft, keyFieldBehind, terminalAround } from "./editors.ts";
import { hasFocus } from "./focus.ts";
import { setFormatted } from "./formatted-input.ts";
import { insertAtOnce, insertCharacter, selectContent, setValue } from "./keystrokes.ts";
import { beginOn, describe, reach, requireEnabled, requireWritable } from "./reach.ts";
import { setSlider } from "./slider.ts";
import { typeCode, typeIntoTerminal } from "./type-code.ts";
import {
  type Attempt,
  beginAttempt,
  conclude,
  confirm,
  hasArrived,
  takesText,
  typeInto,
  undo,
} from "./typing-attempt.ts";

const SLOW_KEY_MS = 30;
const SLOW_TOTAL_MS = 12_000;
const FOCUS_WAIT_MS = 150;

let awaitingRealInput: Attempt | undefined;

const isDrawnSlider = (element: Element): boolean =>
  matches(element, '[aria-valuenow]:is([role="slider"],[role="spinbutton"])') && !takesText(element);

function fieldFor(id: number | undefined): HTMLElement {
  if (id === undefined) {
    startAction();
    const focused = focusedElement();
    if (focused && takesText(focused)) return focused;
    throw new Refusal("No text field has the keyboard focus. Click one first, or use type with its ref.");
  }
  const element = beginOn(id);
  const [field, another] = takesText(element) ? [element] : findAll(element, "*").filter(takesText).filter(isRendered);
  if (field && !another) return field;
  if (isDrawnSlider(element)) return element as HTMLElement;
  const behind = !field && keyFieldBehind(element);
  if (behind) return behind;
  const advice = element instanceof HTMLSelectElement ? "Use select." : "Click it, or choose a text field.";
  throw new Refusal(`The ${describe(element)} does not take text. ${advice}`);
}

/** Login forms keep autofill out of a field in this way. Any other read-only field may open a picker on focus. */
function mayUnlockOnFocus(field: HTMLElement): boolean {
  if (!(field instanceof HTMLInputElement && field.readOnly)) return false;
  return matches(field, '[type="password"],[onfocus*="readonly" i],form:has([type="password"]) *');
}

function requireRoom(field: HTMLElement, boxes: HTMLInputElement[], { text, id }: TypeRequest): void {
  if (!isTextControl(field)) return;
  if (field.type === "number" && id !== undefined && Number.isNaN(Number(text))) {
    throw new Refusal(`The ${describe(field)} takes only a number, such as 12.5.`);
  }
  const room = (boxes.length > 1 ? boxes : [field]).reduce(
    (sum, { maxLength }) => sum + (maxLength < 0 ? Infinity : maxLength),
    0,
  );
  if (text.length > room) throw new Refusal(`The ${describe(field)} takes at most ${room} characters.`);
}

/** The session object checked these origins too. This check and the first insertion are one synchronous step. */
function requireOrigins({ secret }: TypeRequest): void {
  const { ancestorOrigins } = location;
  const topOrigin = ancestorOrigins[ancestorOrigins.length - 1] ?? self.origin;
  if (secret && (self.origin !== secret.origin || topOrigin !== secret.topOrigin))
    throw new Refusal("", "secret_not_allowed");
}

async function typeByCharacter(attempt: Attempt, boxes: HTMLInputElement[]): Promise<void> {
  const { text, slowly, id } = attempt.request;
  const characters = [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  let field = attempt.field;
  for (const [index, character] of characters.entries()) {
    const current = field;
    typeInto(attempt, current, () => insertCharacter(current, character));
    if (index === characters.length - 1) break;
    await (slowly
      ? sleep(Math.min(SLOW_KEY_MS, SLOW_TOTAL_MS / characters.length))
      : boxes.length > 1
        ? sleep(1)
        : yieldToPage());
    const isFull = isTextControl(current) && current.maxLength > 0 && current.value.length >= current.maxLength;
    const moved = await until(isFull ? FOCUS_WAIT_MS : 0, () =>
      focusedElement() === current ? undefined : focusedElement(),
    );
    const next = moved ?? (isFull ? boxAfter(current as HTMLInputElement, boxes) : undefined);
    if (!next && isFull && boxes.length > 1)
      throw undo(attempt, `The ${describe(current)} takes at most ${current.maxLength} characters.`);
    if (!next) continue;
    if (!boxes.includes(next as HTMLInputElement))
      throw undo(attempt, `The page moved the focus away from the ${describe(current)} during typing.`);
    field = next as HTMLElement;
    field.focus();
    if (id !== undefined || isFull) selectContent(field);
  }
}

export async function type(request: TypeRequest): Promise<TypeResult> {
  requireOrigins(request);
  const field = fieldFor(request.id);
  const replaces = request.id !== undefined;
  requireEnabled(field);
  if (replaces && mayUnlockOnFocus(field)) {
    reach(field);
    field.focus({ preventScroll: true });
  }
  requireWritable(field);
  const boxes = boxesFrom(field);
  requireRoom(field, boxes, request);
  // The text that an editor draws may have a ref of its own, and fills all of its face.
  if (replaces) reach((field instanceof HTMLTextAreaElement && faceOf(field)) || field);
  if (isDrawnSlider(field)) {
    if (request.secret) throw new Refusal(`The ${describe(field)} cannot hold a secret.`);
    await setSlider(field, request.text);
    return "typed";
  }
  if (field instanceof HTMLInputElement && FORMATTED_INPUTS[field.type]) {
    await setFormatted(field, request.text, request.secret?.shownAs);
    return "typed";
  }
  if (replaces) field.focus({ preventScroll: true });
  if (focusedElement() !== field)
    throw new Refusal(`The ${describe(field)} did not keep the keyboard focus, so nothing was typed.`);
  const terminal = terminalAround(field);
  if (terminal) return typeIntoTerminal(field, terminal, request).then(() => "typed");

  const attempt = beginAttempt(request, field, boxes.length > 1);
  if (isCodeEditor(field) && (await typeCode(attempt))) return "typed";
  if (isEditor(field)) attempt.restoreDraft = keepDraft(field);
  if (replaces && !editContextOf(field)) selectContent(field);

  // An editor keeps a model of its own, which only real input is sure to reach. Real input goes wherever the focus is
  // by the time that it arrives, so a secret never takes that way.
  if (!request.secret && (!isTextControl(field) || (request.realKeys && boxes.length < 2))) {
    typeInto(attempt, field, () => true);
    awaitingRealInput = attempt;
    return "real-input";
  }
  // Key by key, a page that echoes its field would show every beginning of a secret, none of which is redacted.
  const isSlow = request.slowly && !request.secret;
  if (request.text && (isSlow || boxes.length > 1)) await typeByCharacter(attempt, boxes);
  else {
    typeInto(attempt, field, () => insertAtOnce(field, request.text, request.secret !== undefined));
    // Some masks take only one keystroke at a time.
    if (replaces && request.text && !(await hasArrived(attempt)) && focusedElement() === field) {
      const left = rawValue(field);
      selectContent(field);
      insertAtOnce(field, "");
      // One that writes each key itself has taken the first, and may heed no deletion.
      if (isTextControl(field) && field.value === left) setValue(field, attempt.before.get(field)?.value ?? "");
      selectContent(field);
      await typeByCharacter(attempt, boxes);
    }
  }
  await conclude(attempt);
  return "typed";
}

/** Real keys go wherever the focus is, so those that come after the page has moved it away are swallowed. */
export function guardRealTyping(): void {
  const screen = (event: Event): void => {
    const attempt = awaitingRealInput;
    if (!attempt || attempt.action !== currentAction() || !event.isTrusted) return;
    if (!isConnected(attempt.field) || hasFocus(attempt.field)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const name of ["keydown", "keypress", "beforeinput"]) window.addEventListener(name, screen, true);
}

export async function confirmTyped(): Promise<void> {
  const attempt = awaitingRealInput;
  awaitingRealInput = undefined;
  if (attempt) await confirm(attempt);
}
