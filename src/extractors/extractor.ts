// Learning an extractor from examples, and reading a page with it. Both are pure.
import type { Outline } from "../protocol/outline.ts";
import { type Result, readField } from "./apply/read.ts";
import { childOf, type Difference, differences, leavesOf } from "./learn/compare.ts";
import { learnList } from "./learn/list.ts";
import { learnValue, type Sample, type WantedValue } from "./learn/value.ts";
import type { Value } from "./notation.ts";
import { Page } from "./page/page.ts";
import { Scope } from "./page/scope.ts";
import type { Field } from "./rules.ts";
import { LEAST, learnTemplates, resemblance, type Template } from "./template.ts";

/** What the schema asks for. */
export type Wanted =
  | ({ type: "value" } & WantedValue)
  | { type: "object"; properties: [name: string, wanted: Wanted][] }
  | { type: "list"; name: string; item: Wanted };

export interface Example {
  outline: Outline;
  data: unknown;
}

export interface Learned {
  root: Field;
  /** One for each layout among the examples. */
  templates: Template[];
}

function faultsOf(field: Field, samples: readonly Sample<unknown>[]): number {
  return samples.flatMap(({ scope, value }) => differences(value, readField(field, scope).data)).length;
}

function learnField(wanted: Wanted, all: readonly Sample<unknown>[]): Field {
  const samples = all.map(({ scope, value }) => ({ scope, value: leavesOf(value).length > 0 ? value : null }));
  if (wanted.type === "value") return learnValue(samples as Sample<Value>[], wanted);
  if (wanted.type === "object") {
    const samplesOf = (name: string): Sample<unknown>[] =>
      samples.map(({ scope, value }) => ({ scope, value: childOf(value, name) }));
    return {
      type: "object",
      properties: wanted.properties.map(([name, child]) => [name, learnField(child, samplesOf(name))]),
    };
  }
  const list = learnList(samples as Sample<unknown[]>[], wanted.name, (rows) => learnField(wanted.item, rows));
  if (wanted.item.type !== "value" || faultsOf(list, samples) === 0) return list;
  // The items may share one text, as in "red, green".
  const joined = learnValue(samples as Sample<Value>[], { name: wanted.name });
  return faultsOf(joined, samples) < faultsOf(list, samples) ? joined : list;
}

/** `differences` says, for each example, where the extractor does not reproduce it. */
export function learn(wanted: Wanted, examples: readonly Example[]): { learned: Learned; differences: Difference[][] } {
  const samples = examples.map(({ outline, data }) => ({ scope: new Scope(new Page(outline)), value: data }));
  const root = learnField(wanted, samples);
  const results = samples.map(({ scope }) => ({ page: scope.page, ...readField(root, scope) }));
  return {
    learned: { root, templates: learnTemplates(results) },
    differences: results.map(({ data }, at) => differences(examples[at]?.data, data)),
  };
}

/** Undefined for a page of another template. */
export function applyExtractor({ root, templates }: Learned, outline: Outline): Result | undefined {
  const page = new Page(outline);
  const fitting = templates.map((template) => resemblance(template, page)).filter(({ whole }) => whole >= LEAST.whole);
  if (fitting.length === 0) return undefined;
  const result = readField(root, new Scope(page));
  const isEmpty = result.places.length + result.present === 0;
  // With no field in sight it takes more. A list that is empty takes its rows' signs with it.
  const fits = fitting.some(({ whole, core }) =>
    isEmpty ? whole >= 2 * LEAST.whole && (core >= LEAST.core || result.expected === 0) : core >= LEAST.core,
  );
  return fits ? result : undefined;
}
