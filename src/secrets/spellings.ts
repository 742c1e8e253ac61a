// The ways in which a page may write a secret out in one piece.

export interface Secret {
  value: string;
  placeholder: string;
}

/** A stretch of text that gives a secret away, and what is to stand there instead. */
export interface Span {
  start: number;
  end: number;
  placeholder: string;
}

/** For each character in turn, the ways that it may be written. */
export interface Pattern {
  steps: string[][];
  placeholder: string;
  /** Base64 shares a character at either end with whatever was encoded beside the secret. */
  isBase64?: boolean;
}

/** A shorter secret in another case, or as a few characters of base64, would match ordinary text. */
export const SHORTEST_CASELESS = 8;
const SHORTEST_BASE64 = 5;
/** With fewer digits it could be a date. */
const SHORTEST_REGROUPED = 9;
const GROUP_MARKS = ["", " ", "-", ".", "\u00a0", "\n", "+", "%20"];

const ENTITIES: Record<string, string> = {
  "&": "amp",
  "<": "lt",
  ">": "gt",
  '"': "quot",
  "'": "apos",
  "\u00a0": "nbsp",
};
const encoder = new TextEncoder();
const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, "0");

function escapesOf(character: string): string[] {
  const code = character.codePointAt(0) ?? 0;
  const percent = [...encoder.encode(character)].map((byte) => `%${hex(byte, 2)}`).join("");
  const units = character.split("").map((unit) => `\\u${hex(unit.charCodeAt(0), 4)}`);
  const entities = [`&#${code};`, `&#0${code};`, `&#x${hex(code, 1)};`, `&#x${hex(code, 2)};`];
  if (ENTITIES[character]) entities.push(`&${ENTITIES[character]};`);
  const escapes = [percent, percent.replaceAll("%", "%25"), units.join(""), ...entities];
  if (/[a-z\d]/i.test(character)) return escapes;
  const json = JSON.stringify(character).slice(1, -1);
  // A backslash is JSON's escape and Markdown's; a page that is not UTF-8 sends one byte, or shows two characters.
  escapes.push(json, JSON.stringify(json).slice(1, -1), `\\${character}`, `\\\\${character}`);
  escapes.push(...entities.map((entity) => `&amp;${entity.slice(1)}`));
  if (code < 256) escapes.push(`%${hex(code, 2)}`, `\\x${hex(code, 2)}`);
  if (code > 127) escapes.push(String.fromCharCode(...encoder.encode(character)));
  return character === " " ? [...escapes, "+", "%2b"] : escapes;
}

export function textPattern({ value, placeholder }: Secret): Pattern {
  const ignoresCase = value.length >= SHORTEST_CASELESS;
  const characters = [...value.toWellFormed()];
  const steps = characters.map((character, index) => {
    const cases = ignoresCase ? [character, character.toLowerCase(), character.toUpperCase()] : [character];
    const escapes = escapesOf(character).flatMap((spelling) => [
      spelling,
      spelling.replace(/(?<=%|\\u|x)[\da-f]+/g, (digits) => digits.toUpperCase()),
    ]);
    // Pages and the tree collapse white space, trim it, and drop invisible characters.
    const isSpace = /\s/.test(character);
    const mayVanish =
      /[\u00ad\u200b\r\n\t]/.test(character) ||
      (isSpace &&
        (index === 0 ||
          index === characters.length - 1 ||
          /\s/.test(characters[index - 1] ?? "") ||
          /\s/.test(characters[index + 1] ?? "")));
    return [...new Set([...cases, ...escapes, ...(isSpace ? [" ", "\n", "\u00a0"] : []), ...(mayVanish ? [""] : [])])];
  });
  return { steps, placeholder };
}

/** A card or an account number is the same however its digits are grouped. */
export function numberPatterns({ value, placeholder }: Secret): Pattern[] {
  const digits = /^\d[\d -]*$/.test(value) ? value.replace(/\D/g, "") : "";
  if (digits.length < SHORTEST_REGROUPED) return [];
  return [{ placeholder, steps: [...digits].flatMap((digit) => [GROUP_MARKS, [digit]]).slice(1) }];
}

/** One pattern for each place in a three-byte group at which the secret may start. */
export function base64Patterns({ value, placeholder }: Secret): Pattern[] {
  const utf8 = String.fromCharCode(...encoder.encode(value));
  // `btoa` takes a character to a byte.
  const byteStrings = new Set([...value].some((character) => character > "\u00ff") ? [utf8] : [utf8, value]);
  return [...byteStrings].flatMap((bytes) =>
    [0, 1, 2].flatMap((offset): Pattern[] => {
      const encoded = btoa("\0".repeat(offset) + bytes);
      const certain = encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
      const spelled = (text: string): string[][] =>
        [...text].map((digit) => {
          const escaped = {
            "+": ["-", "%2B", "%2b", " "],
            "/": ["_", "%2F", "%2f", "\\/", "\\_"],
            "=": ["%3D", "%3d"],
          }[digit];
          return [digit, ...(escaped ?? [])];
        });

      if (certain.length >= SHORTEST_BASE64) return [{ placeholder, steps: spelled(certain), isBase64: true }];
      return offset === 0 && bytes.length > 1 ? [{ placeholder, steps: spelled(encoded) }] : [];
    }),
  );
}

/**
 * How many of the pattern's steps stand at `start`, and where they end. It follows every way of reading the text at
 * once, so that no secret can make the search exponential.
 */
export function follow({ steps }: Pattern, text: string, start: number): { depth: number; end: number } {
  let positions = [start];
  let depth = 0;
  for (const spellings of steps) {
    const next: number[] = [];
    for (const position of positions) {
      for (const spelling of spellings) {
        const end = position + spelling.length;
        if (text.startsWith(spelling, position) && !next.includes(end)) next.push(end);
      }
    }
    if (next.length === 0) break;
    positions = next;
    depth++;
  }
  return { depth, end: Math.max(...positions) };
}

export const escapeRegExp = (text: string): string =>
  text.replace(/[^\w]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`);

/** The source of a regular expression for the pattern's first steps, which finds the places worth following. */
export function openingOf({ steps }: Pick<Pattern, "steps">, count = 4): string {
  return steps
    .slice(0, count)
    .map((spellings) => `(?:${spellings.map(escapeRegExp).join("|")})`)
    .join("");
}

const WORD_CHARACTER = /[\p{L}\p{N}]/u;

const isWordAt = (text: string, index: number): boolean => WORD_CHARACTER.test(text[index] ?? "");

export const standsAlone = (text: string, start: number, end: number): boolean =>
  !isWordAt(text, start - 1) && !isWordAt(text, end);
