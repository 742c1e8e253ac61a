// Which of a list's options a value means.
import { quote } from "../../protocol/tree.ts";
import { attribute, findAll, isRendered, parentOf, rectOf, referenced, tidy } from "../dom.ts";
import { Refusal } from "../errors.ts";
import { nameOf } from "../read/names.ts";
import { isDisabled } from "../read/states.ts";
import { describe } from "./reach.ts";

const ROLES = ["option", "menuitemradio", "menuitemcheckbox", "menuitem", "radio", "treeitem"];
/** Drop-downs that use no ARIA mark their parts with classes. */
export const DRAWN_LIST = '.dropdown:has(.menu .item),[class*="select"]:has([data-selectable]),.chosen-container';
export const OPTION = `${ROLES.map((role) => `[role="${role}"]`)},.dropdown .menu .item,[data-selectable],.chosen-results li`;
const OPTIONS_LISTED = 40;

export function labelOf(option: Element): string {
  return option instanceof HTMLOptionElement ? tidy(option.label) : nameOf(option, "option").text;
}

/** Without what a style sheet adds to it, such as a tick or a hint on the highlighted one. */
export function writtenLabel(option: Element): string {
  return tidy(option.textContent) || labelOf(option);
}

export function optionValue(option: Element): string | null {
  return option instanceof HTMLOptionElement
    ? option.value
    : (attribute(option, "data-value") ?? attribute(option, "value"));
}

/** By value first, then by label, and only then regardless of case and spacing. */
export function matchOption(options: readonly Element[], wanted: string): Element | undefined {
  const loose = (text: string | null): string | undefined => (text === null ? undefined : tidy(text).toLowerCase());
  const tests: ((option: Element) => boolean)[] = [
    (option) => optionValue(option) === wanted,
    (option) => labelOf(option) === tidy(wanted),
    (option) => loose(optionValue(option)) === loose(wanted),
    (option) => loose(labelOf(option)) === loose(wanted),
    (option) => loose(writtenLabel(option)) === loose(wanted),
  ];
  const found = tests.map((test) => options.filter(test)).find((matches) => matches.length > 0) ?? [];
  if (new Set(found.map((option) => optionValue(option) ?? labelOf(option))).size > 1) {
    throw new Refusal(
      `Several options match ${quote(wanted)}. Give one's value: ${found.map((option) => quote(optionValue(option) ?? labelOf(option))).join(", ")}.`,
    );
  }
  return found.find((option) => !isDisabled(option)) ?? found[0];
}

export function noSuchOption(list: Element, wanted: string, labels: readonly string[]): Refusal {
  const more = labels.length > OPTIONS_LISTED ? ` and ${labels.length - OPTIONS_LISTED} more` : "";
  const listed =
    labels.length > 0
      ? `Its options are ${labels.slice(0, OPTIONS_LISTED).map(quote).join(", ")}${more}.`
      : "It shows no options.";
  return new Refusal(`The ${describe(list)} has no option ${quote(wanted)}. ${listed}`);
}

export function requireOptions(list: Element, options: readonly Element[], values: readonly string[]): Element[] {
  return values.map((wanted) => {
    const option = matchOption(options, wanted);
    if (!option) throw noSuchOption(list, wanted, options.map(labelOf));
    if (isDisabled(option)) throw new Refusal(`The option ${quote(labelOf(option))} is disabled.`);
    return option;
  });
}

/** A long list may keep a few options for screen readers in a box of no size, and draw the real ones beside it. */
function optionsIn(popup: Element): Element[] {
  const { width, height } = rectOf(popup);
  const around = width + height === 0 && isRendered(popup) ? parentOf(popup) : undefined;
  const drawn = around ? findAll(around, '[class*="-option"]:not([class*="-option"] *)') : [];
  return drawn.length > 0 ? drawn : findAll(popup, OPTION);
}

export function ownedOptions(list: Element): Element[] {
  const owners = [list, ...findAll(list, "[aria-controls],[aria-owns]")];
  const popups = owners.flatMap((owner) => [...referenced(owner, "aria-controls"), ...referenced(owner, "aria-owns")]);
  return [...new Set([list, ...popups].flatMap(optionsIn))];
}
