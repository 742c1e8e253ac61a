// One pass over the rendered DOM, which turns it into lines.

import type { PageLine } from "../contract.ts";
import {
  attribute,
  clientHeight,
  eachChild,
  isElement,
  isInline,
  isRendered,
  isText,
  nodeType,
  shadowOf,
  tagOf,
  tidy,
} from "../dom.ts";
import { isEditor } from "../fields.ts";
import { frameOf } from "../frames.ts";
import { roomOf } from "../geometry.ts";
import { pictureOf } from "../image-maps.ts";
import { knownRoots } from "../settle.ts";
import { whileUnchanged } from "../subject-text.ts";
import { isBackingField } from "../widgets.ts";
import { delegatesToChildren, invites, isControlSized, isDraggable, takesDrops } from "./clickables.ts";
import { invitationOf, keepsItsLine, targetRoleOf } from "./guessed-targets.ts";
import { hrefReader } from "./hrefs.ts";
import { hiddenControlOf, labelIsName, widgetLabelledBy } from "./labels.ts";
import { nameOf, visibleText } from "./names.ts";
import { appendStruck, isStruck, lineText, STRUCK } from "./prose.ts";
import { CELL_ROLES, CONTROL_ROLES, FIELD_ROLES, GROUP_ROLES, POPUP_ROLES, roleOf } from "./roles.ts";
import { noteIfShadowSuspect } from "./shadow-suspects.ts";
import { addState } from "./states.ts";
import { breaksNumber, isFadedOut, styleOf } from "./styles.ts";
import { inDrawnOrder, sortStatesOf } from "./tables.ts";
import { type Context, ROOT_CONTEXT } from "./walk-context.ts";
import type { ReadingWindow } from "./window.ts";

/** Where an item is, counted from its control, so that the same place can be read again later. */
export interface Item {
  depth: number;
  /** How many of its siblings belong to it, as in a flat grid. Negative for those before it. */
  siblings?: number;
  /** In a gallery, only the picture differs. */
  byPicture?: boolean;
}

export interface Entry {
  line: PageLine;
  /** For text, its first text node. */
  node: Node;
  needsId?: boolean;
  /** The table row or list item around it. */
  row?: Element;
  /** What sets it apart from its look-alikes, where no row does. */
  card?: Element;
  /** The row or card whose words say what it acts on. */
  item?: Item;
}

const SEPARATOR = /^[\s,.;:|·•()[\]/–—-]+$/;

const isLineNumber = ({ line }: Entry): boolean => line.role === "text" && /^\d+$/.test(line.name);

const isInert = (element: Element): boolean => Element.prototype.closest.call(element, "[inert]") !== null;

function addStates(line: PageLine, states: readonly string[]): void {
  line.states = [...new Set([...(line.states ?? []), ...states])];
}

export class Walk {
  readonly entries: Entry[] = [];
  elementCount = 0;
  readonly #hrefOf: (link: Element) => string | undefined;
  readonly #window: ReadingWindow | undefined;
  #text = "";
  #textNode: Node | undefined;

  constructor(root: Element, topOrigin: string, readingWindow?: ReadingWindow) {
    this.#hrefOf = hrefReader(topOrigin);
    this.#window = readingWindow;
    whileUnchanged(() => this.#element(root, ROOT_CONTEXT));
    this.#flush(ROOT_CONTEXT);
  }

  #flush({ depth, inCell }: Context): void {
    const node = this.#textNode;
    const name = node && lineText(this.#text, node);
    this.#text = "";
    this.#textNode = undefined;
    if (node && name && (inCell || !SEPARATOR.test(name)))
      this.entries.push({ line: { depth, role: "text", name }, node });
  }

  #add(element: Element, role: string, name: string, context: Context): Entry {
    this.#flush(context);
    const entry = { line: { depth: context.depth, role, name }, node: element, row: context.row };
    this.entries.push(entry);
    return entry;
  }

  /** Puts a line above those from `start` on, and indents them under it. */
  #enclose(start: number, element: Element, role: string, name: string, context: Context): Entry {
    for (let index = start; index < this.entries.length; index++) (this.entries[index] as Entry).line.depth++;
    const entry = { line: { depth: context.depth, role, name }, node: element, row: context.row };
    this.entries.splice(start, 0, entry);
    return entry;
  }

  #children(element: Element, tag: string, context: Context, holdsRows = false): void {
    // A name does not say what in it is struck out.
    const showsText = context.visible && !context.collapsed && (!context.muted || context.struck);
    const visit = (child: Node): void => {
      const type = nodeType(child);
      if (type === Node.ELEMENT_NODE) this.#element(child as Element, context);
      else if (type === Node.TEXT_NODE && showsText) {
        const { data } = child as Text;
        this.#text = context.struck ? appendStruck(this.#text, data) : this.#text + data;
        if (!this.#textNode && data.trim()) this.#textNode = child;
      }
    };
    const root = shadowOf(element);
    if (root) knownRoots.add(root);
    else noteIfShadowSuspect(element, tag);
    const nearChildren = root
      ? undefined
      : (this.#window?.nearChildren(element) ?? (holdsRows ? inDrawnOrder(element, "aria-rowindex") : undefined));
    if (nearChildren) nearChildren.forEach(visit);
    else eachChild(element, visit, tag);
  }

  #element(element: Element, outer: Context): void {
    this.elementCount++;
    const style = styleOf(element);
    const { display } = style;
    const tag = tagOf(element);
    if (tag === "area" && element instanceof HTMLAreaElement) {
      if (element.href && pictureOf(element)) this.#control(element, tag, "link", outer);
      return;
    }
    if (display === "none") return;
    if (tag === "br") return this.#flush(outer);
    const isBlock = !isInline(display);
    // A table's row can neither hide nor scroll its content.
    const mayClip = isBlock && display !== "table-row";
    if ((mayClip && style.contentVisibility === "hidden") || (isBlock && this.#window?.isFar(element))) return;

    const overflow = mayClip && tag !== "html" ? style.overflowY : "visible";
    const staysCollapsed = outer.collapsed && !/fixed|absolute/.test(style.position);
    const visible = style.visibility === "visible";
    const isShown = visible && !staysCollapsed;
    const role = isShown ? roleOf(element, tag) : undefined;
    if (role !== undefined && POPUP_ROLES.has(role) && isFadedOut(style)) return;
    const isControl = role !== undefined && CONTROL_ROLES.has(role);
    // Each style that is read costs time, and in a control the cursor decides nothing.
    const ignoresCursor = (isControl || outer.control) && role !== "listbox";
    const cursor = ignoresCursor ? "" : style.cursor;
    const context: Context = {
      depth: outer.depth,
      visible,
      collapsed: staysCollapsed || (overflow !== "visible" && tag !== "body" && clientHeight(element) === 0),
      muted: outer.muted,
      control: outer.control,
      inCell: outer.inCell,
      cursor: invites(cursor) ? cursor : "",
      struck: isStruck(style, display, outer.struck),
      isListenedTo: outer.isListenedTo,
      delegated: undefined,
      row: outer.row,
    };
    if ((tag === "input" || tag === "select" || tag === "textarea") && isBackingField(element)) return;
    const breaksLine = isBlock && !display.startsWith("inline");
    if (breaksLine) this.#flush(outer);
    else if (this.#textNode && (isBlock || breaksNumber(this.#text, element))) this.#text += " ";

    const room = isShown && overflow !== "visible" ? roomOf(element, overflow) : undefined;
    if (room) this.#flush(outer);
    const start = this.entries.length;
    if (isControl) this.#control(element, tag, role, context);
    else if (!isShown) this.#children(element, tag, context);
    else if (tag === "label" && element instanceof HTMLLabelElement && (element.control ?? widgetLabelledBy(element)))
      this.#label(element, context);
    else this.#perhapsClickable(element, tag, role, outer, context);
    if (breaksLine || room) this.#flush(context);
    if (this.entries.length - start > 1 && attribute(element, "aria-hidden") === "true") this.#dropGutter(start);
    if (room)
      this.#markRegion(
        start,
        element,
        room.left + room.right > 0 ? ["scrollable", "sideways"] : ["scrollable"],
        context,
      ).scroll = room;
  }

  /** Line numbers beside code cost a line each and say nothing. */
  #dropGutter(start: number): void {
    const [first, second] = [this.entries[start] as Entry, this.entries[start + 1] as Entry];
    const isCounting = isLineNumber(first) && Number(second.line.name) === Number(first.line.name) + 1;
    if (isCounting && this.entries.slice(start).every(isLineNumber)) this.entries.length = start;
  }

  /** Gives a ref to an area that is no control, adding a line for it unless it has one. */
  #markRegion(start: number, element: Element, states: string[], context: Context): PageLine {
    const own = this.entries[start]?.node === element ? this.entries[start] : undefined;
    const entry = own ?? this.#enclose(start, element, "region", nameOf(element, "region").text, context);
    entry.needsId = !isInert(element);
    addStates(entry.line, states);
    return entry.line;
  }

  #label(label: HTMLLabelElement, context: Context): void {
    const hidden = hiddenControlOf(label);
    if (hidden) this.#control(hidden, "input", roleOf(hidden, "input") ?? "checkbox", context);
    const namesWidget = !label.control && widgetLabelledBy(label)?.ariaLabelledByElements?.includes(label) === true;
    const muted = context.muted || hidden !== undefined || namesWidget || labelIsName(label);
    this.#children(label, "label", { ...context, muted, control: label });
  }

  #control(element: Element, tag: string, role: string, context: Context): void {
    const name = nameOf(element, role, tag);
    const entry = this.#add(element, role, name.text, context);
    const { line } = entry;
    entry.needsId = line.target = true;
    addState(line, element, tag);
    if (tag === "a" || tag === "area") line.href = this.#hrefOf(element);
    if (tag === "input" || (role !== "link" && isEditor(element))) return;
    const muted = name.isContent || FIELD_ROLES.has(role);
    if (muted && tag === "a" && element.firstElementChild === null && !context.struck) return;
    this.#inside(element, tag, line, { ...context, muted, control: role === "listbox" ? undefined : element });
  }

  /** The lines under a named line, without text that only repeats the name. */
  #inside(element: Element, tag: string, line: PageLine, context: Context): void {
    const start = this.entries.length;
    const inner = { ...context, depth: context.depth + 1 };
    this.#children(element, tag, inner);
    this.#flush(inner);
    const first = this.entries[start]?.line;
    if (!first || first.target || (first.role !== "text" && first.role !== "img")) return;
    const isRepeated = line.target ? line.name.includes(first.name) : line.name === first.name;
    if (isRepeated) this.entries.splice(start, 1);
  }

  #perhapsClickable(element: Element, tag: string, role: string | undefined, outer: Context, context: Context): void {
    const isShell = tag === "html" || tag === "body" || tag === "form" || role === "iframe";
    const own = invitationOf(element, tag, role, context.cursor, outer);
    const invitation = isShell ? undefined : own === "pointer" ? own : (outer.delegated ?? own);
    const isDropArea = tag !== "html" && tag !== "body" && takesDrops(element) && isControlSized(element);
    if (own) context.isListenedTo = true;
    if (!invitation && !isDropArea) return this.#structure(element, tag, role, context);
    const delegates =
      invitation &&
      delegatesToChildren(element, role) &&
      (!outer.delegated || role) &&
      !isDraggable(element, context.cursor === outer.cursor ? "" : context.cursor);
    if (delegates && !isDropArea) return this.#structure(element, tag, role, { ...context, delegated: invitation });

    this.#flush(outer);
    const start = this.entries.length;
    this.#structure(element, tag, role, delegates ? { ...context, delegated: invitation } : context);
    this.#flush(context);
    const inside = this.entries.slice(start).map(({ line }) => line);
    const shownAs = isShell ? undefined : targetRoleOf(element, role, delegates ? undefined : invitation, inside);
    const line =
      shownAs &&
      this.#makeTarget(start, element, shownAs, role === "listitem" ? { ...context, row: element } : context);
    if (line && isDraggable(element, context.cursor)) addStates(line, ["draggable"]);
    else if (isDropArea) this.#markRegion(start, element, ["drop"], context);
  }

  /** The element's lines begin at `start`. Text that is in its name gives way, but a row keeps its cells. */
  #makeTarget(start: number, element: Element, role: string, context: Context): PageLine | undefined {
    const name = nameOf(element, role);
    if (name.isContent && role !== "row") {
      // The outline of a figure is the figure itself.
      const isOutline = ({ line, node }: Entry): boolean => node instanceof SVGElement && line.name === name.text;
      const saysMore = (entry: Entry): boolean =>
        keepsItsLine(entry.line) ? !isOutline(entry) : entry.line.role === "text" && entry.line.name.includes(STRUCK);
      for (const kept of this.entries.splice(start).filter(saysMore)) {
        kept.line.depth = context.depth;
        this.entries.push(kept);
      }
    }
    const entry = role === "row" ? this.entries[start] : this.#enclose(start, element, role, "", context);
    if (!entry) return;
    if (role === "row") entry.row = element;
    entry.line.name = name.text;
    entry.needsId = entry.line.target = true;
    addState(entry.line, element, tagOf(element));
    // What a drawn list holds is in the lines under it.
    if (role === "combobox") entry.line.value = undefined;
    return entry.line;
  }

  #structure(element: Element, tag: string, role: string | undefined, context: Context): void {
    if (!role) return this.#children(element, tag, context);
    if (role === "iframe") {
      const entry = this.#add(element, role, nameOf(element, role, tag).text, context);
      entry.line.frame = frameOf(element);
    } else if (role === "img") {
      const name = context.muted ? "" : nameOf(element, role, tag).text;
      if (name) this.#add(element, role, name, context);
      this.#children(element, tag, { ...context, muted: context.muted || name !== "" });
    } else if (role === "progressbar" || role === "meter") {
      const value =
        attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow") ?? attribute(element, "value");
      this.#add(element, role, nameOf(element, role, tag).text, context).line.value = value ?? undefined;
    } else if (context.muted) {
      // A tree item's or menu item's own list is not part of its name.
      this.#children(element, tag, role === "group" || role === "menu" ? { ...context, muted: false } : context);
    } else if (role === "heading") {
      const name = nameOf(element, role, tag);
      if (!name.text) return this.#children(element, tag, context);
      const entry = this.#add(element, role, name.text, context);
      entry.needsId = !isInert(element);
      this.#inside(element, tag, entry.line, { ...context, muted: name.isContent });
    } else if (role === "row") this.#row(element, tag, context);
    else if (role === "listitem") this.#listItem(element, tag, context);
    else if (GROUP_ROLES.has(role)) {
      const { line } = this.#add(element, role, nameOf(element, role, tag).text, context);
      const start = this.entries.length;
      this.#inside(element, tag, line, context);
      if (this.entries.length === start && (!line.name || attribute(element, "aria-hidden") === "true"))
        this.entries.pop();
    } else
      this.#children(element, tag, CELL_ROLES.has(role) ? { ...context, inCell: true } : context, role === "rowgroup");
  }

  /** Cells of plain text stand on the row's own line, up to the first cell that holds more. */
  #row(row: Element, tag: string, context: Context): void {
    const { line } = this.#add(row, "row", "", context);
    const start = this.entries.length;
    const inner = { ...context, depth: context.depth + 1, inCell: true, row };
    const cells: string[] = [];
    const sortedBy: Entry[] = [];
    const visit = (cell: Node): void => {
      if (isText(cell) && tidy(cell.data))
        this.entries.push({ line: { depth: inner.depth, role: "text", name: tidy(cell.data) }, node: cell });
      if (!isElement(cell)) return;
      const cellStart = this.entries.length;
      this.#element(cell, inner);
      this.#flush(inner);
      const order = tagOf(cell) === "td" ? undefined : sortStatesOf(cell);
      const sorter = order && this.entries.slice(cellStart).find((entry) => entry.line.target);
      if (sorter) addStates(sorter.line, order);
      else if (order)
        sortedBy.push({
          line: { depth: inner.depth, role: "columnheader", name: visibleText(cell), states: order },
          node: cell,
        });
      if (cellStart > start || this.entries.slice(start).some((entry) => entry.line.role !== "text")) return;
      const texts = this.entries.splice(start).map((entry) => entry.line.name);
      if (texts.length > 0 || isRendered(cell)) cells.push(texts.join(" "));
    };
    const numbered = tag === "tr" ? undefined : inDrawnOrder(row, "aria-colindex");
    if (numbered) numbered.forEach(visit);
    else eachChild(row, visit, tag);
    this.entries.push(...sortedBy);
    while (cells.at(-1) === "") cells.pop();
    if (attribute(row, "aria-selected") === "true") line.states = ["selected"];
    line.name = cells[0] ?? "";
    if (cells.length > 1) line.cells = cells.slice(1);
    if (cells.length === 0 && this.entries.length === start) this.entries.pop();
  }

  /** An item gets a line only where it shows which text a button or a field belongs to. */
  #listItem(item: Element, tag: string, context: Context): void {
    this.#flush(context);
    const start = this.entries.length;
    this.#children(item, tag, { ...context, row: item });
    this.#flush(context);
    const inside = this.entries.slice(start);
    const hasControl = inside.some(({ line, row }) => row === item && line.target && line.role !== "link");
    if (hasControl && inside.length > 1) this.#enclose(start, item, "listitem", "", context);
  }
}
