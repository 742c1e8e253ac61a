// The page as prose: what is rendered, through shadow roots, with fields reading as they do in the tree.
import { attribute, eachChild, isElement, isInline, isText, tagOf } from "../dom.ts";
import { isEditor, isTextControl, shownValue, taintOf } from "../fields.ts";
import { frameIdOf } from "../frames.ts";
import { appendStruck, isStruck, STRUCK } from "./prose.ts";
import { breaksNumber } from "./styles.ts";

const COPIED_ATTRIBUTES = ["alt", "title", "colspan", "rowspan", "start"];
const PARAGRAPH = /^(p|h[1-6]|table|ul|ol|pre|blockquote)$/;

/** What stands for an element whose content is not its child nodes. A frame is `mark` and its id. */
export function standIn(element: Element, mark: string): string | undefined {
  const frameId = frameIdOf(element);
  if (frameId) return `${mark}${frameId}${mark}`;
  if (isTextControl(element)) return shownValue(element);
  if (element instanceof HTMLInputElement) return /^(button|submit|reset)$/.test(element.type) ? element.value : "";
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  return isEditor(element) ? taintOf(element) : undefined;
}

export const isHidden = (style: CSSStyleDeclaration): boolean =>
  style.display === "none" || style.contentVisibility === "hidden";

export function plainText(mark: string): string {
  const parts: string[] = [];
  let breaks = 0;
  let gap = "";
  let struck = false;
  const write = (text: string): void => {
    if (struck && breaks === 0 && gap !== "\t" && parts.at(-1)?.endsWith(STRUCK))
      parts.push(appendStruck(parts.pop() + gap, text));
    else
      parts.push(
        parts.length === 0 ? "" : breaks > 0 ? "\n".repeat(breaks) : gap,
        struck ? appendStruck("", text) : text,
      );
    [breaks, gap] = [0, ""];
  };
  const writeFlowing = (text: string): void => {
    const flowed = text.replace(/\s+/g, " ");
    if (flowed.startsWith(" ")) gap ||= " ";
    if (!flowed.trim()) return;
    write(flowed.trim());
    if (flowed.endsWith(" ")) gap = " ";
  };
  const visit = (element: Element): void => {
    const style = getComputedStyle(element);
    if (isHidden(style)) return;
    const { display, visibility, whiteSpaceCollapse } = style;
    const tag = tagOf(element);
    const separate = (): void => {
      if (display === "table-cell") gap = "\t";
      else if (display.startsWith("inline-")) gap ||= " ";
      else if (!isInline(display) || tag === "br") breaks = Math.max(breaks, PARAGRAPH.test(tag) ? 2 : 1);
    };
    separate();
    const wasStruck = struck;
    struck = isStruck(style, display, wasStruck);
    if (breaksNumber(parts.at(-1) ?? "", element)) gap ||= " ";
    const text = standIn(element, mark);
    if (text && visibility === "visible") write(text);
    if (text === undefined) {
      eachChild(element, (child) => {
        if (isElement(child)) visit(child);
        else if (isText(child) && visibility === "visible")
          (whiteSpaceCollapse === "collapse" ? writeFlowing : write)(child.data);
      });
    }
    struck = wasStruck;
    separate();
  };
  if (document.documentElement) visit(document.documentElement);
  return parts.join("").toWellFormed();
}

/** A copy of what is rendered, in a document that loads and runs nothing, for the Markdown converter. */
export function visibleCopy(mark: string): HTMLElement {
  const inert = document.implementation.createHTMLDocument();
  const copyInto = (parent: Element, element: Element, isParentStruck = false): void => {
    const style = getComputedStyle(element);
    if (isHidden(style)) return;
    const tag = tagOf(element);
    const isVisible = style.visibility === "visible";
    const text = standIn(element, mark);
    if (text !== undefined) return parent.append(isVisible ? ` ${text} ` : "");
    const isPlain =
      !/^[a-z][a-z\d]*$/.test(tag) || /^(html|body|form|span|div|slot|s|del|strike)$/.test(tag) || !isVisible;
    const copy = inert.createElement(isPlain ? (isInline(style.display) ? "span" : "div") : tag);
    for (const name of COPIED_ATTRIBUTES) {
      const value = attribute(element, name);
      if (value && !(name === "title" && tag === "a")) copy.setAttribute(name, value);
    }
    if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(element.href))
      copy.setAttribute("href", element.href);
    if (element instanceof HTMLImageElement && element.alt && /^https?:/.test(element.src))
      copy.setAttribute("src", element.src);
    const struck = isStruck(style, style.display, isParentStruck);
    // The converter fences only code, and strikes out only what is marked so.
    const inner =
      tag === "pre" && !element.querySelector("code") ? copy.appendChild(inert.createElement("code")) : copy;
    eachChild(element, (child) => {
      if (isElement(child)) copyInto(inner, child, struck);
      else if (isText(child) && isVisible)
        (struck && child.data.trim() ? inner.appendChild(inert.createElement("s")) : inner).append(child.data);
    });
    if (isInline(style.display) && breaksNumber(parent.lastChild?.textContent ?? "", element)) parent.append(" ");
    parent.append(copy);
  };
  if (document.documentElement) copyInto(inert.body, document.documentElement);
  return inert.body;
}
