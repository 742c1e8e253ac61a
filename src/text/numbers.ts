// Every number that a text can be read to state. "1,299" is both 1299 and 1.299, since the page's locale is unknown.
const DIGIT_RUN = /\d+(?:[.,'’]\d+|[ ]\d{3}(?!\d))*/g;
/** In threes, or in India's twos. */
const GROUPED = /^[1-9]\d{0,2}(?:([.,'’ ])\d{2,3})(?:\1\d{2,3})*(?<=\d{3})$/;
const MINUS_BEFORE = /(?:(?<![\p{L}\d])|(?<=EUR|USD|CHF|GBP))[-−–](?:[A-Z]{0,2}\p{Sc} ?|[A-Z]{3} ?)?$/u;
const LONGEST_NUMBER = 40;

const SCALES: [RegExp, number][] = [
  [/^ ?(?:%|percent|per cent|prozent)/i, 0.01],
  [/^ ?(?:(?:k|thousand|tsd|tausend|mille|mil)\b|千)/i, 1e3],
  [/^ ?[万萬]/, 1e4],
  [/^(?:m\b| ?(?:M|[Mm]n|[Mm]io|[Mm]illion(?:s|en)?|millones|millón)(?!\p{L}))/u, 1e6],
  [/^ ?[亿億]/, 1e8],
  [/^ ?(?:b|bn|billion|mrd|milliarden?|milliards?)\b/i, 1e9],
  [/^ ?(?:tn|trillion)\b/i, 1e12],
];

const WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const WORD = new RegExp(`\\b(?:${WORDS.join("|")})\\b`, "gi");

/** Takes away the error that scaling a decimal leaves. */
export function rounded(value: number): number {
  return Number(value.toPrecision(15));
}

function wholeNumber(digits: string): number[] {
  return /^\d+$/.test(digits) || GROUPED.test(digits) ? [Number(digits.replace(/\D/g, ""))] : [];
}

/** The values of digits with separators, such as "1.299,50"; none if they are not one number. */
export function readNumber(digits: string): number[] {
  if (digits.length > LONGEST_NUMBER) return [];
  const [, whole = "", mark = "", fraction = ""] = /^(.*)([.,])(\d+)$/.exec(digits) ?? [];
  const decimals = mark && !whole.includes(mark) ? wholeNumber(whole).map((part) => Number(`${part}.${fraction}`)) : [];
  return [...wholeNumber(digits), ...decimals];
}

function readRun(digits: string): number[] {
  const values = readNumber(digits);
  // A space may part two numbers, and so may the dots of a date or the commas of a list.
  if (digits.includes(" ")) return [...values, ...digits.split(" ").flatMap(readRun)];
  return values.length > 0 ? values : digits.split(/\D/).map(Number);
}

export interface WrittenNumber {
  digits: string;
  index: number;
  isNegative: boolean;
  /** It follows a bare point, as in ".5". */
  mayBeFraction: boolean;
  /** What a suffix such as "k" or "%" multiplies it by. */
  scale: number | undefined;
}

/** The text must be in NFKC, which makes full-width digits and narrow spaces plain. */
export function* writtenNumbers(text: string): Generator<WrittenNumber> {
  for (const { 0: digits, index } of text.matchAll(DIGIT_RUN)) {
    const before = text.slice(Math.max(0, index - 8), index);
    const after = text.slice(index + digits.length, index + digits.length + 12);
    yield {
      digits,
      index,
      isNegative: MINUS_BEFORE.test(before) || (/\(\p{Sc}?$/u.test(before) && after.startsWith(")")),
      mayBeFraction: /(?<![\p{L}\d.])\.$/u.test(before),
      scale: SCALES.find(([suffix]) => suffix.test(after))?.[1],
    };
  }
}

export function readingsOf({ digits, isNegative, mayBeFraction, scale }: WrittenNumber): number[] {
  const plain = [...readRun(digits), ...(mayBeFraction ? readNumber(`0.${digits}`) : [])];
  const values = scale ? [...plain, ...plain.map((value) => rounded(value * scale))] : plain;
  return isNegative ? [...values, ...values.map((value) => -value)] : values;
}

/** The text must be in NFKC. */
export function numbersIn(text: string): Set<number> {
  const found = new Set(writtenNumbers(text).flatMap(readingsOf));
  for (const [word] of text.matchAll(WORD)) found.add(WORDS.indexOf(word.toLowerCase()));
  return found;
}
