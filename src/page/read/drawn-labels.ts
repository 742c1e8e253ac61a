// Labels that a person sees to belong to a control, though no markup ties the two together.
import {
  childrenOf,
  isRendered,
  lineage,
  matches,
  parentOf,
  rectOf,
  rootOf,
  tagOf,
  textContent,
  tidy,
} from "../dom.ts";
import { isBackingField } from "../widgets.ts";
import { takesDrops } from "./clickables.ts";
import { textPieces } from "./surroundings.ts";

const FIELDS =
  'input,select,textarea,[contenteditable="true"],[role="textbox"],[role="combobox"],[role="listbox"],[role="checkbox"],[role="radio"],[role="switch"],[role="slider"]';
/** The search for one label ends after this many elements, so that it costs no more on a larger page. */
const MOST_ELEMENTS = 150;
/** A label that points to no field is only believed this close by. */
const LOOSE_LABEL_LEVELS = 3;
const MOST_PARTS_OF_A_FIGURE = 60;
const FIGURE_LEVELS = 3;
const LONGEST_HEADING = 40;

const isShownField = (element: Element): boolean =>
  matches(element, FIELDS) && isRendered(element) && !isBackingField(element);

function* descendants(element: Element, leftOut?: Element): Generator<Element> {
  for (const child of childrenOf(element)) {
    if (child === leftOut) continue;
    yield child;
    if (tagOf(child) !== "select" && tagOf(child) !== "svg") yield* descendants(child);
  }
}

/**
 * The only label in a box that shows no other field. Widgets hide the native field that the label is for, and many
 * forms never say which field that is.
 */
export function drawnLabelOf(field: Element): HTMLLabelElement | undefined {
  let [inner, levels, seen] = [field, 0, 0];
  for (const box of lineage(parentOf(field))) {
    if (tagOf(box) === "body" || isShownField(box)) return;
    const labels: HTMLLabelElement[] = [];
    for (const element of descendants(box, inner)) {
      if (++seen > MOST_ELEMENTS || isShownField(element)) return;
      if (element instanceof HTMLLabelElement && isRendered(element)) labels.push(element);
    }
    const [label] = labels;
    if (label) {
      const meant = label.control ?? (label.htmlFor ? rootOf(label).getElementById(label.htmlFor) : null);
      const isHere = meant ? Node.prototype.contains.call(box, meant) : levels < LOOSE_LABEL_LEVELS;
      // A hidden checkbox is worked through its label, which is then no label of ours.
      return labels.length === 1 && isHere && !meant?.matches("[type=checkbox],[type=radio]") ? label : undefined;
    }
    [inner, levels] = [box, levels + 1];
  }
}

/** A board's column is called by the heading above it, without the count of its cards. */
export function dropAreaName(area: Element): string {
  const above = takesDrops(area) ? area.previousElementSibling : null;
  const isDivider = above !== null && !takesDrops(above) && !tidy(textContent(above) ?? "");
  const header = isDivider ? above.previousElementSibling : above;
  if (!header || takesDrops(header)) return "";
  const words = textPieces([header], { visibleOnly: true }).filter((piece) => /\p{L}/u.test(piece));
  return words.length === 1 && words.join().length <= LONGEST_HEADING ? words.join() : "";
}

function sideOf(shape: DOMRect, caption: DOMRect): string {
  const [x, y] = [caption.x + caption.width / 2, caption.y + caption.height / 2];
  if (shape.right < x) return "left of ";
  if (shape.left > x) return "right of ";
  if (shape.bottom < y) return "top of ";
  return shape.top > y ? "bottom of " : "";
}

/** A shape in a diagram is called by the one caption of its group: "Filter", or "left of Filter" for a port. */
export function figureName(shape: Element): string {
  if (!(shape instanceof SVGGraphicsElement)) return "";
  for (const group of lineage(parentOf(shape)).take(FIGURE_LEVELS)) {
    if (tagOf(group) !== "g") break;
    const parts = descendants(group)
      .take(MOST_PARTS_OF_A_FIGURE + 1)
      .toArray();
    if (parts.length > MOST_PARTS_OF_A_FIGURE) break;
    const texts = parts.filter((part) => tagOf(part) === "text" && tidy(textContent(part) ?? "") && isRendered(part));
    const [caption] = texts;
    if (!caption) continue;
    // Texts in one parent are the lines of one caption. Any after those are notes, such as a status.
    const lines = texts.filter((text) => parentOf(text) === parentOf(caption));
    return sideOf(rectOf(shape), rectOf(caption)) + tidy(lines.map(textContent).join(" "));
  }
  return "";
}
