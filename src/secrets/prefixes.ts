// Finds the beginnings of a secret that a page shows as it is typed key by key: "Q", "Qz", "Qz7" and so on. A beginning
// by itself is left alone. It may be an ordinary word, and to redact it would confirm a guess.
import { follow, openingOf, type Pattern, type Span, standsAlone } from "./spellings.ts";

/** Up to this many characters are found in many words, so they count only where they stand alone. */
const COMMON_DEPTH = 3;
const LONGEST_GAP = 300;
/** A log may miss a few keys. */
const LONGEST_STRIDE = 4;
const FEWEST_ENTRIES = 4;

interface Beginning extends Span {
  /** How many of the secret's characters it has. */
  depth: number;
}

function beginningsIn(pattern: Pattern, text: string): Beginning[] {
  const { placeholder } = pattern;
  const first = new RegExp(openingOf(pattern, 1), "g");
  const all: Beginning[] = [];
  for (let found = first.exec(text); found; found = first.exec(text)) {
    const { depth, end } = follow(pattern, text, found.index);
    const isInsideLast = found.index < (all.at(-1)?.end ?? 0);
    if (end > found.index && (depth > 1 || !isInsideLast)) all.push({ start: found.index, end, depth, placeholder });
    // With nothing between two entries, the first character of one can pass for the last of the one before.
    first.lastIndex = Math.max(end - 1, found.index + 1);
  }
  const touchesAnother = ({ start, end }: Span, index: number): boolean =>
    (all[index - 1]?.end ?? -1) >= start || (all[index + 1]?.start ?? Number.POSITIVE_INFINITY) <= end;
  return all.filter(
    (beginning, index) =>
      beginning.depth > COMMON_DEPTH ||
      standsAlone(text, beginning.start, beginning.end) ||
      touchesAnother(beginning, index),
  );
}

/** A log of the value before each key ends one short of the whole. */
export const isNearlyWhole = ({ steps }: Pattern, depth: number): boolean => depth >= steps.length - 1;

/** The runs of beginnings that start from the whole secret and get shorter. */
function shrinkingRuns(pattern: Pattern, beginnings: Beginning[]): Beginning[] {
  const runs: Beginning[][] = [];
  for (const next of beginnings) {
    const last = runs.at(-1)?.at(-1);
    const isNear = last && Math.max(next.start - last.end, last.start - next.end) <= LONGEST_GAP;
    const isShorter = last && last.depth > 1 && next.depth <= last.depth && next.depth >= last.depth - LONGEST_STRIDE;
    if (isNear && isShorter) runs.at(-1)?.push(next);
    else if (isNearlyWhole(pattern, next.depth)) runs.push([next]);
  }
  const fewest = Math.min(FEWEST_ENTRIES, pattern.steps.length - 1);
  return runs.filter((run) => new Set(run.map(({ depth }) => depth)).size >= fewest).flat();
}

/** The entries of every log in the text that leads up to the whole secret, with the newest first or last. */
export function loggedPrefixes(pattern: Pattern, text: string): Span[] {
  const beginnings = beginningsIn(pattern, text);
  return [...shrinkingRuns(pattern, beginnings), ...shrinkingRuns(pattern, beginnings.toReversed())];
}

/** The same for texts that arrive one at a time while the secret is being typed, such as addresses and alerts. */
export class GrowingPrefix {
  readonly #pattern: Pattern;
  #depth = 0;

  constructor(pattern: Pattern) {
    this.#pattern = pattern;
  }

  find(text: string): Span[] {
    return beginningsIn(this.#pattern, text).filter(({ depth }) => {
      if (depth > this.#depth + (this.#depth < COMMON_DEPTH ? 1 : LONGEST_STRIDE)) return false;
      this.#depth = Math.max(this.#depth, depth);
      return depth >= COMMON_DEPTH;
    });
  }
}
