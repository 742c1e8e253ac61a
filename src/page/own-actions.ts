// What the caller's own actions explain: "Play" becomes "Pause", a quantity goes up, a preview follows the typing.

import type { Sighting } from "../element/identity.ts";
import { subjectWords } from "../element/renames.ts";
import { steady } from "../text/ticking.ts";
import { wordsOf } from "../text/words.ts";
import { attribute, childrenOf, closest, contains, findInLightDom, matches, nextElement, parentOf } from "./dom.ts";
import { isTextControl, rawValue } from "./fields.ts";
import { elementOfItem } from "./items.ts";
import { LOAD_MORE } from "./read/pagination.ts";
import { textPieces } from "./read/surroundings.ts";
import type { Item } from "./read/walk.ts";
import { blockAround, DIALOG } from "./subject.ts";
import { piecesOf } from "./subject-text.ts";

/** How long an action's effects may take to arrive. */
const ACTION_EFFECT_MS = 1500;
const MOST_PIECES = 200;
const FIELD = "input,textarea,select,[contenteditable]";
const RESULT_LINE = ["log", "out", "output", "result", "status"].map((name) => `#${name},.${name}`).join();

interface OwnAction {
  control: Element;
  name: string;
  /** Its item, or else its form or nearest block. */
  scope: Element;
  isInItem: boolean;
  place: string;
  /** What the scope said and held as the action began. Whatever had changed before that is not the action's doing. */
  before: Set<string>;
  /** The part of that which is no record's title: what follows a form's first field, and lines for results. */
  replaceable: Set<string>;
  isEdit?: boolean;
  at: number;
  wasRead?: boolean;
}

let actions: OwnAction[] = [];

/** Changes when rows are added, removed or shifted, and when this one starts with other text. */
function placeOf(element: Element, isInItem: boolean): string {
  let row = element;
  for (let parent = parentOf(row); parent && childrenOf(parent).length === 1; parent = parentOf(row)) row = parent;
  const alike = [...childrenOf(parentOf(row) ?? row)].filter(({ nodeName }) => nodeName === row.nodeName);
  const next = nextElement(row);
  const nextText = next?.nodeName === row.nodeName ? textPieces([next], { values: true }) : [];
  return JSON.stringify([
    alike.length,
    ...[...nextText, ...(isInItem ? textPieces([row], { chars: 1 }) : [])].map(steady),
  ]);
}

const textsIn = (nodes: Node[]): string[] => piecesOf(nodes, MOST_PIECES, true).map(({ text }) => text);

function textsBeforeFirstField(scope: Element): string[] {
  const [field] = findInLightDom(scope, `:is(${FIELD}):not([type="hidden"])`);
  const nodes: Node[] = [];
  for (let part = field; part && part !== scope; part = parentOf(part))
    for (let node = part.previousSibling; node; node = node.previousSibling) nodes.unshift(node);
  return textsIn(nodes);
}

export function noteAction(control: Element, name: string, item: Item | undefined): void {
  const form = closest(control, `form,${DIALOG}`);
  const scope = item ? elementOfItem(control, item) : (form ?? blockAround(control).block);
  const values = findInLightDom(scope, "input").slice(0, MOST_PIECES).map(rawValue);
  const before = new Set([...textsIn([scope]), ...values]);
  const mayEdit = scope === form && matches(control, FIELD);
  const replaceable = mayEdit ? before.difference(new Set(textsBeforeFirstField(scope))) : new Set(values);
  const isInItem = item !== undefined;
  const place = placeOf(isInItem ? scope : control, isInItem);
  const action = {
    control,
    name,
    scope,
    isInItem,
    place,
    before: new Set([...before].map(steady)),
    replaceable,
    at: performance.now(),
  };
  actions = [...actions.filter(({ wasRead }) => !wasRead).slice(-50), action];
}

export function noteReading(): void {
  for (const action of actions) action.wasRead = true;
}

/** A search changes what is shown, and a form that is sent may bring up the next record. Neither is an edit. */
export function watchEdits(): void {
  const noteEdit = ({ type }: Event): void => {
    const action = actions.at(-1);
    const marks = ["type", "role", "name", "placeholder"].map((name) => action && attribute(action.control, name));
    if (action) action.isEdit = type === "input" && !/search|filter|find|\bgo to/i.test(`${marks} ${action.name}`);
  };
  for (const type of ["input", "submit"]) window.addEventListener(type, noteEdit, true);
}

const textsOf = ({ subject, outline, values }: Sighting): string[] => [...subject, ...outline, ...values];

function textsOnlyIn(one: Sighting, other: Sighting): string[] {
  const shared = new Set(textsOf(other).map(steady));
  return textsOf(one).filter((text) => !shared.has(steady(text)));
}

/** A heading or a preview that now ends with what was typed, and otherwise begins as it did. */
function isEcho({ control, isEdit }: OwnAction, lost: string, gained: string[]): boolean {
  const letters = (text: string): string => wordsOf(text).join("");
  const typed = isEdit && isTextControl(control) ? letters(control.value) : "";
  const echoes = (text: string): boolean =>
    text.endsWith(typed) && letters(lost).startsWith(text.slice(0, -typed.length));
  return typed !== "" && gained.map(letters).some(echoes);
}

function mayHaveReplaced(action: OwnAction, lost: string, gained: string[], results: readonly string[]): boolean {
  if (!action.before.has(steady(lost))) return false;
  if (action.isInItem || lost === action.name || results.includes(lost) || /^-?\d{1,3}$/.test(lost)) return true;
  const withoutNumbers = (text: string): string => text.replace(/\d+/g, "#");
  if (action.isEdit)
    return action.replaceable.has(lost) || gained.some((text) => withoutNumbers(text) === withoutNumbers(lost));
  return textsIn(findInLightDom(action.scope, RESULT_LINE)).some((text) => gained.includes(text));
}

/** The actions whose effects the control may be showing. Once the page has been read, only another reading counts. */
function recentActions(isReading: boolean): OwnAction[] {
  return actions.filter(({ wasRead, at }) => !wasRead || (isReading && performance.now() - at < ACTION_EFFECT_MS));
}

/** Text that came into the control's surroundings through an action there, and so names no record. */
export function resultsShown(control: Element, seen: Sighting, now: Sighting): string[] {
  return recentActions(true).some(({ scope }) => contains(scope, control)) ? textsOnlyIn(now, seen) : [];
}

export function isOwnDoing(
  control: Element,
  { seen, results, item }: { seen: Sighting; results: readonly string[]; item: Item | undefined },
  now: Sighting,
  isReading: boolean,
): boolean {
  const recent = recentActions(isReading);
  const staysPut = (action: OwnAction): boolean =>
    action.place === placeOf(action.isInItem ? action.scope : action.control, action.isInItem);
  // A form that has its like on the page is an item too. An action outside an item explains no change in it.
  const isAtHome = ({ scope }: OwnAction): boolean => !item || contains(elementOfItem(control, item), scope);
  const near = recent.filter(
    (action) => contains(action.scope, control) && (action.isInItem ? staysPut(action) : isAtHome(action)),
  );
  const [lost, gained] = [textsOnlyIn(seen, now), textsOnlyIn(now, seen)];
  if (steady(seen.name) !== steady(now.name)) {
    const [before, after] = [new Set(subjectWords(seen.name)), new Set(subjectWords(now.name))];
    const isAboutAnother = !before.isSubsetOf(after) && !after.isSubsetOf(before);
    const wasRenamed = (action: OwnAction): boolean =>
      action.control === control && action.name === seen.name && staysPut(action);
    if (isAboutAnother || !recent.some(wasRenamed)) return false;
  } else if (lost.length === 0) return near.length > 0 && gained.length > 0;
  else if (gained.length === 0 && lost.every((text) => results.includes(text))) return true;
  // What stands beside such a button is the list's last entry, and not what it acts on.
  if (!seen.isItem && LOAD_MORE.test(now.name) && recent.some((action) => action.control === control)) return true;
  // A row that has lost most of its words is another row.
  const [words, wordsNow] = [wordsOf(seen.subject.join(" ")), new Set(wordsOf(now.subject.join(" ")))];
  if (seen.isItem && words.filter((word) => !wordsNow.has(word)).length * 2 > words.length) return false;
  return lost.every(
    (text) =>
      near.some((action) => mayHaveReplaced(action, text, gained, results)) ||
      (!seen.isItem && recent.some((action) => isEcho(action, text, gained))),
  );
}
