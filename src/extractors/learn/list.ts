// Finds which elements are a list's rows: those that hold one of the example's items each, in order.
import { readField } from "../apply/read.ts";
import { cellsOf, headsOf, rowsFrom } from "../apply/rows.ts";
import type { Value } from "../notation.ts";
import { elementPlace, lineage, type PageNode, type Place } from "../page/page.ts";
import type { Scope } from "../page/scope.ts";
import type { Field, ListField, RowLocator } from "../rules.ts";
import { traitKey, traitsOf } from "../traits.ts";
import { differences, leavesOf } from "./compare.ts";
import { occurrencesOf } from "./occurrences.ts";
import { traitStrength } from "./strength.ts";
import type { Sample } from "./value.ts";

/** Of each example. Later items only test what these taught. */
const MOST_ITEMS = 30;
const MOST_STARTS = 8;
const HIGHEST_ROW = 9;
const MOST_TRIED = 6;
const NARROWING = 2;
const MOST_LOCATORS = 8;

interface Example {
  scope: Scope;
  items: unknown[];
  /** For each of the first items, for each of its values, the places that hold it. */
  places: Place[][][];
}

/** One way to cut the examples into rows, and the locators that all lead to it. */
interface Layout {
  locators: RowLocator[];
  spansSiblings: boolean;
  samples: Sample<unknown>[];
  found: number;
  /** Rows before the last item's that are no item's. */
  skipped: number;
  rowCount: number;
  chars: number;
}

/** The plain ways to find such an element, and narrower ones for when those find too much. */
function locatorsFor(place: Place, scope: Scope, name: string): RowLocator[] {
  const { kind, node } = place;
  const rated = traitsOf(place, scope)
    .filter(({ type }) => /^(is|in|under|heading|column|row)$/.test(type))
    .map((trait) => ({ kind, traits: [trait], weight: traitStrength(trait, place, scope, name).weight }));
  const ofType = (pattern: RegExp): RowLocator[] => rated.filter(({ traits }) => pattern.test(traits[0]?.type ?? ""));
  const pairs = ofType(/^(is|heading|column|row)$/).flatMap((own) =>
    ofType(/^under$/)
      .slice(0, 4)
      .map((outer) => ({
        kind,
        traits: [...own.traits, ...outer.traits],
        weight: Math.min(own.weight, outer.weight) / 2,
      })),
  );
  const narrowed = (locators: RowLocator[], by: Partial<RowLocator>): RowLocator[] => [
    ...locators,
    ...locators.map((locator) => ({ ...locator, ...by, weight: locator.weight / NARROWING })),
  ];
  const all = narrowed([{ kind, traits: [], weight: 0.2 }, ...rated, ...pairs], { takesFirstList: true });
  return node.tag === "tr" ? narrowed(all, { cells: cellsOf(node) }) : all;
}

function proposeLocators({ scope, places }: Example, name: string): RowLocator[] {
  const starts = places.slice(0, 2).flatMap((values) => {
    const [rarest = []] = values.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length);
    return rarest.slice(0, MOST_STARTS);
  });
  const ancestors = starts.flatMap(({ node }) => [...lineage(node).take(HIGHEST_ROW)]);
  // A row of several siblings may begin before the one that holds the value.
  const earlier = ancestors.flatMap(
    ({ parent, position }) => parent?.children.slice(Math.max(0, position - 2), position) ?? [],
  );
  return [...new Set([...ancestors, ...earlier])]
    .map(elementPlace)
    .filter((place) => scope.contains(place))
    .flatMap((place) => locatorsFor(place, scope, name));
}

function align(examples: readonly Example[], heads: PageNode[][], spansSiblings: boolean): Omit<Layout, "locators"> {
  const layout = { spansSiblings, samples: [] as Sample<unknown>[], found: 0, skipped: 0, rowCount: 0, chars: 0 };
  for (const [at, { scope, items, places }] of examples.entries()) {
    const rows = rowsFrom(heads[at] ?? [], spansSiblings, scope);
    layout.rowCount += rows.length;
    let next = 0;
    for (const [index, values] of places.entries()) {
      let best = { count: 0, row: next };
      for (let row = next; row < Math.min(rows.length, next + MOST_ITEMS) && best.count < values.length; row++) {
        const count = values.filter((held) => held.some((place) => rows[row]?.contains(place))).length;
        if (count > best.count) best = { count, row };
      }
      const row = rows[best.row];
      if (!row || best.count === 0) continue;
      layout.samples.push({ scope: row, value: items[index] });
      layout.found += best.count;
      layout.skipped += best.row - next;
      layout.chars += row.end - row.start;
      next = best.row + 1;
    }
  }
  return layout;
}

const locatorKey = ({ kind, traits, takesFirstList, cells }: RowLocator): string =>
  `${kind} ${traits.map(traitKey)} ${takesFirstList} ${cells}`;

const narrowings = ({ takesFirstList, cells }: RowLocator): number =>
  Number(takesFirstList ?? false) + Number(cells !== undefined);

function layoutsOf(examples: readonly Example[], name: string): Layout[] {
  const proposed = examples.slice(0, 3).flatMap((example) => proposeLocators(example, name));
  const locators = [...new Map(proposed.map((locator) => [locatorKey(locator), locator])).values()];
  const headsFor = (locator: RowLocator): PageNode[][] => examples.map(({ scope }) => headsOf(locator, scope));
  const alike = Map.groupBy(locators, (locator) =>
    headsFor(locator)
      .map((heads) => heads.map(({ index }) => index))
      .join(";"),
  );
  const layouts = [...alike.values()].flatMap((group) => {
    // A narrowing that the examples do not call for could only lose rows.
    const fewest = Math.min(...group.map(narrowings));
    const best = group
      .filter((locator) => narrowings(locator) === fewest)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MOST_LOCATORS);
    return [false, true].map((spans) => ({
      ...align(examples, headsFor(best[0] as RowLocator), spans),
      locators: best,
    }));
  });
  const most = Math.max(1, ...layouts.map(({ found }) => found));
  const isSingle = ({ rowCount }: Layout): number => Number(rowCount <= examples.length);
  const isData = ({ locators }: Layout): number => Number(locators[0]?.kind.startsWith("$"));
  return layouts
    .filter(({ found }) => found === most)
    .sort(
      (a, b) =>
        isSingle(a) - isSingle(b) ||
        isData(a) - isData(b) ||
        Number(a.spansSiblings) - Number(b.spansSiblings) ||
        a.skipped - b.skipped ||
        a.rowCount - b.rowCount ||
        a.chars - b.chars,
    );
}

export function learnList(
  samples: readonly Sample<unknown[]>[],
  name: string,
  learnItem: (rows: Sample<unknown>[]) => Field,
): ListField {
  const examples = samples.map(({ scope, value }): Example => {
    const items = value ?? [];
    const placesOf = (leaf: Value): Place[] => occurrencesOf(leaf, scope).map(({ place }) => place);
    const places = items.slice(0, MOST_ITEMS).map((item) =>
      leavesOf(item)
        .filter((leaf) => typeof leaf !== "boolean")
        .map(placesOf),
    );
    return { scope, items, places };
  });
  const isOptional = examples.some(({ items }) => items.length === 0);
  const given = examples.filter(({ items }) => items.length > 0);
  let best: { field: ListField; faults: number } | undefined;
  for (const { locators, spansSiblings, samples: rows } of layoutsOf(given, name).slice(0, MOST_TRIED)) {
    const field: ListField = {
      type: "list",
      rows: locators,
      spansSiblings,
      item: learnItem(rows),
      strays: 0,
      isOptional,
    };
    const results = examples.map(({ scope }) => readField(field, scope));
    const faults = results.flatMap(({ data }, at) => differences(examples[at]?.items, data)).length;
    field.strays = Math.max(...results.map(({ strays }) => strays));
    if (!best || faults < best.faults) best = { field, faults };
    if (faults === 0) break;
  }
  return best?.field ?? { type: "list", rows: [], spansSiblings: false, item: learnItem([]), strays: 0, isOptional };
}
