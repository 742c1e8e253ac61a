// Typing into a code editor or a terminal, neither of which keeps the text in its field.
import { quote } from "../../protocol/tree.ts";
import type { TypeRequest } from "../contract.ts";
import { Refusal } from "../errors.ts";
import { taint, taintOf } from "../fields.ts";
import { nextPaint } from "../settle.ts";
import { pasteCode, readCode, replaceCode } from "./editors.ts";
import { insertCharacter, pressKey } from "./keystrokes.ts";
import { describe } from "./reach.ts";
import { essence } from "./typed-text.ts";
import { type Attempt, awaitEcho, confirm, heldBy } from "./typing-attempt.ts";

/** False if the editor has no commands of its own, and so has to be typed in. */
export async function typeCode(attempt: Attempt): Promise<boolean> {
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
export async function typeIntoTerminal(
  field: HTMLElement,
  terminal: Element,
  { text, secret }: TypeRequest,
): Promise<void> {
  const screen = (): string => essence(terminal.textContent ?? "");
  const before = screen();
  for (const character of text.replace(/\r\n?/g, "\n")) {
    if (character === "\n") pressKey(field, "Enter");
    else if (!insertCharacter(field, character)) break;
  }
  if (secret) taint(field, secret.shownAs);
  if (text.trim()) await awaitEcho(field, () => screen() !== before);
}
