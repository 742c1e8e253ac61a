// A dialog that only tells something and waits to be closed, which many applications use for their errors.
import { findInLightDom, isRendered } from "../dom.ts";
import { knownRoots } from "../settle.ts";
import { DIALOG } from "../subject.ts";
import { sayingOf } from "./notice-boxes.ts";

const BUTTON = 'button,[role="button"],input:is([type="button"],[type="submit"])';
const MORE_TO_DO = 'input:not([type="button"],[type="submit"],[type="hidden"]),select,textarea,table,pre';

let openBefore = new WeakSet<Element>();

const openDialogs = (): Element[] =>
  [document, ...knownRoots].flatMap((root) => [...root.querySelectorAll(DIALOG)]).filter(isRendered);

export function noteOpenDialogs(): void {
  openBefore = new WeakSet(openDialogs());
}

/** The text of one that has opened since the action began. A cross without words is no second choice. */
export function newAnnouncement(): string | undefined {
  const dialog = openDialogs().findLast((each) => !openBefore.has(each));
  if (!dialog || findInLightDom(dialog, MORE_TO_DO).some(isRendered)) return;
  const isWorded = (button: Element): boolean =>
    /\p{L}{2}/u.test(button.textContent + (button.getAttribute("value") ?? ""));
  if (findInLightDom(dialog, BUTTON).filter(isRendered).filter(isWorded).length !== 1) return;
  return sayingOf(dialog, { kind: "banner" }).lines.join(" ") || undefined;
}
