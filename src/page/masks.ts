// Covers secrets for a screenshot. The page lists what is on screen and the session object says what to cover, so
// that no secret is sent to a page that may not have it.
import type { ScreenText } from "./contract.ts";
import { attribute, eachChild, isElement, isInline, isRendered, isText, parentOf, tagOf } from "./dom.ts";
import { isEditor, isInTaintedField, isPassword, isTextControl, rawValue, taintOf } from "./fields.ts";
import { frameIdOf } from "./frames.ts";
import { boxOf, distanceFromViewport } from "./geometry.ts";
import { nextPaint } from "./settle.ts";

const MARGIN = 3;

let listed: DOMRect[][] = [];
let overlay: HTMLElement | undefined;

/** Text that the element draws without holding it in a text node. */
function drawnText(element: Element): string {
  const generated = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo).content);
  const own =
    element instanceof HTMLSelectElement
      ? [...element.options].map(({ label }) => label)
      : [(element as HTMLInputElement).value];
  const texts = [...generated, ...own, attribute(element, "placeholder"), attribute(element, "alt")];
  return texts
    .filter((text) => typeof text === "string" && text !== "none" && text !== "normal")
    .join(" ")
    .trim();
}

export function listScreenTexts(): ScreenText[] {
  const texts: ScreenText[] = [];
  listed = [];
  const add = (nodes: Node[], piece: Omit<ScreenText, "place">): void => {
    const rects = nodes.map(boxOf).filter((rect) => rect.width > 0 && distanceFromViewport(rect) === 0);
    if (rects.length === 0) return;
    listed.push(rects);
    texts.push({
      ...piece,
      place: rects.map(({ x, y, width, height }) => [x, y, width, height].map(Math.round)).join(),
    });
  };
  // A secret may be split over several inline elements, so a line's text nodes are judged together.
  let run: Text[] = [];
  const endRun = (): void => {
    const text = run.map(({ data }) => data).join("");
    const holder = run[0] && parentOf(run[0]);
    const isReadable = holder && isRendered(holder) && !isInTaintedField(holder);
    if (text.trim()) add(run, { text, isReadable });
    run = [];
  };
  const visit = (node: Node): void => {
    if (isText(node)) run.push(node);
    if (!isElement(node) || node === overlay) return;
    const { display } = getComputedStyle(node);
    if (display === "none") return;
    const isBlock = !isInline(display) && !display.startsWith("inline");
    if (isBlock) endRun();
    const tag = tagOf(node);
    if (tag === "iframe" || tag === "frame" || frameIdOf(node))
      add([node], { text: "", frameId: frameIdOf(node) ?? "unknown" });
    const isField = isTextControl(node) || isEditor(node);
    const tainted =
      isField &&
      (taintOf(node) !== undefined ||
        (isPassword(node) && attribute(node, "type") !== "password" && rawValue(node) !== ""));
    const text = drawnText(node);
    if (tainted || text) add([node], { text, tainted });
    eachChild(node, visit, tag);
    if (isBlock) endRun();
  };
  if (document.documentElement) visit(document.documentElement);
  endRun();
  return texts;
}

export function unmask(): void {
  overlay?.remove();
  overlay = undefined;
}

/** Covers those pieces of the last listing, or the whole viewport. A popover is drawn above even a modal dialog. */
export async function mask(indexes: number[] | "all"): Promise<void> {
  unmask();
  const rects =
    indexes === "all" ? [new DOMRect(0, 0, innerWidth, innerHeight)] : indexes.flatMap((index) => listed[index] ?? []);
  const draw = (style: string): HTMLElement => {
    const element = document.createElementNS("http://www.w3.org/1999/xhtml", "div");
    element.style.cssText = `all:initial;display:block;position:fixed;pointer-events:none;${style}`.replaceAll(
      ";",
      "!important;",
    );
    return element;
  };
  const zoom = document.documentElement.currentCSSZoom;
  overlay = draw(`inset:0;zoom:${1 / zoom};`);
  overlay
    .attachShadow({ mode: "closed" })
    .append(
      ...rects.map(({ x, y, width, height }) =>
        draw(
          `background:#555;left:${x - MARGIN}px;top:${y - MARGIN}px;width:${width + 2 * MARGIN}px;height:${height + 2 * MARGIN}px;`,
        ),
      ),
    );
  overlay.popover = "manual";
  document.documentElement.append(overlay);
  overlay.showPopover();
  await nextPaint();
  await nextPaint();
}

/** False if the page has taken the cover away. */
export function isMasked(): boolean {
  return overlay?.matches(":popover-open") === true;
}
