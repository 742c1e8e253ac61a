// What a drawn list holds: by the hidden field that its form will send, or else by its chips.
import { attribute, closest, contains, findAll, findInLightDom, isRendered, lineage, matches, tidy } from "../dom.ts";
import { textPieces } from "../read/surroundings.ts";
import { isBackingField, outlineOf } from "../widgets.ts";
import { labelOf, OPTION, optionValue, ownedOptions, writtenLabel } from "./options.ts";

const WRAPPERS = 4;
const OTHER_FIELD = 'input:not([type="hidden"],[type="search"]),select,textarea,[role="combobox"]';
const CHIP =
  '[data-value],[role="option"],[class*="chip" i],[class*="multi-value" i],[class*="multiValue"],[class~="tag"],[class*="token" i],[class*="_choice"],[class*="selection-item"],[part~="tag"]';
const REMOVER =
  'button,[role="button"],[class*="remove" i],[class*="delete" i],[class*="close" i],[class*="clear" i],[aria-label*="remove" i]';

export interface Choice {
  label: string;
  value?: string;
}

export const choiceOf = (option: Element): Choice => ({
  label: option instanceof HTMLOptionElement ? labelOf(option) : writtenLabel(option),
  value: optionValue(option) ?? undefined,
});

export const isSameText = (one: string, other: string): boolean =>
  tidy(one).toLowerCase() === tidy(other).toLowerCase();

export function isSameChoice(one: Choice, other: Choice): boolean {
  const hasValues = one.value !== undefined && other.value !== undefined;
  return hasValues ? one.value === other.value : isSameText(one.label, other.label);
}

/** The list and the wrappers that hold no other field. */
function partsOf(list: Element): Element[] {
  const isForeign = (field: Element): boolean =>
    !contains(list, field) &&
    !contains(field, list) &&
    isRendered(field) &&
    !isBackingField(field) &&
    !closest(field, '[role="listbox"],[class*="dropdown"]');
  const parts = lineage(list).take(WRAPPERS).toArray();
  const outside = parts.findIndex(
    (part) => matches(part, "form,body") || findInLightDom(part, OTHER_FIELD).some(isForeign),
  );
  return outside < 0 ? parts : parts.slice(0, outside);
}

/** Libraries draw the widget around the field that it stands for, or right after it. A lone button has it behind. */
function fieldsBehind(list: Element, selector: string): Element[] {
  return partsOf(list).flatMap((part) => {
    const beside = matches(part, "button") ? part.nextElementSibling : part.previousElementSibling;
    return [...findInLightDom(part, selector), ...(beside && matches(beside, selector) ? [beside] : [])];
  });
}

export class BackingField {
  readonly select: HTMLSelectElement | undefined;
  readonly #list: Element;
  readonly #input: HTMLInputElement | undefined;
  /** A hidden input may be about something else, until it is seen to hold the value of an option. */
  #isInputOwn: boolean;

  constructor(list: Element) {
    this.#list = list;
    const isHidden = (field: Element): boolean => !isRendered(field) || isBackingField(field);
    this.select = fieldsBehind(list, "select").find(isHidden) as HTMLSelectElement | undefined;
    this.#input = fieldsBehind(list, 'input[type="hidden"]')[0] as HTMLInputElement | undefined;
    this.#isInputOwn = false;
  }

  /** Undefined if there is no such field. */
  held(): Choice[] | undefined {
    if (this.select) return [...this.select.selectedOptions].filter(({ value }) => value !== "").map(choiceOf);
    if (!this.#input) return;
    const { value } = this.#input;
    const known = [...new Set([...ownedOptions(this.#list), ...findInLightDom(this.#list, OPTION)])].map(choiceOf);
    const values = known.some((choice) => choice.value === value) ? [value] : value.split(",");
    const held = values.filter(Boolean).map((each) => known.find((choice) => choice.value === each));
    this.#isInputOwn ||= held.length > 0 && held.every(Boolean);
    return this.#isInputOwn && held.every((choice) => choice !== undefined) ? held : undefined;
  }
}

export interface Chip extends Choice {
  element: Element;
  remover: Element | undefined;
}

/** `offered`: the options on show, which may be drawn inside the field too. */
export function chipsOf(list: Element, offered: readonly Element[]): Chip[] {
  const isOffered = (part: Element): boolean =>
    offered.some((option) => contains(option, part) || contains(part, option));
  const candidates = findAll(outlineOf(list), CHIP).filter(
    (part) =>
      isRendered(part) && !isOffered(part) && !contains(part, list) && findInLightDom(part, "input").length === 0,
  );
  const labelled = candidates.flatMap((element) => {
    const remover = findAll(element, REMOVER).find(isRendered);
    const removerText = remover ? textPieces([remover]) : [];
    const label = textPieces([element], { visibleOnly: true })
      .filter((piece) => !removerText.includes(piece))
      .join(" ");
    return /[\p{L}\p{N}]/u.test(label)
      ? [{ element, remover, label, value: attribute(element, "data-value") ?? undefined }]
      : [];
  });
  // A box around several chips, and the label inside one, may be named like them.
  const isChip = ({ element }: Chip): boolean =>
    labelled.filter((other) => other.remover && other.element !== element && contains(element, other.element))
      .length === 0;
  const chips = labelled.filter(isChip);
  return chips.filter(
    ({ element }) => !chips.some((other) => other.element !== element && contains(other.element, element)),
  );
}
