// Puts a label or a warning into rough English, so that one set of rules serves every language.
// words/glossary.json is learned from translation catalogues (scripts/glossary). words/supplement.json is
// model-written, and holds the terms, mostly of banking, that those catalogues lack.
import { padded, sentencesOf } from "./fold.ts";
import learned from "./words/glossary.json" with { type: "json" };
import supplement from "./words/supplement.json" with { type: "json" };

export type TermKind = "verbs" | "objects" | "labels" | "prose";

/** By language and kind: an English term, and the pieces of padded text that stand for it, parted by "|". */
export type Glossary = Record<string, Partial<Record<TermKind, Record<string, string>>>>;

interface Entry {
  language: string;
  english: string;
  piece: string;
}

const VERB_MAY_COME_LAST = "de fa hi hu ja ko nl tr".split(" ");
/** Further into a clause than this, a verb is spoken of and not ordered. */
const VERB_DEPTH_WORDS = 1;
const PROSE_VERBS = "delete cancel pay buy send refund".split(" ");
/** The most letters that may part a verb in prose from its object. */
const OBJECT_REACH = 12;
/** How an object stands after its verb, where that is not just its name. */
const AS_OBJECT: Record<string, string> = {
  trash: "to trash",
  cart: "something from cart",
  favourites: "something from favourites",
};

/** Finds the entries of one kind in padded text, by their first three characters. None has fewer than two. */
function finder(kind: TermKind): (text: string) => Entry[] {
  const entries = [learned as Glossary, supplement as Glossary]
    .flatMap(Object.entries)
    .flatMap(([language, terms]) =>
      Object.entries<string>(terms[kind] ?? {}).flatMap(([english, pieces]) =>
        pieces.split("|").map((piece) => ({ language, english, piece })),
      ),
    );
  const byOpening = Map.groupBy(entries, ({ piece }) => piece.slice(0, 3));
  return (text) => {
    const found: Entry[] = [];
    for (let at = 0; at < text.length - 1; at++)
      for (const length of [2, 3])
        for (const entry of byOpening.get(text.slice(at, at + length)) ?? [])
          if (text.startsWith(entry.piece, at)) found.push(entry);
    return found;
  };
}

const findVerbs = finder("verbs");
const findObjects = finder("objects");
const findLabels = finder("labels");
const findProse = finder("prose");

const distinct = (texts: string[]): string[] => [...new Set(texts)];

function objectsBeside(terms: Entry[], text: string): Entry[] {
  return findObjects(text).filter((object) => terms.some(({ language }) => language === object.language));
}

function standsAsOrder(text: string, { piece, language }: Entry): boolean {
  const before = text.slice(0, text.indexOf(piece));
  const after = text.slice(text.lastIndexOf(piece) + piece.length);
  const sides = VERB_MAY_COME_LAST.includes(language) ? [before, after] : [before];
  return sides.some((side) => (side.match(/[^ ^$]+/g)?.length ?? 0) <= VERB_DEPTH_WORDS);
}

/** What a folded clause of a label may say: "Usuń konto" gives "delete account". */
export function glossLabel(clause: string): string[] {
  const text = padded(clause);
  const whole = findLabels(text);
  if (whole.length > 0) return distinct(whole.map(({ english }) => english));
  const verbs = findVerbs(text).filter((verb) => standsAsOrder(text, verb));
  const glosses = verbs.flatMap(({ english, piece }) => {
    const rest = text.replace(piece.replace(/[\^$]/g, ""), "  ");
    const objects = objectsBeside(verbs, rest).map((object) => AS_OBJECT[object.english] ?? object.english);
    // "Do not delete" and "How to delete" order nothing.
    if (objects.includes("not")) return "do not";
    if (clause.includes("¤")) objects.push("¤");
    if (objects.length > 0) return objects.map((object) => `${english} ${object}`);
    return /\p{L}/u.test(rest) ? `${english} something` : english;
  });
  // Many languages have one word for "Cancel" and "Revoke". Alone on a button, it backs out.
  return glosses.includes("cancel") ? ["cancel"] : distinct(glosses);
}

function gapBetween(text: string, one: string, other: string): number {
  const [at, otherAt] = [text.indexOf(one), text.indexOf(other)];
  return at < otherAt ? otherAt - at - one.length : at - otherAt - other.length;
}

function glossSentence(sentence: string): string[] {
  const text = padded(sentence);
  const terms = findProse(text);
  if (terms.length === 0) return [];
  const objects = objectsBeside(terms, text);
  const amount = sentence.includes("¤") ? " ¤" : "";
  return terms.flatMap(({ english, piece }) => {
    if (!PROSE_VERBS.includes(english)) return english;
    const near = objects.filter((object) => gapBetween(text, piece, object.piece) <= OBJECT_REACH);
    return [english + amount, ...near.map((object) => `${english} your ${object.english}${amount}`)];
  });
}

/** The terms of folded prose, as short English phrases: "are you sure", "delete your account". */
export function glossProse(prose: string): string[] {
  return distinct(sentencesOf(prose).flatMap(glossSentence));
}

/** The things that folded text names, in any language. */
export function glossObjects(text: string): string[] {
  return distinct(findObjects(padded(text)).map(({ english }) => english));
}
