// Finds secrets in text, however a page has spelled them, and puts their placeholders there instead.
import { isNearlyWhole, loggedPrefixes } from "./prefixes.ts";
import {
  base64Patterns,
  escapeRegExp,
  follow,
  numberPatterns,
  openingOf,
  type Pattern,
  type Secret,
  type Span,
  textPattern,
} from "./spellings.ts";
import { SpreadSecret } from "./spread.ts";

const BASE64_TAIL = /^[\w+/-]?(=|%3D){0,2}(?![\w+/-])/;

/** A shorter one is hidden only in a text that has nothing but fragments. */
const SHORTEST_FRAGMENT = 3;
const MOST_FRAGMENTS = 500;

export type FragmentHider = (text: string) => string;

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

const byPlace = (first: Span, second: Span): number => first.start - second.start || second.end - first.end;

/** In order and apart. Another secret may start inside one and run on past its end. */
function disjoint(spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans.sort(byPlace)) {
    const last = kept.at(-1);
    if (!last || span.start >= last.end) kept.push({ ...span });
    else if (span.end <= last.end) continue;
    else if (span.placeholder === last.placeholder) last.end = span.end;
    else kept.push({ ...span, start: last.end });
  }
  return kept;
}

/** `taken` is in order. */
function outside(spans: Span[], taken: Span[]): Span[] {
  let next = 0;
  return spans.sort(byPlace).filter(({ start, end }) => {
    while ((taken[next]?.end ?? Number.POSITIVE_INFINITY) <= start) next++;
    return (taken[next]?.start ?? end) >= end;
  });
}

export function replaceSpans(text: string, spans: Span[]): string {
  let output = "";
  let copied = 0;
  for (const { start, end, placeholder } of disjoint(spans)) {
    output += text.slice(copied, start) + placeholder;
    copied = end;
  }
  return copied === 0 ? text : output + text.slice(copied);
}

export class Redactor {
  readonly #patterns: Pattern[];
  /** Those of the secrets as they were typed. */
  readonly #typed: Set<Pattern>;
  readonly #spread: SpreadSecret[];
  readonly #placeholders: string[];
  /** Finds where a placeholder or the first few characters of a pattern stand. */
  readonly #starts: RegExp | undefined;

  /** `inOnePiece` are looked for only as they are, not spread out or by their beginnings. */
  constructor(secrets: readonly Secret[], inOnePiece: readonly Secret[] = []) {
    const isReal = ({ value }: Secret): boolean => value.trim() !== "";
    const [whole, others] = [secrets.filter(isReal), inOnePiece.filter(isReal)];
    const all = [...whole, ...others];
    this.#typed = new Set(whole.map(textPattern));
    this.#spread = whole.map((secret) => new SpreadSecret(secret));
    this.#patterns = [
      ...this.#typed,
      ...others.map(textPattern),
      ...all.flatMap(numberPatterns),
      ...all.flatMap(base64Patterns),
    ];
    this.#placeholders = [...new Set(all.map(({ placeholder }) => placeholder))];
    const alternatives = new Set([
      ...this.#patterns.map((pattern) => openingOf(pattern)),
      ...this.#placeholders.map(escapeRegExp),
    ]);
    this.#starts = all.length > 0 ? new RegExp([...alternatives].join("|"), "g") : undefined;
  }

  get isEmpty(): boolean {
    return this.#starts === undefined;
  }

  /** Adds to `shown` each secret that stands here whole, or nearly so. */
  #longestAt(text: string, start: number, shown: Set<Pattern>): Span | undefined {
    let longest: { end: number; pattern?: Pattern } = { end: start };
    for (const pattern of this.#patterns) {
      const { depth, end } = follow(pattern, text, start);
      if (depth >= 4 && isNearlyWhole(pattern, depth) && this.#typed.has(pattern)) shown.add(pattern);
      if (depth === pattern.steps.length && end > longest.end) longest = { end, pattern };
    }
    const { end, pattern } = longest;
    const tail = pattern?.isBase64 ? (BASE64_TAIL.exec(text.slice(end, end + 8))?.[0].length ?? 0) : 0;
    return pattern && { start, end: end + tail, placeholder: pattern.placeholder };
  }

  /** Placeholders are left alone, so a second pass finds nothing. */
  #search(text: string): { inOnePiece: Span[]; inPieces: Span[] } {
    const starts = this.#starts;
    const [inOnePiece, placeholders]: [Span[], Span[]] = [[], []];
    if (!starts) return { inOnePiece, inPieces: [] };
    const shown = new Set<Pattern>();
    starts.lastIndex = 0;
    for (let found = starts.exec(text); found; found = starts.exec(text)) {
      const start = found.index;
      const span = this.#longestAt(text, start, shown);
      const placeholder = this.#placeholders.find((candidate) => text.startsWith(candidate, start));
      if (placeholder && start + placeholder.length >= (span?.end ?? start)) {
        placeholders.push({ start, end: start + placeholder.length, placeholder });
        starts.lastIndex = start + placeholder.length;
        continue;
      }
      if (span) inOnePiece.push(span);
      starts.lastIndex = start + 1;
    }
    const inPieces = [
      ...this.#spread.flatMap((secret) => secret.find(text)),
      ...[...shown].flatMap((pattern) => loggedPrefixes(pattern, text)),
    ];
    return { inOnePiece, inPieces: outside(inPieces, placeholders) };
  }

  find(text: string): Span[] {
    const { inOnePiece, inPieces } = this.#search(text);
    return disjoint([...inOnePiece, ...inPieces]);
  }

  redact(text: string): string {
    return replaceSpans(text, this.find(text));
  }

  /** Redacts texts that are shown one after another, such as cells or lines, since a secret may run across them. */
  redactPieces(pieces: readonly string[]): string[] {
    const spans = this.isEmpty ? [] : this.find(pieces.join("\n"));
    let [offset, next] = [0, 0];
    return pieces.map((piece) => {
      const [from, to] = [offset, offset + piece.length];
      offset = to + 1;
      while ((spans[next]?.end ?? Number.POSITIVE_INFINITY) <= from) next++;
      const own: Span[] = [];
      for (let index = next; piece && (spans[index]?.start ?? to) < to; index++) {
        const { start, end, placeholder } = spans[index] as Span;
        own.push({
          start: Math.max(0, start - from),
          end: end - from,
          placeholder: start < from - 1 ? "" : placeholder,
        });
      }
      return own.length > 0 ? replaceSpans(piece, own) : piece;
    });
  }

  /**
   * For excerpts of a page, which may hold too little of a split or growing echo to be recognised. Given the whole, it
   * returns what hides the parts of those echoes in any text, or undefined if there are none.
   */
  fragmentHider(whole: string): FragmentHider | undefined {
    const fragments = new Map<string, string>();
    let owner = "";
    for (const { start, end, placeholder } of this.#search(whole).inPieces) {
      owner = placeholder || owner;
      const echo = whole.slice(start, end);
      if (this.#search(echo).inOnePiece.length > 0) continue;
      for (const word of wordsOf(echo)) if (fragments.size < MOST_FRAGMENTS) fragments.set(word, owner);
    }
    if (fragments.size === 0) return undefined;
    const all = Array.from(fragments, ([value, placeholder]) => ({ value, placeholder }));
    const distinctive = new Redactor(
      [],
      all.filter(({ value }) => value.length >= SHORTEST_FRAGMENT),
    );
    return (text) => {
      const words = wordsOf(text);
      return (words.every((word) => fragments.has(word)) && fragments.get(words[0] ?? "")) || distinctive.redact(text);
    };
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
