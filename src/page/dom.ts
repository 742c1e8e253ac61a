// A form's fields shadow its properties, even in an isolated world. These go to the prototypes instead.

function getter<Owner, Name extends keyof Owner>(prototype: Owner, name: Name): (owner: Owner) => Owner[Name] {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, name)?.get as () => Owner[Name]);
}

export const nodeType = getter(Node.prototype, "nodeType");
export const firstChild = getter(Node.prototype, "firstChild");
export const nextSibling = getter(Node.prototype, "nextSibling");
export const previousSibling = getter(Node.prototype, "previousSibling");
export const isConnected = getter(Node.prototype, "isConnected");
export const textContent = getter(Node.prototype, "textContent");
export const tagOf = getter(Element.prototype, "localName");
export const childrenOf = getter(Element.prototype, "children");
export const nextElement = getter(Element.prototype, "nextElementSibling");
export const clientHeight = getter(Element.prototype, "clientHeight");
export const scrollHeight = getter(Element.prototype, "scrollHeight");
export const scrollTop = getter(Element.prototype, "scrollTop");
export const clientWidth = getter(Element.prototype, "clientWidth");
export const scrollWidth = getter(Element.prototype, "scrollWidth");
export const scrollLeft = getter(Element.prototype, "scrollLeft");
const parentNode = getter(Node.prototype, "parentNode");
const openRoot = getter(Element.prototype, "shadowRoot");
const assignedSlot = getter(Element.prototype, "assignedSlot");
const {
  getAttribute,
  getAttributeNames,
  getBoundingClientRect,
  matches: matchesSelector,
  querySelectorAll,
} = Element.prototype;

export const attribute = (element: Element, name: string): string | null => getAttribute.call(element, name);
export const attributeNamesOf = (element: Element): string[] => getAttributeNames.call(element);
export const rectOf = (element: Element): DOMRect => getBoundingClientRect.call(element);
export const matches = (element: Element, selector: string): boolean => matchesSelector.call(element, selector);
export const isElement = (node: Node): node is Element => nodeType(node) === Node.ELEMENT_NODE;
export const isText = (node: Node): node is Text => nodeType(node) === Node.TEXT_NODE;
export const rootOf = (node: Node): Document | ShadowRoot => Node.prototype.getRootNode.call(node) as Document;

export const closedRoots = new WeakMap<Element, ShadowRoot>();

export function shadowOf(element: Element): ShadowRoot | undefined {
  return openRoot(element) ?? closedRoots.get(element);
}

function slotOf(node: Node, host: Element): HTMLSlotElement | undefined {
  const open = isElement(node) ? assignedSlot(node) : (node as Text).assignedSlot;
  if (open) return open;
  const slots = closedRoots.get(host)?.querySelectorAll("slot");
  return slots && [...slots].find((slot) => slot.assignedNodes().includes(node));
}

/** The parent as rendered: a slot for slotted content, the host for a shadow root's children. */
export function parentOf(node: Node): Element | undefined {
  const parent = parentNode(node);
  if (!parent) return;
  if (isElement(parent)) return (shadowOf(parent) && slotOf(node, parent)) ?? parent;
  return parent instanceof ShadowRoot ? parent.host : undefined;
}

/** The element itself, then its ancestors as rendered. */
export function* lineage(element: Element | undefined): Generator<Element> {
  for (let current = element; current; current = parentOf(current)) yield current;
}

export function closest(element: Element | undefined, selector: string): Element | undefined {
  let current = element;
  while (current && !matches(current, selector)) current = parentOf(current);
  return current;
}

export function contains(ancestor: Element, element: Element): boolean {
  return Node.prototype.contains.call(ancestor, element) || lineage(element).some((other) => other === ancestor);
}

const OPAQUE_TAGS = new Set(
  "script style noscript template head textarea select iframe video audio object title desc defs".split(" "),
);

type Visitor = (child: Node) => unknown;

/** Visitors recurse, and a few hundred levels more would overflow the stack. */
const DEEPEST_RECURSION = 200;
const NO_MERE_WRAPPER = "a,button,label,summary,h1,h2,h3,h4,h5,h6,[role],[onclick],[contenteditable]";
const GAP = document.createTextNode(" ");
let depth = 0;

/** Visits the children as rendered, until the visitor returns true. Very deep down, wrappers are passed through. */
export function eachChild(element: Element, visit: Visitor, tag: string = tagOf(element)): boolean {
  depth++;
  try {
    return depth < DEEPEST_RECURSION ? eachOwnChild(element, visit, tag) : eachUnwrapped(element, visit);
  } finally {
    depth--;
  }
}

function eachUnwrapped(element: Element, visit: Visitor): boolean {
  const waiting: Node[] = [];
  const open = (wrapper: Element): void => {
    const children: Node[] = [];
    eachOwnChild(wrapper, (child) => children.push(child), tagOf(wrapper));
    for (const node of [GAP, ...children.reverse(), GAP]) waiting.push(node);
  };
  open(element);
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const isWrapper = isElement(node) && childrenOf(node).length > 0 && !OPAQUE_TAGS.has(tagOf(node));
    if (isWrapper && !matches(node as Element, NO_MERE_WRAPPER) && isRendered(node as Element)) open(node as Element);
    else if (visit(node) === true) return true;
  }
  return false;
}

function eachOwnChild(element: Element, visit: Visitor, tag: string): boolean {
  if (OPAQUE_TAGS.has(tag)) return false;
  if (tag === "slot" && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned.some((child) => visit(child) === true);
  }
  if (tag === "details" && attribute(element, "open") === null) {
    const summary = element.querySelector(":scope > summary");
    return summary !== null && visit(summary) === true;
  }
  for (let child = firstChild(shadowOf(element) ?? element); child; child = nextSibling(child)) {
    if (visit(child) === true) return true;
  }
  return false;
}

/** Descendants that match, inside shadow roots too, in rendered order. */
export function findAll(root: Element, selector: string): Element[] {
  const found: Element[] = [];
  const visit = (node: Node): void => {
    if (!isElement(node)) return;
    if (matches(node, selector)) found.push(node);
    eachChild(node, visit);
  };
  eachChild(root, visit);
  return found;
}

export function findInLightDom(root: Element, selector: string): Element[] {
  return [...querySelectorAll.call(root, selector)];
}

export function isRendered(element: Element): boolean {
  return Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
}

export function isInline(display: string): boolean {
  return display === "inline" || display === "contents" || display.startsWith("ruby");
}

/** The elements that an attribute such as aria-labelledby names. */
export function referenced(element: Element, name: string): Element[] {
  const ids = attribute(element, name)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => (id && rootOf(element).getElementById?.(id)) || []);
}

export function focusedElement(): Element | undefined {
  let element = document.activeElement ?? undefined;
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? undefined) element = inner;
  return element;
}

export function elementAt(x: number, y: number): Element | undefined {
  let element = document.elementFromPoint(x, y) ?? undefined;
  while (element) {
    const inner = shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || rootOf(inner) !== shadowOf(element)) break;
    element = inner;
  }
  return element;
}

const UNTIDY = /[^\S ]| {2}|[\u00ad\u200b\ud800-\udfff]/;

export function tidy(text: string): string {
  const trimmed = text.trim();
  if (!UNTIDY.test(trimmed)) return trimmed;
  return trimmed
    .replace(/[\u00ad\u200b]/g, "")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim()
    .toWellFormed();
}
