// Date, time, colour and range inputs take a whole value, not keystrokes.
import { quote } from "../../protocol/tree.ts";
import { isConnected } from "../dom.ts";
import { Refusal } from "../errors.ts";
import { shownValue, taint, taintOf, untaint } from "../fields.ts";
import { FORMATTED_INPUTS } from "../read/states.ts";
import { until, yieldToPage } from "../settle.ts";
import { setValue } from "./keystrokes.ts";
import { describe } from "./reach.ts";

const STATE_WAIT_MS = 200;

function isAccepted(probe: HTMLInputElement, text: string): boolean {
  if (probe.type === "range") return text !== "" && Number(probe.value) === Number(text);
  if (probe.type === "color") return /^#([\da-f]{3}){1,2}$/i.test(text);
  return (text === "" || probe.value !== "") && !probe.validity.rangeOverflow && !probe.validity.rangeUnderflow;
}

/** `shownAs` is given when the value is a secret. */
export async function setFormatted(input: HTMLInputElement, typed: string, shownAs?: string): Promise<void> {
  const text = typed.trim();
  const probe = input.cloneNode() as HTMLInputElement;
  probe.value = input.type === "color" ? text.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3") : text;
  if (!isAccepted(probe, text)) {
    const limits = (["min", "max", "step"] as const)
      .filter((name) => input[name])
      .map((name) => `, ${name} ${quote(input[name])}`);
    throw new Refusal(
      `The ${describe(input)} takes a ${input.type} value in the format "${FORMATTED_INPUTS[input.type]}"${limits.join("")}.`,
    );
  }
  input.focus({ preventScroll: true });
  const [before, shownBefore] = [input.value, taintOf(input)];
  setValue(input, probe.value);
  if (shownAs) taint(input, shownAs);
  await yieldToPage();
  // A framework may put the old value back until its own state has caught up.
  if (await until(STATE_WAIT_MS, () => !isConnected(input) || input.value === probe.value || undefined)) return;
  const held = shownAs ? "" : ` It made it ${quote(shownValue(input))}.`;
  if (input.value !== before) setValue(input, before);
  if (shownBefore) taint(input, shownBefore);
  else if (input.value === before) untaint(input);
  throw new Refusal(`The ${describe(input)} did not accept the value.${held}`);
}
