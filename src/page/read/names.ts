// Accessible names, as Chromium computes them, with fallbacks for controls that have none.
import { attribute, eachChild, isElement, isInline, isText, referenced, tagOf, tidy } from "../dom.ts";
import { isEditor, isTextControl, shownValue } from "../fields.ts";
import { drawnLabelOf, dropAreaName, figureName } from "./drawn-labels.ts";
import { hintedName } from "./icons.ts";
import { CONTROL_ROLES, FIELD_ROLES, ROLES_NAMED_BY_CONTENT } from "./roles.ts";
import { breaksNumber, styleOf } from "./styles.ts";
import { firstCellOf, headersOf } from "./tables.ts";

interface Traversal {
  /** The element being named, which its own label leaves out. */
  subject: Element;
  /** A hidden element that is named as a label still gives its text. */
  includeHidden?: boolean;
  includeDecoration?: boolean;
  followedReference?: boolean;
}

const NOT_IN_NAMES = new Set(["group", "menu", "tree", "listbox", "dialog", "tabpanel"]);
const CAPTIONS = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["svg", "title"],
]);
const DEFAULT_BUTTON_TEXT: Record<string, string> = { submit: "Submit", reset: "Reset", image: "Submit" };
const NAMED_BY_PLACE = new Set([...FIELD_ROLES, "checkbox", "radio", "switch", "listbox"]);
const HAS_WORDS = /[\p{L}\p{N}]/u;
const PRIVATE_GLYPHS = /[\ue000-\uf8ff]/g;

function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  const style = styleOf(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || style.display === "none") return "";
  if (style.visibility !== "visible" || style.opacity === "0" || style.fontSize === "0px") return "";
  if (content.endsWith("-quote")) return content === "open-quote" ? "“" : content === "close-quote" ? "”" : "";
  // Text after a slash is the alternative to what is drawn.
  const spoken = content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, "").split(/(?<=["\s]|^)\/ (?=")/);
  const strings = [...(spoken.at(-1) ?? "").matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, text = ""]) =>
    text.replace(/\\([\da-f]{1,6} ?|.)/g, (_, escaped: string) => (/^[\da-f]/.test(escaped) ? " " : escaped)),
  );
  const text = strings.join("").replace(PRIVATE_GLYPHS, "");
  return isInline(style.display) && spoken.length === 1 ? text : ` ${text} `;
}

function contentText(element: Element, traversal: Traversal, showsText = true): string {
  let text = generatedText(element, "::before");
  eachChild(element, (child) => {
    if (isText(child)) text += showsText ? child.data : "";
    else if (isElement(child)) text += (breaksNumber(text, child) ? " " : "") + descendantText(child, traversal);
  });
  return text + generatedText(element, "::after");
}

function descendantText(element: Element, traversal: Traversal): string {
  if (element === traversal.subject) return " ";
  const { display, visibility } = styleOf(element);
  if (!traversal.includeHidden) {
    if (display === "none") return "";
    if (!traversal.includeDecoration && attribute(element, "aria-hidden") === "true") return "";
    if (visibility !== "visible") return contentText(element, traversal, false);
  }
  const tag = tagOf(element);
  if (tag === "br") return " ";
  const role = attribute(element, "role") ?? "";
  if (tag === "rt" || NOT_IN_NAMES.has(role) || (tag === "img" && /^(none|presentation)$/.test(role))) return "";
  if (role === "slider" || role === "spinbutton")
    return ` ${attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow") ?? ""} `;
  if (isTextControl(element) || isEditor(element)) return ` ${shownValue(element)} `;
  if (element instanceof HTMLSelectElement) return ` ${element.selectedOptions[0]?.label ?? ""} `;
  const given = givenName(element, tag, traversal);
  if (given) return ` ${given} `;
  const text = contentText(element, traversal);
  const isGeneric = !role && (tag === "span" || tag === "div") && !traversal.includeDecoration;
  const title = isGeneric || text.trim() || attribute(element, "alt") === "" ? null : attribute(element, "title");
  if (title) return ` ${title} `;
  return isInline(display) && display !== "contents" ? text : ` ${text} `;
}

function labelText(labels: Iterable<Element>, traversal: Traversal): string {
  const texts = [...labels].map((label) => {
    const includeDecoration = attribute(label, "aria-hidden") === "true";
    const inner = { ...traversal, followedReference: true, includeHidden: !label.checkVisibility(), includeDecoration };
    const given = givenName(label, tagOf(label), inner);
    const text = given || (isTextControl(label) ? shownValue(label) : contentText(label, inner));
    return text.trim() || attribute(label, "title");
  });
  return tidy(texts.join(" "));
}

/** The name that markup gives, as against the element's content. */
function givenName(element: Element, tag: string, traversal: Traversal): string {
  if (!traversal.followedReference && attribute(element, "aria-labelledby") !== null) {
    // A script can name the labels as elements, which leaves the attribute empty.
    const text = labelText(element.ariaLabelledByElements ?? referenced(element, "aria-labelledby"), traversal);
    if (text) return text;
  }
  const label = attribute(element, "aria-label")?.trim();
  if (label) return label;
  if (tag === "img" || tag === "area") return attribute(element, "alt") ?? "";
  if (element === traversal.subject && !traversal.followedReference) {
    const text = labelText(labelsOf(element, tag), traversal);
    if (text) return text;
  }
  if (element instanceof HTMLInputElement && /^(button|submit|reset|image)$/.test(element.type)) {
    const title = element.type === "image" ? attribute(element, "title") : null;
    return element.alt || (attribute(element, "value") ?? title ?? DEFAULT_BUTTON_TEXT[element.type] ?? "");
  }
  const captionTag = CAPTIONS.get(tag);
  const caption = captionTag && element.querySelector(`:scope > ${captionTag}`);
  if (!caption) return "";
  return tag === "svg" ? (caption.textContent ?? "") : contentText(caption, traversal);
}

let labelIndex: Map<Element, HTMLLabelElement[]> | undefined;

/** `element.labels` searches the whole document for each control, which a long form cannot afford. */
export function labelsOf(element: Element, tag: string = tagOf(element)): HTMLLabelElement[] {
  if (!/^(input|select|textarea|button|meter|progress|output)$/.test(tag)) return [];
  if (element.getRootNode() !== document) return [...((element as HTMLInputElement).labels ?? [])];
  if (!labelIndex) {
    const labels = [...document.querySelectorAll("label")].filter((label) => label.control);
    labelIndex = Map.groupBy(labels, (label) => label.control as Element);
    queueMicrotask(() => {
      labelIndex = undefined;
    });
  }
  return labelIndex.get(element) ?? [];
}

/** A link's sign, such as "%" or "&", is often the very thing that it is about. */
const isSign = (content: string, role: string): boolean =>
  role === "link" ? /\p{Extended_Pictographic}/u.test(content) : role !== "heading" && role !== "gridcell";

function drawnLabel(field: Element): string {
  const label = drawnLabelOf(field);
  return label ? labelText([label], { subject: field }) : "";
}

function columnName(field: Element): string {
  const headers = headersOf(field).filter(
    (header) => !header.querySelector('select,textarea,input:not([type="checkbox"])'),
  );
  return headers.map(visibleText).find(Boolean) ?? "";
}

export interface Name {
  text: string;
  /** The element's own text is in the name, so it needs no lines of its own. */
  isContent: boolean;
}

export function nameOf(element: Element, role: string, tag: string = tagOf(element)): Name {
  if (role === "row") return { text: visibleText(firstCellOf(element) ?? element), isContent: true };
  const traversal = { subject: element };
  const given = tidy(givenName(element, tag, traversal));
  if (given) return { text: given, isContent: false };
  const isNamedByContent = ROLES_NAMED_BY_CONTENT.has(role);
  const content = isNamedByContent ? tidy(contentText(element, traversal)) : "";
  const fallback = (name: string): string => tidy(attribute(element, name) ?? "");
  // An emoji or a sign says less than the title that explains it.
  if (content)
    return {
      text: (!HAS_WORDS.test(content) && isSign(content, role) && fallback("title")) || content,
      isContent: true,
    };

  let text = fallback("title");
  if (FIELD_ROLES.has(role))
    text ||= fallback("placeholder") || fallback("aria-placeholder") || fallback("data-placeholder");
  if (NAMED_BY_PLACE.has(role)) text ||= drawnLabel(element) || columnName(element);
  if (role === "region") text ||= dropAreaName(element);
  if (text || !isNamedByContent) return { text, isContent: false };
  if (tag === "input")
    return { text: (element as HTMLInputElement).type === "file" ? "Choose File" : "", isContent: false };
  text = tidy(contentText(element, { subject: element, includeDecoration: true }));
  return {
    text: text || (CONTROL_ROLES.has(role) ? figureName(element) || tidy(hintedName(element)) : ""),
    isContent: true,
  };
}

/** What a person sees written in the element, without any name that its markup gives it. */
export function visibleText(element: Element): string {
  return tidy(contentText(element, { subject: element, includeDecoration: true }));
}
