// How widget libraries dress up fields: one that nobody sees takes the keys, and another only holds the value.
import { attribute, lineage, matches, parentOf, rectOf } from "./dom.ts";
import { isTextControl } from "./fields.ts";

const SMALLEST_VISIBLE = 8;
const TALLEST_FIELD = 200;

export function editContextOf(element: Element): { text: string } | undefined {
  return (element as { editContext?: { text: string } | null }).editContext ?? undefined;
}

function hasArea(element: Element): boolean {
  const { width, height } = rectOf(element);
  return width >= SMALLEST_VISIBLE && height >= SMALLEST_VISIBLE;
}

function isUnseen(field: Element): boolean {
  const parent = parentOf(field);
  if (!hasArea(field) || (parent && !hasArea(parent) && getComputedStyle(parent).overflow === "hidden")) return true;
  const { opacity, clipPath } = getComputedStyle(field);
  return opacity === "0" || clipPath !== "none" || getComputedStyle(field).getPropertyValue("clip") !== "auto";
}

function wrappersOf(field: Element): Element[] {
  const ancestors = lineage(parentOf(field)).take(4).toArray();
  const outside = ancestors.findIndex((ancestor) => matches(ancestor, "body,html,form"));
  return outside < 0 ? ancestors : ancestors.slice(0, outside);
}

/** It carries a widget's value to the form, and no person can reach it. The widget would not notice a change to it. */
export function isBackingField(field: Element): boolean {
  if (attribute(field, "tabindex") !== "-1") return false;
  const isUnspoken = matches(field, '[aria-hidden="true"],[hidden]');
  if (field instanceof HTMLSelectElement) return isUnspoken || isUnseen(field);
  return (
    isUnspoken &&
    (isTextControl(field) || (matches(field, "input") && getComputedStyle(field).pointerEvents === "none"))
  );
}

/** What people see and click in place of an unseen field that takes the keys. */
export function faceOf(field: Element): Element | undefined {
  if (!(isTextControl(field) || editContextOf(field)) || !isUnseen(field)) return;
  return wrappersOf(field).find(hasArea);
}

/** It may be drawn by a layer over the box, so that a label can cut through it. */
function hasBorder(box: Element): boolean {
  const styles = [getComputedStyle(box), getComputedStyle(box, "::before")];
  return (
    styles.some(({ borderBottomWidth }) => borderBottomWidth !== "0px") ||
    matches(box, ':has(> fieldset[aria-hidden="true"])')
  );
}

/** The bordered box that looks like the field, in which a list shows what has been chosen. */
export function outlineOf(field: Element): Element {
  const bordered = [field, ...wrappersOf(field)].find(hasBorder);
  return bordered && rectOf(bordered).height < TALLEST_FIELD ? bordered : field;
}
