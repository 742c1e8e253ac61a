import type { ExtractSource, ExtractWarning } from "../../protocol/extract.ts";
import { pointerTo } from "../../text/json-pointer.ts";
import type { Place } from "../page/page.ts";
import type { Scope } from "../page/scope.ts";
import { sourceAt } from "../page/source.ts";
import type { Field, ListField, ValueField } from "../rules.ts";
import { headsOf, rowsFrom } from "./rows.ts";
import { decide } from "./vote.ts";

/** What was read for one field, with paths from that field down. */
export interface Result {
  data: unknown;
  warnings: ExtractWarning[];
  sources: [path: string, source: ExtractSource][];
  places: Place[];
  /** Of the values that every example had: how many there are, and how many of them stand here. */
  expected: number;
  present: number;
  /** Rows that were left out, although they had part of an item. */
  strays: number;
}

const NOTHING: Omit<Result, "data"> = { warnings: [], sources: [], places: [], expected: 0, present: 0, strays: 0 };

function readValue(field: ValueField, scope: Scope): Result {
  const verdict = decide(field, scope);
  const { found, doubt } = verdict;
  const isAbsent = !found && (verdict.isAbsent || field.rules.length === 0);
  const data = found?.value ?? null;
  const expected = Number(!field.isOptional && field.rules.length > 0);
  // In a list, a gap that the examples had too would be reported on row after row.
  const isOrdinaryGap = scope.head !== undefined && field.isOptional && isAbsent;
  const source = found && sourceAt(scope.page, found.place, found.text);
  const paths = Array.isArray(data) ? data.map((_, index) => `/${index}`) : [""];
  return {
    ...NOTHING,
    data,
    warnings: doubt && !isOrdinaryGap ? [{ path: "", value: data, reason: doubt }] : [],
    sources: source ? paths.map((path) => [path, source]) : [],
    places: found ? [found.place] : [],
    expected,
    present: isAbsent ? 0 : expected,
  };
}

function join(data: unknown, parts: [key: string | number, result: Result][]): Result {
  const sum = (count: (result: Result) => number): number => parts.reduce((total, [, part]) => total + count(part), 0);
  return {
    data,
    warnings: parts.flatMap(([key, { warnings }]) =>
      warnings.map((each) => ({ ...each, path: pointerTo("", key) + each.path })),
    ),
    sources: parts.flatMap(([key, { sources }]) =>
      sources.map(([path, source]): Result["sources"][0] => [pointerTo("", key) + path, source]),
    ),
    places: parts.flatMap(([, { places }]) => places),
    expected: sum(({ expected }) => expected),
    present: sum(({ present }) => present),
    strays: 0,
  };
}

/** The rows that the weightiest locators agree on, and whether others nearly as weighty find more. */
function findRows(field: ListField, scope: Scope): { rows: Scope[]; mayBeMore: boolean } {
  const findings = field.rows.map((locator) => ({ weight: locator.weight, heads: headsOf(locator, scope) }));
  const groups = Map.groupBy(
    findings.filter(({ heads }) => heads.length > 0),
    ({ heads }) => heads.map(({ index }) => index).join(),
  );
  const [best, ...others] = [...groups.values()]
    .map((group) => ({ heads: group[0]?.heads ?? [], weight: group.reduce((sum, { weight }) => sum + weight, 0) }))
    .sort((a, b) => b.weight - a.weight);
  const rows = rowsFrom(best?.heads ?? [], field.spansSiblings, scope);
  return {
    rows,
    mayBeMore: others.some(({ heads, weight }) => heads.length > rows.length && weight * 1.6 > (best?.weight ?? 0)),
  };
}

function readList(field: ListField, scope: Scope): Result {
  const { rows, mayBeMore } = findRows(field, scope);
  const read = rows.map((row) => readField(field.item, row)).filter(({ places }) => places.length > 0);
  const items = read.filter(({ expected, present }) => present * 2 >= expected);
  const strays = read.length - items.length;
  const reasons = [
    field.rows.length === 0 && "No rule was learned for this list. Add an example that has it.",
    field.rows.length > 0 &&
      items.length === 0 &&
      !(scope.head && field.isOptional) &&
      "The list's rule finds no rows on this page.",
    strays > field.strays && `${strays} rows were left out, since they lack most of an item's fields.`,
    mayBeMore && "The list's rules disagree, and the page may have more rows than these.",
  ];
  const list = join(
    items.map(({ data }) => data),
    [...items.entries()],
  );
  const warnings = reasons.flatMap((reason) => (reason ? [{ path: "", value: null, reason }] : []));
  return { ...list, warnings: [...warnings, ...list.warnings], expected: 0, present: 0, strays };
}

export function readField(field: Field, scope: Scope): Result {
  if (field.type === "value") return readValue(field, scope);
  if (field.type === "list") return readList(field, scope);
  const parts = field.properties.map(([name, child]): [string, Result] => [name, readField(child, scope)]);
  return join(Object.fromEntries(parts.map(([name, { data }]) => [name, data])), parts);
}
