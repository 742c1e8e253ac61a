// Editors keep a model of their own, and draw only a part of it. Their clipboard and undo commands work on the model.
import { attribute, contains, findInLightDom, lineage, matches } from "../dom.ts";
import { isEditor, isTextControl } from "../fields.ts";
import { nextPaint, until, yieldToPage } from "../settle.ts";
import { editContextOf, faceOf } from "../widgets.ts";
import { pressKey, selectContent } from "./keystrokes.ts";

const MODEL_WAIT_MS = 1500;
const UNDO_WAIT_MS = 100;
const DRAWING_DEPTH = 7;
const TERMINAL_DEPTH = 4;
const TERMINAL = /(?<![a-z])([xh]?term|terminal|tty)(?![a-z])/i;
const MOST_UNDOS = 3;

const command = (): EventModifierInit => (/Mac/.test(navigator.userAgent) ? { metaKey: true } : { ctrlKey: true });
const withPlainBreaks = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Whatever is typed into one goes to a program, which may or may not echo it. */
export function terminalAround(field: Element): Element | undefined {
  const face = field instanceof HTMLTextAreaElement ? faceOf(field) : undefined;
  const isNamed = (part: Element): boolean =>
    TERMINAL.test(["class", "id", "aria-label"].map((name) => attribute(part, name)).join(" "));
  return face && lineage(field).take(TERMINAL_DEPTH).some(isNamed) ? face : undefined;
}

/** It indents and closes brackets as keys arrive, but takes pasted text as it is. */
export function isCodeEditor(field: Element): boolean {
  if (editContextOf(field)) return true;
  if (field instanceof HTMLTextAreaElement) return faceOf(field) !== undefined && !terminalAround(field);
  return isEditor(field) && !field.spellcheck && /monospace/.test(getComputedStyle(field).fontFamily);
}

/** The unseen field that takes the keys of the editor or terminal in which this element is drawn. */
export function keyFieldBehind(element: Element): HTMLElement | undefined {
  const fields = lineage(element)
    .take(DRAWING_DEPTH)
    .flatMap((part) => findInLightDom(part, "textarea"));
  return fields.find((field) => contains(faceOf(field) ?? field, element)) as HTMLElement | undefined;
}

/** True if the editor took the event. */
function sendClipboard(field: Element, type: "copy" | "paste", clipboardData: DataTransfer): boolean {
  return !field.dispatchEvent(
    new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true, clipboardData }),
  );
}

function paste(field: Element, formats: Record<string, string>): boolean {
  const data = new DataTransfer();
  for (const [type, content] of Object.entries(formats)) data.setData(type, content);
  return sendClipboard(field, "paste", data);
}

const selectAll = (field: Element): boolean => pressKey(field, "a", command());

/** False if the field has no commands of its own, and so is as it was. */
export function pasteCode(field: Element, text: string, replaces: boolean): boolean {
  if (replaces && !selectAll(field)) return false;
  return text === "" ? !replaces || pressKey(field, "Backspace") : paste(field, { "text/plain": text });
}

/** The whole of a code editor's model, with the caret left at its end. Undefined if the editor does not tell. */
export function readCode(field: Element): string | undefined {
  if (!selectAll(field)) return;
  const data = new DataTransfer();
  sendClipboard(field, "copy", data);
  // An older editor puts the text into its hidden field, for the browser to copy from there.
  const selected =
    isTextControl(field) && field.selectionEnd === field.value.length && field.selectionStart === 0 ? field.value : "";
  const text = data.types.includes("text/plain") ? data.getData("text/plain") : selected || undefined;
  pressKey(field, "ArrowRight");
  return text === undefined ? undefined : withPlainBreaks(text);
}

/** Replaces a code editor's text. Gives what it holds then, or undefined if it does not tell. */
export async function replaceCode(
  field: Element,
  text: string,
  inserted: () => void,
): Promise<string | undefined | false> {
  const drawn = (): string => (faceOf(field) ?? field).textContent;
  const before = drawn();
  if (!pasteCode(field, text, true)) return false;
  inserted();
  // An editor may finish a paste later, and give it up if the selection moves first, as it does for a reading.
  await until(MODEL_WAIT_MS, () => drawn() !== before || undefined);
  const held = readCode(field);
  // With nothing to select, an editor copies nothing, or its one empty line.
  return held === withPlainBreaks(text) || (text === "" && !held?.trim()) ? text : held;
}

/** Notes what a rich-text editor holds, formatting included. The result puts it back, and says whether it could. */
export function keepDraft(field: HTMLElement): () => Promise<boolean> {
  const html = field.innerHTML;
  const copy = field.cloneNode(true);
  const bare = (markup: string): string => markup.replace(/ (data-[\w-]*key|class|dir)="[^"]*"/g, "");
  const isBack = async (): Promise<boolean> =>
    (await until(UNDO_WAIT_MS, () => bare(field.innerHTML) === bare(html) || undefined)) ?? false;
  return async () => {
    if (!matches(field, ":focus")) field.focus({ preventScroll: true });
    for (let undos = 0; undos < MOST_UNDOS; undos++) {
      if (bare(field.innerHTML) === bare(html)) return true;
      const shown = field.innerHTML;
      if (!pressKey(field, "z", command())) break;
      if (await isBack()) return true;
      if (field.innerHTML === shown) break;
    }
    // Its history may be missing, or may have joined this edit to an earlier one.
    selectContent(field);
    await nextPaint();
    if (paste(field, { "text/html": html, "text/plain": copy.textContent ?? "" }) && (await isBack())) return true;
    field.replaceChildren(...copy.childNodes);
    field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "historyUndo" }));
    await yieldToPage();
    return isBack();
  };
}
