// Finds a secret whose characters stand apart: spaced out, in groups, or one to a cell, list item or line of a log.
// Only the whole secret counts. If a part did, a caller could guess it piece by piece and watch what gets redacted.
import { openingOf, type Secret, SHORTEST_CASELESS, type Span, standsAlone } from "./spellings.ts";

const SHORTEST_SPELLED = 4;
const SHORTEST_GROUPED = 6;
/** From this length it is no accident, whatever stands around it. */
const UNMISTAKABLE = 16;
/** With fewer digits it could be a date or a price. */
const SHORTEST_PUNCTUATED_NUMBER = 9;
const LONGEST_GAP = 48;

/** One piece of a gap: a Markdown list's number, an escape in a URL or in JSON, or anything but a letter or digit. */
const FILLER = /\n *\d+\. |%[\da-f]{2}|\\[nt]|[^\p{L}\p{N}]/iuy;
const IN_HTML: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** A tree leaves out a line that holds only one of these. */
const SEPARATOR = /^[,.;:|·•()[\]/–—-]$/;
const WORD_OR_NUMBER = /^(\p{Lu}?\p{Ll}+|\p{Lu}+|\p{N}+)$/u;

export type Place = [start: number, end: number];

function endOf(spellings: string[], text: string, at: number): number | undefined {
  const spelling = spellings.find((candidate) => text.startsWith(candidate, at));
  return spelling === undefined ? undefined : at + spelling.length;
}

/** Where each step stands, with only `filler` in between. Each takes its earliest place, so nothing is tried twice. */
export function placesWithGaps(steps: string[][], filler: RegExp, text: string, start: number): Place[] | undefined {
  const places: Place[] = [];
  let at = start;
  for (const spellings of steps) {
    const limit = at + LONGEST_GAP;
    let end = endOf(spellings, text, at);
    while (end === undefined) {
      filler.lastIndex = at;
      if (places.length === 0 || at >= limit || !filler.test(text)) return undefined;
      at = filler.lastIndex;
      end = endOf(spellings, text, at);
    }
    places.push([at, end]);
    at = end;
  }
  return places;
}

export class SpreadSecret {
  readonly #placeholder: string;
  readonly #steps: string[][];
  readonly #withoutSeparators: string[][] | undefined;
  readonly #isNumber: boolean;
  readonly #first: RegExp;

  constructor({ value, placeholder }: Secret) {
    const characters = [...value.toWellFormed().replace(/\s/g, "")];
    const ignoresCase = characters.length >= SHORTEST_CASELESS;
    this.#placeholder = placeholder;
    this.#isNumber = /^[\d\s]+$/.test(value);
    this.#steps = characters.map((character) => [
      ...new Set([
        IN_HTML[character] ?? character,
        encodeURIComponent(character),
        character,
        ...(ignoresCase ? [character.toLowerCase(), character.toUpperCase()] : []),
      ]),
    ]);
    const kept = this.#steps.filter((_, index) => !SEPARATOR.test(characters[index] ?? ""));
    if (kept.length < characters.length && kept.length >= SHORTEST_GROUPED) this.#withoutSeparators = kept;
    this.#first = new RegExp(
      [this.#steps, this.#withoutSeparators ?? this.#steps].map((steps) => openingOf({ steps }, 1)).join("|"),
      "g",
    );
  }

  find(text: string): Span[] {
    const spans: Span[] = [];
    if (this.#steps.length < SHORTEST_SPELLED) return spans;
    const first = this.#first;
    first.lastIndex = 0;
    for (let found = first.exec(text); found; found = first.exec(text)) {
      const places = this.#spacedAt(text, found.index) ?? this.#labelledAt(text, [found.index, first.lastIndex]) ?? [];
      for (const [index, [start, end]] of places.entries()) {
        spans.push({ start, end, placeholder: index === 0 ? this.#placeholder : "" });
        first.lastIndex = end;
      }
    }
    return spans;
  }

  #spacedAt(text: string, start: number): Place[] | undefined {
    const whole = placesWithGaps(this.#steps, FILLER, text, start);
    const places = whole ?? (this.#withoutSeparators && placesWithGaps(this.#withoutSeparators, FILLER, text, start));
    const end = places?.at(-1)?.[1];
    if (!places || end === undefined) return undefined;
    const gaps = places.slice(1).map(([from], index) => text.slice(places[index]?.[1], from));
    return (whole ? this.#couldBeOrdinary(text, [start, end], gaps) : gaps.includes("")) ? undefined : [[start, end]];
  }

  #couldBeOrdinary(text: string, [start, end]: Place, gaps: string[]): boolean {
    const { length } = this.#steps;
    if (length >= UNMISTAKABLE) return false;
    if (gaps.every(Boolean)) {
      // A few characters of a longer row of them, as in a pager or a table of scores.
      const isInRow =
        /(^|\s)\w\s+$/.test(text.slice(Math.max(0, start - 4), start)) || /^\s+\w(\s|$)/.test(text.slice(end, end + 4));
      return length < SHORTEST_GROUPED && (isInRow || !standsAlone(text, start, end));
    }
    if (length < SHORTEST_GROUPED || !standsAlone(text, start, end)) return true;
    if (this.#isNumber) return length < SHORTEST_PUNCTUATED_NUMBER && gaps.some((gap) => gap.trim() !== "");
    // "Summer 2024" is prose although the password is Summer2024. Groups of one size are not.
    const words = text.slice(start, end).split(" ");
    const isInGroups = words.length > 2 && words.slice(0, -1).every((word) => word.length === words[0]?.length);
    return !isInGroups && words.every((word) => WORD_OR_NUMBER.test(word));
  }

  /** One character to a line or row, with the same words around each and any numbers, as in "3 keydown Q". */
  #labelledAt(text: string, first: Place): Place[] | undefined {
    if (this.#steps.length < SHORTEST_GROUPED || !standsAlone(text, ...first)) return undefined;
    const places = [first];
    let label: string | undefined;
    const placeOf = (spellings: string[], from: number): Place | undefined => {
      for (let at = from + 1; at <= from + 2 * LONGEST_GAP; at++) {
        const end = endOf(spellings, text, at);
        if (end === undefined || !standsAlone(text, at, end)) continue;
        const words = text.slice(from, at).replace(/\P{L}/gu, "");
        label ??= words;
        // A space in the secret has a line too.
        if (words === label || words === label + label) return [at, end];
      }
    };
    for (const spellings of this.#steps.slice(1)) {
      const place = placeOf(spellings, places.at(-1)?.[1] ?? 0);
      if (!place || (this.#isNumber && !label)) return undefined;
      places.push(place);
    }
    return places;
  }
}
