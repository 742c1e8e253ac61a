// Every place on a page where a value stands, in whatever notation.
import { textFinder } from "../../../extractors/learn/occurrences.ts";
import { dateReadings, numberReadings, plain } from "../../../extractors/notation.ts";
import type { Page, Place, Span } from "../../../extractors/page/page.ts";
import { isoParts } from "../../../text/dates.ts";
import { readingsOf, writtenNumbers } from "../../../text/numbers.ts";
import { CURRENCY_SIGNS } from "../grounding/evidence.ts";

/** A span of the page's text with the run that it starts in, or an attribute. */
export interface Spot extends Span {
  place: Place;
}

/** A string or a number of an answer. */
export interface Leaf {
  path: string;
  /** Of its property. */
  name: string;
  value: string | number;
  spots: Spot[];
  /** The spots that a person sees, and would take for such a value. */
  shown: Spot[];
}

const CURRENCY = /\p{Sc}|[元円원]|(?<!\p{L})(?:kr|zł|Kč|Ft|lei|Rs|TL|руб|грн|лв)(?!\p{L})/u;
const CURRENCY_CODES = new Set(Intl.supportedValuesOf("currency"));

export function isMoney({ text }: Page, { start, end }: Span): boolean {
  const beside = `${text
    .slice(Math.max(0, start - 4), start)
    .split(/\d/)
    .at(-1)} ${text.slice(end, end + 4).split(/\d/)[0]}`;
  return CURRENCY.test(beside) || beside.split(/[^A-Z]+/).some((word) => CURRENCY_CODES.has(word));
}

/** Once this many characters have been searched, a text is sought only near the last one that was found. */
const SEARCH_CHARS = 200_000_000;
const NEAR_CHARS = 20_000;

function append<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}

export class Finder {
  readonly #page: Page;
  readonly #attributes: Map<string, Place[]>;
  readonly #found = new Map<string | number, Spot[]>();
  #numbers: Map<number, Span[]> | undefined;
  #dates: Map<unknown, Span[]> | undefined;
  #charsLeft = SEARCH_CHARS;
  #lastFound = 0;

  constructor(page: Page) {
    this.#page = page;
    this.#attributes = Map.groupBy(page.attributes, (place) => page.textOf(place).toLowerCase());
  }

  /** In the order of the page's text, which ends with its structured data. */
  spotsOf(value: string | number): Spot[] {
    const spots = this.#found.get(value) ?? this.#search(value);
    this.#found.set(value, spots);
    return spots;
  }

  #search(value: string | number): Spot[] {
    const attributes = this.#attributes.get(String(value).trim().toLowerCase()) ?? [];
    const isLink = attributes.length > 0 && /^https?:/.test(String(value));
    const spans = typeof value === "number" ? this.#ofNumber(value) : isLink ? [] : this.#ofText(value.trim());
    const spots = spans.flatMap((span) => {
      const place = this.#page.runAt(span.start);
      return place ? [{ start: span.start, end: span.end, place }] : [];
    });
    return spots.length > 0 ? spots : attributes.map((place) => ({ start: place.start, end: place.end, place }));
  }

  #ofNumber(value: number): Span[] {
    if (!this.#numbers) {
      const numbers = new Map<number, Span[]>();
      const { text } = this.#page;
      const withCents = new Map(numberReadings(text, false).map((reading) => [reading.start, reading]));
      for (const written of writtenNumbers(plain(text))) {
        const span = { start: written.index, end: written.index + written.digits.length };
        const values = new Set([...readingsOf(written), Number(withCents.get(span.start)?.value)]);
        for (const each of values) append(numbers, each, span);
      }
      this.#numbers = numbers;
    }
    return this.#numbers.get(value) ?? [];
  }

  #ofWords(text: string, isLoose: boolean): Span[] {
    const whole = this.#page.text;
    const from = this.#charsLeft > 0 ? 0 : Math.max(0, this.#lastFound - NEAR_CHARS);
    const searched = this.#charsLeft > 0 ? whole : whole.slice(from, from + 2 * NEAR_CHARS);
    this.#charsLeft -= searched.length;
    const spans = textFinder(
      text,
      isLoose,
    )(searched).map(({ start, end }) => ({ start: from + start, end: from + end }));
    if (spans.length === 1) this.#lastFound = spans[0]?.start ?? 0;
    return spans;
  }

  #ofText(text: string): Span[] {
    const [date] = isoParts(text) ?? [];
    const [number, other] = /^\P{L}+$|^[A-Z]{3} ?\P{L}+$|^\P{L}+ ?[A-Z]{3}$/u.test(text)
      ? numberReadings(text, false)
      : [];
    const ways = [
      (): Span[] => {
        if (!date) return [];
        this.#dates ??= Map.groupBy(dateReadings(this.#page.text), ({ value }) => value);
        return this.#dates.get(date) ?? [];
      },
      () => this.#ofWords(text, false),
      () => (number && (other?.start ?? number.start) === number.start ? this.#ofNumber(number.value as number) : []),
      () => this.#ofWords(text.replace(/^https?:\/\/|(?<=\p{Ll})(?=\p{Lu})/gu, " "), true),
      () => [...(CURRENCY_SIGNS.get(text.toLowerCase()) ?? "")].flatMap((sign) => this.#ofWords(sign, false)),
    ];
    return (
      ways
        .values()
        .map((way) => way())
        .find(({ length }) => length > 0) ?? []
    );
  }
}
