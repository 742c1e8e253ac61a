// Reads what a control is about: the words of its row, card, dialog or nearest block, and the titles above those.

import type { Surroundings } from "../protocol/tree.ts";
import {
  attribute,
  childrenOf,
  closest,
  contains,
  findInLightDom,
  isElement,
  isRendered,
  lineage,
  matches,
  parentOf,
  rootOf,
  tagOf,
} from "./dom.ts";
import { shownValue } from "./fields.ts";
import { elementOfItem, piecesOfItem, siblingsOf } from "./items.ts";
import { plainLinkTarget } from "./plain-links.ts";
import { textPieces } from "./read/surroundings.ts";
import type { Item } from "./read/walk.ts";
import { HEADING, memoized, type Piece, piecesOf } from "./subject-text.ts";

export const DIALOG = 'dialog,[role="dialog"],[role="alertdialog"]';
/** Each of these is about one thing, however deep inside it a control stands. */
const PANEL = `${DIALOG},aside,article,[aria-modal="true"],[class*="drawer" i],[class*="modal" i]`;
const WHOLE_PAGE = 'html,body,main,[role="main"]';
/** Their controls are the same whatever the page is about. */
const NAVIGATION = 'nav,search,[role="navigation"],[role="search"],[role="searchbox"],[type="search"]';
const SITE_FRAME = 'header,footer,[role="banner"],[role="contentinfo"]';
const RECORD_FIELD =
  'input:is(:not([type]),[type="text"],[type="email"],[type="tel"],[type="url"],[type="number"]):not([role],[aria-haspopup])';

const NEAR_SIBLINGS = 12;
const MOST_VALUES = 6;
const DEEPEST_OUTLINE = 7;
/** Words as few as these may be a caption, such as "Actions", with the subject further out. */
const CAPTION = /^\D{1,40}$/;

const texts = (pieces: readonly Piece[]): string[] => pieces.map(({ text }) => text);
const isWords = ({ kind }: Piece): boolean => kind === "prose" || kind === "heading";
const isHeading = ({ kind }: Piece): boolean => kind === "heading";
const withoutButtons = (pieces: Piece[]): Piece[] => pieces.filter(({ kind }) => kind !== "button");

/** The text on either side of an element within its parent, as far as the headings that bound its section. */
const piecesBeside = memoized((branch) => {
  const earlier = withoutButtons(piecesOf(siblingsOf(branch, -NEAR_SIBLINGS).reverse(), 40));
  const before = earlier.slice(Math.max(0, earlier.findLastIndex(isHeading)));
  const later = withoutButtons(piecesOf(siblingsOf(branch, NEAR_SIBLINGS), 8));
  const end = before.some(isHeading) ? later.findIndex(isHeading) : -1;
  const near = before.length > 5 ? [...before.slice(0, 3), ...before.slice(-2)] : before;
  return [...near, ...later.slice(0, end < 0 ? 3 : Math.min(end, 3))];
});

const openingPieces = memoized((element) => withoutButtons(piecesOf([element], 6, true)).slice(0, 3));

const levelOf = (heading: Element): number => Number(attribute(heading, "aria-level") ?? tagOf(heading)[1]) || 2;

const headingParents = memoized((root: ParentNode) => new Set(Array.from(root.querySelectorAll(HEADING), parentOf)));
const mainHeadingsIn = memoized((root: ParentNode) => [...root.querySelectorAll("h1")]);

/** For each child, the headings among the children before it that it still stands under. */
const sectionsIn = memoized((parent) => {
  const sections = new Map<Element, Element[]>();
  if (!headingParents(rootOf(parent)).has(parent)) return sections;
  let open: Element[] = [];
  for (const child of childrenOf(parent)) {
    const isNew = matches(child, HEADING) && isRendered(child);
    if (isNew) open = open.filter((heading) => levelOf(heading) < levelOf(child));
    sections.set(child, open);
    if (isNew) open = [...open, child];
  }
  return sections;
});

const firstWithText = memoized((parent) => {
  const children = parent.firstChild ? [parent.firstChild, ...siblingsOf(parent.firstChild, 4)] : [];
  const node = children.find((child) => piecesOf([child], 3).some(isWords));
  return node && { node, title: piecesOf([node], 3).find(isWords) };
});

const aroundMainHeadings = memoized(
  (root: ParentNode) => new Set(mainHeadingsIn(root).flatMap((heading) => [...lineage(parentOf(heading))])),
);
const isHeaderLike = (element: Element): boolean =>
  tagOf(element) === "header" || aroundMainHeadings(rootOf(element)).has(element);

/** What a block stands under. `blocks` counts the plain ones, whose opening words serve as their title. */
const titlesAbove: (branch: Element) => { text: string; isPlain?: boolean }[] = memoized((branch) => {
  const parent = parentOf(branch);
  if (!parent || matches(branch, DIALOG)) return [];
  const headings = (sectionsIn(parent).get(branch) ?? []).flatMap((heading) => openingPieces(heading).slice(0, 1));
  const { node, title } = firstWithText(parent) ?? {};
  const isAbove = node && node !== branch && node.compareDocumentPosition(branch) & Node.DOCUMENT_POSITION_FOLLOWING;
  const isSection = node && isElement(node) && matches(node, `${HEADING},section,article,aside,form,fieldset`);
  const isHeader = title && isAbove && isElement(node) && isHeaderLike(node);
  const opens = title && isAbove && !isSection && (isHeader || !matches(parent, WHOLE_PAGE));
  const label = matches(parent, `${DIALOG},section,form,[role]`) && attribute(parent, "aria-label");
  return [
    ...titlesAbove(parent),
    ...(label ? [{ text: label }] : []),
    ...(opens ? [{ text: title.text, isPlain: !isHeader }] : []),
    ...headings,
  ];
});

const outlineOf = memoized((block) => {
  const titles = titlesAbove(block);
  const nearest = titles.filter(({ isPlain }) => isPlain).slice(-2);
  return titles.filter((title) => !title.isPlain || nearest.includes(title)).map(({ text }) => text);
});

const mainHeading = memoized((root: ParentNode) => {
  const headings = mainHeadingsIn(root).filter(isRendered);
  const heading = headings.find((each) => closest(each, "main")) ?? headings[0];
  return heading ? texts(openingPieces(heading).slice(0, 1)) : [];
});

const valuesIn = memoized((scope) =>
  findInLightDom(scope, RECORD_FIELD).slice(0, MOST_VALUES).map(shownValue).filter(Boolean),
);

/** The nearest ancestor with words of its own, the branch of it that holds the control, and the text on the way. */
export function blockAround(control: Element): { block: Element; branch: Element; pieces: Piece[] } {
  const pieces: Piece[] = [];
  let branch = control;
  for (const block of lineage(parentOf(control))) {
    const beside = piecesBeside(branch);
    pieces.unshift(...beside.filter(isWords));
    pieces.push(...beside.filter((piece) => !isWords(piece)));
    if (beside.some(isWords) || matches(block, `${WHOLE_PAGE},${DIALOG}`)) return { block, branch, pieces };
    branch = block;
  }
  return { block: control, branch, pieces };
}

function wordsFurtherOut(block: Element, pieces: Piece[]): string[] {
  const panel = closest(block, PANEL);
  if (panel && panel !== block && !matches(panel, WHOLE_PAGE)) return texts(openingPieces(panel));
  const [words, more] = pieces.filter(isWords);
  if (more || !words || isHeading(words) || !CAPTION.test(words.text) || matches(block, WHOLE_PAGE)) return [];
  const outer = blockAround(block);
  return matches(outer.block, WHOLE_PAGE) ? [] : texts(outer.pieces.slice(0, 3));
}

/** Whether the control is the same one whatever view the application shows. */
export function servesEveryView(control: Element): boolean {
  if (closest(control, NAVIGATION)) return true;
  const frame = closest(control, SITE_FRAME);
  if (!frame || closest(frame, `${PANEL},main,section`)) return false;
  const { block } = blockAround(control);
  return contains(frame, block) ? !frame.querySelector("h1") : matches(block, WHOLE_PAGE);
}

const textNodesOf = memoized((element) => textPieces([element], { visibleOnly: true }));

/** The texts of their own elements that a row's lines are made of, such as a name and the price beside it. */
export function partsOfSubject(control: Element, subject: readonly string[], item: Item | undefined): string[] {
  if (!item || !subject.some((piece) => piece.includes(" "))) return [];
  const isPart = (text: string): boolean => !subject.includes(text) && subject.some((piece) => piece.includes(text));
  return textNodesOf(elementOfItem(control, item)).filter((text) => /[\p{L}\p{N}]/u.test(text) && isPart(text));
}

/** The separate texts of a control that is a whole row or card, and so is named by all that it shows. */
export function partsOfName(control: Element, name: string): string[] {
  if (!name.includes(" ") || childrenOf(control).length === 0) return [];
  return textNodesOf(control).filter((text) => text !== name && /[\p{L}\p{N}]/u.test(text) && name.includes(text));
}

export function surroundingsOf(control: Element, name: string, item: Item | undefined): Surroundings {
  const common = { inDialog: closest(control, DIALOG) !== undefined, leadsTo: plainLinkTarget(control) };
  const others = (pieces: Piece[]): Piece[] => pieces.filter(({ text }) => text !== name);
  if (item) {
    const element = elementOfItem(control, item);
    const pieces = others(piecesOfItem(control, item));
    const values = [...valuesIn(element), ...texts(pieces.filter(({ kind }) => kind === "button"))];
    return { ...common, subject: texts(withoutButtons(pieces)), outline: outlineOf(element), values, isItem: true };
  }
  if (servesEveryView(control)) {
    const { block, pieces } = blockAround(control);
    const hasOwnWords = !closest(control, NAVIGATION) && closest(block, SITE_FRAME);
    return { ...common, subject: hasOwnWords ? texts(others(pieces)) : [], outline: [], values: [], isItem: false };
  }
  const { block, branch, pieces } = blockAround(control);
  const titles = [...mainHeading(document), ...outlineOf(branch), ...wordsFurtherOut(block, pieces)];
  const form = closest(control, `form,${DIALOG}`) ?? block;
  return {
    ...common,
    subject: texts(others(pieces)).slice(0, 8),
    outline: [...new Set(titles)].slice(0, DEEPEST_OUTLINE),
    values: matches(form, WHOLE_PAGE) ? [] : valuesIn(form),
    isItem: false,
  };
}
