// Takes secrets out of a file as it streams past, leaving every other byte as it is. Bytes are read as Latin-1, which
// maps them to characters one to one.
import { Buffer } from "node:buffer";
import { Redactor, replaceSpans } from "./redactor.ts";
import { openingOf, type Secret, type Span } from "./spellings.ts";
import { placesWithGaps } from "./spread.ts";

/** Anything shorter could be the file's own data. */
const SHORTEST_SECRET = 8;
/** The most that any spelling of one UTF-16 unit takes, with a PDF's kerning after it. */
const LONGEST_SPELLING = 64;

const TEXT_TYPE = /^text\/|json|xml|javascript|yaml|urlencoded/i;
const TEXT_NAME = /\.(txt|csv|tsv|log|json|xml|html?|md|ya?ml|ini|conf|env)$/i;
/** Between two pieces of one line of a PDF's text, as in [(Qz) -20 (7)] TJ. */
const KERNING = /[)>]\s*-?[\d.]*\s*[(<]|\\\r?\n/y;

export const isTextFile = (contentType: string, filename: string): boolean =>
  (TEXT_TYPE.test(contentType) && !contentType.includes("openxml")) || TEXT_NAME.test(filename);

const bytesOf = (text: string, encoding: "utf8" | "utf16le"): string => Buffer.from(text, encoding).toString("latin1");
const bigEndian = (text: string): string => Buffer.from(text, "utf16le").swap16().toString("latin1");
const oneByte = (character: string): string[] => [
  bytesOf(character, "utf8"),
  ...(character <= "\xff" ? [character] : []),
];

function inHex(bytes: string): string[] {
  const hex: string = Buffer.from(bytes, "latin1").toString("hex");
  return [hex, hex.toUpperCase()];
}

function inPdfString(bytes: string): string[] {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return [bytes.replace(/[()\\]/g, "\\$&"), bytes.replace(/[^ -~]|[()\\]/g, octal), bytes];
}

/** How a character may be written beside the redactor's own spellings, and the asterisk that covers it. */
const ENCODINGS: [spell: (character: string) => string[], asterisk: string][] = [
  [(character) => [bytesOf(character, "utf16le")], "*\0"],
  [(character) => inPdfString(bigEndian(character)), "\0*"],
  [(character) => oneByte(character).flatMap(inPdfString), "*"],
  [(character) => oneByte(character).flatMap(inHex), "2A"],
  [(character) => inHex(bigEndian(character)), "002A"],
];

const cover = (start: number, end: number, asterisk: string): Span => ({
  start,
  end,
  placeholder: "".padEnd(end - start, asterisk),
});

/** Finds a secret in UTF-16 and in a PDF's strings. It covers the characters alone, so that a PDF stays sound. */
function encodedFinders({ value }: Secret): ((text: string) => Span[])[] {
  return ENCODINGS.map(([spell, asterisk]) => {
    const steps = [...value.toWellFormed()].map((character) => [...new Set(spell(character))]);
    const [first, second] = [steps, steps.slice(1)].map((rest) => openingOf({ steps: rest }, 1));
    const opening = new RegExp(`${first}(?=${second}|${KERNING.source})`, "g");
    return (text) =>
      [...text.matchAll(opening)].flatMap(({ index }) =>
        (placesWithGaps(steps, KERNING, text, index) ?? []).map((place) => cover(...place, asterisk)),
      );
  });
}

/** Plain text gets the placeholder. Any other file gets asterisks, since its offsets and lengths must stay true. */
export class FileRedaction {
  /** Whether anything has been found so far. */
  hasRedacted = false;
  readonly #secrets: Secret[];
  readonly #isText: boolean;

  constructor(secrets: readonly Secret[], isText: boolean) {
    this.#secrets = secrets.filter(({ value }) => value.length >= SHORTEST_SECRET);
    this.#isText = isText;
  }

  apply(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    return this.#secrets.length > 0 ? this.#redact(body) : body;
  }

  async *#redact(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    const redactor = new Redactor([], this.#secrets);
    const finders = this.#secrets.flatMap(encodedFinders);
    const heldBack = LONGEST_SPELLING * Math.max(...this.#secrets.map(({ value }) => value.length));
    const replace = (text: string, spans: Span[]): string => {
      this.hasRedacted ||= spans.length > 0;
      return replaceSpans(text, spans);
    };
    let tail = "";
    for await (const chunk of body) {
      let text: string = tail + Buffer.from(chunk).toString("latin1");
      const plain = redactor.find(text);
      text = replace(text, this.#isText ? plain : plain.map(({ start, end }) => cover(start, end, "*")));
      for (const find of finders) text = replace(text, find(text));
      tail = text.slice(-heldBack);
      yield Buffer.from(text.slice(0, -heldBack), "latin1");
    }
    yield Buffer.from(tail, "latin1");
  }
}
