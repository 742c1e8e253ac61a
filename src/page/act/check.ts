// The state of the checkbox, switch or radio button that `check` is working.
import type { CheckReport, CheckState } from "../contract.ts";
import { isConnected } from "../dom.ts";
import { elementWithId } from "../elements.ts";
import { Refusal } from "../errors.ts";
import { checkStateOf, isRadio } from "../read/toggles.ts";
import { beginOn, describe } from "./reach.ts";

let worked: { id: number; control: Element } | undefined;

export function beginCheck({ id, checked }: { id: number; checked: boolean }): CheckState {
  const control = beginOn(id);
  const state = checkStateOf(control);
  if (state === undefined)
    throw new Refusal(`The ${describe(control)} is not a checkbox, a switch or a radio button. Click it instead.`);
  if (state && !checked && isRadio(control))
    throw new Refusal(`The ${describe(control)} goes off only when another of its group is turned on.`);
  worked = { id, control };
  return state;
}

/** A re-render may have replaced the control. */
export function latest(id: number, known: Element): Element {
  try {
    return isConnected(known) ? known : elementWithId(id);
  } catch {
    return known;
  }
}

/** Undefined if the click took it off the page, as with a task that is ticked off. */
export function checkState(): CheckReport | undefined {
  const control = worked && latest(worked.id, worked.control);
  if (!control || !isConnected(control)) return;
  return { state: checkStateOf(control) ?? false, control: describe(control) };
}
