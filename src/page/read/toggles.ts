// Whether a control is on: by the browser's word, by ARIA's, or by how a page that uses neither draws it.
import type { CheckState } from "../contract.ts";
import { attribute, childrenOf, findInLightDom, matches, parentOf, tagOf } from "../dom.ts";

const ARIA_VALUES: Record<string, CheckState | undefined> = { true: true, false: false, mixed: "mixed" };
const MOST_PARTS = 6;

/** A class that is one of the words, or ends in one, such as "is-active" or "tab--active", and does not deny it. */
const classFor = (words: string): RegExp =>
  new RegExp(`(?:^|\\s)(?:[\\w-]*[_-])?(?<!\\b(?:un|not?|non|in|dropdown|menu|navbar)[_-])(?:${words})(?=\\s|$)`, "i");

const CHECKED = classFor("checked|check-square(?:-o|-fill)?|square-check|checkbox-marked|toggle-on");
const TOGGLE = classFor("checkbox|check-box|switch|toggle|radio|unchecked|square-o|checkbox-blank-outline|toggle-off");
const ON = classFor("on|active|selected|enabled");
const CURRENT = classFor("active|current");
const SELECTED = classFor("selected");

/** Its classes, and the data attributes that stand for classes in some libraries. */
function marksOf(element: Element): string {
  const flagged = /^(|true)$/.test(attribute(element, "data-checked") ?? "false") ? " checked" : "";
  return `${attribute(element, "class") ?? ""} ${attribute(element, "data-state") ?? ""}${flagged}`;
}

export const isRadio = (control: Element): boolean =>
  matches(control, 'input[type="radio"],[role="radio"],[role="menuitemradio"]');

/** The box may be the control itself, or a small part of it beside its words. */
function drawnCheckState(control: Element): boolean | undefined {
  if (matches(control, "input,textarea,select,[aria-haspopup],[aria-expanded]")) return;
  const inner = findInLightDom(control, "*");
  const hasOwnBox = inner.some((part) => matches(part, "input,[aria-checked]"));
  if (hasOwnBox) return;
  const marks = [control, ...(inner.length > MOST_PARTS ? [] : inner)].map(marksOf);
  if (marks.some((mark) => CHECKED.test(mark))) return true;
  const box = marks.findIndex((mark) => TOGGLE.test(mark));
  if (box < 0 && !matches(control, '[role="checkbox"],[role="switch"],[role="radio"]')) return;
  return ON.test(`${marks[0]} ${marks[box] ?? ""}`);
}

/** Undefined for a control that is neither on nor off. */
export function checkStateOf(control: Element): CheckState | undefined {
  if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type))
    // A page that cancels the click may keep the state in ARIA alone.
    return control.indeterminate && control.type === "checkbox"
      ? "mixed"
      : control.checked || control.ariaChecked === "true";
  const stated = attribute(control, "aria-checked") ?? attribute(control, "aria-pressed");
  return stated === null ? drawnCheckState(control) : ARIA_VALUES[stated];
}

/** Only among others that lack the mark does it single one out. */
function standsOut(item: Element, mark: RegExp): boolean {
  if (!mark.test(marksOf(item))) return false;
  const siblings = childrenOf(parentOf(item) ?? item);
  return Iterator.from(siblings).some((other) => tagOf(other) === tagOf(item) && !mark.test(marksOf(other)));
}

/** For a control that ARIA gives no state. A tab's class is often on the list item around its link. */
export function drawnStateOf(control: Element, role: string): string | undefined {
  if (role !== "link" && role !== "row" && drawnCheckState(control)) return "checked";
  const parent = parentOf(control);
  const isWrapped =
    parent && tagOf(parent) === "li" && attribute(parent, "class") !== null && childrenOf(parent)[0] === control;
  for (const item of isWrapped ? [control, parent] : [control]) {
    if (attribute(item, "class") === null && attribute(item, "data-state") === null) continue;
    if (standsOut(item, SELECTED)) return "selected";
    // In a list of options or commands, the active one is only where the pointer or the arrow keys are.
    if (role !== "option" && !role.startsWith("menuitem") && standsOut(item, CURRENT)) return "current";
  }
}
