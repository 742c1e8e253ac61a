// Follows the form that an action works on, in this document and into the next.
import type { AimedForm, FormState, InvalidField } from "../../outcome/evidence.ts";
import { describe } from "../act/reach.ts";
import {
  attribute,
  closest,
  contains,
  findInLightDom,
  focusedElement,
  isConnected,
  isRendered,
  lineage,
  matches,
  parentOf,
  referenced,
  rootOf,
} from "../dom.ts";
import { reportError } from "../errors.ts";
import { isPassword, isTextControl, taintOf } from "../fields.ts";
import { visibleText } from "../read/names.ts";

const FIELD =
  'input:not([type="hidden"],[type="submit"],[type="button"],[type="image"]),select,textarea,[contenteditable="true"]';
const MARKED_INVALID = '[aria-invalid="true"],:is(input,select,textarea):is(.is-invalid,.input-validation-error)';
const BUTTON = 'button,input:is([type="submit"],[type="image"],[type="button"]),[role="button"]';
/** How far a button may stand from the fields that it sends, where no form element holds them. */
const GROUP_DEPTH = 5;
const MOST_FORMS = 20;
const MOST_INVALID = 10;

interface Aim extends AimedForm {
  element: Element;
  shownFields: number;
  filledFields: number;
  invalidBefore: Set<string>;
  /** Fields that failed a check by the browser, or by a script that asked the browser. */
  failedChecks: Map<Element, string>;
  isSubmitted: boolean;
  unsent?: string;
}

let aim: Aim | undefined;
let lastEdited: WeakRef<Element> | undefined;
/** The task in which the browser would check the form. Pages also check their fields at other times. */
let isTrying = false;

const fieldsOf = (form: Element): Element[] => findInLightDom(form, FIELD);
const isFilled = (field: Element): boolean => isTextControl(field) && field.value !== "";

/** A hash of its fields' names, since its address and its hidden fields often change from one load to the next. */
function keyOf(form: Element): string {
  const names = fieldsOf(form).map((field) => attribute(field, "name") ?? field.localName);
  const distinct = [...new Set(names.map((name) => name.replace(/\d+/g, "")))].sort().join();
  return [...distinct].reduce((hash, character) => (hash * 31 + character.charCodeAt(0)) | 0, 0).toString(36);
}

function invalidFields(form: Element): InvalidField[] {
  const marked = findInLightDom(form, MARKED_INVALID).filter((field) => isRendered(parentOf(field) ?? field));
  return marked.slice(0, MOST_INVALID).map((field) => {
    const errors = referenced(field, "aria-errormessage");
    const notes = (errors.length > 0 ? errors : referenced(field, "aria-describedby")).filter(isRendered);
    const said = notes
      .filter((note) => errors.length > 0 || !/help|hint/i.test(note.id + note.className))
      .map(visibleText);
    const text = said.join(" ").trim();
    return {
      field: describe(field),
      text: text.length < 2000 ? text : "",
      isEmpty: isTextControl(field) && !isFilled(field),
    };
  });
}

function groupOf(control: Element): Element | undefined {
  const { form } = control as HTMLInputElement;
  const declared = form instanceof HTMLFormElement ? form : closest(control, 'form,[role="form"]');
  const edited = lastEdited?.deref();
  if (declared || !edited) return declared;
  return lineage(parentOf(control))
    .take(GROUP_DEPTH)
    .find((ancestor) => contains(ancestor, edited));
}

/** Notes how the control's form stands before the control is worked. */
export function aimAtFormOf(control: Element): void {
  const element = groupOf(control);
  if (!element || aim?.element === element) return;
  // A form's events do not leave its shadow root.
  if (rootOf(element) !== document) watchChecks(rootOf(element));
  const fields = fieldsOf(element);
  aim = {
    element,
    key: keyOf(element),
    by: "field",
    asksPassword: fields.some(isPassword),
    shownFields: fields.filter(isRendered).length,
    filledFields: fields.filter(isFilled).length,
    invalidBefore: new Set(invalidFields(element).map(({ field }) => field)),
    failedChecks: new Map(),
    isSubmitted: false,
  };
}

function noteTry(event: Event): void {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  const isKey = event instanceof KeyboardEvent;
  const control =
    closest(target, BUTTON) ?? (isKey && event.key === "Enter" && matches(target, "input") ? target : undefined);
  if (
    !control ||
    (isKey && event.key !== "Enter") ||
    matches(control, '[aria-haspopup],[aria-expanded],[type="reset"]')
  )
    return;
  aimAtFormOf(control);
  if (!aim) return;
  const { type, form } = control as HTMLButtonElement;
  // A button is a submit button by default, whatever its author meant it for.
  const isDeclared = /^(submit|image)$/.test(type) && attribute(control, "type") !== null;
  const isOnlyButton = findInLightDom(aim.element, BUTTON).every((button) => button === control);
  if (aim.by !== "submit")
    aim.by = form && matches(control, BUTTON) && (isDeclared || isOnlyButton) ? "submit" : "button";
  isTrying = true;
  setTimeout(() => {
    isTrying = false;
  });
}

function noteInvalid({ target }: Event): void {
  const field = target as HTMLInputElement;
  if (!aim || !isTrying || !contains(aim.element, field.form ?? field) || !field.validity) return;
  // The browser's own message may quote the value.
  const isHidden = isPassword(field) || taintOf(field) !== undefined;
  const reason = field.validity.valueMissing
    ? "is required"
    : isHidden
      ? "is not valid"
      : `is not valid: ${field.validationMessage}`;
  aim.failedChecks.set(field, `The ${describe(field)} ${reason}`);
  if (!aim.isSubmitted && aim.by === "submit") refuse(aim);
}

/** The browser only draws a bubble when it refuses a form, and no tree would show that. */
function refuse(refused: Aim): void {
  for (const message of refused.failedChecks.values()) {
    reportError("validation", message);
    refused.unsent ??= message;
  }
  refused.failedChecks.clear();
}

function noteSubmit({ target }: Event): void {
  if (!aim || aim.element !== target) return;
  Object.assign(aim, { by: "submit", isSubmitted: true, unsent: undefined });
  aim.failedChecks.clear();
}

function watchChecks(root: EventTarget): void {
  root.addEventListener("invalid", noteInvalid, true);
  root.addEventListener("submit", noteSubmit, true);
}

export function watchForms(): void {
  for (const type of ["pointerdown", "click", "keydown", "keypress"]) window.addEventListener(type, noteTry, true);
  window.addEventListener(
    "input",
    (event) => {
      const [field] = event.composedPath();
      if (field instanceof Element && !matches(field, '[type="checkbox"],[type="radio"]'))
        lastEdited = new WeakRef(field);
    },
    true,
  );
  watchChecks(window);
}

export function forgetAim(): void {
  aim = undefined;
}

export function aimedForm(): AimedForm | undefined {
  return aim && { key: aim.key, by: aim.by, asksPassword: aim.asksPassword };
}

/** The aimed form, or the one that was drawn in its place. */
export function aimedElement(): Element | undefined {
  if (!aim || isConnected(aim.element)) return aim?.element;
  const [twin, another] = [...document.forms].filter((form) => keyOf(form) === aim?.key);
  return another ? undefined : twin;
}

export function reviewAimedForm(): { forms: FormState[]; unsent?: string } {
  const element = aimedElement();
  if (!aim || !element || aim.by === "field") return { forms: [] };
  const { key, invalidBefore, failedChecks, shownFields, filledFields } = aim;
  // The browser takes the focus to the field that it complains of.
  if (!aim.isSubmitted && failedChecks.has(focusedElement() as Element)) refuse(aim);
  const fields = fieldsOf(element);
  const marked = invalidFields(element).map((invalid) => ({ ...invalid, isOld: invalidBefore.has(invalid.field) }));
  const checked = aim.isSubmitted
    ? [...failedChecks].map(([field, text]) => ({ field: describe(field), text, isEmpty: false }))
    : [];
  const shown = fields.filter(isRendered).length;
  const isEmptied = filledFields > 0 && !fields.some(isFilled) && !aim.asksPassword;
  const isKept =
    !isEmptied &&
    (aim.by === "submit" ? shown >= shownFields && (shown > 0 || isRendered(element)) : shown === shownFields);
  return { forms: [{ key, invalid: [...marked, ...checked], isKept }], unsent: aim.unsent };
}

/** Of a page that has just been loaded. */
export function listForms(): FormState[] {
  const forms = [...document.forms].slice(0, MOST_FORMS);
  return forms.map((form) => ({ key: keyOf(form), invalid: invalidFields(form), isKept: true }));
}
