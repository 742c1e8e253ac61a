// Which elements without a control's role get a ref all the same, and as what.

import type { PageLine } from "../contract.ts";
import { attribute, closest, matches, rectOf, tagOf, textContent } from "../dom.ts";
import { elementsWithListeners } from "../hook/channel.ts";
import { memoized } from "../subject-text.ts";
import {
  hasHandler,
  type Invitation,
  isControlSized,
  isDraggable,
  isMachinery,
  isScriptAnchor,
  kindOf,
} from "./clickables.ts";
import { dropAreaName } from "./drawn-labels.ts";
import { CONTROL_ROLES, GROUP_ROLES, roleOf } from "./roles.ts";
import { styleOf } from "./styles.ts";
import { ROW_SELECTOR } from "./surroundings.ts";
import { isWorkableCell, isWorkableRow } from "./tables.ts";
import type { Context } from "./walk-context.ts";

const MOST_TARGETS_IN_A_CARD = 12;
/** A drop area that says more than a prompt is a part of the page, whose text keeps its own lines. */
const MOST_LINES_IN_A_PROMPT = 4;
const LARGEST_ICON = 40;
/** A list of options that has no ARIA, only the classes that such widgets share. */
const DRAWN_SELECT = ".selection.dropdown,.dropdown:has(> select),.chosen-container";

/** A cursor comes and goes with a hover or a drag. What it once showed to be clickable stays so, and keeps its ref. */
const clickables = new WeakSet<Element>();

/** Such as the arrow that opens a tree's item, or the cross that closes a tab or removes a chip. */
function isOwnIcon(element: Element, control: Element): boolean {
  const isMarked = (): boolean =>
    /^(treeitem|tab)$/.test(attribute(control, "role") ?? "") &&
    (/close/i.test(attribute(element, "class") ?? "") ||
      (styleOf(element).cursor === "pointer" && styleOf(control).cursor !== "pointer"));
  if (tagOf(control) === "label" || !(elementsWithListeners.has(element) || isMarked())) return false;
  const { width, height } = rectOf(element);
  const isWordless = !/[\p{L}\p{N}]/u.test(textContent(element) ?? "") && Boolean(textContent(control)?.trim());
  return isWordless && width <= LARGEST_ICON && height <= LARGEST_ICON && width * 2 < rectOf(control).width;
}

const focusedItemIn = memoized((list) => list.querySelector('[tabindex="0"][role]'));

/** Some lists give a role only to the one item that the Tab key reaches. The others are of its kind. */
function rovingRoleOf(element: Element): string | undefined {
  const list = attribute(element, "tabindex") === "-1" && closest(element, ROW_SELECTOR)?.parentElement;
  const focused = list && focusedItemIn(list);
  const role = focused && kindOf(focused) === kindOf(element) && roleOf(focused, tagOf(focused));
  return role && CONTROL_ROLES.has(role) ? role : undefined;
}

/** What the element itself, as against its parent, does to invite a press. */
export function invitationOf(
  element: Element,
  tag: string,
  role: string | undefined,
  cursor: string,
  outer: Context,
): Invitation | undefined {
  if (outer.control) return isOwnIcon(element, outer.control) ? "pointer" : undefined;
  if ((cursor && cursor !== outer.cursor) || clickables.has(element)) return "pointer";
  if (outer.isListenedTo && isScriptAnchor(element, tag)) return "pointer";
  if (outer.isListenedTo && outer.row && !role && rovingRoleOf(element)) return "pointer";
  if (role === "row" ? isWorkableRow(element) : role && isWorkableCell(element, role)) return "pointer";
  if (hasHandler(element)) return isDraggable(element, "") ? "pointer" : "handler";
}

export const keepsItsLine = ({ target, frame, scroll }: PageLine): boolean => Boolean(target || frame || scroll);

function guessRole(
  element: Element,
  role: string | undefined,
  invitation: Invitation,
  inside: PageLine[],
): string | undefined {
  const kept = inside.filter(keepsItsLine);
  // A click on any of a grid's cells is a click on their row.
  if (role === "row")
    return kept.some((line) => line.role === "gridcell") && !matches(element, "[aria-expanded]") ? undefined : role;
  if (role && GROUP_ROLES.has(role) && role !== "article") return;
  if (kept.some((line) => line.role === "combobox")) return;
  if (matches(element, DRAWN_SELECT)) return "combobox";
  const isCell = role !== undefined && isWorkableCell(element, role);
  const hasOwnSurface = inside.length > kept.length || isDraggable(element, "");
  const isCard = invitation === "pointer" && kept.length <= MOST_TARGETS_IN_A_CARD && hasOwnSurface;
  if (kept.length > 0 && !isCard) return;
  if (invitation === "handler" && isMachinery(element, tagOf(element), inside.length === 0)) return;
  return isCell ? role : (rovingRoleOf(element) ?? "clickable");
}

/** The role to show it by; undefined if it only holds targets. Without an invitation it is a drop area. */
export function targetRoleOf(
  element: Element,
  role: string | undefined,
  invitation: Invitation | undefined,
  inside: PageLine[],
): string | undefined {
  if (!invitation && (role || inside.length > MOST_LINES_IN_A_PROMPT)) return;
  // A board's column is a region whether or not it holds cards.
  if (inside.length === 0 && dropAreaName(element) && styleOf(element).cursor !== "pointer") return;
  const guessed = guessRole(element, role, invitation ?? "handler", inside);
  if (!guessed || !isControlSized(element)) return;
  if (invitation === "pointer") clickables.add(element);
  return guessed;
}
