import { datesIn, isoParts } from "../../../text/dates.ts";
import { numbersIn, readNumber } from "../../../text/numbers.ts";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
/** An email address or a number is one word, so that a piece of it does not count as found. */
const WORD = new RegExp(
  String.raw`[\w.+\-]{1,64}@[\w\-]+(?:\.[\w\-]+)+|\d+(?:[.,]\d+)*|[${UNSPACED}\p{Sc}%]|[[\p{L}\p{M}]--[${UNSPACED}]]+`,
  "gv",
);
const AMOUNT = /^([^\d]{0,8}?)(-?)(\d(?:[\d.,' ]*\d)?)([^\d]{0,12})$/;
const WRITTEN_URL = /(?<![\w.@-])[\w-]+[.:](?!\/\/)[^\s"<>]+/g;
/** For one value. Only a page that repeats a few words endlessly comes near it. */
const MAX_COMPARISONS = 2_000_000;
const PHONE = /\+?\(?\d[\d ()./-]{5,22}\d/g;
export const CURRENCY_SIGNS = new Map(
  Object.entries({ usd: "$", eur: "€", gbp: "£", jpy: "¥円", cny: "¥元", inr: "₹", krw: "₩" }),
);

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

function wordsOf(folded: string): string[] {
  return folded.match(WORD) ?? [];
}

/** What a page states. Letter case, spacing and punctuation do not matter; the words and their order do. */
export class Evidence {
  readonly #text: string;
  readonly #folded: string;
  readonly #positions = new Map<string, number[]>();
  /** The page's words in order. Each is its own list of positions, which spares a string for every word. */
  readonly #words: number[][] = [];
  /** For each text, the number of words up to its end. */
  readonly #textEnds: number[] = [];
  readonly #urls: Set<string>;
  #numbers: Set<number> | undefined;
  #dates: Set<string> | undefined;
  #writtenUrls: Set<string> | undefined;
  #phones: Set<string> | undefined;

  constructor(texts: readonly string[], urls: Iterable<string> = []) {
    this.#urls = new Set(urls);
    // These links hold a value of their own.
    const contacts = [...this.#urls].flatMap((url) => /^(?:mailto|tel):([^?]*)/.exec(url)?.[1] ?? []);
    const normalized = [...texts, ...contacts].map((text) => text.normalize("NFKC"));
    this.#text = normalized.join("\n");
    this.#folded = this.#text.toLowerCase();
    for (const text of normalized) {
      for (const word of wordsOf(text.toLowerCase())) {
        const known = this.#positions.get(word);
        const positions = known ?? [this.#words.length];
        if (known) known.push(this.#words.length);
        else this.#positions.set(word, positions);
        this.#words.push(positions);
      }
      this.#textEnds.push(this.#words.length);
    }
  }

  /** The index of the text that has these words, if just one has. */
  onlyTextWith(value: string): number | undefined {
    const words = wordsOf(fold(value));
    const places = words.length > 0 ? this.#placesOf(words) : undefined;
    const first = places?.next().value;
    if (first === undefined) return undefined;
    let index = 0;
    for (let beyond = this.#textEnds.length; index < beyond; ) {
      const middle = (index + beyond) >> 1;
      if ((this.#textEnds[middle] ?? 0) > first) beyond = middle;
      else index = middle + 1;
    }
    return places?.every((place) => place < (this.#textEnds[index] ?? 0)) ? index : undefined;
  }

  hasNumber(value: number): boolean {
    this.#numbers ??= numbersIn(this.#text);
    return this.#numbers.has(value);
  }

  hasText(value: string): boolean {
    const text = value.trim();
    if (/^https?:\/\/\S+$/i.test(text)) return this.#hasUrl(text);
    const folded = fold(text);
    const words = wordsOf(folded);
    if (words.length === 0) return this.#folded.includes(folded);
    if (/^-\d/.test(folded) && AMOUNT.test(folded)) return this.#hasAmount(folded);
    return (
      this.#urls.has(text) ||
      this.#hasWords(words) ||
      this.#hasDate(text) ||
      this.#hasAmount(folded) ||
      this.#hasPhone(folded) ||
      this.#hasCurrency(folded)
    );
  }

  #hasWords(words: string[]): boolean {
    return !this.#placesOf(words).next().done;
  }

  #placesOf(words: string[]): IteratorObject<number, undefined> {
    const occurrences = words.map((word) => this.#positions.get(word) ?? []);
    const rarest = occurrences.reduce((best, next) => (next.length < best.length ? next : best));
    const offset = occurrences.indexOf(rarest);
    const places = rarest.values().take(MAX_COMPARISONS / words.length);
    return places.filter((place) => occurrences.every((word, at) => this.#words[place - offset + at] === word));
  }

  /** It is a link's target, or is written out in the text, with or without its scheme. */
  #hasUrl(url: string): boolean {
    if (this.#urls.has(URL.parse(url)?.href ?? url)) return true;
    const bare = (text: string): string => text.replace(/^https?:\/\/|[/.,;:!?)]{1,4}$/gi, "");
    this.#writtenUrls ??= new Set(this.#text.match(WRITTEN_URL)?.map(bare));
    return this.#writtenUrls.has(bare(url));
  }

  #hasDate(text: string): boolean {
    const parts = isoParts(text);
    if (!parts) return false;
    this.#dates ??= datesIn(this.#folded);
    return parts.every((part) => this.#dates?.has(part));
  }

  /** A number in another notation, with a unit that the page has too. */
  #hasAmount(folded: string): boolean {
    const [, before = "", minus, digits = "", after = ""] = AMOUNT.exec(folded) ?? [];
    // "007" is a code, and "A7" a name.
    if (/^0\d/.test(digits)) return false;
    const isUnit = (word: string): boolean => /^[\p{Sc}%]$/u.test(word) && this.#positions.has(word);
    const isMeasure = (word: string): boolean => Boolean(minus) && this.#hasWords([digits, word]);
    return (
      readNumber(digits).some((value) => this.hasNumber(minus ? -value : value)) &&
      wordsOf(`${before} ${after}`).every((word) => isUnit(word) || this.#hasCurrency(word) || isMeasure(word))
    );
  }

  #hasPhone(folded: string): boolean {
    if (folded.match(PHONE)?.[0] !== folded) return false;
    const digitsOf = (text: string): string => text.replace(/\(0\)|\D/g, "");
    this.#phones ??= new Set(this.#folded.match(PHONE)?.map(digitsOf));
    return this.#phones.has(digitsOf(folded));
  }

  #hasCurrency(code: string): boolean {
    const signs = CURRENCY_SIGNS.get(code);
    return signs !== undefined && [code, ...signs].some((sign) => this.#positions.has(sign));
  }
}
