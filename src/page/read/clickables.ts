// Elements that do something when clicked without saying so by a role.
import { attribute, attributeNamesOf, childrenOf, closest, rectOf, rootOf, tagOf } from "../dom.ts";
import { elementsTakingDrops, elementsWithListeners } from "../hook/channel.ts";

const LISTS = new Set(["list", "rowgroup", "table", "grid", "tree", "menu", "tablist"]);
const HANDLERS = /^(onclick|ondblclick|oncontextmenu|onmousedown|onmouseup|onpointerdown|onpointerup)$/;

/** A pointer cursor is shown to people; a handler alone may only be catching events from further down. */
export type Invitation = "pointer" | "handler";

/** The cursors that tell a person to click, or to take hold and move. */
export const invites = (cursor: string): boolean => cursor === "pointer" || isGrip(cursor);
const isGrip = (cursor: string): boolean => cursor === "grab" || cursor === "move" || cursor.endsWith("-resize");

export const isDraggable = (element: Element, cursor: string): boolean =>
  isGrip(cursor) || attribute(element, "draggable") === "true";

/** An anchor that leads nowhere is there for a script, unless it marks a place. */
export const isScriptAnchor = (element: Element, tag: string): boolean =>
  tag === "a" && (attribute(element, "name") ?? attribute(element, "href")) === null;

export const takesDrops = (element: Element): boolean =>
  elementsTakingDrops.has(element) || attribute(element, "ondrop") !== null;

export function hasHandler(element: Element, attributeNames = attributeNamesOf(element)): boolean {
  if (elementsWithListeners.has(element)) return true;
  return attributeNames.some((name) => {
    if (name === "tabindex")
      return attribute(element, name) === "0" && attribute(element, "role") === null && tagOf(element) !== "pre";
    return name === "draggable" ? attribute(element, name) === "true" : HANDLERS.test(name);
  });
}

/** What makes siblings look like items of one list. */
export function kindOf(element: Element): string | undefined {
  const data = attributeNamesOf(element).find((name) => /^data-(?!v-)/.test(name));
  const mark = attribute(element, "class")?.split(" ")[0] || data;
  return mark && `${tagOf(element)} ${mark}`;
}

/** A list's handler is for its items, and so is that of an element whose children are all of a kind. */
export function delegatesToChildren(element: Element, role: string | undefined): boolean {
  if (role && LISTS.has(role)) return true;
  if (role) return false;
  const children = childrenOf(element);
  const kind = children.length > 1 && kindOf(children[0] as Element);
  return Boolean(kind) && [...children].every((child) => kindOf(child) === kind);
}

/** An application's root or a page-wide wrapper is no control, whatever listens on it. */
export function isControlSized(element: Element): boolean {
  const { width, height } = rectOf(element);
  return width > 0 && height > 0 && (width < innerWidth * 0.9 || height < Math.max(innerHeight * 0.6, 200));
}

/** Its handler serves some widget: it is a bare part of a drawing such as a scroll bar, or a list's label. */
export function isMachinery(element: Element, tag: string, isEmpty: boolean): boolean {
  if (isEmpty) return tag === "div" && closest(element, '[aria-hidden="true"]') !== undefined;
  const id = attribute(element, "id");
  const list = id && rootOf(element).querySelector(`[role="combobox"][aria-labelledby~="${CSS.escape(id)}"]`);
  return Boolean(list);
}
