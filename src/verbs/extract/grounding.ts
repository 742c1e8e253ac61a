import type { ExtractWarning } from "../../protocol/extract.ts";
import { pointerTo } from "../../text/json-pointer.ts";
import type { Evidence } from "./grounding/evidence.ts";
import type { RowCheck } from "./grounding/rows.ts";
import { isObject } from "./json.ts";
import type { Shape } from "./schema/shape.ts";

/** The page lacks the value altogether, rather than having it in the wrong place. */
export const isAbsence = (reason: string): boolean => reason.startsWith("The page does not contain");

function doubt(value: unknown, evidence: Evidence): string | undefined {
  if (typeof value === "number" && !evidence.hasNumber(value)) return "The page does not contain this number.";
  if (typeof value !== "string" || evidence.hasText(value)) return undefined;
  return /^https?:\/\//i.test(value)
    ? "The page does not contain this URL. Link targets are read only with includeLinks."
    : "The page does not contain this text.";
}

/**
 * The strings and numbers that the page does not state, or not for their item. Booleans and a schema's own choices are
 * judgements.
 */
export function ungrounded(
  value: unknown,
  shape: Shape,
  evidence: Evidence,
  rows?: RowCheck,
  path = "",
): ExtractWarning[] {
  if (Array.isArray(value) || isObject(value)) {
    const children: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    return [
      ...children.flatMap(([key, child]) => ungrounded(child, shape.at(key), evidence, rows, pointerTo(path, key))),
      ...(Array.isArray(value) ? (rows?.misplaced(value, shape, evidence, path) ?? []) : []),
    ];
  }
  const reason = shape.isChoice(value) ? undefined : doubt(value, evidence);
  return reason ? [{ path, value, reason }] : [];
}
