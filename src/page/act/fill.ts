// What `fill` needs to know of a form's fields, beside the actions that set each of them.
import type { FieldKind } from "../contract.ts";
import { attribute, closest, focusedElement, isConnected, isRendered, matches, tagOf } from "../dom.ts";
import { elementWithId } from "../elements.ts";
import { Refusal } from "../errors.ts";
import { isEditor, isTextControl, rawValue } from "../fields.ts";
import { roleOf } from "../read/roles.ts";
import { checkStateOf } from "../read/toggles.ts";
import { startAction, until } from "../settle.ts";
import { latest } from "./check.ts";
import { describe, requireEnabled } from "./reach.ts";

const LEAVING_MS = 250;
const DEFAULT_BUTTON = ':is(button,[type="submit"],[type="image"]):default';

interface Noted {
  field: Element;
  kind: FieldKind;
  before: string;
  after?: string;
}

const noted = new Map<number, Noted>();
let current: Noted | undefined;

function kindOf(field: Element): FieldKind {
  if (checkStateOf(field) !== undefined) return "toggle";
  const role = roleOf(field, tagOf(field)) ?? "";
  const hasOptions =
    /^(combobox|listbox|radiogroup)$/.test(role) || matches(field, '[aria-haspopup="listbox"],[role="combobox"] input');
  if (!hasOptions)
    return isTextControl(field) || (attribute(field, "aria-haspopup") ?? "false") === "false" ? "text" : "list";
  if (!isTextControl(field)) return isEditor(field) ? "text" : "list";
  if (matches(field, '[list],[aria-haspopup="dialog"]')) return "text";
  return field.readOnly ? "list" : "text-or-list";
}

/** Empty for a drawn list, which has no value that could be read in the same way for all. */
function heldBy({ field, kind }: Pick<Noted, "field" | "kind">): string {
  if (kind === "toggle") return String(checkStateOf(field));
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ value }) => value).join("\n");
  return kind === "text" ? rawValue(field) : "";
}

export function endField(): void {
  if (current) current.after = heldBy(current);
  current = undefined;
}

export function beginField(id: number): FieldKind {
  endField();
  const field = elementWithId(id);
  const kind = kindOf(field);
  current = { field, kind, before: heldBy({ field, kind }) };
  noted.set(id, current);
  return kind;
}

/** A page may tidy what was typed. Only a field that is empty again, or as it was, has lost it. */
export function isUndone(id: number): boolean {
  const record = noted.get(id);
  const field = record && latest(id, record.field);
  if (record?.after === undefined || !field || !isConnected(field)) return false;
  const now = heldBy({ field, kind: record.kind });
  const plain = (text: string): string =>
    text
      .replace(/[^\p{L}\p{N}]/gu, "")
      .replace(/^0+|0+$/g, "")
      .toLowerCase();
  return now !== record.after && (now === "" || (now === record.before && plain(now) !== plain(record.after)));
}

export async function keepsTextWhenLeft(id: number): Promise<boolean> {
  const field = elementWithId(id);
  const typed = rawValue(field);
  (field as HTMLElement).blur();
  return !(await until(LEAVING_MS, () => rawValue(field) !== typed || undefined));
}

/** Puts the focus where Enter sends the form: on its default button, or else in the last one-line field. */
export async function focusSubmitter(ids: number[]): Promise<void> {
  const fields = ids.map((id) => elementWithId(id));
  startAction();
  const form = fields.map((field) => (field as HTMLInputElement).form ?? closest(field, "form")).findLast(Boolean);
  const button =
    form instanceof HTMLFormElement
      ? [...Reflect.get(HTMLFormElement.prototype, "elements", form)].find((part) => matches(part, DEFAULT_BUTTON))
      : undefined;
  const line = fields.findLast((field) => field instanceof HTMLInputElement && isTextControl(field));
  const submitter = (button && isRendered(button) ? button : line) as HTMLElement | undefined;
  if (!submitter)
    throw new Refusal("The fields have no submit button, and none of them takes Enter. Click their button.");
  if (submitter === button) {
    // A form may enable its button only when the last field is left.
    (focusedElement() as HTMLElement | undefined)?.blur();
    await until(LEAVING_MS, () => !matches(submitter, ":disabled") || undefined);
  }
  requireEnabled(submitter);
  submitter.focus();
  if (focusedElement() !== submitter) throw new Refusal(`The ${describe(submitter)} cannot take the keyboard focus.`);
}
