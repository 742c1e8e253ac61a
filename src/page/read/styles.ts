import { textContent } from "../dom.ts";

type Pseudo = "::before" | "::after";

const kept = {
  element: new WeakMap<Element, CSSStyleDeclaration>(),
  "::before": new WeakMap<Element, CSSStyleDeclaration>(),
  "::after": new WeakMap<Element, CSSStyleDeclaration>(),
};

/** A computed style is a live view, so keeping it spares every later reading an allocation and is never out of date. */
export function styleOf(element: Element, pseudo?: Pseudo): CSSStyleDeclaration {
  const styles = kept[pseudo ?? "element"];
  let style = styles.get(element);
  if (!style) {
    style = getComputedStyle(element, pseudo);
    styles.set(element, style);
  }
  return style;
}

/** Raised or lowered digits are no part of the number before them: 19⁹⁹ is not 1999, nor 10³ 103. */
export function breaksNumber(before: string, element: Element): boolean {
  // The number may be struck out, and end in its marks.
  const last = before.at(before.endsWith("~~") ? -3 : -1) ?? "";
  if (last < "0" || last > "9" || !/^\d/.test(textContent(element) ?? "")) return false;
  const { verticalAlign, top } = styleOf(element);
  return verticalAlign !== "baseline" || (top !== "auto" && top !== "0px");
}

/** A dialog or a menu that is closed by fading it out and letting the pointer through. */
export function isFadedOut({ opacity, pointerEvents }: CSSStyleDeclaration): boolean {
  return opacity === "0" && pointerEvents === "none";
}
