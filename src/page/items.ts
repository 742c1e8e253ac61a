// Finds the row or card of each control. Where the markup has no rows, a control's look-alikes show where one ends.
import {
  attribute,
  closest,
  contains,
  isElement,
  isText,
  lineage,
  nextSibling,
  parentOf,
  previousSibling,
} from "./dom.ts";
import { plainLinkTarget } from "./plain-links.ts";
import type { Entry, Item } from "./read/walk.ts";
import { cards, memoized, type Piece, piecesOf } from "./subject-text.ts";

const MOST_PIECES = 16;
const MOST_SIBLINGS = 12;

export const elementOfItem = (control: Element, { depth }: Item): Element =>
  lineage(control).drop(depth).next().value ?? control;

const itemAt = (control: Element, element: Element): Item => ({
  depth: lineage(control).toArray().indexOf(element),
});

/** Nearest first, without blank text. */
export function siblingsOf(node: Node, count: number): Node[] {
  const step = count < 0 ? previousSibling : nextSibling;
  const nodes: Node[] = [];
  for (let other = step(node); other && nodes.length < Math.abs(count); other = step(other))
    if (isElement(other) || (isText(other) && other.data.trim())) nodes.push(other);
  return nodes;
}

const ownPieces = memoized((element) => piecesOf([element], MOST_PIECES, true));

export function piecesOfItem(control: Element, item: Item): Piece[] {
  const element = elementOfItem(control, item);
  const own = element === control ? [] : ownPieces(element);
  const picture = item.byPicture && Element.prototype.querySelector.call(element, "img[src]");
  if (picture) return [{ text: attribute(picture, "src") ?? "", kind: "prose" }, ...own];
  if (!item.siblings) return own;
  const beside = siblingsOf(element, item.siblings);
  return [...piecesOf(item.siblings < 0 ? beside.reverse() : beside, MOST_PIECES, true), ...own];
}

/** The largest ancestor that holds this look-alike and neither of its neighbours: its card, whatever the markup. */
function cardAmong(control: Element, neighbours: Element[]): Element {
  let card = control;
  for (const ancestor of lineage(parentOf(control))) {
    if (neighbours.some((other) => contains(ancestor, other))) break;
    card = ancestor;
  }
  return card;
}

/** How many siblings lie between a card and the like one that holds a neighbour; undefined if there is no such one. */
function gapTo(neighbour: Element | undefined, card: Element, direction: 1 | -1): number | undefined {
  const holds = (node: Node): boolean => node.nodeName === card.nodeName && node.contains(neighbour ?? null);
  if (siblingsOf(card, direction).some(holds)) return 0;
  const gap = siblingsOf(card, direction * MOST_SIBLINGS).findIndex(holds);
  return gap < 0 ? undefined : gap;
}

/** In a flat list each name stands before its control, unless nothing of the kind comes before the first. */
function sideOfNames(card: Element, gap: number, previous: Entry | undefined): number {
  if (previous?.item?.siblings) return Math.sign(previous.item.siblings);
  return previous || siblingsOf(card, -1)[0]?.nodeName === siblingsOf(card, gap).at(-1)?.nodeName ? -1 : 1;
}

/** The narrowest place around the control that has words, and other words than the same place of its neighbours. */
function chooseItem(entry: Entry, previous: Entry | undefined, next: Entry | undefined): Item | undefined {
  const control = entry.node as Element;
  const neighbours = [previous, next].flatMap((other) => (other ? (other.node as Element) : []));
  const wordsAt = (element: Element, item: Item): string =>
    piecesOfItem(element, item)
      .flatMap(({ text, kind }) => (kind === "button" || text === entry.line.name ? [] : text))
      .join("\n");
  const hasFields = (item: Item): boolean => elementOfItem(control, item).matches(":has(input + *, * ~ * input)");
  const tellsApart = (item: Item): boolean =>
    wordsAt(control, item) !== "" && neighbours.every((other) => wordsAt(other, item) !== wordsAt(control, item));

  const hasOwnRow = entry.row && ![previous, next].some((other) => other?.row === entry.row);
  const places: Item[] = entry.row && hasOwnRow ? [itemAt(control, entry.row)] : [];
  if (places.some(tellsApart)) return places[0];
  const card = neighbours.length > 0 ? cardAmong(control, neighbours) : undefined;
  if (card && card !== control && !hasOwnRow && (entry.row || !plainLinkTarget(control))) entry.card = card;
  const gapBefore = card && gapTo(previous?.node as Element | undefined, card, -1);
  const gap = gapBefore ?? (card && gapTo(next?.node as Element | undefined, card, 1));
  if (card && gap !== undefined && !closest(card, "nav")) {
    const own = itemAt(control, card);
    const side = gap && sideOfNames(card, gap, gapBefore === undefined ? undefined : previous);
    places.push(own, ...(gap ? [{ ...own, siblings: gap * side }] : []), { ...own, byPicture: true });
    if (card !== control) cards.add(card);
  }
  const hasWords = (item: Item): boolean => wordsAt(control, item) !== "";
  return (
    places.find(tellsApart) ?? places.find(hasWords) ?? (neighbours.length > 0 ? places.find(hasFields) : undefined)
  );
}

/** Sets `item` on the wanted controls. Each group holds controls of one role and name, in page order. */
export function findItems(groups: Iterable<Entry[]>, isWanted: (entry: Entry) => boolean): void {
  for (const group of groups) {
    group.forEach((entry, index) => {
      const [previous, next] = [group[index - 1], group[index + 1]];
      if ((entry.row || previous || next) && isWanted(entry)) entry.item = chooseItem(entry, previous, next);
    });
  }
}
