// Which element each id stands for. A DOM node is not enough, since pages reuse theirs for other records, so an id
// lasts only while the matcher finds its node to be the same element. It is never given to a second one.

import { alikeIn, identityOf, marksOf, type Sighting } from "../element/identity.ts";
import { match } from "../element/match.ts";
import { describeElement, describeFailure } from "../element/refusals.ts";
import type { Line } from "../protocol/tree.ts";
import { closest, isConnected, tagOf } from "./dom.ts";
import { Refusal } from "./errors.ts";
import { surfacesOf } from "./hit-test.ts";
import { elementOfItem, findItems } from "./items.ts";
import { isOwnDoing, noteAction, noteReading, resultsShown } from "./own-actions.ts";
import { areKnownByAddress, plainLinkTarget } from "./plain-links.ts";
import { nameOf } from "./read/names.ts";
import { roleOf } from "./read/roles.ts";
import { ROW_SELECTOR, textPieces } from "./read/surroundings.ts";
import type { Item } from "./read/walk.ts";
import { type Entry, Walk } from "./read/walk.ts";
import { servesEveryView, surroundingsOf } from "./subject.ts";
import { whileUnchanged } from "./subject-text.ts";

export interface Known {
  id: number;
  element: WeakRef<Element>;
  isTarget: boolean;
  item: Item | undefined;
  seen: Sighting;
  /** Of the last reading that had it. */
  line: Line;
  view: string;
  /** Its surroundings' text that the caller's own actions brought up. */
  results: readonly string[];
}

const NONE: string[] = [];
const MOST_RETIRED = 2000;

/** On a page with more controls than this, finding every link's row takes as long as the rest of the reading. */
const MANY_CONTROLS = 100;

const byId = new Map<number, Known>();
const byElement = new WeakMap<Element, Known>();
/** Kept so that a refusal can say what an id stood for. */
const retired = new Map<number, Known>();
let lastId = 0;
let hasSkippedRows = false;

export const lastGivenId = (): number => lastId;
export const isTarget = (element: Element): boolean => byElement.get(element)?.isTarget === true;
export const knownRole = (element: Element): string | undefined => byElement.get(element)?.seen.role;

export const knownElements = (): MapIterator<Known> => byId.values();
export const knownOf = (which: Element | number): Known | undefined =>
  typeof which === "number" ? byId.get(which) : byElement.get(which);

export function knownRow(element: Element): Element | undefined {
  const item = byElement.get(element)?.item;
  return item && elementOfItem(element, item);
}

export function noteActionOn(element: Element): void {
  const known = byElement.get(element);
  noteAction(element, known?.isTarget ? nameOf(element, known.seen.role).text : "", known?.item);
}

/** The path, a route in the fragment, and any query parameter that names a record. */
function currentView(): string {
  const route = /^#[/!][^?]*/.exec(location.hash)?.[0] ?? "";
  return location.pathname + route + (location.href.match(/[?&](\w*_)?id=[^&#]*|[?&]\w+Id=[^&#]*/g) ?? []).join("");
}

/** A list stays on show while the address follows the chosen row, as from /inbox/31 to /inbox/32. */
function isInView({ view, seen, isTarget }: Known, element: Element, now: string): boolean {
  if (view === now || !isTarget || seen.leadsTo || servesEveryView(element)) return true;
  const folder = (address: string): string => address.replace(/\/[^/]*\/?$/, "");
  return seen.isItem && view.startsWith(folder(now)) && now.startsWith(folder(view));
}

function sight(element: Element, role: string, name: string, isControl: boolean, item: Item | undefined): Sighting {
  const bare = { role, name, subject: NONE, outline: NONE, values: NONE, isItem: false, inDialog: false };
  // A heading, a row or a piece of text is its own text. A region stays the same region whatever it holds.
  if (!isControl)
    return { ...bare, subject: /^(heading|row|listitem|text)$/.test(role) ? textPieces([element]) : NONE };
  const leadsTo = plainLinkTarget(element);
  if (leadsTo && !item) return { ...bare, subject: [leadsTo], leadsTo };
  const sighting = { role, name, ...surroundingsOf(element, name, item) };
  return leadsTo ? { ...sighting, values: [...sighting.values, leadsTo] } : sighting;
}

/** Reads the element where it was read before, and keeps the role that it had, which may have been a guess. */
function sightAgain({ seen, isTarget, item }: Known, element: Element, name?: string): Sighting {
  return sight(element, seen.role, isTarget ? (name ?? nameOf(element, seen.role).text) : seen.name, isTarget, item);
}

function readAlike(a: Sighting, b: Sighting): boolean {
  const isSame = (part: "subject" | "outline" | "values"): boolean =>
    a[part].length === b[part].length && a[part].every((text, index) => text === b[part][index]);
  return a.name === b.name && isSame("subject") && isSame("outline") && isSame("values");
}

const knownSightings = (): Sighting[] => Array.from(byId.values(), ({ seen }) => seen);

function isStill(known: Known, element: Element, now: Sighting, before: Sighting[], page?: Sighting[]): boolean {
  const { verdict } = match(identityOf(known.seen, before), page ?? [now], { sameNode: now });
  return verdict === "same" || (known.isTarget && isOwnDoing(element, known, now, page !== undefined));
}

function retire(known: Known): void {
  byId.delete(known.id);
  const element = known.element.deref();
  if (element && byElement.get(element) === known) byElement.delete(element);
  retired.set(known.id, known);
  if (retired.size > MOST_RETIRED) retired.delete(retired.keys().next().value as number);
}

function bind(known: Known, element: Element): void {
  known.element = new WeakRef(element);
  byElement.set(element, known);
  byId.set(known.id, known);
}

/** Hands the id of each element that a re-render removed to its replacement, where exactly one is the same. */
function followReplacements(before: Sighting[], page: Map<Sighting, Element>, view: string): void {
  const sightings = [...page.keys()];
  for (const known of [...byId.values()]) {
    const original = known.element.deref();
    if (original && isConnected(original)) continue;
    retire(known);
    const identity = identityOf(known.seen, before);
    const found = identity.position ? undefined : match(identity, alikeIn(sightings, identity, "name", "firstWords"));
    const element = found?.verdict === "same" ? page.get(found.element) : undefined;
    if (element && !byElement.has(element) && isInView(known, element, view)) bind(known, element);
  }
}

function update(known: Known, element: Element, now: Sighting): void {
  const { seen } = known;
  if (readAlike(seen, now)) return void Object.assign(seen, { role: now.role });
  const results = resultsShown(element, seen, now);
  if (results.length > 0) known.results = [...known.results, ...results].slice(-8);
  // Text that has gone stays remembered, or a record could change unnoticed by way of a blank.
  const isPart = (part: "subject" | "outline" | "values"): boolean =>
    now[part].every((text) => seen[part].includes(text));
  if (now.name !== seen.name || !(isPart("subject") && isPart("outline") && isPart("values"))) known.seen = now;
}

/** "Select task 3" and "Select task 4" are one control in two rows. */
function likenessOf({ line: { role, name } }: Entry): string {
  const isNumbered = (role === "checkbox" || role === "button") && /^\p{L}\D+\d+$/u.test(name);
  return `${role}\n${isNumbered ? name.replace(/\d+$/, "#") : name}`;
}

function identify(all: readonly Entry[], wanted: readonly Entry[], givesIds: boolean, needsRows = false): void {
  const hasRemoved = byId.values().some(({ element }) => !element.deref()?.isConnected);
  // A replacement counts only if it is the one of its kind, so its rivals are read too.
  const read = new Set([...(hasRemoved ? all : []), ...wanted].filter(({ needsId }) => needsId));
  const lookAlikes = Map.groupBy(
    all.filter(({ line }) => line.target),
    likenessOf,
  );
  const maySkip = !needsRows && lookAlikes.size > MANY_CONTROLS;
  const hadRow = ({ node }: Entry): boolean => byElement.get(node as Element)?.item !== undefined;
  const groups = [...lookAlikes.values()].filter(
    (group) => !maySkip || !areKnownByAddress(group) || group.some(hadRow),
  );
  hasSkippedRows ||= groups.length < lookAlikes.size;
  findItems(groups, (entry) => read.has(entry));
  const sightings = new Map<Entry, Sighting>();
  for (const entry of read) {
    const { line, node, item } = entry;
    sightings.set(entry, sight(node as Element, line.role, line.name, line.target === true, item));
  }
  const [before, page, view] = [knownSightings(), [...sightings.values()], currentView()];
  if (hasRemoved)
    followReplacements(before, new Map(Array.from(sightings, ([{ node }, seen]) => [seen, node as Element])), view);
  if (!givesIds) return;

  for (const entry of wanted) {
    const now = sightings.get(entry);
    if (!now) continue;
    const element = entry.node as Element;
    let known = byElement.get(element);
    const isSame = (old: Known): boolean => {
      if (!isInView(old, element, view)) return false;
      if (readAlike(old.seen, now)) return true;
      const isReadElsewhere = old.seen.role !== now.role || JSON.stringify(old.item) !== JSON.stringify(entry.item);
      if (!isReadElsewhere) return isStill(old, element, now, before, page);
      const again = sightAgain(old, element, now.name);
      // Among new look-alikes, the words that it had may have passed to one of them.
      const mayHaveShifted = now.isItem && !old.seen.isItem && again.subject[0] !== old.seen.subject[0];
      return (
        (!mayHaveShifted && isStill(old, element, again, before, [again])) || isStill(old, element, now, before, page)
      );
    };
    if (known && !isSame(known)) {
      retire(known);
      known = undefined;
    }
    const place = { isTarget: entry.line.target === true, item: entry.item, line: entry.line, view };
    if (known) update(Object.assign(known, place), element, now);
    else {
      known = { id: ++lastId, element: new WeakRef(element), seen: now, results: NONE, ...place };
      bind(known, element);
    }
    entry.line.id = known.id;
  }
}

/** Sets `line.id` on those of the wanted entries that need one. The rest of `all` tells what is unique. */
export function assignIds(all: readonly Entry[], wanted: readonly Entry[], needsRows = false): void {
  whileUnchanged(() => identify(all, wanted, true, needsRows));
  noteReading();
}

/** Finds the rows that a reading of a large page left out, for the links in and around this one's. */
export function findSkippedRows(link: Element): void {
  const known = byElement.get(link);
  const list = hasSkippedRows && known?.seen.leadsTo && !known.item && closest(link, ROW_SELECTOR)?.parentElement;
  if (!list) return;
  const { entries } = new Walk(list, location.origin);
  const wanted = entries.filter(({ node }) => byElement.get(node as Element)?.seen.leadsTo);
  whileUnchanged(() => identify(entries, wanted, true, true));
}

/** For an element that Tiller's own code in the page has chosen. */
export function idFor(element: Element): number | undefined {
  const role = roleOf(element, tagOf(element)) ?? "clickable";
  const entry: Entry = {
    node: element,
    needsId: true,
    line: { depth: 0, role, name: nameOf(element, role).text, target: true },
  };
  assignIds([entry], [entry]);
  return entry.line.id;
}

function refusal(id: number, present?: Element): Refusal {
  const known = byId.get(id) ?? retired.get(id);
  if (!known) return new Refusal("The element is gone from the page. Observe again.", "element_not_found");
  const element = present ?? known.element.deref();
  const now = element && isConnected(element) ? sightAgain(known, element) : undefined;
  const others = alikeIn(knownSightings(), marksOf(known.seen), "name").filter((seen) => seen !== known.seen);
  const expected = describeElement(known.seen, now);
  const change = now
    ? `The ${expected} has become ${describeElement(now, known.seen)}${known.view === currentView() ? "" : ", in another view"}.`
    : describeFailure(expected, { verdict: "gone", nearest: others });
  return new Refusal(`${change} Observe again.`, "element_not_found");
}

/** The element that the caller means by this id, or a refusal. */
export function elementWithId(id: number): Element {
  return whileUnchanged(() => {
    if (byId.has(id) && !byId.get(id)?.element.deref()?.isConnected)
      identify(new Walk(document.documentElement, location.origin).entries, [], false);
    const known = byId.get(id);
    const element = known?.element.deref();
    if (!known || !element) throw refusal(id);
    // A hidden control has no name to compare, and is refused for being hidden.
    if (surfacesOf(element).length === 0) return element;
    const now = sightAgain(known, element);
    const isSame = readAlike(known.seen, now) || isStill(known, element, now, knownSightings());
    if (!isSame || !isInView(known, element, currentView())) throw refusal(id, element);
    if (known.isTarget && now.subject[0] !== known.seen.subject[0] && !known.item) {
      // Only the whole page shows whether the new words belong to a new look-alike.
      const { entries } = new Walk(document.documentElement, location.origin);
      identify(
        entries,
        entries.filter(({ node }) => node === element),
        true,
      );
      if (!byId.has(id)) throw refusal(id, element);
    }
    return element;
  });
}
