// Where to let go of a dragged element so that it lands on, before or after another.
import type { DropPosition, Point, SettleRequest } from "../contract.ts";
import { childrenOf, contains, isConnected, lineage, matches, parentOf, rectOf } from "../dom.ts";
import { elementWithId } from "../elements.ts";
import { Refusal } from "../errors.ts";
import { boxOf } from "../geometry.ts";
import { kindOf } from "../read/clickables.ts";
import { nextPaint, settle } from "../settle.ts";
import { latest } from "./check.ts";
import { beginOn, describe, reach } from "./reach.ts";

const ITEM =
  'li,tr,[role="row"],[role="listitem"],[role="treeitem"],[role="option"],[role="tab"],th,[role="columnheader"]';
const PART_OF_AN_ITEM = 'a,button,span,svg,svg *,td,[role="cell"],[role="gridcell"]';
/** How far into the item to aim: lists that show a line between items split each in two, and trees in three or four. */
const EDGE_SHARE = 0.2;

interface Drop {
  id: number;
  target: Element;
  source?: { id: number; element: Element };
  position: DropPosition;
  isSideways: boolean;
  /** Where the target's item stood in its list before anything made room. */
  offset: number;
  /** How many places lay between the two when the drag began. */
  apart?: number;
  aimedAt?: Point;
}

let drop: Drop | undefined;

const alikeBeside = (item: Element): Element[] =>
  [...childrenOf(parentOf(item) ?? item)].filter((other) => other !== item && kindOf(other) === kindOf(item));

/** The row or card that moves, of which the element may be only the handle or the title. */
function itemOf(element: Element, other: Element | undefined): Element {
  const around = lineage(element)
    .take(8)
    .filter((part) => !other || !contains(part, other))
    .toArray();
  const isCard = (part: Element): boolean =>
    !matches(part, PART_OF_AN_ITEM) && kindOf(part) !== undefined && alikeBeside(part).length > 0;
  const isItem = (part: Element): boolean => matches(part, `${ITEM},[draggable="true"]:not(a,img)`) || isCard(part);
  // The list that holds the two is known when they stand side by side.
  const outermost = around.at(-1) ?? element;
  const depthOf = (inner: Element): number => lineage(inner).toArray().length;
  const fitting = around.find(isItem) ?? (other && depthOf(other) === depthOf(element) ? outermost : element);
  // A card that is alone in its column has nothing beside it, but the column has.
  return rectOf(fitting).height > Math.max(300, boxOf(element).height * 8) ? element : fitting;
}

function runsSideways(item: Element): boolean {
  const own = boxOf(item);
  const other = [...childrenOf(parentOf(item) ?? item)]
    .filter((sibling) => sibling !== item && sibling.localName === item.localName)
    .map(rectOf)
    .filter(({ width }) => width > 0);
  return other.some(
    ({ top, left }) => Math.abs(top - own.top) < own.height / 2 && Math.abs(left - own.left) > own.width / 2,
  );
}

const startOf = (element: Element, isSideways: boolean): number => boxOf(element)[isSideways ? "left" : "top"];

function offsetInList(item: Element, isSideways: boolean): number {
  const list = parentOf(item) ?? item;
  return startOf(item, isSideways) - startOf(list, isSideways) + (isSideways ? list.scrollLeft : list.scrollTop);
}

export function beginDrop({ id, sourceId, position }: { id: number; sourceId?: number; position: DropPosition }): void {
  const source = sourceId === undefined ? undefined : { id: sourceId, element: elementWithId(sourceId) };
  const target = beginOn(id);
  reach(target);
  const item = itemOf(target, source?.element);
  const isSideways = runsSideways(item);
  drop = { id, target, source, position, isSideways, offset: offsetInList(item, isSideways) };
}

/** The two items, as the page shows them by now. */
function itemsOf({ id, target, source }: Drop): { item: Element; moved?: Element } {
  const element = latest(id, target);
  const dragged = source && latest(source.id, source.element);
  if (!dragged || !isConnected(dragged)) return { item: itemOf(element, undefined) };
  return { item: itemOf(element, dragged), moved: itemOf(dragged, element) };
}

/** How many items lie from the target to the moved one, negative before it; undefined if they are in different lists. */
function placesApart(item: Element, moved: Element | undefined): number | undefined {
  const list = parentOf(item);
  if (!list || !moved || parentOf(moved) !== list) return;
  const items = [...childrenOf(list)].filter(
    (other) => other.localName === item.localName && rectOf(other).height >= Math.min(8, rectOf(item).height),
  );
  return items.includes(moved) ? items.indexOf(moved) - items.indexOf(item) : undefined;
}

/** Whether the list has made room on the wrong side of the target: by moving the dragged item, or by shifting others. */
function opensWrongSide(current: Drop, item: Element, apart: number | undefined): boolean {
  const wanted = current.position === "before" ? -1 : 1;
  if (apart !== undefined && apart !== current.apart) return apart !== wanted;
  const shift = offsetInList(item, current.isSideways) - current.offset;
  return shift * wanted > boxOf(item)[current.isSideways ? "width" : "height"] / 4;
}

/** A list that has moved the item already would move it again if it were dropped on a neighbour. */
function restingPoint(current: Drop, moved: Element): Point | undefined {
  const { left, top, width, height } = boxOf(moved);
  const { x = 0, y = 0 } = current.aimedAt ?? {};
  if (x >= left && x < left + width && y >= top && y < top + height) return;
  current.aimedAt = current.isSideways ? { x: left + width / 2, y } : { x, y: top + height / 2 };
  return current.aimedAt;
}

/** Undefined once the pointer is in the right place. */
export async function nextDropPoint(pause: SettleRequest): Promise<Point | undefined> {
  if (!drop) return;
  const { position, isSideways, aimedAt } = drop;
  await nextPaint();
  await settle(pause);
  const { item, moved } = itemsOf(drop);
  const aimed = position === "on" ? latest(drop.id, drop.target) : item;
  if (!isConnected(aimed)) {
    if (aimedAt) return;
    throw new Refusal("The page removed the element to drop on once the drag had begun.", "element_not_found");
  }
  const apart = placesApart(item, moved);
  if (aimedAt && position === "on") return;
  if (aimedAt && !opensWrongSide(drop, item, apart))
    return moved && apart !== drop.apart ? restingPoint(drop, moved) : undefined;
  if (!aimedAt) drop.apart = apart;

  const { top, bottom, left, right } = boxOf(aimed);
  // Near an edge, widgets scroll on by themselves.
  const isWellInView = top >= 0 && bottom <= innerHeight && left >= 0 && right <= innerWidth;
  aimed.scrollIntoView({ block: isWellInView ? "nearest" : "center", inline: "nearest", behavior: "instant" });
  await nextPaint();
  const box = boxOf(aimed);
  const own = position === "on" ? box : boxOf(latest(drop.id, drop.target));
  const share = { before: EDGE_SHARE, on: 0.5, after: 1 - EDGE_SHARE }[position];
  const middle = (from: number, to: number, limit: number): number => (Math.max(0, from) + Math.min(limit, to)) / 2;
  const point = { x: middle(own.left, own.right, innerWidth), y: middle(own.top, own.bottom, innerHeight) };
  if (position !== "on" && isSideways) point.x = box.left + box.width * share;
  else if (position !== "on") point.y = box.top + box.height * share;
  drop.aimedAt = point;
  return point;
}

/** Says so if the two are in one list and not in the order that was asked for. */
export function misplacement(): string | undefined {
  if (!drop?.source) return;
  const { item, moved } = itemsOf(drop);
  const apart = placesApart(item, moved);
  if (!moved || apart === undefined || apart === (drop.position === "before" ? -1 : 1)) return;
  // A list that draws only the rows in view may place them by style alone.
  if (getComputedStyle(item).position === "absolute") return;
  return `The ${describe(latest(drop.source.id, drop.source.element))} was dragged, but the page did not put it ${drop.position} the ${describe(latest(drop.id, drop.target))}.`;
}
