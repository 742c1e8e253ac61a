// Whether a pointer could really land on an element, and if not, what is in the way.
import type { Point } from "./contract.ts";
import {
  attribute,
  closest,
  contains,
  elementAt,
  isRendered,
  lineage,
  matches,
  parentOf,
  rectOf,
  tagOf,
  tidy,
} from "./dom.ts";
import { isTextControl } from "./fields.ts";
import { boxOf, pageScroller, scrollRegionsAround, scrollRoom } from "./geometry.ts";
import { pictureOf } from "./image-maps.ts";
import { hasHandler } from "./read/clickables.ts";
import { labelsOf } from "./read/names.ts";
import { CONTROL_ROLES, roleOf } from "./read/roles.ts";
import { faceOf } from "./widgets.ts";

export interface Hit extends Point {
  /** The innermost element at the point. */
  element: Element;
}

/** With neither, no part of the element is in view. */
export interface HitTest {
  hit?: Hit;
  cover?: Element;
}

const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.08],
  [0.96, 0.92],
] as const;

function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element, tagOf(element)) ?? "");
}

/** The control that a click on `hit` would set off before it reached `surface`. */
function controlBetween(
  hit: Element,
  surface: Element,
  target: Element,
  isPart: (inner: Element) => boolean,
): Element | undefined {
  for (const inner of lineage(hit)) {
    if (inner === surface) return;
    if (inner !== target && (isControl(inner) || isPart(inner))) return inner;
  }
}

/** Widgets draw a field's placeholder, value or tick over the real control, inside one small wrapper. */
function isDressing(hit: Element, target: Element): boolean {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement || isTextControl(target)))
    return false;
  const wrapper = lineage(parentOf(target))
    .take(3)
    .find((ancestor) => contains(ancestor, hit));
  if (!wrapper || matches(wrapper, "body,html,form") || controlBetween(hit, wrapper, target, hasHandler)) return false;
  const field = rectOf(target);
  const isTiny = field.width < 8 || field.height < 8 || getComputedStyle(target).opacity === "0";
  const isUnderText =
    isTextControl(target) &&
    getComputedStyle(hit).backgroundColor === "rgba(0, 0, 0, 0)" &&
    tidy(hit.textContent) !== "";
  return (isTiny || isUnderText) && rectOf(wrapper).height < Math.max(80, field.height * 2);
}

function visibleRects(surface: Element): DOMRect[] {
  const rects = [...Element.prototype.getClientRects.call(surface)].filter(
    ({ width, height }) => width > 0 && height > 0,
  );
  // An inline link around a floated or positioned child has no area of its own.
  return (rects.length > 0 ? rects.slice(0, 4) : [boxOf(surface)]).flatMap(({ left, top, right, bottom }) => {
    const [x, y] = [Math.max(0, left), Math.max(0, top)];
    const [width, height] = [Math.min(innerWidth, right) - x, Math.min(innerHeight, bottom) - y];
    return width > 0 && height > 0 ? [new DOMRect(x, y, width, height)] : [];
  });
}

/** A point that is scrolled out of its pane shows something else, but is not covered by it. */
function isClipped(surface: Element, { x, y }: Point): boolean {
  for (const ancestor of lineage(surface)) {
    if (ancestor === document.body) break;
    const style = getComputedStyle(ancestor);
    if (
      ancestor !== surface &&
      style.overflow !== "visible" &&
      style.display !== "contents" &&
      style.display !== "inline"
    ) {
      const { left, right, top, bottom } = rectOf(ancestor);
      if (x < left || x >= right || y < top || y >= bottom) return true;
    }
    if (style.position === "fixed") break;
  }
  return false;
}

/** What a person aims at to work the element: itself, the widget around it, or one of its labels. */
export function surfacesOf(target: Element): Element[] {
  if (target instanceof HTMLAreaElement) return pictureOf(target) ? [target] : [];
  const labels = labelsOf(target).filter(isRendered);
  if (!isRendered(target) && getComputedStyle(target).display !== "contents") return labels;
  const face = faceOf(target);
  return face ? [target, face, ...labels] : [target, ...labels];
}

/** `hasRef` tells the parts of a card that are controls of their own, and that a click on the card must miss. */
export function hitTest(target: Element, hasRef: (element: Element) => boolean): HitTest {
  const link = linkFilling(target);
  const onLink = link && hitTest(link, hasRef);
  if (onLink?.hit) return onLink;
  const surfaces = surfacesOf(target);
  const face = surfaces.length > 1 ? faceOf(target) : undefined;
  let cover: Element | undefined;
  let onInnerControl: Hit | undefined;
  for (const surface of surfaces) {
    for (const rect of visibleRects(surface)) {
      for (const [across, down] of SPOTS) {
        const point = { x: rect.x + rect.width * across, y: rect.y + rect.height * down };
        const element = elementAt(point.x, point.y);
        if (!element) continue;
        const owner = surfaces.find((candidate) => contains(candidate, element));
        if (owner) {
          const inner = controlBetween(element, owner, target, hasRef);
          if (!inner) return { hit: { ...point, element: owner === face ? target : element } };
          // An editor's whole text may answer presses, and still be only its face.
          if (owner === face && rectOf(inner).width * 2 > rect.width) onInnerControl ??= { ...point, element: target };
          if (owner === target) onInnerControl ??= { ...point, element: fills(inner, target) ? element : target };
        } else if (isDressing(element, target)) return { hit: { ...point, element: target } };
        else if (!contains(element, surface) && !isClipped(surface, point)) cover ??= element;
        else if (drawsOver(element) && !isClipped(surface, point)) cover ??= element;
      }
    }
    // A label in the open does not make a covered field usable, but it does work a checkbox.
    if (cover && isTextControl(target) && (!face || surface === face)) break;
  }
  return onInnerControl ? { hit: onInnerControl } : { cover };
}

/** A wrapper such as a tab or a menu item whose whole content is one link or button. */
function fills(inner: Element, wrapper: Element): boolean {
  return tidy(inner.textContent) === tidy(wrapper.textContent);
}

/** A click on the padding of such a tab would do nothing. */
function linkFilling(target: Element): Element | undefined {
  if (!/^(tab|menuitem|option|treeitem)$/.test(attribute(target, "role") ?? "")) return;
  const link = target.querySelector("a[href],button");
  return link && tidy(link.textContent) !== "" && fills(link, target) ? link : undefined;
}

/** An ancestor can lay a pseudo-element over its own content, as a busy form does. */
function drawsOver(ancestor: Element): boolean {
  return ["::before", "::after"].some((pseudo) => {
    const { content, position } = getComputedStyle(ancestor, pseudo);
    return content !== "none" && (position === "absolute" || position === "fixed");
  });
}

function pinnedAncestor(element: Element): Element | undefined {
  return lineage(element).find((ancestor) => /fixed|sticky/.test(getComputedStyle(ancestor).position));
}

/** A bar along the top or the bottom hides only what happens to be scrolled under it. */
export function scrollsClearOf(cover: Element, target: Element): boolean {
  const bar = pinnedAncestor(cover);
  if (!bar || contains(bar, target)) return false;
  const region = scrollRegionsAround(parentOf(target))[0];
  if (!region && pinnedAncestor(target)) return false;
  const room = scrollRoom(region ?? pageScroller());
  const view = region ? rectOf(region) : new DOMRect(0, 0, innerWidth, innerHeight);
  const [barRect, rect] = [rectOf(bar), boxOf(surfacesOf(target)[0] ?? target)];
  if (!room || barRect.height > view.height / 2) return false;
  if (barRect.top < view.top + view.height / 4) return room.above > barRect.bottom - rect.bottom;
  return barRect.bottom > view.bottom - view.height / 8 && room.below > rect.top - barRect.top;
}

/** The modal dialog that makes the rest of the document inert. */
export function topModal(roots: Iterable<Document | ShadowRoot>): Element | undefined {
  const modals = [...roots].flatMap((root) => [...root.querySelectorAll("dialog:modal")]);
  if (modals.length < 2) return modals[0];
  return closest(elementAt(innerWidth / 2, innerHeight / 2), "dialog:modal") ?? modals.at(-1);
}

/** The modal dialog or the inert ancestor that shuts the element off, wherever it is scrolled to. */
export function inertCause(element: Element, modal: Element | undefined): Element | undefined {
  if (modal && !contains(modal, element)) return modal;
  const boundary = closest(element, "[inert],dialog:modal");
  return boundary && boundary !== modal ? boundary : undefined;
}
