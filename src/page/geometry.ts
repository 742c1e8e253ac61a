import type { Observation } from "../protocol/observation.ts";
import type { Scrollable } from "./contract.ts";
import {
  clientHeight,
  clientWidth,
  isElement,
  lineage,
  rectOf,
  scrollHeight,
  scrollLeft,
  scrollTop,
  scrollWidth,
} from "./dom.ts";
import { boxOfArea } from "./image-maps.ts";

export function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** The body's overflow belongs to the viewport unless the root has one of its own. */
const scrollsPage = (element: Element): boolean =>
  element === document.body && getComputedStyle(document.documentElement).overflowY === "visible";

/** Undefined when the content fits. */
export function scrollRoom(element: Element): Observation["scroll"] | undefined {
  const hidden = scrollHeight(element) - clientHeight(element);
  if (hidden <= 1 || (scrollsPage(element) && element !== pageScroller())) return;
  // A reversed column counts from its bottom, in negative numbers.
  const offset = scrollTop(element);
  const isReversed = offset < 0 || (offset === 0 && getComputedStyle(element).flexDirection === "column-reverse");
  const above = Math.round(isReversed ? hidden + offset : offset);
  return { above, below: Math.max(0, hidden - above) };
}

/** Undefined when the content fits, or when a person cannot scroll it. */
export function sidewaysRoom(element: Element): Pick<Scrollable, "left" | "right"> | undefined {
  const hidden = scrollWidth(element) - clientWidth(element);
  if (hidden <= 1) return;
  const { overflowX, direction } = getComputedStyle(element);
  const isPage = element === pageScroller();
  if (!isPage && (scrollsPage(element) || !/auto|scroll/.test(overflowX))) return;
  // Text that runs from right to left counts from its right edge, in negative numbers.
  const left = Math.round(direction === "rtl" ? hidden + scrollLeft(element) : scrollLeft(element));
  return { left, right: Math.max(0, hidden - left) };
}

/** How far a region can be scrolled each way; undefined if it is none. */
export function roomOf(region: Element, overflowY: string): Scrollable | undefined {
  const upright = overflowY === "auto" || overflowY === "scroll" ? scrollRoom(region) : undefined;
  const sideways = sidewaysRoom(region);
  return (upright ?? sideways) && { above: 0, below: 0, left: 0, right: 0, ...upright, ...sideways };
}

function isScrollRegion(element: Element): boolean {
  if (element === document.documentElement) return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && scrollRoom(element) !== undefined;
}

/** The regions that scroll the element, the nearest first. The page itself is not among them. */
export function scrollRegionsAround(element: Element | undefined): Element[] {
  return lineage(element).filter(isScrollRegion).toArray();
}

export function boxOf(node: Node): DOMRect {
  if (isElement(node)) {
    const rect = rectOf(node);
    if (rect.width > 0 || rect.height > 0) return rect;
    if (node instanceof HTMLAreaElement) return boxOfArea(node);
  }
  // Text, and elements with `display: contents`.
  range.selectNodeContents(node);
  const rect = range.getBoundingClientRect();
  range.selectNodeContents(rangeRest);
  return rect.width > 0 || !isElement(node) ? rect : rectOf(node);
}

// One range serves every call, and rests outside the document: the browser updates each live range on every change.
const range = new Range();
const rangeRest = document.createTextNode("");

export function distanceFromViewport({ top, bottom, left, right }: DOMRect): number {
  return Math.ceil(Math.max(0, top - innerHeight + 1, 1 - bottom) + Math.max(0, left - innerWidth + 1, 1 - right));
}
