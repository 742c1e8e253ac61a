// Edits the focused field through the browser's editing commands, with the events that typing would send.
import { focusedElement } from "../dom.ts";
import { isTextControl, rawValue } from "../fields.ts";
import { faceOf } from "../widgets.ts";

const BUBBLING = { bubbles: true, cancelable: true, composed: true };

/** The keys of a US keyboard that are neither letters nor digits: what each types, and its legacy number. */
const OTHER_KEYS: [code: string, keys: string[], keyCode: number][] = [
  ["Space", [" "], 32],
  ["Backspace", ["Backspace"], 8],
  ["", ["Process"], 229],
  ["Semicolon", [";", ":"], 186],
  ["Equal", ["=", "+"], 187],
  ["Comma", [",", "<"], 188],
  ["Minus", ["-", "_"], 189],
  ["Period", [".", ">"], 190],
  ["Slash", ["/", "?"], 191],
  ["Backquote", ["`", "~"], 192],
  ["BracketLeft", ["[", "{"], 219],
  ["Backslash", ["\\", "|"], 220],
  ["BracketRight", ["]", "}"], 221],
  ["Quote", ["'", '"'], 222],
];
const SHIFTED_DIGITS = [...")!@#$%^&*("];

function describeKey(key: string): KeyboardEventInit {
  if (/^[a-z]$/i.test(key))
    return { code: `Key${key.toUpperCase()}`, keyCode: key.toUpperCase().charCodeAt(0), shiftKey: key < "a" };
  const digit = /^\d$/.test(key) ? Number(key) : SHIFTED_DIGITS.indexOf(key);
  if (digit >= 0) return { code: `Digit${digit}`, keyCode: 48 + digit, shiftKey: key !== String(digit) };
  const [code = "", keys = [], keyCode = 0] = OTHER_KEYS.find(([, typed]) => typed.includes(key)) ?? [];
  return { code, keyCode, shiftKey: key === keys[1] };
}

function fireKey(field: Element, type: string, key: string): boolean {
  const charCode = type === "keypress" ? key.codePointAt(0) : undefined;
  const init = {
    ...BUBBLING,
    ...describeKey(key),
    ...(charCode && { charCode, keyCode: charCode }),
    key,
    view: window,
  };
  return field.dispatchEvent(new KeyboardEvent(type, init));
}

const KEY_CODES = {
  Backspace: 8,
  Enter: 13,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  a: 65,
  z: 90,
};

/** A key for a widget's own handlers, with no native effect. True if one of them took it. */
export function pressKey(element: Element, key: keyof typeof KEY_CODES, modifiers: EventModifierInit = {}): boolean {
  const init = {
    ...BUBBLING,
    ...modifiers,
    key,
    code: key.length === 1 ? `Key${key.toUpperCase()}` : key,
    keyCode: KEY_CODES[key],
    view: window,
  };
  const isTaken = !element.dispatchEvent(new KeyboardEvent("keydown", init));
  element.dispatchEvent(new KeyboardEvent("keyup", init));
  return isTaken;
}

export function selectContent(field: Element): void {
  if (isTextControl(field)) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** False if a handler took the focus away first, in which case nothing was inserted. */
function edit(field: Element, text: string): boolean {
  const inputType = text ? "insertText" : "deleteContentBackward";
  const isAllowed = field.dispatchEvent(new InputEvent("beforeinput", { ...BUBBLING, inputType, data: text || null }));
  if (!isAllowed) return true;
  // No script of the page can run between this check and the command.
  if (focusedElement() !== field) return false;
  if (text) document.execCommand("insertText", false, text);
  else if (rawValue(field)) document.execCommand("delete");
  return true;
}

/** What a browser calls the key when text comes whole from an input method. Widgets then read the field itself. */
const INPUT_METHOD = "Process";

/** As a key, white space would open a list or send a form. */
const keyFor = (character: string | undefined): string => (character?.trim() ? character : INPUT_METHOD);

/**
 * The whole text in one edit. Its first key going down and its last coming up wake widgets that listen for nothing
 * else. A page may show the keys that it hears, and a terminal's unseen field acts on them, so neither a secret nor
 * such a field gets any.
 */
export function insertAtOnce(field: Element, text: string, isSecret = false): boolean {
  const clears = text === "" && rawValue(field) !== "";
  const keys = isSecret || faceOf(field) ? [] : clears ? ["Backspace"] : [...text];
  fireKey(field, "keydown", keyFor(keys[0]));
  const isInserted = edit(field, text);
  fireKey(field, "keyup", keyFor(keys.at(-1)));
  return isInserted;
}

export function insertCharacter(field: Element, character: string): boolean {
  // A line break as a key would be Enter, which sends a message or a form.
  if (character === "\n") return insertAtOnce(field, character);
  const isAllowed = fireKey(field, "keydown", character) && fireKey(field, "keypress", character);
  const isInserted = !isAllowed || edit(field, character);
  fireKey(focusedElement() ?? field, "keyup", character);
  return isInserted;
}

/** An isolated world's setter bypasses a framework's record of the value, so the framework sees a change. */
export function setValue(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  field.value = value;
  announceChange(field);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
