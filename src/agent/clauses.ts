// An instruction cut into clauses, each with what its wording plainly asks for. Wording that is not known asks for nothing.
import { wordList, wordsOf } from "../text/words.ts";
import { substitute } from "./variables.ts";

const FILLER =
  wordList(`a an the this that these it its my me our your i please now also just to for of in into on at as
  with from by is are be so sure make ensure box checkbox field button link tab option setting form page
  der die das den dem ein eine bitte auf zu fur mit le la les un une de du el los las il lo en`);
const ON = wordList(`enable activate check tick accept agree select choose pick allow aktiviere aktivieren einschalten
  active activer activez coche cocher cochez activa activar marca attiva ativar`);
const OFF = wordList(`disable deactivate uncheck untick deselect unselect deaktiviere deaktivieren ausschalten desactive
  desactiver desactivez decoche decocher decochez desactiva desactivar desmarca disattiva desativar`);
const FINAL_VERB = /^((de)?aktivieren|(ein|aus)schalten)$/;
const SWITCHES = wordList("turn switch toggle set leave keep schalte");
const ENTERS = wordList(
  "set enter type fill put write change update choose select pick use setze wahle saisir escribe",
);
const CLICKS = wordList("click press tap hit push klicke cliquer cliquez pulsa");
export const ON_STATES = wordList("on enabled activated checked ticked selected ein aktiviert");
export const OFF_STATES = wordList("off disabled deactivated unchecked unticked aus deaktiviert");
export const NEGATIONS = wordList("no not don dont never without except nicht kein keine ohne ne pas sans sin non");

/** Steps that were right under a condition say nothing of the next time. */
const CONDITIONS =
  wordList(`if unless otherwise else when whenever while until whether depending whichever provided random
  wenn falls sonst sobald si sinon quand lorsque cuando quando se altrimenti indien если`);
/** "Set the name to Ada and the city to Oslo". */
const FURTHER_ENTRY = /^(?!go\b|\S+ (?:it|this|them)\b)(?:the )?\S+(?: \S+)? to |\sas\s/i;

const GIVEN_TEXT = /\{\{[^{}]*\}\}|"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|(?<![\p{L}\p{N}])'[^']*'(?![\p{L}\p{N}])/gu;
const JOINT = /[,;.!]\s+|\n|[。、]|\s(?:and|then|but|und|dann|et|puis|y|luego)\s/giu;

export interface Clause {
  /** As the caller wrote it. */
  template: string;
  /** With the variables' values in. */
  text: string;
  verb: string;
  /** The telling words that the caller wrote, outside quotes. */
  words: string[];
  /** What it is about: its telling words and values, without a verb that only says how to work a control. */
  topic: string[];
  /** It holds a variable, a placeholder or a quotation. */
  givesValue: boolean;
  /** It asks for something to be on, or off. */
  turnsOn?: boolean;
  enters: boolean;
  clicks: boolean;
  isNegated: boolean;
  isConditional: boolean;
}

const singular = (word: string): string => word.replace(/(?<=\p{L}{2}[^s])s$/u, "");

/** Without articles and the like, and in the singular. */
export function tellingWords(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map(singular)
    .filter((word) => !FILLER.has(word));
}

export function stateAskedBy(text: string): boolean | undefined {
  const words = wordsOf(text).filter((word) => word !== "please");
  const [first = "", second = ""] = words;
  if (ON.has(first) || OFF.has(first)) return ON.has(first);
  const last = words.at(-1) ?? "";
  const isStateNamed = SWITCHES.has(first) || first === "make" || first === "ensure";
  if (!isStateNamed) return FINAL_VERB.test(last) ? ON.has(last) : undefined;
  const state = [second, last].find((word) => ON_STATES.has(word) || OFF_STATES.has(word));
  return state === undefined ? undefined : ON_STATES.has(state);
}

function readClause(template: string, values: Record<string, string>, previous?: Clause): Clause {
  const own = template.replace(GIVEN_TEXT, " ");
  const text = substitute(template, values).text;
  const words = tellingWords(own);
  const [verb = ""] = words;
  const turnsOn = stateAskedBy(own);
  const isWorking = [ON, OFF, SWITCHES, ENTERS, CLICKS].some((verbs) => verbs.has(verb));
  const topic = tellingWords(text).filter((word) => {
    const isState = turnsOn !== undefined && (ON_STATES.has(word) || OFF_STATES.has(word) || FINAL_VERB.test(word));
    return !(isState || (isWorking && word === verb));
  });
  return {
    ...{ template, text, verb, words, topic },
    givesValue: own !== template,
    // "Turn on alerts and digests" is two clauses with one verb.
    turnsOn: isWorking ? turnsOn : (turnsOn ?? previous?.turnsOn),
    enters: isWorking ? ENTERS.has(verb) : (previous?.enters ?? false) && FURTHER_ENTRY.test(template),
    clicks: CLICKS.has(verb),
    isNegated: wordsOf(own).some((word) => NEGATIONS.has(word)),
    isConditional: wordsOf(own).some((word) => CONDITIONS.has(word)) || /場合|なら|如果/.test(own),
  };
}

export function clausesOf(template: string, values: Record<string, string>): Clause[] {
  const masked = template.replace(GIVEN_TEXT, (given) => "_".repeat(given.length));
  const clauses: Clause[] = [];
  let start = 0;
  for (const { index, 0: joint } of [...masked.matchAll(JOINT), { index: template.length, 0: "" }]) {
    const piece = template.slice(start, index).replace(/^\s*(?:(?:and|then|but)\s+)*/i, "");
    if (piece.trim()) clauses.push(readClause(piece, values, clauses.at(-1)));
    start = index + joint.length;
  }
  return clauses;
}
