// Whether a control that kept its id under a new name may still be taken for the same thing.
import { wordsOf } from "../text/words.ts";

const UNDOING_PREFIX = /^(un|de|dis|des|ab|ent|non)$/;
const NEGATION = /^(not?|don|never|nicht|kein|keine|ne|pas|non)$/;
const TURNING_BACK = /^(cancel|undo|stop|remove|delete|discard|reset|clear|abbrechen|annuler|cancelar|annulla)$/;

/** A form's one button often goes from the first kind to the second. */
const TENTATIVE = /^(draft|preview|entwurf|vorschau|brouillon|apercu|borrador)$/;
const FINAL = /^(publish|post|send|submit|veroffentlichen|senden|publier|envoyer|publicar|enviar)$/;
/** The two faces of controls that switch. */
const OPPOSITES = [
  ["on", "off"],
  ["in", "out"],
  ["in", "up"],
  ["login", "logout"],
  ["enable", "disable"],
  ["show", "hide"],
  ["open", "close"],
  ["expand", "collapse"],
  ["more", "less"],
  ["play", "pause"],
  ["resume", "pause"],
  ["next", "previous"],
  ["next", "back"],
  ["next", "finish"],
  ["accept", "reject"],
  ["accept", "decline"],
  ["approve", "reject"],
  ["allow", "block"],
  ["allow", "deny"],
  ["join", "leave"],
  ["buy", "sell"],
  ["edit", "save"],
  ["follow", "following"],
  ["anmelden", "abmelden"],
  ["ein", "aus"],
  ["weiter", "zuruck"],
  ["suivant", "precedent"],
  ["siguiente", "anterior"],
] as const;

/** A badge such as "(3)" changes while the control stays what it is. */
function withoutCount(name: string): string {
  return name.replace(/\(\d+\)/g, "");
}

/** Numbers, and capitalised words after the first: what a name such as "Message Bob" is about. */
export function subjectWords(name: string): string[] {
  const tokens = withoutCount(name).trim().split(/\s+/);
  return tokens
    .filter((token, index) => /[\d@]/.test(token) || (index > 0 && /^\P{L}*\p{Lu}/u.test(token)))
    .flatMap(wordsOf);
}

export function shareWord(first: string, second: string): boolean {
  return !new Set(wordsOf(first)).isDisjointFrom(new Set(wordsOf(second)));
}

function undoes(word: string, other: string): boolean {
  if (word.endsWith(other) && UNDOING_PREFIX.test(word.slice(0, -other.length))) return true;
  return OPPOSITES.some(([one, opposite]) => word === one && other === opposite);
}

/** Whether these words, put before a name, turn it round, as in "Don't save" and "Undo archive". */
export function reverses(prefix: string): boolean {
  const [first = "", second] = wordsOf(prefix);
  return NEGATION.test(first) || TURNING_BACK.test(first) || second === "not";
}

export function keepsMeaning(oldName: string, newName: string): boolean {
  const [before, after] = [new Set(wordsOf(withoutCount(oldName))), new Set(wordsOf(withoutCount(newName)))];
  const [lost, gained] = [[...before.difference(after)], [...after.difference(before)]];
  if ([...lost, ...gained].some((word) => NEGATION.test(word))) return false;
  if (lost.some((word) => TURNING_BACK.test(word)) !== gained.some((word) => TURNING_BACK.test(word))) return false;
  if (lost.some((word) => TENTATIVE.test(word)) && gained.some((word) => FINAL.test(word))) return false;
  if (lost.some((word) => FINAL.test(word)) && gained.some((word) => TENTATIVE.test(word))) return false;
  if (lost.some((old) => gained.some((word) => undoes(word, old) || undoes(old, word)))) return false;
  return !(
    subjectWords(oldName).some((word) => !after.has(word)) && subjectWords(newName).some((word) => !before.has(word))
  );
}
