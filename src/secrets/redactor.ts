// Finds secrets in text, however a page has spelled them, and puts their placeholders there instead.

export interface Secret {
  value: string;
  placeholder: string;
}

/** For each character in turn, the ways that it may be written. */
interface Pattern {
  steps: string[][];
  placeholder: string;
  /** Base64 shares a character at either end with whatever was encoded beside the secret. */
  isBase64?: boolean;
}

/** A shorter secret in another case, or as a few characters of base64, would match ordinary text. */
const SHORTEST_CASELESS = 8;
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

function textPattern({ value, placeholder }: Secret): Pattern {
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
function numberPatterns({ value, placeholder }: Secret): Pattern[] {
  const digits = /^\d[\d -]*$/.test(value) ? value.replace(/\D/g, "") : "";
  if (digits.length < SHORTEST_REGROUPED) return [];
  return [{ placeholder, steps: [...digits].flatMap((digit) => [GROUP_MARKS, [digit]]).slice(1) }];
}

/** One pattern for each place in a three-byte group at which the secret may start. */
function base64Patterns({ value, placeholder }: Secret): Pattern[] {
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

/** Follows every way of reading the text at once, so that no secret can make the search exponential. */
function matchEnd({ steps }: Pattern, text: string, start: number): number {
  let positions = [start];
  for (const spellings of steps) {
    const next: number[] = [];
    for (const position of positions) {
      for (const spelling of spellings) {
        const end = position + spelling.length;
        if (text.startsWith(spelling, position) && !next.includes(end)) next.push(end);
      }
    }
    if (next.length === 0) return start;
    positions = next;
  }
  return Math.max(...positions);
}

const escapeRegExp = (text: string): string => text.replace(/[^\w]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`);

export class Redactor {
  readonly #patterns: Pattern[];
  readonly #placeholders: string[];
  /** Finds where a placeholder or the first few characters of a pattern stand. */
  readonly #starts: RegExp | undefined;

  constructor(secrets: readonly Secret[]) {
    const real = secrets.filter(({ value }) => value.trim() !== "");
    this.#patterns = real.flatMap((secret) => [
      textPattern(secret),
      ...numberPatterns(secret),
      ...base64Patterns(secret),
    ]);
    this.#placeholders = [...new Set(real.map(({ placeholder }) => placeholder))];
    const openings = this.#patterns.map(({ steps }) =>
      steps
        .slice(0, 4)
        .map((spellings) => `(?:${spellings.map(escapeRegExp).join("|")})`)
        .join(""),
    );
    const alternatives = [...new Set([...openings, ...this.#placeholders.map(escapeRegExp)])];
    this.#starts = real.length > 0 ? new RegExp(alternatives.join("|"), "g") : undefined;
  }

  get isEmpty(): boolean {
    return this.#starts === undefined;
  }

  #longestAt(text: string, start: number): { end: number; pattern?: Pattern } {
    let longest: { end: number; pattern?: Pattern } = { end: start };
    for (const pattern of this.#patterns) {
      const end = matchEnd(pattern, text, start);
      if (end > longest.end) longest = { end, pattern };
    }
    return longest;
  }

  /** One pass, the longest match first. Placeholders are left alone, so a second pass changes nothing. */
  redact(text: string): string {
    const starts = this.#starts;
    if (!starts) return text;
    let output = "";
    let copied = 0;
    let last: string | undefined;
    starts.lastIndex = 0;
    for (let found = starts.exec(text); found; found = starts.exec(text)) {
      const start = found.index;
      const { end, pattern } = this.#longestAt(text, start);
      const placeholder = this.#placeholders.find((candidate) => text.startsWith(candidate, start));
      if (placeholder && start + placeholder.length >= end) starts.lastIndex = start + placeholder.length;
      else if (!pattern) starts.lastIndex = start + 1;
      else {
        const tail = pattern.isBase64
          ? (/^[\w+/-]?(=|%3D){0,2}(?![\w+/-])/.exec(text.slice(end, end + 8))?.[0].length ?? 0)
          : 0;
        // Another secret may start inside this one and run on past its end.
        starts.lastIndex = start + 1;
        if (end <= copied) continue;
        output +=
          text.slice(copied, start) + (start < copied && pattern.placeholder === last ? "" : pattern.placeholder);
        copied = end + tail;
        last = pattern.placeholder;
      }
    }
    return copied === 0 ? text : output + text.slice(copied);
  }

  /** Every string in a JSON value, except under the keys that hold Tiller's own words and ids. */
  redactDeep<Value>(value: Value, structuralKeys?: ReadonlySet<string>): Value {
    if (this.isEmpty) return value;
    if (typeof value === "string") return this.redact(value) as Value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.redactDeep(item, structuralKeys)) as Value;
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      structuralKeys?.has(key) ? item : this.redactDeep(item, structuralKeys),
    ]);
    return Object.fromEntries(entries);
  }
}
