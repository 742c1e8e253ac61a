// A slider or a spin button that a script draws has no value to set, only arrow keys.
import { attribute } from "../dom.ts";
import { Refusal } from "../errors.ts";
import { until, yieldToPage } from "../settle.ts";
import { pressKey } from "./keystrokes.ts";
import { describe } from "./reach.ts";

const LONGEST_WAIT_MS = 10_000;
const STEP_WAIT_MS = 200;

const numberIn = (slider: Element, name: string): number => Number.parseFloat(attribute(slider, name) ?? "");

/** Steps until the value is reached or passed, or stops changing. */
async function stepTo(slider: Element, goal: number): Promise<boolean> {
  const value = (): number => numberIn(slider, "aria-valuenow");
  const isRising = goal > value();
  const endsAt = performance.now() + LONGEST_WAIT_MS;
  while ((isRising ? value() < goal : value() > goal) && performance.now() < endsAt) {
    const before = value();
    pressKey(slider, isRising ? "ArrowUp" : "ArrowDown");
    await yieldToPage();
    if (!(await until(STEP_WAIT_MS, () => (isRising ? value() > before : value() < before) || undefined))) break;
  }
  return value() === goal;
}

export async function setSlider(slider: HTMLElement, text: string): Promise<void> {
  const goal = text.trim() === "" ? Number.NaN : Number(text);
  const [least, most, before] = [
    numberIn(slider, "aria-valuemin"),
    numberIn(slider, "aria-valuemax"),
    numberIn(slider, "aria-valuenow"),
  ];
  if (Number.isNaN(goal) || goal < least || goal > most) {
    throw new Refusal(`The ${describe(slider)} takes a number${least <= most ? ` from ${least} to ${most}` : ""}.`);
  }
  slider.focus({ preventScroll: true });
  if (await stepTo(slider, goal)) return;
  const reached = numberIn(slider, "aria-valuenow");
  await stepTo(slider, before);
  throw new Refusal(`The ${describe(slider)} does not stop at ${goal}: its arrow keys led to ${reached}.`);
}
