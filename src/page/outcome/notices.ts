// Watches for messages all the time, since a toast may come and go between two calls. It looks only at what changed.
import type { Notice } from "../../outcome/evidence.ts";
import {
  contains,
  findInLightDom,
  isConnected,
  isElement,
  isRendered,
  lineage,
  parentOf,
  shadowOf,
  textContent,
  tidy,
} from "../dom.ts";
import { knownRoots, sleep } from "../settle.ts";
import { aimedElement } from "./forms.ts";
import { type Box, boxAround, isShown, LIVE, NAMED, noticeOf, sayingOf, unmarkedBox } from "./notice-boxes.ts";

const LOOK_AFTER_MS = 40;
/** On a busy page, looking takes at most one part in this many of the time. */
const IDLE_FACTOR = 20;
const MOST_CHANGES = 200;
const MOST_BOXES = 200;
const MOST_NOTICES = 40;
/** Only a small change or a small form is searched for messages that have no markup. */
const MOST_UNMARKED = 300;
const LONGEST_REMARK = 300;
const MOST_REMARKS = 3;

interface Watched {
  box: Box;
  lines: string[];
  isShown: boolean;
  isParentShown: boolean;
}

/** What has happened since the last action began. */
export interface Happenings {
  hasMutated: boolean;
  notices: Notice[];
  remarks: string[];
}

const watched = new Map<Element, Watched>();
const roots = new WeakSet<Node>();
const changes = { added: new Set<Element>(), rewritten: new Set<Element>(), restyled: new Set<Element>() };
const unreported: Notice[] = [];
const lastFrom = new WeakMap<Element, Notice>();
const observer = new MutationObserver(note);
let happenings: Happenings = { hasMutated: false, notices: [], remarks: [] };
let isLoading = true;
let isLookDue = false;
let pauseMs = LOOK_AFTER_MS;

function lookSoon(): void {
  if (isLookDue) return;
  isLookDue = true;
  void sleep(pauseMs).then(() => isLookDue && look());
}

function note(records: MutationRecord[]): void {
  const add = (set: Set<Element>, node: Node): void => {
    const element = isElement(node) ? node : parentOf(node);
    if (element && set.size <= MOST_CHANGES) set.add(element);
  };
  for (const { type, target, addedNodes, attributeName } of records) {
    if (type === "characterData") add(changes.rewritten, target);
    else if (attributeName === "class" || attributeName === "role") add(changes.restyled, target);
    for (const node of addedNodes) add(isElement(node) ? changes.added : changes.rewritten, node);
  }
  if (records.length === 0) return;
  happenings.hasMutated = true;
  lookSoon();
}

function markedWithin(root: ParentNode): Element[] {
  const find = (selector: string): Element[] =>
    (root instanceof Element ? findInLightDom(root, selector) : [...root.querySelectorAll(selector)]).slice(
      0,
      MOST_BOXES,
    );
  return [...find(LIVE), ...find(NAMED)];
}

/** Starts to watch a document or a shadow root, and gives the messages that it may hold already. */
function adopt(root: Document | ShadowRoot | undefined): Element[] {
  if (!root || roots.has(root)) return [];
  roots.add(root);
  observer.observe(root, { childList: true, characterData: true, attributes: true, subtree: true });
  for (const type of ["transitionend", "animationend"]) root.addEventListener(type, lookSoon, true);
  return markedWithin(root);
}

function partsOf(root: Element): Element[] {
  const parts = Element.prototype.getElementsByTagName.call(root, "*");
  return parts[MOST_UNMARKED] ? [] : [root, ...parts];
}

/** The elements of a small page, or else those in and around its first few forms. */
function formAreas(): IteratorObject<Element> {
  const page = document.body ? partsOf(document.body) : [];
  const around = (form: Element): Element[] =>
    [parentOf(form) ?? form, form].map(partsOf).find(({ length }) => length) ?? [];
  return page.length > 0 ? page.values() : [...document.forms].values().take(5).flatMap(around);
}

function watch(element: Element, box: Box): void {
  const known = watched.get(element);
  if (known) known.box = box;
  else watched.set(element, { box, lines: [], isShown: false, isParentShown: true });
}

/** Finds the message boxes that the changes have touched. */
function findBoxes(isFirstLook: boolean): Set<Element> {
  const { added, rewritten, restyled } = changes;
  const isFlood = added.size > MOST_CHANGES || rewritten.size > MOST_CHANGES;
  const suspects = isFlood
    ? markedWithin(document)
    : [
        ...added,
        ...rewritten,
        ...restyled,
        ...[...added].flatMap((root) => [...markedWithin(root), ...adopt(shadowOf(root))]),
      ];
  const touched = new Set<Element>();
  for (const suspect of new Set([...suspects, ...[document, ...knownRoots].flatMap(adopt)])) {
    const found = isConnected(suspect) && boxAround(suspect);
    if (!found) continue;
    watch(...found);
    touched.add(found[0]);
  }
  const areas = isFirstLook ? formAreas() : added.values().flatMap(partsOf);
  for (const element of isFlood ? [] : [...areas.take(MOST_UNMARKED), ...rewritten]) {
    if (!isConnected(element) || lineage(element).some((part) => touched.has(part))) continue;
    const box = unmarkedBox(element, !isFirstLook);
    const outer = lineage(parentOf(element)).find((part) => watched.has(part));
    if (box && !outer) watch(element, box);
    if (box || outer) touched.add(outer ?? element);
    else watched.delete(element);
    if (!box && !outer && !isFirstLook) noteRemark(element);
  }
  return touched;
}

function noteRemark(element: Element): void {
  if (happenings.remarks.length >= MOST_REMARKS || element.childElementCount > 0 || !isRendered(element)) return;
  if (element.closest("button,a,label,option,textarea,[contenteditable],table,[role=row],article")) return;
  const text = tidy(textContent(element) ?? "");
  if (text.length <= LONGEST_REMARK && /\p{L}/u.test(text)) happenings.remarks.push(text);
}

/** Whether it arrived inside something that holds much else. A form that is drawn again does not count. */
function cameWithMore(element: Element, { isParentShown }: Watched, text: string): boolean {
  const carrier = lineage(element)
    .toArray()
    .findLast((part) => changes.added.has(part));
  if (!carrier) return !isParentShown;
  const form = aimedElement();
  return !(form && contains(carrier, form)) && tidy(textContent(carrier) ?? "").length > 2 * text.length + 40;
}

function report(element: Element, notice: Notice): void {
  const last = lastFrom.get(element);
  lastFrom.set(element, notice);
  const isTick = last !== undefined && last.text.replace(/\d+/g, "") === notice.text.replace(/\d+/g, "");
  if (isTick && happenings.notices.includes(last)) notice.isRepeat &&= last.isRepeat;
  for (const list of [unreported, happenings.notices]) {
    // A count or a clock is one message, in its latest form.
    if (isTick && list.includes(last)) list[list.indexOf(last)] = notice;
    else if (list.length < MOST_NOTICES) list.push(notice);
  }
}

function look(): void {
  const startedAt = performance.now();
  note(observer.takeRecords());
  const isFirstLook = !roots.has(document);
  const touched = findBoxes(isFirstLook);
  const gone = new Set<string>();
  for (const [element, { lines }] of watched) {
    if (isConnected(element) && (watched.size <= MOST_BOXES || touched.has(element))) continue;
    watched.delete(element);
    if (!isConnected(element)) for (const line of lines) gone.add(line);
  }
  for (const [element, state] of watched) {
    const shows = isShown(element, state.box);
    const { lines, speaker } =
      shows && (touched.has(element) || !state.isShown)
        ? sayingOf(element, state.box)
        : { lines: shows ? state.lines : [], speaker: undefined };
    const fresh = lines.filter((line) => !state.lines.includes(line));
    const isRewritten = (): boolean => [...changes.rewritten, ...changes.added].some((part) => element.contains(part));
    if (speaker && lines.length > 0 && (fresh.length > 0 || (lines.length === state.lines.length && isRewritten()))) {
      const text = (fresh.length > 0 ? fresh : lines).join(" ");
      const notice = noticeOf(element, state.box, speaker, text);
      const isPartOfMore = !isFirstLook && notice.kind !== "flash" && cameWithMore(element, state, text);
      report(element, {
        ...notice,
        isOnLoad: isLoading,
        isRepeat: fresh.every((line) => gone.has(line)),
        isPartOfMore,
      });
    }
    Object.assign(state, { lines, isShown: shows, isParentShown: shows || isRendered(parentOf(element) ?? element) });
  }
  for (const set of Object.values(changes)) set.clear();
  isLookDue = false;
  pauseMs = isFirstLook ? LOOK_AFTER_MS : Math.max(LOOK_AFTER_MS, IDLE_FACTOR * (performance.now() - startedAt));
}

function catchUp(): void {
  note(observer.takeRecords());
  if (document.documentElement && (isLookDue || [document, ...knownRoots].some((root) => !roots.has(root)))) look();
}

/** The messages that have appeared since this was last called. */
export function takeNotices(): Notice[] {
  catchUp();
  return unreported.splice(0);
}

export function happeningsSoFar(): Happenings {
  catchUp();
  return happenings;
}

/** Whatever shows by now is no doing of the action that begins. */
export function forgetHappenings(): void {
  catchUp();
  isLoading = false;
  happenings = { hasMutated: false, notices: [], remarks: [] };
}

/** The error messages that show in a form, and did not come with it. */
export function errorsSinceLoadIn(form: Element | undefined): string[] {
  return [...watched].flatMap(([element, { isShown }]) => {
    const notice = isShown && form && contains(form, element) ? lastFrom.get(element) : undefined;
    const isError = notice && (notice.tone === "error" || (!notice.tone && notice.role === "alert"));
    return isError && !notice.isOnLoad && !notice.isPartOfMore ? notice.text : [];
  });
}
