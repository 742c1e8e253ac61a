// Holds a model's steps to what the instruction says of the page's fields. A model leaves out a field that is right
// already, and a plan without it would be wrong the next time.
import { tellingWords } from "../../agent/clauses.ts";
import {
  isField,
  isNamedIn,
  isOn,
  isToggle,
  overlap,
  ownWords,
  statesValue,
  stateWantedOf,
} from "../../agent/demands.ts";
import type { Instruction } from "../../agent/instruction.ts";
import { variableNames } from "../../agent/variables.ts";
import type { Control, PageControls } from "../../element/controls.ts";
import { hasState } from "../../protocol/tree.ts";
import { digest } from "../../text/words.ts";
import { naturalAction } from "../candidates.ts";
import type { ModelStep } from "../model-steps.ts";

export const fieldKey = ({ role, name }: Control): string => `${role} ${name}`;

export const stateDigest = (control: Control): string =>
  digest(JSON.stringify([fieldKey(control), control.line.value ?? "", isOn(control)]));

/** A click on a box that is on already would turn it off. */
export function withWantedState(step: ModelStep, page: PageControls, instruction: Instruction): ModelStep {
  const isPlainClick = step.action === "click" && step.control && !step.count && !step.button && !step.modifiers;
  const checked = isPlainClick && step.control ? stateWantedOf(step.control, page, instruction) : undefined;
  return checked === undefined ? step : { ...step, checked };
}

/** The step that would have set the field to what it holds, if the instruction asks for just that. */
function stepFor(control: Control, page: PageControls, instruction: Instruction): ModelStep | undefined {
  if (isToggle(control)) {
    const checked = stateWantedOf(control, page, instruction);
    return checked === isOn(control) ? { action: "click", control, checked, ensures: true } : undefined;
  }
  const action = naturalAction(control.line);
  const isAsked = instruction.clauses.some(
    (clause) =>
      !clause.isNegated &&
      (clause.enters || clause.givesValue || action === "select" || isNamedIn(clause, control)) &&
      overlap(tellingWords(control.name), clause.words) &&
      statesValue(clause, control, instruction),
  );
  const isSettable = (action === "type" || action === "select") && page.lookAlikes(control).length === 1;
  return isAsked && isSettable ? { action, control, value: control.line.value, ensures: true } : undefined;
}

function isSpokenOf(control: Control, page: PageControls, instruction: Instruction): boolean {
  return instruction.clauses.some((clause) => {
    if (!isToggle(control)) return isNamedIn(clause, control) || statesValue(clause, control, instruction);
    const isChosen = isOn(control) && !control.isItem && overlap(ownWords(control), clause.topic);
    return isChosen || isNamedIn(clause, control) || stateWantedOf(control, page, instruction) !== undefined;
  });
}

export interface Completed {
  steps: ModelStep[];
  /** Fields that the instruction speaks of, where no step can be told that would set them. A replay needs them as they are. */
  given: Control[];
}

/** `handled` holds the `fieldKey` of each field that earlier steps saw to, and `entered` the variables that they used. */
export function withNamedFields(
  chosen: readonly ModelStep[],
  page: PageControls,
  instruction: Instruction,
  { handled, entered }: { handled: ReadonlySet<string>; entered: ReadonlySet<string> },
): Completed {
  const steps = [...chosen];
  const given: Control[] = [];
  const namesIn = (value = ""): string[] => variableNames(instruction.toTemplate(value));
  const used = new Set([...entered, ...chosen.flatMap(({ value }) => namesIn(value))]);
  for (const [place, control] of page.all.entries()) {
    if (!(isField(control) || isToggle(control)) || hasState(control.line, "disabled")) continue;
    const isEcho = namesIn(control.line.value).some((name) => used.has(name));
    if (isEcho || handled.has(fieldKey(control)) || chosen.some((step) => step.control === control)) continue;
    if (
      !isSpokenOf(control, page, instruction) &&
      !instruction.clauses.some(({ words }) => overlap(tellingWords(control.name), words))
    )
      continue;
    const step = chosen.length > 0 && !control.line.occluded ? stepFor(control, page, instruction) : undefined;
    // In the page's order, since one field may reset a later one, and before anything that sends the form.
    const next = steps.findIndex((other) => {
      const isEntry = other.control && other.action !== "press" && (isField(other.control) || isToggle(other.control));
      return !isEntry || page.all.indexOf(other.control as Control) > place;
    });
    if (step) steps.splice(next < 0 ? steps.length : next, 0, step);
    else if (isSpokenOf(control, page, instruction)) given.push(control);
  }
  return { steps, given };
}
