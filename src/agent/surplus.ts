// Clicks that go against the instruction's plain words. Small models add them, and each would be reported as a success.

import type { Control, PageControls } from "../element/controls.ts";
import { quote } from "../protocol/tree.ts";
import { tellingWords } from "./clauses.ts";
import { isNamedIn, isToggle, overlap, ownWords, toggleFor, within } from "./demands.ts";
import type { Instruction } from "./instruction.ts";

/** "Edit Bob" describes the button in Bob's row to the last word, and so rules out the one in Alice's. */
function isInOtherRow(control: Control, page: PageControls, { clauses, text }: Instruction): boolean {
  const asked = tellingWords(text);
  const own = ownWords(control);
  const describes = (other: Control): boolean => {
    const words = ownWords(other);
    const isAsWellNamed = own.some((word) => asked.includes(word) && !words.includes(word));
    return !isAsWellNamed && clauses.some(({ topic }) => within(topic, words) && !within(topic, own));
  };
  return control.isItem && page.lookAlikes(control).some((other) => other !== control && describes(other));
}

/** What is wrong with a click on this control, if the instruction rules it out. */
export function objectionToClick(control: Control, page: PageControls, instruction: Instruction): string | undefined {
  const { clauses, compares, isConditional } = instruction;
  if (isConditional) return undefined;
  const forbidding = clauses.filter(({ isNegated }) => isNegated);
  const label = `${control.role} ${quote(page.describe(control))}`;
  const isAskedFor = clauses.some(({ topic, isNegated }) => !isNegated && overlap(tellingWords(control.name), topic));
  const isForbidden = forbidding.some(
    (clause) => /^\W*(do not|don.t|never)\b/i.test(clause.template) && isNamedIn(clause, control),
  );
  if (isForbidden && !isAskedFor && !isToggle(control)) return `The instruction says not to click the ${label}.`;
  if (compares || forbidding.length > 0) return undefined;
  if (isInOtherRow(control, page, instruction)) return `The instruction names another row than that of the ${label}.`;
  const toggles = clauses.map((clause) => toggleFor(clause, page));
  const isExtraBox = isToggle(control) && toggles.every(Boolean) && !toggles.includes(control);
  return isExtraBox ? `The instruction does not ask for the ${label}.` : undefined;
}
