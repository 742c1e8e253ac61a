// Whether a page is asking for a confirmation.
import { wordList, wordsOf } from "../text/words.ts";
import { type Control, isUsable, type PageControls } from "./controls.ts";

export const AGREES = wordList("confirm yes ja oui si bestatigen confirmer confirmar conferma");
const DECLINES = wordList("cancel no nein non abbrechen annuler cancelar annulla");

const firstWord = ({ name }: Control): string => wordsOf(name)[0] ?? "";

/** The button that would agree to a question which a click has raised. Another beside it must decline. */
export function questionRaised(clicked: Control, before: PageControls, after: PageControls): Control | undefined {
  const isNew = (button: Control): boolean => {
    const earlier = before.withRef(button.ref);
    return !earlier || !isUsable(earlier);
  };
  const buttons = after.all.filter((each) => each.role === "button" && isUsable(each) && isNew(each));
  const isInTheWay = after.withRef(clicked.ref)?.line.occluded === true;
  const agrees = (button: Control): boolean =>
    AGREES.has(firstWord(button)) || ((button.inDialog || isInTheWay) && firstWord(button) === firstWord(clicked));
  return buttons.some((button) => DECLINES.has(firstWord(button))) ? buttons.find(agrees) : undefined;
}
