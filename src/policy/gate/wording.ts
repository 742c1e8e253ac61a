// What a label or a piece of prose means, in any of the languages. A page's declared language is not trusted.
import type { GateRisk } from "../../protocol/session.ts";
import { english } from "./english.ts";
import { trimmed } from "./fold.ts";
import { glossLabel, glossObjects, glossProse } from "./glossary.ts";
import { IDIOMS } from "./idioms.ts";
import type { Vocabulary } from "./vocabulary.ts";

type Kind = Exclude<keyof Vocabulary, "commands" | "mentions">;

const ALL = [english, ...IDIOMS.values()];
const JAPANESE = [english, IDIOMS.get("ja") as Vocabulary];
/** "Delete account" is about the account, and "Send payment" is a transfer. */
const MOST_SPECIFIC_FIRST: GateRisk[] = ["account", "transfer", "purchase", "delete"];
const PROSE_KINDS: Kind[] = ["reports", "irreversible", "warns"];

const CLAUSE_BREAK = /[,،;、。!()|]|\. | [-–—&+/] | (?:and|then|und|et|y) /;
const OPENING =
  /^(?:(?:yes|ok|oui|ja|si|please|permanently|force|bulk|really|instantly|now|i want to|1-click|one-click|completely|immediately|securely|temporarily|quiero|je veux) )+/;

export function hasWords(label: string): boolean {
  return /[\p{L}¤]/u.test(label) && label !== "x";
}

/** Kana tell Japanese from Chinese, whose verbs count anywhere in a label. */
function languagesOf(text: string): Vocabulary[] {
  return /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text) ? JAPANESE : ALL;
}

function glossesFor(kind: Kind, text: string): string[] {
  if (kind === "cart") return glossObjects(text);
  if (PROSE_KINDS.includes(kind)) return glossProse(text);
  // The word for closing a window often also switches a thing off.
  return glossLabel(text.split(CLAUSE_BREAK)[0] ?? "").filter((gloss) => gloss !== "close something");
}

export function says(kind: Kind, text: string): boolean {
  const bare = trimmed(text);
  if (languagesOf(text).some((language) => language[kind].test(bare))) return true;
  return glossesFor(kind, bare).some((gloss) => english[kind].test(gloss));
}

function commandIn(clauses: string[], languages: Vocabulary[]): GateRisk | undefined {
  return MOST_SPECIFIC_FIRST.find((risk) =>
    languages.some(
      ({ commands, harmless }) =>
        clauses.some((clause) => commands[risk].test(clause)) && !clauses.some((clause) => harmless.test(clause)),
    ),
  );
}

function clauseRisk(clause: string): GateRisk | undefined {
  const languages = languagesOf(clause);
  const idiomatic = commandIn([clause], languages);
  if (languages.some(({ harmless }) => harmless.test(clause))) return idiomatic;
  const glossed = commandIn(glossLabel(clause), [english]);
  // A neighbouring language may know the verb and not its object.
  return idiomatic === "delete" && glossed === "account" ? glossed : (idiomatic ?? glossed);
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
  const named = (texts: string[], languages: Vocabulary[]) =>
    MOST_SPECIFIC_FIRST.find((risk) =>
      languages.some(({ mentions }) => texts.some((text) => mentions[risk].test(text))),
    );
  return named([prose], languagesOf(prose)) ?? named(glossProse(prose), [english]);
}

/** An option such as "Pay by card" only chooses how; one such as "Delete selected" chooses what. */
export function isLoss(risk: GateRisk): boolean {
  return risk === "delete" || risk === "account";
}
