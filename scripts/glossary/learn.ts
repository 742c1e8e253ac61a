// Finds the pieces of text that stand for a term in one language: those that the translations of its examples have,
// and that other messages, in any language, do not.
import type { Pair } from "./catalogues.ts";
import type { Term } from "./terms.ts";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
/** A command is short. Longer messages use its verb in other forms. */
const COMMAND_WORDS = 4;
const LEAST_PRECISION = { verbs: 0.75, objects: 0.75, labels: 0.5, prose: 0.85 };
/** A piece that mostly translates a related term is that term's. */
const LEAST_SHARE = 0.15;
/** Of a term's examples, the part that one more piece must add. */
const LEAST_GAIN = 0.015;

/** Messages as one string, so that a piece is looked for in one pass. */
export class Corpus {
  readonly pairs: Pair[];
  readonly #text: string;
  readonly #byEnd = new Map<number, Pair>();

  constructor(pairs: Pair[]) {
    this.pairs = pairs;
    this.#text = pairs.map(({ translation }) => `${translation}\n`).join("");
    let end = -1;
    for (const pair of pairs) {
      end += pair.translation.length + 1;
      this.#byEnd.set(end, pair);
    }
  }

  *holding(piece: string): Generator<Pair> {
    for (let at = this.#text.indexOf(piece); at >= 0; at = this.#text.indexOf(piece, at)) {
      at = this.#text.indexOf("\n", at);
      yield this.#byEnd.get(at) as Pair;
    }
  }
}

export const isCommand = ({ english }: Pair): boolean => english.split(" ").length <= COMMAND_WORDS;

const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, i) => from + i);

const coreOf = (piece: string): string => piece.replace(/[\^$]/g, "").trim();
const anchorsOf = (piece: string): number => piece.replace(/[^^$]/g, "").length;

function piecesOf(translation: string, { kind, english }: Term): Set<string> {
  if (kind === "labels") return new Set([translation]);
  const words = translation.slice(2, -2).split(" ");
  const isPhrase = english.includes(" ") || english === "2fa";
  const runs = words.flatMap((_, at) =>
    range(1, isPhrase ? 4 : 2).map((count) => words.slice(at, at + count).join(" ")),
  );
  const parts = words.flatMap((word) => {
    if (UNSPACED.test(word))
      return range(0, word.length).flatMap((at) => range(2, 12).map((length) => word.slice(at, at + length)));
    const shortest = /\p{sc=Hangul}/u.test(word) ? 2 : 4;
    return kind === "verbs" ? [] : range(shortest, word.length).map((length) => ` ${word.slice(0, length)}`);
  });
  const loose = [...runs.map((run) => ` ${run} `), ...parts.filter((part) => part.length > 1)];
  const anchored = loose.flatMap((piece) => [`^ ${piece.trimStart()}`, `${piece.trimEnd()} $`]);
  const pieces = kind === "verbs" ? [...loose, ...anchored, translation] : loose;
  return new Set(pieces.filter((piece) => translation.includes(piece) && !/\b0\b/.test(piece)));
}

/** Whether the piece mostly stands for the term in its own language. */
function isTelling(piece: string, term: Term, corpus: Corpus, support: number): boolean {
  let [all, unrelated] = [0, 0];
  for (const { english } of corpus.holding(piece)) {
    all++;
    if (!term.related.test(english)) unrelated++;
    if (support / (support + unrelated) < LEAST_PRECISION[term.kind] || support / all < LEAST_SHARE) return false;
  }
  return true;
}

/** A page's declared language is not trusted, so a piece must not mean something else in another one. */
function isFalseFriend(piece: string, term: Term, other: Corpus, support: number): boolean {
  const uses = other.holding(piece).take(40).toArray();
  const unrelated = uses.filter(({ english }) => !term.related.test(english)).length;
  return (
    unrelated >= (other.pairs[0]?.language === "en" ? 1 : Math.max(3, support / 2)) && unrelated > uses.length * 0.6
  );
}

/** What several applications write on a button that says just this, whatever else the words may mean. */
function usualTranslations(term: Term, examples: Pair[]): string[] {
  const bare = examples.filter(({ english }) => english === term.english);
  const alike = Map.groupBy(bare, ({ translation }) => translation);
  return [...alike].flatMap(([whole, pairs]) => (pairs.length >= Math.max(2, bare.length / 3) ? whole : []));
}

export function learn(term: Term, own: Corpus, others: Corpus[]): string[] {
  const examples = own.pairs.filter(({ english }) => term.examples.test(english));
  const holders = new Map<string, Pair[]>();
  for (const pair of examples)
    for (const piece of piecesOf(pair.translation, term)) holders.get(piece)?.push(pair) ?? holders.set(piece, [pair]);

  const required = (term.holds ?? []).map((part) => learn(part, own, others));
  const chosen: string[] = [];
  const covered = new Set<Pair>();
  // Among pieces that cover as much, the longest claims least, unless `holds` bounds it.
  // A verb is tied to a place only where it must be.
  const ranked = [...holders].sort(
    ([a, ofA], [b, ofB]) =>
      ofB.length - ofA.length ||
      (coreOf(b).length - coreOf(a).length) * (term.holds ? -1 : 1) ||
      anchorsOf(a) - anchorsOf(b) ||
      b.length - a.length,
  );
  for (const [piece, pairs] of ranked) {
    if (!required.every((forms) => forms.some((form) => piece.includes(form)))) continue;
    const gained = pairs.filter((pair) => !covered.has(pair));
    const isWholeTerm = gained.some(
      (pair) => term.bare.test(pair.english) && pair.translation === `^ ${coreOf(piece)} $`,
    );
    const messages = new Set(gained.map(({ english }) => english)).size;
    const isWorthIt =
      messages >= Math.max(term.holds ? 1 : term.kind === "verbs" ? 2 : 3, examples.length * LEAST_GAIN) &&
      gained.length > pairs.length / 2;
    if (!(isWholeTerm || isWorthIt) || !isTelling(piece, term, own, pairs.length)) continue;
    if (term.kind !== "objects" && others.some((other) => isFalseFriend(piece, term, other, pairs.length))) continue;
    chosen.push(piece);
    for (const pair of pairs) covered.add(pair);
  }
  const usual = term.kind === "verbs" || term.kind === "labels" ? usualTranslations(term, examples) : [];
  return [...chosen, ...usual.filter((whole) => !chosen.some((piece) => whole.includes(piece)))].sort();
}
