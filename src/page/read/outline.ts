import type { Outline, OutlineElement } from "../../protocol/outline.ts";
import { eachChild, isElement, isInline, isText, tagOf, tidy } from "../dom.ts";
import { metadata } from "./metadata.ts";
import { breaksNumber, styleOf } from "./styles.ts";
import { isHidden, standIn } from "./text.ts";

const MOST_CHARS = 2_000_000;
const MOST_ELEMENTS = 60_000;
const MOST_CLASSES = 6;
const NAMING = new Set(["itemprop", "name", "role", "rel", "data-testid", "data-test", "data-qa", "data-field"]);
const HOLDING = new Set(["alt", "title", "datetime", "content", "aria-label", "colspan"]);
const { getAttribute, getAttributeNames } = Element.prototype;

function describe(element: Element, entry: OutlineElement): void {
  const marks: string[] = [];
  const hold = (name: string, value: string): void => {
    if (value) entry.attributes = { ...entry.attributes, [name]: value };
  };
  for (const name of getAttributeNames.call(element)) {
    const value = (): string => getAttribute.call(element, name) ?? "";
    if (name === "class")
      for (const word of value().match(/\S+/g)?.slice(0, MOST_CLASSES) ?? []) marks.push(`.${word}`);
    else if (name === "id") marks.push(`#${value()}`);
    else if (NAMING.has(name)) marks.push(`${name}=${value()}`);
    else if (HOLDING.has(name)) hold(name, tidy(value()));
  }
  if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(element.href)) hold("href", element.href);
  if (element instanceof HTMLImageElement) {
    // An image that loads lazily shows a placeholder until it is scrolled to.
    const source = element.dataset.src || (getAttribute.call(element, "src") ?? "").trim() || element.currentSrc;
    const url = source && URL.parse(source, element.baseURI)?.href;
    if (url?.startsWith("http")) hold("src", url);
  }
  if (marks.length > 0) entry.marks = marks;
}

export function outline(): Omit<Outline, "url"> {
  const elements: OutlineElement[] = [];
  const parts: string[] = [];
  let length = 0;
  let gap = "";
  /** The elements from this one on have no text yet, and start where the next text does. */
  let firstUnstarted = 0;
  let truncated = false;

  const write = (raw: string, keepsLines: boolean): void => {
    const text = keepsLines ? raw.split("\n").map(tidy).filter(Boolean).join("\n") : tidy(raw);
    if (/^\s/.test(raw)) gap ||= " ";
    if (!text) return;
    const separator = length > 0 ? gap : "";
    for (const entry of elements.slice(firstUnstarted)) entry.start = entry.end = length + separator.length;
    firstUnstarted = elements.length;
    parts.push(separator + text);
    length += separator.length + text.length;
    gap = /\s$/.test(raw) ? " " : "";
  };

  const visit = (element: Element, tag: string, parent: number, nth: number): void => {
    truncated ||= length > MOST_CHARS || elements.length >= MOST_ELEMENTS;
    const style = styleOf(element);
    if (truncated || isHidden(style)) return;
    const { display } = style;
    const flows = isInline(display);
    const isBlock = tag === "br" || !(flows || display.startsWith("inline"));
    const separate = (): void => {
      if (isBlock) gap = "\n";
      else if (!flows) gap ||= " ";
    };
    separate();
    if (tag === "br") return;
    if (breaksNumber(parts.at(-1) ?? "", element)) gap ||= " ";

    const entry: OutlineElement = { parent, tag, start: length, end: length };
    const index = elements.push(entry) - 1;
    const lengthBefore = length;
    const writeOwn = (text: string): void => {
      if (!/\S/.test(text)) gap ||= " ";
      else if (style.visibility === "visible")
        write(text, text.includes("\n") && style.whiteSpaceCollapse !== "collapse");
    };
    const shown = standIn(element, "");
    const counts = new Map<string, number>();
    if (shown === undefined) {
      eachChild(
        element,
        (child) => {
          if (isText(child)) writeOwn(child.data);
          if (!isElement(child)) return;
          const childTag = tagOf(child);
          counts.set(childTag, (counts.get(childTag) ?? 0) + 1);
          visit(child, childTag, index, counts.get(childTag) ?? 1);
        },
        tag,
      );
    } else if (tag !== "iframe") writeOwn(shown);
    separate();

    const hasText = length > lengthBefore;
    if (hasText) entry.end = length;
    // An empty cell keeps the columns in line.
    if (!hasText && elements.length === index + 1 && !/^(img|a|td|th)$/.test(tag)) return void elements.pop();
    describe(element, entry);
    if (nth > 1) entry.nth = nth;
    if (!isBlock) entry.inline = true;
    if (hasText && style.textDecorationLine.includes("line-through")) entry.struck = true;
  };

  const root = document.documentElement;
  if (root) visit(root, "html", -1, 1);
  return {
    title: tidy(document.title),
    language: root?.lang ?? "",
    text: parts.join(""),
    elements,
    truncated,
    ...(root ? metadata(root) : { data: [], meta: [] }),
  };
}
