import type { ExtractSource } from "../../protocol/extract.ts";
import { cutText } from "../../protocol/tree.ts";
import { collapse } from "../notation.ts";
import { labelOf } from "./labels.ts";
import type { Page, Place } from "./page.ts";

const LONGEST_TEXT = 200;
const LEAD_IN = 40;

/** The text at a place, from shortly before `written` if it is long, and its label. */
export function sourceAt(page: Page, place: Place, written: string): ExtractSource {
  const whole = page.textOf(place);
  const offset = Math.max(0, whole.indexOf(written));
  const from = offset + written.length > LONGEST_TEXT ? Math.max(0, offset - LEAD_IN) : 0;
  const text = cutText(collapse(whole.slice(from, from + 2 * LONGEST_TEXT).toWellFormed()), LONGEST_TEXT);
  const label = place.attribute ?? labelOf(page, { start: place.start + offset, end: place.end });
  return label ? { text, label } : { text };
}
