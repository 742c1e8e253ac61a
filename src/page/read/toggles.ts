// Whether a control is on: by the browser's word, by ARIA's, or by how a page that uses neither draws it.
import type { CheckState } from "../contract.ts";
import { attribute, matches } from "../dom.ts";

const ARIA_VALUES: Record<string, CheckState | undefined> = { true: true, false: false, mixed: "mixed" };

export const isRadio = (control: Element): boolean =>
  matches(control, 'input[type="radio"],[role="radio"],[role="menuitemradio"]');

/** Undefined for a control that is neither on nor off. */
export function checkStateOf(control: Element): CheckState | undefined {
  if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type))
    return control.indeterminate && control.type === "checkbox" ? "mixed" : control.checked;
  const stated = attribute(control, "aria-checked") ?? attribute(control, "aria-pressed");
  return ARIA_VALUES[stated ?? ""];
}
