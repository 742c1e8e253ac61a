// Typing, which succeeds only if the text is really in the field afterwards.
import { quote } from "../../protocol/tree.ts";
import type { TypeRequest, TypeResult } from "../contract.ts";
import { findAll, focusedElement, isConnected, isRendered, matches } from "../dom.ts";
import { elementWithId } from "../elements.ts";
import { Refusal, reportError } from "../errors.ts";
import { isEditor, isPassword, isTextControl, rawValue, shownValue, taint, taintOf, untaint } from "../fields.ts";
import { FORMATTED_INPUTS } from "../read/states.ts";
import { currentAction, nextPaint, sleep, startAction, until, yieldToPage } from "../settle.ts";
import { editContextOf, faceOf } from "../widgets.ts";
import { boxAfter, boxesFrom } from "./boxes.ts";
import {
  isCodeEditor,
  keepDraft,
  keyFieldBehind,
  pasteCode,
  readCode,
  replaceCode,
  terminalAround,
} from "./editors.ts";
import { hasFocus } from "./focus.ts";
import { setFormatted } from "./formatted-input.ts";
import { insertAtOnce, insertCharacter, pressKey, selectContent, setValue } from "./keystrokes.ts";
import { beginOn, describe, reach, requireEnabled, requireWritable } from "./reach.ts";
import { setSlider } from "./slider.ts";
import { essence, isAnotherNumber, keepsOldText, losesSigns } from "./typed-text.ts";

const SLOW_KEY_MS = 30;
const SLOW_TOTAL_MS = 12_000;
const FOCUS_WAIT_MS = 150;
const ECHO_WAIT_MS = 500;

interface Attempt {
  request: TypeRequest;
  action: number;
  field: HTMLElement;
  /** Every field that was typed in, with what it held before. */
  before: Map<HTMLElement, { value: string; shownAs: string | undefined }>;
  additions: MutationObserver;
  pageGrew: boolean;
  /** Of a rich-text editor. */
  restoreDraft?(): Promise<boolean>;
}

let awaitingRealInput: Attempt | undefined;

const takesText = (element: Element): element is HTMLElement =>
  isTextControl(element) || isEditor(element) || editContextOf(element) !== undefined;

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

function typeInto(attempt: Attempt, field: HTMLElement, insert: () => boolean): void {
  if (!attempt.before.has(field)) attempt.before.set(field, { value: heldBy(field), shownAs: taintOf(field) });
  isPassword(field);
  const isInserted = insert();
  if (attempt.request.secret) taint(field, attempt.request.secret.shownAs);
  if (!isInserted) throw undo(attempt, `The page moved the focus away from the ${describe(field)} during typing.`);
}

function undo({ before, additions }: Attempt, reason: string): Refusal {
  additions.disconnect();
  for (const [field, { value, shownAs }] of before) {
    if (isTextControl(field) && field.value !== value) setValue(field, value);
    if (shownAs) taint(field, shownAs);
    else if (rawValue(field) === value) untaint(field);
  }
  return new Refusal(reason);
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

/** An editor that draws its own text keeps only the part around the caret in its edit context. */
function heldBy(field: Element): string {
  const context = editContextOf(field);
  return context ? `${context.text}\n${(faceOf(field) ?? field).textContent}` : rawValue(field);
}

/** The field that a re-render put in the place of the one typed in, if any did. */
function successorOf({ id }: TypeRequest): Element | undefined {
  try {
    return id === undefined ? undefined : [elementWithId(id)].find(takesText);
  } catch {
    return undefined;
  }
}

async function hasArrived(attempt: Attempt): Promise<boolean> {
  const { request, before, field } = attempt;
  const { text } = request;
  await yieldToPage();
  const fields = [...before.keys()];
  if (!fields.every(isConnected)) {
    const successor = fields.length === 1 ? successorOf(request) : undefined;
    // Without one the page has moved on, as after a code that submits itself.
    return !successor || attempt.pageGrew || essence(heldBy(successor)).includes(essence(text));
  }
  const held = fields.map(heldBy).join("");
  const old = before.get(field)?.value ?? "";
  const replaces = request.id !== undefined;
  if (text === "") return !replaces || !/[\p{L}\p{N}]/u.test(held) || held !== old;
  if (replaces && (isAnotherNumber(text, held) || (keepsOldText(text, held, old) && held !== old))) return false;
  if (fields.length === 1 && isTextControl(field) && losesSigns(text, held) && !attempt.pageGrew) return false;
  // A long document shows only the lines around the caret.
  const shown = !isCodeEditor(field) ? text : (text.trimEnd().split("\n").at(-1) ?? "");
  const wanted = essence(shown);
  const isThere = wanted ? essence(held).includes(wanted) : held.includes(shown.trim());
  const isUnchanged = fields.every((part) => heldBy(part) === before.get(part)?.value);
  // A mask for digits adds its prefix or unit each time.
  const leeway = /\d/.test(text) ? 3 : 0;
  const wasThereAlready = replaces && (editContextOf(field) || essence(held).length - essence(text).length <= leeway);
  if (isThere && (!isUnchanged || wasThereAlready)) return true;
  // A tag input, a terminal or a code that submits itself takes the text out of the field again.
  return essence(text).endsWith(essence(held)) && attempt.pageGrew;
}

async function conclude(attempt: Attempt): Promise<void> {
  const { field, request } = attempt;
  if (!(await hasArrived(attempt))) {
    const held = request.secret || isPassword(field) ? "" : ` It made it ${quote(shownValue(field))}.`;
    const loss = (await attempt.restoreDraft?.()) === false ? " Its earlier content could not be put back." : "";
    throw undo(attempt, `The ${describe(field)} did not accept the text.${held}${loss}`);
  }
  attempt.additions.disconnect();
  if (!request.secret && request.id !== undefined) untaint(field);
}

async function confirm(attempt: Attempt): Promise<void> {
  // An editor may draw its text a frame later.
  await until(200, () => essence(heldBy(attempt.field)).includes(essence(attempt.request.text)) || undefined);
  await conclude(attempt);
}

/** False if the editor has no commands of its own, and so has to be typed in. */
async function typeCode(attempt: Attempt): Promise<boolean> {
  const { field, request } = attempt;
  const { text, secret } = request;
  const inserted = (): void => secret && taint(field, secret.shownAs);
  attempt.before.set(field, { value: heldBy(field), shownAs: taintOf(field) });
  if (request.id === undefined) {
    if (!pasteCode(field, text, false)) return false;
    inserted();
    return confirm(attempt).then(() => true);
  }
  const before = readCode(field);
  // The reading has scrolled it, and that must not pass for the arrival of the text.
  await nextPaint();
  await nextPaint();
  const held = before === text ? text : await replaceCode(field, text, inserted);
  if (held === false) return false;
  if (held === undefined) return confirm(attempt).then(() => true);
  attempt.additions.disconnect();
  if (held === text) return true;
  const made = held === before || secret || taintOf(field) !== undefined ? "" : ` It made it ${quote(held)}.`;
  if (held !== before) await replaceCode(field, before ?? "", () => {});
  throw new Refusal(`The ${describe(field)} did not accept the text.${made}`);
}

/** Keys that have gone to a program cannot be taken back, and a caller who heard of a failure would send them twice. */
async function typeIntoTerminal(field: HTMLElement, terminal: Element, { text, secret }: TypeRequest): Promise<void> {
  const screen = (): string => essence(terminal.textContent ?? "");
  const before = screen();
  for (const character of text.replace(/\r\n?/g, "\n")) {
    if (character === "\n") pressKey(field, "Enter");
    else if (!insertCharacter(field, character)) break;
  }
  if (secret) taint(field, secret.shownAs);
  if (text.trim() && !(await until(ECHO_WAIT_MS, () => screen() !== before || undefined)))
    reportError("unconfirmed", `The keys went to the ${describe(field)}, but no echo of them can be read.`);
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

  const additions = new MutationObserver((records) => {
    const added = records.flatMap(({ addedNodes }) => [...addedNodes].map((node) => essence(node.textContent ?? "")));
    const start = essence(request.text.split(/[,;\s]/)[0] ?? "");
    attempt.pageGrew ||=
      added.some((text) => start !== "" && text.includes(start)) || (boxes.length > 1 && added.length > 0);
  });
  const attempt: Attempt = { request, action: currentAction(), field, before: new Map(), additions, pageGrew: false };
  additions.observe(document, { childList: true, subtree: true });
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
      selectContent(field);
      insertAtOnce(field, "");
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
