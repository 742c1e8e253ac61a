// The text that can say what a control is about, a line to a piece. It leaves out what belongs to other things.
import { attribute, childrenOf, closest, eachChild, isElement, isText, matches, tagOf, tidy } from "./dom.ts";
import { isEditor } from "./fields.ts";
import { styleOf } from "./read/styles.ts";
import { ROW_SELECTOR } from "./read/surroundings.ts";

/** A "label" is a field's or a link's text, which a page may have many of without saying what they are about. */
export interface Piece {
  text: string;
  kind: "prose" | "heading" | "label" | "button";
}

export const HEADING = 'h1,h2,h3,h4,h5,h6,legend,caption,[role="heading"]';
const BUTTON = 'button,summary,[role="button"],[role="tab"],[role="menuitem"],[role="option"],[role="combobox"]';
const CONTROL = `a[href],input,select,textarea,${BUTTON}`;
const INLINE = /^(span|b|i|em|strong|code|small|time|u|s|mark|sub|sup|abbr|bdi|font|slot|ins|del)$/;
const KINDS: Record<string, Piece["kind"] | undefined> = { a: "label", label: "label", button: "button" };

/** Messages and meters come, go and change beside any record. */
const PASSING_ROLE = /^(status|alert|timer|log|marquee|tooltip|progressbar|meter|menu|listbox)$/;
const PASSING_NAME =
  /(^|[\s_-])(error(s|list|note)?|invalid|feedback|hint|help|tooltip|toast|flash|count|counter|clock|timer|spinner)($|[\s_-])/i;
const PASSING_IN_FORMS = /preview|strength|saved|remaining|count/i;
const MOST_NODES = 400;

/** Cards that the last reading found among their look-alikes. */
export const cards = new WeakSet<Element>();

function isPassing(element: Element): boolean {
  if (PASSING_ROLE.test(attribute(element, "role") ?? "")) return true;
  const names = `${attribute(element, "class") ?? ""} ${attribute(element, "id") ?? ""}`;
  const isNamedSo = PASSING_NAME.test(names) || (PASSING_IN_FORMS.test(names) && closest(element, "form"));
  return Boolean(isNamedSo) && !Element.prototype.querySelector.call(element, "input,textarea,select");
}

function isHidden(element: Element): boolean {
  return !Element.prototype.checkVisibility.call(element) && styleOf(element).display !== "contents";
}

function shapeOf(element: Element | null | undefined): string | undefined {
  const children = element && childrenOf(element);
  return children ? `${tagOf(element)}.${attribute(element, "class")} ${children[0]?.localName}` : undefined;
}

/** A row, a card or a form's line that has controls of its own, whose text is about those. */
function isItem(element: Element): boolean {
  if (cards.has(element)) return true;
  if (!Element.prototype.querySelector.call(element, CONTROL)) return false;
  if (matches(element, `${ROW_SELECTOR},nav`)) return true;
  const [before, after] = [element.previousElementSibling, element.nextElementSibling];
  const shape = shapeOf(element);
  const pairs = [
    [before, after],
    [before, before?.previousElementSibling],
    [after, after?.nextElementSibling],
  ];
  return pairs.some((pair) => pair.every((other) => shapeOf(other) === shape && other?.matches(`:has(${CONTROL})`)));
}

function kindOf(element: Element, tag: string): Piece["kind"] | undefined {
  if (/^(h\d|legend|caption)$/.test(tag)) return "heading";
  if (tag !== "summary" && attribute(element, "role") === null) return KINDS[tag];
  return matches(element, HEADING) ? "heading" : matches(element, BUTTON) ? "button" : KINDS[tag];
}

/** The first `most` pieces under the nodes. With `isOwn`, the nodes themselves are read even if they are items. */
export function piecesOf(nodes: readonly Node[], most: number, isOwn = false): Piece[] {
  const pieces: Piece[] = [];
  let line = "";
  let visited = 0;
  const endLine = (kind: Piece["kind"]): void => {
    const text = line && tidy(line);
    line = "";
    if (text && /[^\p{P}\p{Sm}\s]/u.test(text))
      pieces.push({ text, kind: kind === "prose" && text.endsWith(":") ? "label" : kind });
  };
  const visit = (node: Node, outer: Piece["kind"], isExempt = false): boolean => {
    if (isText(node)) line += node.data;
    if (!isElement(node)) return false;
    const tag = tagOf(node);
    const isMarkedUp = !isExempt && Element.prototype.hasAttributes.call(node);
    if (tag === "output" || (isMarkedUp && (isHidden(node) || isPassing(node) || isEditor(node)))) return false;
    if (tag === "img") line += ` ${attribute(node, "alt") ?? ""} `;
    if (tag === "img" || (INLINE.test(tag) && attribute(node, "role") === null)) {
      line += " ";
      const isFull = eachChild(node, (child) => visit(child, outer), tag);
      line += " ";
      return isFull;
    }
    endLine(outer);
    const own = kindOf(node, tag);
    const mayBeItem = !isExempt && !own && tag !== "td" && childrenOf(node).length > 0;
    if (++visited > MOST_NODES || (mayBeItem && isItem(node))) return visited > MOST_NODES;
    const kind = outer === "prose" ? (own ?? outer) : outer;
    eachChild(node, (child) => visit(child, kind), tag);
    endLine(kind);
    return pieces.length >= most;
  };
  nodes.some((node) => visit(node, "prose", isOwn));
  endLine("prose");
  return pieces.slice(0, most);
}

let memos: Map<unknown, Map<unknown, unknown>> | undefined;

/** Remembers a function's answers for as long as `whileUnchanged` runs. */
export function memoized<Value, Key = Element>(read: (key: Key) => Value): (key: Key) => Value {
  return (key) => {
    if (!memos) return read(key);
    const answers = memos.get(read) ?? new Map<unknown, unknown>();
    memos.set(read, answers);
    if (!answers.has(key)) answers.set(key, read(key));
    return answers.get(key) as Value;
  };
}

/** For work during which the page cannot change. */
export function whileUnchanged<Value>(work: () => Value): Value {
  const outer = memos;
  memos ??= new Map();
  try {
    return work();
  } finally {
    memos = outer;
  }
}
