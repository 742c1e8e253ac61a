// Which elements hold a message, and what each says.
import type { Notice } from "../../outcome/evidence.ts";
import {
  closest,
  eachChild,
  findInLightDom,
  isElement,
  isInline,
  isText,
  lineage,
  matches,
  parentOf,
  rectOf,
  textContent,
  tidy,
} from "../dom.ts";
import { markupWords, toneOfBox, toneOfInk, toneOfMarkup } from "./tone.ts";

/** Past this a region is content, such as a page of results. It is left out whole, since a cut could split a secret. */
const LONGEST_MESSAGE = 2000;
const LONGEST_STATUS = 400;
const NESTING = 6;

const ALERT = '[role="alert"],[aria-live="assertive"]';
export const LIVE = `${ALERT},[role="status"],[aria-live="polite"]`;
const NAMES = "err invalid danger negative success positive warn toast snack flash noti alert".split(" ");
export const NAMED = `${NAMES.map((name) => `[class*="${name}" i]`)},[id*="error" i],[id*="toast" i],[id*="flash" i],[id*="snack" i],[data-type="error"],.messagelist>li`;

const FIELD = 'input:not([type="hidden"],[type="submit"],[type="button"]),select,textarea,[contenteditable="true"]';
/** What stands inside these is a label or content, whatever its class. */
const NO_PLACE =
  'a,button,option,summary,pre,code,svg,nav,[contenteditable="true"],[role="button"],[role="menu"],[role="listbox"],[role="log"],[role="tooltip"],[role="timer"],[role="tab"]';
const NOT_SAID = `${FIELD},button,svg,[role="button"],[aria-hidden="true"]`;
const POPUP =
  'dialog,[role]:not([role="presentation"]),header,footer,[class*="tip" i],[class*="pop" i],[class*="menu" i],[class*="drop" i],[class*="modal" i]';

const TOAST = / (toasts?|toastify|toastr|snack|snackbar|flash|flashes|growl|noty|notyf|messagelist) /;
const REPLY_LIST = / (messages|notifications?|notify) /;
const BOX = / (alert|message|msg|notice|banner|callout|summary|errornote) /;
const LABEL = / (badge|tag|chip|pill|icon|btn|button|progress) /;

export type Box = Pick<Notice, "kind" | "tone" | "isToneGuessed">;

const holdsField = (element: Element): boolean => findInLightDom(element, FIELD).length > 0;
const isFloating = (element: Element): boolean =>
  lineage(element)
    .take(4)
    .some((part) => getComputedStyle(part).position === "fixed");

function standsByField(element: Element): boolean {
  const row = closest(element, 'tr,[role="row"]');
  if (row) return findInLightDom(row, FIELD).some((field) => !matches(field, '[type="checkbox"]'));
  return closest(element, "form") !== undefined || lineage(parentOf(element)).take(2).some(holdsField);
}

function kindByMarkup(element: Element, words: string, tone: Box["tone"]): Box["kind"] | undefined {
  const around = words + lineage(parentOf(element)).take(2).map(markupWords).toArray().join("");
  if (TOAST.test(around)) return "flash";
  if (REPLY_LIST.test(around) && (tone || isFloating(element))) return "flash";
  if (matches(element, LIVE) || (tone && closest(element, LIVE))) return "banner";
  if (tone === "error" && !/ (alert|banner|summary|errornote|negative) /.test(words) && standsByField(element))
    return "inline";
  if (closest(element, 'tr,[role="row"],article') || LABEL.test(words)) return;
  if (tone ? BOX.test(words) : / alert /.test(words)) return "banner";
  return tone === "error" ? "stray" : undefined;
}

function ownBox(element: Element): Box | undefined {
  if (!matches(element, `${LIVE},${NAMED}`) || matches(element, "html,body,main,form")) return;
  const words = markupWords(element);
  const tone = toneOfMarkup(words);
  const kind = kindByMarkup(element, words, tone);
  if (!kind || closest(element, NO_PLACE) || holdsField(element)) return;
  return (textContent(element)?.length ?? 0) > 4 * LONGEST_MESSAGE ? undefined : { kind, tone };
}

const speaksForItself = (element: Element, box: Box): boolean =>
  box.tone !== undefined || matches(element, '[role="alert"]');

/** The element whose message this one is a part of. A region of several messages leaves each of them to itself. */
export function boxAround(element: Element): [Element, Box] | undefined {
  const boxes = lineage(element)
    .take(NESTING)
    .flatMap((part): [Element, Box][] => {
      const box = ownBox(part);
      return box ? [[part, box]] : [];
    })
    .toArray();
  return boxes.findLast(([, { tone }]) => tone) ?? boxes.find((found) => speaksForItself(...found)) ?? boxes.at(-1);
}

/** A message that no markup announces: a small floating box, or red words. */
export function unmarkedBox(element: Element, mayBeToast: boolean): Box | undefined {
  const text = textContent(element) ?? "";
  if (text.length > LONGEST_STATUS || !/\p{L}.*\p{L}.*\p{L}/su.test(text)) return;
  const isToast =
    mayBeToast &&
    getComputedStyle(element).position === "fixed" &&
    !matches(element, POPUP) &&
    rectOf(element).height < innerHeight / 4 &&
    findInLightDom(element, "a,button,li,[role]").length < 2;
  if (!isToast && toneOfInk(element) !== "error") return;
  if (closest(element, NO_PLACE) || holdsField(element) || LABEL.test(markupWords(element))) return;
  if (isToast) return { kind: "flash" };
  return standsByField(element) ? { kind: "stray", tone: "error", isToneGuessed: true } : undefined;
}

export function isShown(element: Element, { kind }: Box): boolean {
  const drawn = getComputedStyle(element).display === "contents" ? (parentOf(element) ?? element) : element;
  if (!drawn.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  if (kind !== "flash") return true;
  // A toast may wait beyond the edge of the screen.
  const { top, bottom, left, right } = rectOf(element);
  return !((bottom < 0 || top > innerHeight || right < 0 || left > innerWidth) && isFloating(element));
}

export interface Saying {
  lines: string[];
  /** The element that holds its first words. */
  speaker?: Element;
}

export function sayingOf(element: Element, box: Box): Saying {
  let text = "";
  let speaker: Element | undefined;
  const read = (part: Element): boolean =>
    eachChild(part, (child) => {
      if (isText(child)) {
        text += child.data.replace(/\s+/g, " ");
        if (/\p{L}/u.test(child.data)) speaker ??= part;
      }
      if (!isElement(child) || matches(child, NOT_SAID)) return text.length > 2 * LONGEST_MESSAGE;
      const { display, visibility } = getComputedStyle(child);
      const inner = box.tone ? undefined : ownBox(child);
      if (display === "none" || visibility !== "visible" || (inner && speaksForItself(child, inner))) return false;
      const gap = isInline(display) && !matches(child, "br") ? "" : "\n";
      text += gap;
      const isFull = read(child);
      text += gap;
      return isFull;
    });
  read(element);
  const lines = text.split("\n").map(tidy).filter(Boolean);
  const longest = box.tone || box.kind === "flash" || matches(element, ALERT) ? LONGEST_MESSAGE : LONGEST_STATUS;
  return { lines: speaker && lines.join(" ").length <= longest ? lines : [], speaker };
}

export function noticeOf(element: Element, box: Box, speaker: Element, text: string): Notice {
  const parts = lineage(speaker).take(NESTING).toArray();
  const inner = parts.slice(0, parts.indexOf(element) + 1);
  // A web component carries its variant on its host.
  const host = (element.getRootNode() as ShadowRoot).host;
  const marked = box.tone ?? [...inner, ...(host ? [host] : [])].map(markupWords).map(toneOfMarkup).find(Boolean);
  const tone = marked ?? toneOfInk(speaker) ?? inner.map(toneOfBox).find(Boolean);
  const region = closest(speaker, LIVE);
  const isAlert = region ? matches(region, ALERT) && !matches(region, '[role="status"]') : tone === "error";
  const { width, height } = rectOf(element);
  const isSpoken = region && width <= 2 && height <= 2 && getComputedStyle(element).overflow !== "visible";
  return {
    role: isAlert ? "alert" : "status",
    text,
    kind: isSpoken
      ? "spoken"
      : box.kind === "banner" && region && isFloating(element) && !closest(element, 'dialog,[role="dialog"],form')
        ? "flash"
        : box.kind,
    tone,
    isToneGuessed: box.isToneGuessed ?? (tone !== undefined && !marked),
  };
}
