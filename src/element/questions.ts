// Whether a page is asking for a confirmation.
import { wordList, wordsOf } from "../text/words.ts";
import { type Control, isUsable, type PageControls } from "./controls.ts";

export const AGREES = wordList("confirm yes ja oui si bestatigen confirmer confirmar conferma");
const DECLINES = wordList("cancel no nein non abbrechen annuler cancelar annulla");

const firstWord = ({ name }: Control): string => wordsOf(name)[0] ?? "";

/** The button that would agree to a question which a step has raised. Another beside it must decline. */
export function questionRaised(clicked: Control, before: PageControls, after: PageControls): Control | undefined {
  const isNew = (button: Control): boolean => {
    const earlier = before.withRef(button.ref);
    return !earlier || !isUsable(earlier);
  };
  const buttons = after.all.filter((each) => each.role === "button" && isUsable(each) && isNew(each));
  const isInTheWay = after.withRef(clicked.ref)?.line.occluded === true;
  const earlierTexts = new Set(before.lines.map(({ name }) => name));
  const questions = after.lines.filter(({ name, target }) => !target && /[?？]/.test(name) && !earlierTexts.has(name));
  const asked = questions.length > 0 ? ["ok", ...questions.flatMap(({ name }) => wordsOf(name))] : [];
  const agrees = (button: Control): boolean => {
    const word = firstWord(button);
    const answers = word === firstWord(clicked) || (asked.includes(word) && !DECLINES.has(word));
    return AGREES.has(word) || ((button.inDialog || isInTheWay) && answers);
  };
  return buttons.some((button) => DECLINES.has(firstWord(button))) ? buttons.find(agrees) : undefined;
}
