// How a page writes a value, and how that text is read back as the schema types it.
import { writtenDates } from "../text/dates.ts";
import { readNumber, rounded, writtenNumbers } from "../text/numbers.ts";
import type { Span } from "./page/page.ts";

export type Scalar = string | number | boolean;
export type Value = Scalar | string[];

export type Notation =
  /** "lines" keeps line breaks. */
  | { as: "text" | "lines" }
  /** "digits" passes over a suffix such as "k" or "%". The dialect is the decimal mark, or the order of day and month. */
  | { as: "number" | "digits" | "date"; dialect?: string }
  | { as: "list"; separator: string }
  /** For booleans and enums: what each text meant in the examples. */
  | { as: "choice"; meanings: [text: string, value: Scalar][] };

export interface Reading extends Span {
  value: Scalar;
  dialect?: string;
}

/** Raised cents, which the outline parts from the amount with a space. */
const RAISED_CENTS = /^ \d\d(?![\d.,])/;

export const collapse = (text: string): string => text.replace(/\s+/g, " ").trim();
/** The same for texts that differ only in case, spacing and punctuation. */
export const squash = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
export const meaningKey = (text: string): string =>
  squash(text.replace(/^https?:\/\/schema\.org\/|\d+/g, "")) || collapse(text);

/** The same for texts that differ only in their numbers. */
export const patternOf = (text: string): string => collapse(text).replace(/\d+(?:[.,]\d+)*/g, "9");
/** The same for texts that differ only in their numbers and words. */
export const shapeOf = (text: string): string => patternOf(text).replace(/\p{L}+(?: \p{L}+)*/gu, "a");

/** In NFKC, as far as that moves nothing. */
export const plain = (text: string): string =>
  text.replace(/[^\0-\x7f]/g, (letter) => (letter.normalize("NFKC").length === 1 ? letter.normalize("NFKC") : letter));

export function numberReadings(text: string, isScaled: boolean): Reading[] {
  const readings: Reading[] = [];
  const source = plain(text);
  for (const { digits, index: start, isNegative, mayBeFraction, scale } of writtenNumbers(source)) {
    if (start < (readings.at(-1)?.end ?? 0)) continue;
    const cents = RAISED_CENTS.exec(source.slice(start + digits.length, start + digits.length + 4))?.[0] ?? "";
    const end = start + digits.length + cents.length;
    // Brackets mean a loss in accounts, but far more often hold a count.
    const sign = isNegative && source[start - 1] !== "(" ? -1 : 1;
    const mark = /[.,](?=\d*$)/.exec(digits)?.[0];
    for (const plainValue of readNumber(mayBeFraction ? `0.${digits}` : digits)) {
      const isWhole = plainValue === Number(digits.replace(/\D/g, ""));
      if (cents && !isWhole) continue;
      const dialect = mark && (isWhole ? { ".": ",", ",": "." }[mark] : mark);
      const value = sign * rounded((plainValue + Number(cents) / 100) * (isScaled ? (scale ?? 1) : 1));
      readings.push({ value, dialect, start, end });
    }
  }
  return readings;
}

export function dateReadings(text: string): Reading[] {
  const lower = plain(text).replace(/\p{Lu}/gu, (letter) => letter.toLowerCase()[0] ?? letter);
  return [...writtenDates(lower)].flatMap(({ year, month, days: [day, lastDay], order, start, end }) => {
    const fullYear = year.length === 4 ? year : `${Number(year) < 69 ? 20 : 19}${year}`;
    const value = `${fullYear}-${month}-${day}`;
    const isReal = day && !lastDay && new Date(value).getUTCDate() === Number(day);
    return isReal ? [{ value, dialect: order, start, end }] : [];
  });
}

/** Every way to read the one number or date that the text holds; none if it holds several. */
export function readingsIn(text: string, as: "number" | "digits" | "date"): Reading[] {
  const readings = as === "date" ? dateReadings(text) : numberReadings(text, as === "number");
  return readings.every(({ start }) => start < (readings[0]?.end ?? 0) && (readings[0]?.start ?? 0) < start + 12)
    ? readings
    : [];
}

export function decimalMarkOf(language: string): string {
  try {
    return (0.5).toLocaleString(language || "en").includes(",") ? "," : ".";
  } catch {
    return ".";
  }
}

/** Undefined unless the text has just one meaning. `choices` are those of the schema's enum. */
export function readAs(text: string, notation: Notation, choices: readonly Scalar[] = []): Value | undefined {
  switch (notation.as) {
    case "text":
      return collapse(text) || undefined;
    case "lines":
      return text.replace(/ +/g, " ").trim() || undefined;
    case "list":
      return text.trim() ? text.split(notation.separator).map(collapse).filter(Boolean) : undefined;
    case "choice": {
      const key = meaningKey(text);
      const named = choices.find((choice) => [squash(text), key].includes(squash(String(choice))));
      return named ?? notation.meanings.find(([known]) => known === key)?.[1];
    }
    default: {
      const readings = readingsIn(text, notation.as);
      const isClear = readings.every(({ value }) => value === readings[0]?.value);
      return (isClear ? readings[0] : readings.find(({ dialect }) => dialect === notation.dialect))?.value;
    }
  }
}
