// One piece of typing: what the fields held before, whether the text has arrived, and how to undo it.
import { quote } from "../../protocol/tree.ts";
import type { TypeRequest } from "../contract.ts";
import { isConnected } from "../dom.ts";
import { elementWithId } from "../elements.ts";
import { Refusal, reportError } from "../errors.ts";
import { isEditor, isPassword, isTextControl, rawValue, shownValue, taint, taintOf, untaint } from "../fields.ts";
import { currentAction, until, yieldToPage } from "../settle.ts";
import { editContextOf, faceOf } from "../widgets.ts";
import { isCodeEditor } from "./editors.ts";
import { setValue } from "./keystrokes.ts";
import { describe } from "./reach.ts";
import { essence, isAnotherNumber, keepsOldText, losesSigns } from "./typed-text.ts";

const ECHO_WAIT_MS = 500;

export interface Attempt {
  request: TypeRequest;
  action: number;
  field: HTMLElement;
  /** Every field that was typed in, with what it held before. */
  before: Map<HTMLElement, { value: string; shownAs: string | undefined }>;
  additions: MutationObserver;
  pageGrew: boolean;
  isUnconfirmed?: boolean;
  /** Of a rich-text editor. */
  restoreDraft?(): Promise<boolean>;
}

export const takesText = (element: Element): element is HTMLElement =>
  isTextControl(element) || isEditor(element) || editContextOf(element) !== undefined;

export function beginAttempt(request: TypeRequest, field: HTMLElement, isSplit: boolean): Attempt {
  const additions = new MutationObserver((records) => {
    const added = records
      .filter(({ target }) => !field.contains(target))
      .flatMap(({ addedNodes }) => [...addedNodes].map((node) => essence(node.textContent ?? "")));
    const start = essence(request.text.split(/[,;\s]/)[0] ?? "");
    attempt.pageGrew ||= added.some((text) => start !== "" && text.includes(start)) || (isSplit && added.length > 0);
  });
  const attempt: Attempt = { request, action: currentAction(), field, before: new Map(), additions, pageGrew: false };
  additions.observe(document, { childList: true, subtree: true });
  return attempt;
}

export function typeInto(attempt: Attempt, field: HTMLElement, insert: () => boolean): void {
  if (!attempt.before.has(field)) attempt.before.set(field, { value: heldBy(field), shownAs: taintOf(field) });
  isPassword(field);
  const isInserted = insert();
  if (attempt.request.secret) taint(field, attempt.request.secret.shownAs);
  if (!isInserted) throw undo(attempt, `The page moved the focus away from the ${describe(field)} during typing.`);
}

export function undo({ before, additions }: Attempt, reason: string): Refusal {
  additions.disconnect();
  for (const [field, { value, shownAs }] of before) {
    if (isTextControl(field) && field.value !== value) setValue(field, value);
    if (shownAs) taint(field, shownAs);
    else if (rawValue(field) === value) untaint(field);
  }
  return new Refusal(reason);
}

/** An editor that draws its own text keeps only the part around the caret in its edit context. */
export function heldBy(field: Element): string {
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

export async function hasArrived(attempt: Attempt): Promise<boolean> {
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
  if (attempt.pageGrew) return essence(text).endsWith(essence(held));
  // An unseen field that empties itself has passed the text on, to something that need not show it.
  const isPassedOn = held === "" && field instanceof HTMLTextAreaElement && faceOf(field) !== undefined;
  attempt.isUnconfirmed = isPassedOn;
  return isPassedOn;
}

export async function awaitEcho(field: Element, isEchoed: () => boolean): Promise<void> {
  if (!(await until(ECHO_WAIT_MS, () => isEchoed() || undefined)))
    reportError("unconfirmed", `The keys went to the ${describe(field)}, but no echo of them can be read.`);
}

export async function conclude(attempt: Attempt): Promise<void> {
  const { field, request } = attempt;
  if (!(await hasArrived(attempt))) {
    const held = request.secret || isPassword(field) ? "" : ` It made it ${quote(shownValue(field))}.`;
    const loss = (await attempt.restoreDraft?.()) === false ? " Its earlier content could not be put back." : "";
    throw undo(attempt, `The ${describe(field)} did not accept the text.${held}${loss}`);
  }
  if (attempt.isUnconfirmed) await awaitEcho(field, () => attempt.pageGrew);
  attempt.additions.disconnect();
  if (!request.secret && request.id !== undefined) untaint(field);
}

export async function confirm(attempt: Attempt): Promise<void> {
  // An editor may draw its text a frame later.
  await until(200, () => essence(heldBy(attempt.field)).includes(essence(attempt.request.text)) || undefined);
  await conclude(attempt);
}
