// What a label or a piece of prose means, in any of the languages. A page's declared language is not trusted.
import type { GateRisk } from "../../protocol/session.ts";
import { chinese } from "./chinese.ts";
import { english } from "./english.ts";
import { french } from "./french.ts";
import { german } from "./german.ts";
import { japanese } from "./japanese.ts";
import { spanish } from "./spanish.ts";
import type { Vocabulary } from "./vocabulary.ts";

const LANGUAGES = [english, german, french, spanish, chinese, japanese];
/** "Delete account" is about the account, and "Send payment" is a transfer. */
const MOST_SPECIFIC_FIRST: GateRisk[] = ["account", "transfer", "purchase", "delete"];
const LONGEST_TEXT = 1000;

const AMOUNT =
  /(?:\p{Sc}|\b(?:usd|eur|gbp|chf)) ?\d(?:[\d.,]*\d)?|\d[\d.,]{0,20} ?(?:(?:us|mx)?\p{Sc}|[元円]|(?:usd|eur|gbp|chf|btc|eth|usd[ct]|mxn|dollars?|euros?)\b)/gu;
const CLAUSE_BREAK = /[,;、。!()|]|\. | [-–—&+/] | (?:and|then|und|et|y) /;
const OPENING =
  /^(?:(?:yes|ok|oui|ja|si|please|permanently|force|bulk|really|instantly|now|i want to|1-click|one-click|completely|immediately|securely|temporarily|quiero|je veux) )+/;

export function fold(text: string): string {
  return text
    .slice(0, LONGEST_TEXT)
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/\s+/g, " ")
    .replace(/(?<=^\P{L}*\p{sc=Han}) (?=\p{sc=Han} ?$)/u, "")
    .replace(AMOUNT, "¤")
    .trim();
}

/** Without the icons and punctuation at its ends. */
export function trimmed(text: string): string {
  return text.match(/[\p{L}\p{N}¤](?:.*[\p{L}\p{N}¤])?/u)?.[0] ?? "";
}

export const sentencesOf = (prose: string): string[] => prose.split(/\?|\.(?: |$)|。/);

export function hasWords(label: string): boolean {
  return /[\p{L}¤]/u.test(label) && label !== "x";
}

/** Kana tell Japanese from Chinese, whose verbs count anywhere in a label. */
function languagesOf(text: string): Vocabulary[] {
  return /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text) ? [english, japanese] : LANGUAGES;
}

export function says(kind: Exclude<keyof Vocabulary, "commands" | "mentions">, text: string): boolean {
  return languagesOf(text).some((language) => language[kind].test(trimmed(text)));
}

function clauseRisk(clause: string): GateRisk | undefined {
  const languages = languagesOf(clause);
  return MOST_SPECIFIC_FIRST.find((risk) =>
    languages.some(({ commands, harmless }) => commands[risk].test(clause) && !harmless.test(clause)),
  );
}

/** The risks that a folded label orders. Each clause counts, as in "Archive and delete". */
export function commandedRisks(label: string): GateRisk[] {
  return label.split(CLAUSE_BREAK).flatMap((clause) => clauseRisk(trimmed(clause).replace(OPENING, "")) ?? []);
}

/** The risk that a sentence puts as a question or a plan: "Do you want to leave this team". */
export function askedRisk(sentence: string): GateRisk | undefined {
  const bare = trimmed(sentence);
  const commands = languagesOf(bare).map(({ asks }) => bare.replace(asks, ""));
  return [...new Set(commands)].flatMap(commandedRisks)[0];
}

export function mentionedRisk(prose: string): GateRisk | undefined {
  const languages = languagesOf(prose);
  return MOST_SPECIFIC_FIRST.find((risk) => languages.some(({ mentions }) => mentions[risk].test(prose)));
}
