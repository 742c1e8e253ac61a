// The page as it stands at this moment, as markup that needs no script. A page may put its content back, or close its
// popup, as soon as print() returns.
import { attribute, firstChild, isElement, isText, nextSibling, shadowOf, tagOf, textContent } from "../dom.ts";
import { isEditor, isTextControl, shownValue, taintOf } from "../fields.ts";

const LEFT_OUT = /^(script|noscript|template|base|meta)$/;
const VOID = /^(area|br|col|embed|hr|img|input|link|source|track|wbr)$/;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const escapeText = (text: string): string => text.replace(/[&<>"]/g, (character) => ESCAPES[character] as string);
const rulesOf = (sheet: CSSStyleSheet | null): string =>
  [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("");
const asStyleText = (css: string): string => css.replaceAll("<", "\\3c ");

function adoptedStyles({ adoptedStyleSheets }: DocumentOrShadowRoot): string {
  return adoptedStyleSheets.map((sheet) => `<style>${asStyleText(rulesOf(sheet))}</style>`).join("");
}

/** A canvas that holds another site's picture cannot be read. */
function pictureOf(canvas: HTMLCanvasElement): string {
  try {
    return canvas.toDataURL();
  } catch {
    return "";
  }
}

/** A frame of another origin shows no document, and is loaded afresh. */
function markupOf(frame: Document | null): string | undefined {
  return frame ? `<base href="${escapeText(frame.baseURI)}">${frame.documentElement?.outerHTML ?? ""}` : undefined;
}

/** What the element holds that its markup does not say. Null takes an attribute away. */
function liveAttributes(element: Element): Record<string, string | null> {
  const flag = (isSet: boolean): string | null => (isSet ? "" : null);
  if (element instanceof HTMLInputElement)
    return { checked: flag(element.checked), ...(isTextControl(element) && { value: shownValue(element) }) };
  if (element instanceof HTMLOptionElement) return { selected: flag(element.selected) };
  if (element instanceof HTMLImageElement) return { loading: null };
  if (element instanceof HTMLIFrameElement)
    return { loading: null, srcdoc: markupOf(element.contentDocument) ?? attribute(element, "srcdoc") };
  if (!(element instanceof HTMLCanvasElement)) return {};
  const { width, height } = getComputedStyle(element);
  const picture = `background:url(${pictureOf(element)}) 0/100% 100%;width:${width};height:${height}`;
  return { style: `${attribute(element, "style") ?? ""};${picture}` };
}

function childrenOf(parent: Node): string {
  let html = "";
  for (let child = firstChild(parent); child; child = nextSibling(child))
    html += isText(child) ? escapeText(child.data) : isElement(child) ? copyOf(child) : "";
  return html;
}

function contentOf(element: Element): string {
  if (element instanceof HTMLStyleElement || element instanceof SVGStyleElement)
    return asStyleText(textContent(element)?.trim() || rulesOf(element.sheet));
  if (element instanceof HTMLTextAreaElement || (isEditor(element) && taintOf(element)))
    return escapeText(shownValue(element));
  const root = shadowOf(element);
  const shadow = root ? `<template shadowrootmode=open>${childrenOf(root)}${adoptedStyles(root)}</template>` : "";
  return shadow + childrenOf(element);
}

function copyOf(element: Element): string {
  const tag = tagOf(element);
  if (LEFT_OUT.test(tag)) return "";
  const written = Element.prototype.getAttributeNames.call(element).map((name) => [name, attribute(element, name)]);
  const attributes = Object.entries<string | null>({ ...Object.fromEntries(written), ...liveAttributes(element) })
    .map(([name, value]) => (value === null ? "" : ` ${name}="${escapeText(value)}"`))
    .join("");
  return VOID.test(tag) ? `<${tag}${attributes}>` : `<${tag}${attributes}>${contentOf(element)}</${tag}>`;
}

export function printableCopy(): string {
  const doctype = document.compatMode === "CSS1Compat" ? "<!doctype html>" : "";
  const root = document.documentElement ? copyOf(document.documentElement) : "";
  return `${doctype}<base href="${escapeText(document.baseURI)}">${root}${adoptedStyles(document)}`;
}
