// How one output differs from the last successful run's.
import type { OutputChanges } from "../protocol/runs.ts";

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The order of an object's fields is no change. */
function canonical(value: unknown): string {
  const sorted = (_: string, inner: unknown): unknown =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  return JSON.stringify(value ?? null, sorted);
}

/** A list, the lists of several pages, or with a key the one list in an object such as `{products: […]}`. */
function rowsOf(value: unknown, key: string | undefined): unknown[] | undefined {
  if (Array.isArray(value)) return value.flatMap((entry) => rowsOf(entry, key) ?? [entry]);
  if (!isObject(value) || key === undefined || key in value) return undefined;
  const [list, another] = Object.values(value).filter(Array.isArray);
  return another ? undefined : list;
}

/** Takes out of `rows` those that `others` has too, one for one. */
function without(rows: unknown[], others: unknown[]): unknown[] {
  const left = Map.groupBy(others, canonical);
  return rows.filter((row) => left.get(canonical(row))?.pop() === undefined);
}

export interface Comparison {
  changes: OutputChanges | undefined;
  /** What the next run is compared with. */
  baseline: unknown;
}

/** A run that is in doubt may have missed rows or values, so from it nothing counts as removed or emptied. */
export function compareOutputs(
  before: unknown,
  after: unknown,
  key: string | undefined,
  isInDoubt: boolean,
): Comparison {
  const [oldRows, newRows] = [rowsOf(before, key), rowsOf(after, key)];
  if (!oldRows || !newRows) {
    if (isInDoubt || canonical(before) === canonical(after)) return { changes: undefined, baseline: before };
    return { changes: { added: [], changed: [{ before, after }], removed: [] }, baseline: after };
  }
  const keyOf = (row: unknown): unknown => (key !== undefined && isObject(row) ? (row[key] ?? undefined) : undefined);
  const hasGap = (row: unknown): boolean => isObject(row) && Object.values(row).includes(null);
  const gone = Map.groupBy(without(oldRows, newRows), (row) => canonical(keyOf(row)));
  const changes: OutputChanges = { added: [], changed: [], removed: [] };
  const fresh = without(newRows, oldRows).filter((row) => !(isInDoubt && hasGap(row)));
  for (const row of fresh) {
    const old = keyOf(row) === undefined ? undefined : gone.get(canonical(keyOf(row)))?.shift();
    if (old === undefined) changes.added.push(row);
    else changes.changed.push({ key: keyOf(row), before: old, after: row });
  }
  if (!isInDoubt) changes.removed = [...gone.values()].flat();
  const kept = without(
    oldRows,
    changes.changed.map((change) => change.before),
  );
  return {
    changes: fresh.length + changes.removed.length > 0 ? changes : undefined,
    baseline: isInDoubt ? [...kept, ...fresh] : newRows,
  };
}
