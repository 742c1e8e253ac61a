// The values that a person has picked from a page, as an extractor's schema and example.

import { readNumber, writtenNumbers } from "../../../text/numbers.ts";
import type { Spot } from "./page-blocks.ts";

export interface PickedValue {
  name: string;
  values: string[];
  /** Of the list `rows`. */
  isColumn: boolean;
  isNumber: boolean;
  /** Where it was picked, so that it can follow a figure that changes. */
  source?: { spot: Spot; outline: string };
}

interface Schema {
  type?: unknown;
  properties?: Record<string, Schema>;
  items?: Schema;
}

const LIST = "rows";

/** Undefined unless the text states just one number. Of "1,299" it takes the whole one. */
function numberIn(text: string): number | undefined {
  const [written, ...others] = writtenNumbers(text.normalize("NFKC"));
  const [value] = written && others.length === 0 ? readNumber(written.digits) : [];
  return value === undefined ? undefined : written?.isNegative ? -value : value;
}

/** An amount, but not a code such as "007" or "INV-1". */
export const looksLikeNumber = (text: string): boolean =>
  /^[-−]?\p{Sc}? ?(?!0\d)\d[\d.,' ]*\p{Sc}?$/u.test(text) && numberIn(text) !== undefined;

function valueAt({ name, values, isNumber }: PickedValue, index: number): string | number | null {
  const text = values[index]?.trim();
  if (!text) return null;
  const value = isNumber ? numberIn(text) : text;
  if (value === undefined) throw new Error(`${name}: “${text}” is not one number. Make it text, or trim it.`);
  return value;
}

/** Picks that share a name are the entries of one column, as the titles of several cards are. */
function merged(picks: PickedValue[]): PickedValue[] {
  return Array.from(
    Map.groupBy(picks, ({ name }) => name.trim()),
    ([name, alike]) => {
      if (!name || name === LIST) throw new Error(`Give every value a name other than ${LIST}.`);
      return {
        name,
        values: alike.flatMap(({ values }) => values),
        isColumn: alike.length > 1 || alike.some(({ isColumn }) => isColumn),
        isNumber: alike.every(({ isNumber }) => isNumber),
      };
    },
  );
}

export function toExample(picks: PickedValue[]): { schema: Schema; data: object } {
  const all = merged(picks);
  const [singles, columns] = [all.filter(({ isColumn }) => !isColumn), all.filter(({ isColumn }) => isColumn)];
  const length = Math.max(0, ...columns.map(({ values }) => values.length));
  const short = columns.find(({ values }) => values.length > 0 && values.length < length);
  if (short)
    throw new Error(
      `Each column needs a value for every row, and ${short.name} has ${short.values.length} of ${length}.`,
    );
  const objectOf = (fields: PickedValue[], more = {}): Schema => ({
    type: "object",
    properties: {
      ...Object.fromEntries(fields.map(({ name, isNumber }) => [name, { type: isNumber ? "number" : "string" }])),
      ...more,
    },
  });
  const rowOf = (fields: PickedValue[], index: number): object =>
    Object.fromEntries(fields.map((pick) => [pick.name, valueAt(pick, index)]));
  if (columns.length === 0) return { schema: objectOf(singles), data: rowOf(singles, 0) };
  return {
    schema: objectOf(singles, { [LIST]: { type: "array", items: objectOf(columns) } }),
    data: { ...rowOf(singles, 0), [LIST]: Array.from({ length }, (_, index) => rowOf(columns, index)) },
  };
}

/** The empty picks that give this schema again; undefined if clicking cannot give it. */
export function picksOf({ properties }: Schema, isColumn = false): PickedValue[] | undefined {
  const picks = Object.entries(properties ?? {}).flatMap(([name, { type, items }]) => {
    if (name === LIST && items && !isColumn) return picksOf(items, true);
    const isPlain = type === "string" || type === "number" || type === "integer";
    return isPlain ? { name, values: [], isColumn, isNumber: type !== "string" } : undefined;
  });
  return picks.length > 0 && picks.every((pick) => pick !== undefined) ? picks : undefined;
}
