// How a value is taken from a longer text.
import type { Span } from "./page/page.ts";

export interface Cut {
  after?: string;
  /** `after` is sought from the end. */
  fromEnd?: true;
  before?: string;
}

const LONGEST_CONTEXT = 60;
const LAST_TOKEN = /\s?(?:\p{L}+|[^\p{L}\p{N}\s])\s*$|\s$/u;
const FIRST_TOKEN = /^\s*(?:\p{L}+|[^\p{L}\p{N}\s])\s?|^\s/u;
/** An aside that a page may just as well leave out. */
const ASIDE = /^\s*[([]\s*$/;

export function applyCut(text: string, { after, fromEnd, before }: Cut): string | undefined {
  const found = after === undefined ? 0 : fromEnd ? text.lastIndexOf(after) : text.indexOf(after);
  if (found < 0) return undefined;
  const rest = text.slice(found + (after?.length ?? 0)).trimStart();
  const end = before === undefined ? rest.length : rest.indexOf(before);
  if (end < 0) return ASIDE.test(before ?? "") ? rest : undefined;
  return rest.slice(0, end).trimEnd();
}

function delimiters(context: string, token: string | undefined): (string | undefined)[] {
  if (!context.trim()) return [undefined];
  return [...new Set([context.length <= LONGEST_CONTEXT && context, token])].filter((each) => typeof each === "string");
}

/** The cuts that give this span of the text. */
export function cutsFor(text: string, { start, end }: Span): Cut[] {
  const [prefix, suffix] = [text.slice(0, start), text.slice(end)];
  const afters = delimiters(prefix, LAST_TOKEN.exec(prefix.slice(-LONGEST_CONTEXT))?.[0]);
  const cuts = delimiters(suffix, FIRST_TOKEN.exec(suffix)?.[0]).flatMap((before) =>
    afters.flatMap((after): Cut[] => [
      { after, before },
      ...(after && after !== prefix ? [{ after, before, fromEnd: true as const }] : []),
    ]),
  );
  return cuts.filter((cut) => applyCut(text, cut) === text.slice(start, end));
}

/** A word marks the edge of a value well, a comma poorly and a space hardly at all. */
export function cutStrength({ after, before, fromEnd }: Cut): number {
  const strength = (edge: string | undefined): number =>
    edge === undefined || /\p{L}|:/u.test(edge) ? 1 : edge.trim() ? 0.8 : 0.4;
  return strength(after) * strength(before) * (fromEnd ? 0.95 : 1);
}
