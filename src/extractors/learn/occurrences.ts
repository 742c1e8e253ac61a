// Where an example's value stands on its page.
import { type Cut, cutsFor } from "../cuts.ts";
import {
  dateReadings,
  meaningKey,
  type Notation,
  numberReadings,
  type Reading,
  readingsIn,
  type Scalar,
  squash,
  type Value,
} from "../notation.ts";
import { elementPlace, lineage, type Page, type Place, type Span } from "../page/page.ts";
import type { Scope } from "../page/scope.ts";

export interface Occurrence {
  place: Place;
  /** Within the place's text. */
  span: Span;
  notation: Notation;
}

const MOST_SPANS = 400;
const MOST_WRAPPERS = 3;
const SEPARATORS = [", ", "; ", " | ", " / ", " · ", "\n", ","];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

type Finder = (text: string) => Span[];

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Finds the text as it is written or, if `isLoose`, with any other punctuation. Never inside a word. */
export function textFinder(value: string, isLoose: boolean): Finder {
  const words = (isLoose ? value.match(/[\p{L}\p{N}]+/gu) : value.match(/\S+/g)) ?? [];
  if (words.length === 0) return () => [];
  const pattern = new RegExp(words.map(escaped).join(isLoose ? "[^\\p{L}\\p{N}]{0,6}" : "\\s*"), "giu");
  const joins = (pair: string): boolean => /^(\p{L}{2}|\d\d)$/u.test(pair) && !UNSPACED.test(pair);
  return (text) =>
    [...text.matchAll(pattern).take(MOST_SPANS)]
      .map(({ 0: found, index }) => ({ start: index, end: index + found.length }))
      .filter(({ start, end }) => [start, end].every((edge) => !joins(text.slice(Math.max(0, edge - 1), edge + 1))));
}

/** Reading all the numbers or dates of a page once serves every value that is sought on it. */
const readings = new WeakMap<Scope, Map<string, Reading[]>>();

function readingFinder(scope: Scope, as: "number" | "digits" | "date", value: Scalar): Finder {
  return (text) => {
    const known = readings.get(scope) ?? new Map<string, Reading[]>();
    const key = text.length === scope.end - scope.start ? `${as} ${text.slice(0, 200)}` : `${as} ${text}`;
    const all = known.get(key) ?? (as === "date" ? dateReadings(text) : numberReadings(text, as === "number"));
    readings.set(scope, known.set(key, all));
    return all.filter((reading) => reading.value === value).slice(0, MOST_SPANS);
  };
}

function notationsFor(value: Value, scope: Scope): [Notation, Finder][] {
  if (Array.isArray(value))
    return SEPARATORS.map((separator) => [{ as: "list", separator }, textFinder(value.join(separator), false)]);
  if (typeof value === "number")
    return (["number", "digits"] as const).map((as) => [{ as }, readingFinder(scope, as, value)]);
  const text = String(value);
  const as = text.includes("\n") ? "lines" : "text";
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return [[{ as: "date" }, readingFinder(scope, "date", text)]];
  return [false, true].map((isLoose) => [{ as }, textFinder(text, isLoose)]);
}

/** The elements that hold just this span, or else the least that hold it with more. */
function placesAround(page: Page, span: Span): Place[] {
  const run = page.runAt(span.start);
  if (!run) return [];
  const holds = ({ start, end }: Span): boolean => start <= span.start && end >= span.end;
  const [inner, ...outer] = lineage(run.node).filter(holds);
  if (!inner) return [];
  const isSame = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;
  const elements = [inner, ...outer.filter((node) => isSame(node, inner))].slice(0, MOST_WRAPPERS).map(elementPlace);
  if (inner.isData) return inner.children.length === 0 ? elements.slice(0, 1) : [];
  const pieces = [run, page.lineAt(span.start)].filter((piece) => piece !== undefined).filter(holds);
  const smaller = pieces.filter(
    (piece, at) => piece.end - piece.start < inner.end - inner.start && !(at > 0 && isSame(piece, run)),
  );
  return smaller.length > 0 ? smaller : elements;
}

/** Those that fill the most of their place come first. */
export function occurrencesOf(value: Value, scope: Scope): Occurrence[] {
  const { page } = scope;
  const found = new Map<string, Occurrence>();
  const add = (place: Place, span: Span, notation: Notation): void => {
    const key = `${place.kind} ${place.node.index} ${place.start + span.start} ${Array.isArray(value) ? JSON.stringify(notation) : ""}`;
    if (!scope.contains(place) || found.has(key)) return;
    found.set(key, { place, span, notation });
  };
  for (const [notation, find] of notationsFor(value, scope)) {
    for (const { start, end } of find(page.text.slice(scope.start, scope.end))) {
      const span = { start: scope.start + start, end: scope.start + end };
      for (const place of placesAround(page, span))
        add(place, { start: span.start - place.start, end: span.end - place.start }, notation);
    }
    for (const place of scope.within(page.attributes)) {
      const text = page.textOf(place);
      for (const span of find(text)) add(place, span, notation);
    }
  }
  const excess = ({ place, span }: Occurrence): number => page.textOf(place).length - (span.end - span.start);
  return [...found.values()]
    .map((each) => [excess(each), each] as const)
    .sort(([a], [b]) => a - b)
    .map(([, each]) => each);
}

export function cutsOf({ place, span, notation: { as } }: Occurrence, page: Page): Cut[] {
  const text = page.textOf(place);
  const isAlone = (as === "number" || as === "digits" || as === "date") && readingsIn(text, as).length > 0;
  return isAlone || as === "choice" ? [{}] : cutsFor(text, span);
}

/** A boolean or an enum need not be written as it is typed, so any short text that `mayMeanIt` is a candidate. */
export function choiceOccurrences(value: Scalar, scope: Scope, mayMeanIt: (place: Place) => boolean): Occurrence[] {
  const { page } = scope;
  return scope.within(page.runs).flatMap((run) => {
    const text = page.textOf(run);
    const isNamed = [squash(text), meaningKey(text)].includes(squash(String(value)));
    if (text.length > 60 || !(isNamed || mayMeanIt(run))) return [];
    const notation: Notation = { as: "choice", meanings: [] };
    return placesAround(page, run).map((place) => ({ place, span: { start: 0, end: text.length }, notation }));
  });
}
