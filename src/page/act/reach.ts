// Brings an element to where a pointer really lands on it, or says why that cannot be done.
import { quote } from "../../protocol/tree.ts";
import type { Point } from "../contract.ts";
import { attribute, closest, contains, elementAt, isRendered, lineage, parentOf, rectOf, tagOf } from "../dom.ts";
import { elementWithId, isTarget, knownRole, noteActionOn } from "../elements.ts";
import { Refusal } from "../errors.ts";
import { isTextControl } from "../fields.ts";
import { fromFrame, ownerOf } from "../frames.ts";
import { scrollRegionsAround } from "../geometry.ts";
import { type Hit, hitTest, inertCause, surfacesOf, topModal } from "../hit-test.ts";
import { pictureOf } from "../image-maps.ts";
import { nameOf } from "../read/names.ts";
import { roleOf } from "../read/roles.ts";
import { isDisabled } from "../read/states.ts";
import { dialogAround, textPieces } from "../read/surroundings.ts";
import { expectPaint, knownRoots, startAction } from "../settle.ts";

export function describe(element: Element): string {
  const role = knownRole(element) ?? roleOf(element, tagOf(element));
  const name =
    (role && nameOf(element, role).text) || textPieces([element], { chars: 60, visibleOnly: true }).join(" ");
  const mark = attribute(element, "id") ?? attribute(element, "class");
  const kind = role ?? `<${tagOf(element)}${mark ? ` ${quote(mark)}` : ""}>`;
  return name ? `${kind} ${quote(name)}` : kind;
}

function covered(element: Element, cover: Element): Refusal {
  const layer =
    dialogAround(cover) ?? lineage(cover).find((part) => /fixed|absolute|sticky/.test(getComputedStyle(part).position));
  return new Refusal(
    `The ${describe(element)} is covered by ${describe(layer ?? cover)}. Close that, or wait for it to go.`,
  );
}

export function requireNotInert(element: Element): void {
  const modal = topModal([document, ...knownRoots]);
  const cause = inertCause(element, modal);
  if (cause && cause === modal) throw covered(element, cause);
  if (cause) throw new Refusal(`The ${describe(element)} is covered: it is in an inert part of the page.`);
}

export function requireEnabled(element: Element): void {
  if (isDisabled(element)) throw new Refusal(`The ${describe(element)} is disabled.`);
}

export function requireWritable(field: Element): void {
  if ((isTextControl(field) && field.readOnly) || attribute(field, "aria-readonly") === "true")
    throw new Refusal(`The ${describe(field)} is read-only.`);
}

/** Returns a function that puts every scroll position around the element back. */
function rememberScroll(element: Element): () => void {
  const positions = lineage(element)
    .map((part) => ({ part, left: part.scrollLeft, top: part.scrollTop }))
    .toArray();
  return () => {
    for (const { part, left, top } of positions)
      Reflect.apply(Element.prototype.scrollTo, part, [{ left, top, behavior: "instant" }]);
  };
}

function boxedPart(surface: Element): Element {
  if (surface instanceof HTMLAreaElement) return pictureOf(surface) ?? surface;
  return getComputedStyle(surface).display === "contents" ? (parentOf(surface) ?? surface) : surface;
}

/**
 * An application that draws itself on a canvas keeps one button out of sight, for screen readers, which makes it
 * describe its controls. No pointer can reach that.
 */
export function isForScreenReaders(element: Element): boolean {
  const { width, height, right, bottom } = rectOf(element);
  const isOutOfSight = width <= 2 && height <= 2 && Math.min(right, bottom) <= 0;
  if (!isOutOfSight || roleOf(element, tagOf(element)) !== "button" || !isRendered(element)) return false;
  const isOutside = (modal: Element): boolean => isRendered(modal) && !contains(modal, element);
  return (
    ![...document.querySelectorAll('[aria-modal="true"],dialog:modal')].some(isOutside) && !closest(element, "[inert]")
  );
}

export function reach(element: Element): Hit {
  requireNotInert(element);
  const surfaces = surfacesOf(element);
  if (surfaces.length === 0) throw new Refusal(`The ${describe(element)} is hidden now. Observe again.`);
  let { hit, cover } = hitTest(element, isTarget);
  if (hit) return hit;

  const restore = rememberScroll(element);
  for (const surface of surfaces) {
    for (const block of ["center", "end", "start"] as const) {
      boxedPart(surface).scrollIntoView({ block, inline: "center", behavior: "instant" });
      const attempt = hitTest(element, isTarget);
      cover ??= attempt.cover;
      if (!attempt.hit) continue;
      expectPaint();
      return attempt.hit;
    }
  }
  restore();
  if (cover) throw covered(element, cover);
  if (getComputedStyle(element).pointerEvents === "none") {
    throw new Refusal(`The ${describe(element)} is disabled: it ignores the pointer.`);
  }
  throw new Refusal(
    `The ${describe(element)} has no visible area to aim at. For a keyboard-only control, press Enter on it.`,
  );
}

/** Resolves an id for an action, and starts the watch on what the action sets off. */
export function beginOn(id: number): Element {
  const element = elementWithId(id);
  noteActionOn(element);
  startAction();
  return element;
}

/** Brings a point of a child frame into view in this document, and returns where it is here. */
export function reachInFrame({ frameId, point }: { frameId: string; point: Point }): Point {
  const owner = ownerOf(frameId);
  if (!owner) throw new Refusal("The element's frame is gone from the page. Observe again.", "element_not_found");
  requireNotInert(owner);
  startAction();
  const look = (): Element | undefined => elementAt(fromFrame(owner, point).x, fromFrame(owner, point).y);
  if (look() === owner) return fromFrame(owner, point);
  const restore = rememberScroll(owner);
  owner.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  if (look() !== owner) {
    const top = fromFrame(owner, point).y - innerHeight / 2;
    (scrollRegionsAround(parentOf(owner))[0] ?? window).scrollBy({ top, behavior: "instant" });
  }
  const found = look();
  expectPaint();
  if (found === owner) return fromFrame(owner, point);
  restore();
  throw found ? covered(owner, found) : new Refusal("The element's frame has no visible area to aim at.");
}
