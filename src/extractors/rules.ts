// What is learned, and stored. A change to these types, or to what a trait means, is a new version of the format.
import { applyCut, type Cut } from "./cuts.ts";
import { type Notation, readingsIn, type Scalar } from "./notation.ts";
import type { Place } from "./page/page.ts";
import type { Scope } from "./page/scope.ts";
import { type Locator, locate } from "./traits.ts";

/** Rules of one basis tend to fail together, so they count once. */
export type Basis = "label" | "name" | "form" | "position";

export interface Rule extends Locator {
  /** Otherwise all the places that it finds must agree. */
  takesFirst?: true;
  cut: Cut;
  notation: Notation;
  basis: Basis;
  weight: number;
  /** Some example contradicts it. */
  isDoubted?: true;
}

export interface ValueField {
  type: "value";
  rules: Rule[];
  choices?: Scalar[];
  /** The examples' values. */
  seen: string[];
  /** Of the texts that followed them, which move up where a page lacks the field. */
  shapesAfter: string[];
  /** The least support that the rules gave an example. */
  support: number;
  /** Some example had none. */
  isOptional: boolean;
}

export interface ObjectField {
  type: "object";
  properties: [name: string, field: Field][];
}

export interface RowLocator extends Locator {
  weight: number;
  /** Of several such lists, it means the first. */
  takesFirstList?: true;
  /** The tags of a table row's cells, where those tell it from a header or a total. */
  cells?: string;
}

export interface ListField {
  type: "list";
  /** Each finds the first element of every row. */
  rows: RowLocator[];
  /** A row runs on to the next, over several siblings. */
  spansSiblings: boolean;
  item: Field;
  /** The most rows of an example that had some of an item's fields but were no items, such as totals. */
  strays: number;
  isOptional: boolean;
}

export type Field = ValueField | ObjectField | ListField;

export interface Hit {
  place: Place;
  text: string;
}

/** The text that a rule finds, unless it finds several that differ. */
export function hitOf(rule: Omit<Rule, "basis" | "weight">, scope: Scope): Hit | undefined {
  const { as } = rule.notation;
  let first: Hit | undefined;
  for (const place of locate(rule, scope)) {
    const text = applyCut(scope.page.textOf(place), rule.cut)?.trim();
    if (!text || ((as === "number" || as === "digits" || as === "date") && readingsIn(text, as).length === 0)) continue;
    if (first && first.text !== text) return undefined;
    first ??= { place, text };
    if (rule.takesFirst) break;
  }
  return first;
}
