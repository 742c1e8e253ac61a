// Real input takes a round trip to arrive, and the page may shift meanwhile.
import type { Point, PressRequest } from "../contract.ts";
import { closest, contains, elementAt, lineage, tagOf } from "../dom.ts";
import { elementWithId, isTarget } from "../elements.ts";
import { Refusal, reportError } from "../errors.ts";
import { surfacesOf } from "../hit-test.ts";
import { CONTROL_ROLES, roleOf } from "../read/roles.ts";
import { currentAction } from "../settle.ts";
import { beginOn, reach, requireEnabled } from "./reach.ts";

/** A press that never comes must not leave the guard up for a later one. */
const GUARD_MS = 5000;
const SCREENED = "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu".split(" ");

interface Guard {
  /** Absent for a click at a point. */
  id?: number;
  accepted: Element[];
  /** How many presses are to come, and how many have. */
  count: number;
  presses: number;
  action: number;
  until: number;
  hasMissed?: boolean;
}

let guard: Guard | undefined;

function raiseGuard(settings: Pick<Guard, "id" | "accepted" | "count">): void {
  guard = { ...settings, presses: 0, action: currentAction(), until: performance.now() + GUARD_MS };
}

/** A press anywhere else on a slider's track would move its thumb there. */
function gripOf(element: Element, point: Point): Point {
  if (!(element instanceof HTMLInputElement && element.type === "range")) return { x: point.x, y: point.y };
  const { left, width, height } = element.getBoundingClientRect();
  const [least, most] = [Number(element.min || 0), Number(element.max || 100)];
  const thumb = Math.min(16, height);
  const x = left + thumb / 2 + ((element.valueAsNumber - least) / (most - least)) * (width - thumb);
  return { x: width > height && elementAt(x, point.y) === element ? x : point.x, y: point.y };
}

export function guardPointer({ id, count = 1, drags }: PressRequest): Point {
  const element = beginOn(id);
  requireEnabled(element);
  const { x, y } = reach(element);
  raiseGuard({ id, count, accepted: [...surfacesOf(element), elementAt(x, y) ?? element] });
  return drags ? gripOf(element, { x, y }) : { x, y };
}

/** The later presses of a click at a point must not reach a control that the first one brought there. */
export function guardRepeats({ point, count = 1 }: { point: Point; count?: number }): void {
  const pressed = elementAt(point.x, point.y);
  if (pressed) raiseGuard({ count, accepted: [controlAround(pressed) ?? pressed] });
}

/** Asked between the press and the release, since a click may start a navigation that stops the page answering. */
export function pointerLanded(): void {
  if (!guard?.presses || guard.hasMissed)
    throw new Refusal("The page moved as the pointer came down, so the click was held back. Try again.");
}

function controlAround(element: Element): Element | undefined {
  return lineage(element).find((part) => CONTROL_ROLES.has(roleOf(part, tagOf(part)) ?? ""));
}

/** Scrolling to a row of a virtual list can hand its DOM node to another row. */
function stillMeant(id: number): Element | undefined {
  try {
    return elementWithId(id);
  } catch {
    return undefined;
  }
}

function lands({ id, accepted, presses }: Guard, pressed: Element): boolean {
  const isOn = (surface: Element): boolean => contains(surface, pressed);
  const meant = id === undefined ? undefined : stillMeant(id);
  if (presses === 1) return id === undefined || (meant !== undefined && accepted.some(isOn));
  if (id !== undefined && !meant) return false;
  // The first click may have redrawn the element, or laid a selection frame or an editor over it.
  const isHarmless =
    !(controlAround(pressed) ?? lineage(pressed).find(isTarget)) || closest(pressed, ":read-write") !== undefined;
  return isHarmless || [...accepted, ...(meant ? surfacesOf(meant) : [])].some(isOn);
}

function screen(event: Event): void {
  if (!guard || !event.isTrusted || guard.action !== currentAction() || performance.now() > guard.until) return;
  if (event.type === "pointerdown" && !guard.hasMissed && ++guard.presses <= guard.count) {
    const pressed = elementAt((event as PointerEvent).clientX, (event as PointerEvent).clientY);
    guard.hasMissed = !pressed || !lands(guard, pressed);
    if (guard.hasMissed && guard.presses > 1)
      reportError("no_effect", "The first click put something else under the pointer, so the others were held back.");
  }
  if (!guard.hasMissed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function watchRealPointer(): void {
  for (const type of SCREENED) window.addEventListener(type, screen, true);
}
