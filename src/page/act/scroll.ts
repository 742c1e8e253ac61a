import { elementAt, findAll, lineage, rectOf } from "../dom.ts";
import { Refusal, reportError } from "../errors.ts";
import { frameIdOf } from "../frames.ts";
import { distanceFromViewport, pageScroller, scrollRegionsAround, scrollRoom, sidewaysRoom } from "../geometry.ts";
import { expectPaint, startAction } from "../settle.ts";
import { beginOn, describe } from "./reach.ts";

/** A page with less room than this only has a margin around its panes. */
const LEAST_PAGE_ROOM = 100;

function isPageLocked(): boolean {
  const root = getComputedStyle(document.documentElement).overflowY;
  return /hidden|clip/.test(root === "visible" && document.body ? getComputedStyle(document.body).overflowY : root);
}

const floats = (element: Element): boolean =>
  lineage(element).some((ancestor) => getComputedStyle(ancestor).position === "fixed");

/** What a person means by the page: a dialog over it, or the pane of an application whose shell does not scroll. */
function mainRegion(middle: Element | undefined): Element | undefined {
  const room = scrollRoom(pageScroller());
  const [pane] = scrollRegionsAround(middle);
  if (room && room.above + room.below >= LEAST_PAGE_ROOM)
    return pane && (isPageLocked() || floats(pane)) ? pane : pageScroller();
  if (pane || (middle && frameIdOf(middle))) return pane;
  const [sidePane] = [0.15, 0.85].flatMap((across) =>
    scrollRegionsAround(elementAt(innerWidth * across, innerHeight / 2)),
  );
  return sidePane ?? (room && pageScroller());
}

const scrollsSideways = (element: Element): boolean =>
  element !== pageScroller() && sidewaysRoom(element) !== undefined;

/** A grid keeps its sideways scrolling in a pane within the one that scrolls down, or beside its header. */
function widestPaneIn(root: Element): Element | undefined {
  const areaOf = (pane: Element): number => rectOf(pane).width * rectOf(pane).height;
  const panes = findAll(root, "*").filter((pane) => scrollsSideways(pane) && distanceFromViewport(rectOf(pane)) === 0);
  return panes.sort((one, other) => areaOf(other) - areaOf(one))[0];
}

function sidewaysRegion(element: Element | undefined, middle: Element | undefined): Element | undefined {
  const page = sidewaysRoom(pageScroller());
  const isPageWide = page && page.left + page.right >= LEAST_PAGE_ROOM;
  if (!element && isPageWide) return pageScroller();
  const pane = lineage(element ?? middle).find(scrollsSideways) ?? widestPaneIn(element ?? document.documentElement);
  return pane ?? (page && (!element || window !== window.top) ? pageScroller() : undefined);
}

function uprightRegion(element: Element | undefined, middle: Element | undefined): Element | undefined {
  if (!element) return mainRegion(middle);
  const isScrollingFrame = window !== window.top && scrollRoom(pageScroller());
  return scrollRegionsAround(element)[0] ?? (isScrollingFrame ? pageScroller() : undefined);
}

/** Returns a child frame's id when the page is only a shell around it, for the session object to scroll that. */
export function scroll({ id, deltaX, deltaY }: { id?: number; deltaX: number; deltaY: number }): string | undefined {
  if (id === undefined) startAction();
  const element = id === undefined ? undefined : beginOn(id);
  const middle = element ? undefined : elementAt(innerWidth / 2, innerHeight / 2);
  const upright = deltaY !== 0 || deltaX === 0 ? uprightRegion(element, middle) : undefined;
  const sideways = deltaX === 0 ? undefined : sidewaysRegion(element, middle);
  if (!upright && !sideways) {
    if (middle && frameIdOf(middle)) return frameIdOf(middle);
    const region = deltaY === 0 && deltaX !== 0 ? "region that scrolls sideways" : "scrolling region";
    if (element) throw new Refusal(`The ${describe(element)} is not in a ${region}. Leave out ref to scroll the page.`);
  }
  const place = (): string => `${upright?.scrollTop} ${sideways?.scrollLeft}`;
  const before = place();
  upright?.scrollBy({ top: deltaY, behavior: "instant" });
  sideways?.scrollBy({ left: deltaX, behavior: "instant" });
  expectPaint();
  const way = deltaY === 0 ? deltaX !== 0 && (deltaX > 0 ? "right" : "left") : deltaY > 0 ? "down" : "up";
  if (way && place() === before) reportError("no_effect", `Nothing moved: there is no more to scroll ${way}.`);
}
