// Joins what was found in the parts of a page.
import type { ExtractWarning } from "../../protocol/extract.ts";
import { pointerTo } from "../../text/json-pointer.ts";
import type { Evidence } from "./grounding/evidence.ts";
import { ungrounded } from "./grounding.ts";
import { isBlank, isObject, mapValues, own } from "./json.ts";
import type { Shape } from "./schema/shape.ts";

export interface Finding {
  value: unknown;
  /** Of the part that it came from. */
  evidence: Evidence;
}

export interface Merged {
  data: unknown;
  /** Places where the parts differ, and the first was taken. */
  disputes: ExtractWarning[];
}

const DISPUTED = "Parts of the page gave different answers here, and this is the first.";

function isGrounded({ value, evidence }: Finding, shape: Shape): boolean {
  return ungrounded(value, shape, evidence).length === 0;
}

/** An item that an earlier part gave too is kept only if this part has it as well: rows do repeat. */
function joinLists(findings: Finding[], shape: Shape): unknown[] {
  const seen = new Set<string>();
  return findings.flatMap(({ value, evidence }) => {
    const items = (value as unknown[]).filter((item) => {
      if (isBlank(item)) return false;
      if (!seen.has(JSON.stringify(item))) return true;
      return !shape.isUnique && isGrounded({ value: item, evidence }, shape.at(0));
    });
    for (const item of items) seen.add(JSON.stringify(item));
    return items;
  });
}

export function merge(findings: Finding[], rootShape: Shape): Merged {
  const disputes: ExtractWarning[] = [];
  const join = (all: Finding[], shape: Shape, path: string): unknown => {
    const given = all.filter(({ value }) => value !== undefined && value !== null);
    const filled = given.filter(({ value }) => !isBlank(value));
    const found = filled.length > 0 ? filled : given;
    if (found.length === 0) return null;
    if (found.every(({ value }) => isObject(value))) {
      const named = given.flatMap(({ value }) => (isObject(value) ? Object.keys(value) : []));
      const keys = new Set([...named, ...shape.required]);
      const under = (key: string): Finding[] =>
        given.map(({ value, evidence }) => ({ value: isObject(value) ? own(value, key) : null, evidence }));
      return Object.fromEntries([...keys].map((key) => [key, join(under(key), shape.at(key), pointerTo(path, key))]));
    }
    if (!shape.isTuple && found.every(({ value }) => Array.isArray(value))) {
      const items = joinLists(found, shape);
      const kept = items.slice(0, shape.maxItems);
      if (shape.isSelection && kept.length < items.length) disputes.push({ path, value: kept, reason: DISPUTED });
      return kept;
    }
    const grounded = found.filter((finding) => isGrounded(finding, shape));
    const values = (grounded.length > 0 ? grounded : found).map(({ value }) => value);
    if (new Set(values.map((value) => JSON.stringify(value))).size > 1) {
      disputes.push({ path, value: values[0], reason: DISPUTED });
    }
    return values[0];
  };
  return { data: join(findings, rootShape, ""), disputes };
}

function isLongList(value: unknown, shape: Shape): value is unknown[] {
  return Array.isArray(value) && !shape.isSelection && !shape.isTuple;
}

/** The value with its long lists emptied. */
export function outlineOf(value: unknown, shape: Shape): unknown {
  if (isLongList(value, shape)) return [];
  return isObject(value) ? mapValues(value, (child, key) => outlineOf(child, shape.at(key))) : value;
}

/** The outline with the long lists of `data` put back. */
export function withLists(outline: unknown, data: unknown, shape: Shape): unknown {
  if (isLongList(data, shape)) return data;
  if (!isObject(data) || !(isObject(outline) || outline === undefined)) return outline;
  const entries = Object.keys({ ...outline, ...data }).map((key) => [
    key,
    withLists(own(outline, key), own(data, key), shape.at(key)),
  ]);
  const kept = entries.filter(([, value]) => value !== undefined);
  return outline === undefined && kept.length === 0 ? undefined : Object.fromEntries(kept);
}
