// Works a list that a script draws, whose options may exist only while it is open or match what was typed.
import { quote } from "../../protocol/tree.ts";
import {
  attribute,
  closest,
  contains,
  findAll,
  focusedElement,
  isConnected,
  isRendered,
  matches,
  parentOf,
  rectOf,
} from "../dom.ts";
import { isTarget } from "../elements.ts";
import { Refusal } from "../errors.ts";
import { isTextControl, type TextControl } from "../fields.ts";
import { hitTest } from "../hit-test.ts";
import { isDisabled } from "../read/states.ts";
import { textPieces } from "../read/surroundings.ts";
import { nextPaint, settle, until, watchChanges } from "../settle.ts";
import { outlineOf } from "../widgets.ts";
import { type Chip, type Choice, chipsOf, choiceOf, isSameChoice, isSameText } from "./held-choices.ts";
import { insertAtOnce, pressKey, selectContent } from "./keystrokes.ts";
import {
  DRAWN_LIST,
  labelOf,
  matchOption,
  noSuchOption,
  OPTION,
  optionValue,
  ownedOptions,
  writtenLabel,
} from "./options.ts";
import { clickOn } from "./pointer.ts";
import { fire } from "./pointer-events.ts";
import { describe, reach } from "./reach.ts";
import { scrollToOption } from "./virtual-list.ts";

const OPEN_WAIT_MS = 1500;
const EFFECT_WAIT_MS = 600;
const MARKED = '[aria-selected="true"],[aria-checked="true"]';

const MULTIPLE =
  '[aria-multiselectable="true"],[role="menuitemcheckbox"],.dropdown.multiple,[data-selection-mode="multiple"]';

const everyShownOption = (): Element[] => findAll(document.documentElement, OPTION).filter(isRendered);

export class AriaList {
  readonly #list: Element;
  /** Its options are always on show, so there is nothing to open. */
  readonly #isStanding: boolean;
  /** Its parts are marked by classes, and its options are inside it. */
  readonly #isDrawn: boolean;
  /** Options that showed while it was closed: those of other lists, and its own display of what is chosen. */
  #others = new Set<Element>();
  #isOpenedHere = false;
  readonly #focusedBefore = focusedElement();

  constructor(list: Element) {
    this.#list = list;
    this.#isStanding =
      matches(list, '[role="listbox"],[role="radiogroup"],[role="menu"]') && !matches(list, '[aria-expanded="false"]');
    this.#isDrawn = matches(list, DRAWN_LIST);
    if (!this.#isDrawn && !matches(list, '[aria-expanded="true"]')) this.#others = new Set(everyShownOption());
  }

  #shown(): Element[] {
    const owned = this.#withoutChips(ownedOptions(this.#list).filter(isRendered));
    if (this.#isDrawn) return owned;
    const isNew = (option: Element): boolean => !this.#others.has(option);
    if (owned.some(isNew)) return this.#isStanding ? owned : owned.filter(isNew);
    const unlinked = this.#isStanding && owned.length > 0 ? [] : this.#withoutChips(everyShownOption().filter(isNew));
    return unlinked.length > 0 || this.#isCollapsed() ? unlinked : owned;
  }

  /** Some lists draw what is chosen as options too, inside the field, while those on offer hang outside it. */
  #withoutChips(options: Element[]): Element[] {
    if (this.#isStanding) return options;
    const field = rectOf(this.#list);
    const isInside = (option: Element): boolean => {
      const { top, bottom } = rectOf(option);
      return top >= field.top && bottom <= field.bottom && contains(this.#list, option);
    };
    const popups = new Set(options.filter((option) => !isInside(option)).map(parentOf));
    return popups.size > 0 ? options.filter((option) => popups.has(parentOf(option))) : options;
  }

  #isCollapsed(): boolean {
    return attribute(this.#list, "aria-expanded") === "false";
  }

  #searchField(): TextControl | undefined {
    const focused = focusedElement();
    if (!focused || !isTextControl(focused) || focused.readOnly) return;
    // A field that merely had the focus before is no part of the list.
    const isOwn = contains(this.#list, focused) || (this.#isOpenedHere && focused !== this.#focusedBefore);
    return isOwn ? focused : undefined;
  }

  /** The text in the closed field, such as the chips of what is chosen. */
  displayed(): string[] {
    if (this.#isStanding) return [];
    const outline = outlineOf(this.#list);
    const pieces = textPieces([outline], { visibleOnly: true, chars: 5000 });
    const offered = this.#shown().filter((option) => contains(outline, option));
    for (const piece of textPieces(offered, { visibleOnly: true, chars: 5000 })) {
      if (pieces.includes(piece)) pieces.splice(pieces.indexOf(piece), 1);
    }
    return pieces;
  }

  isChosen(option: Element): boolean {
    if (this.displayed().includes(writtenLabel(option))) return true;
    // Where a text field keeps the focus, many lists call the highlighted option selected.
    const isHighlighted =
      this.#searchField() && option.id && document.querySelector(`[aria-activedescendant="${CSS.escape(option.id)}"]`);
    return matches(option, MARKED) && !isHighlighted;
  }

  saysMultiple(): boolean {
    return [this.#list, ...this.#shown().slice(0, 1)].some((part) => closest(part, MULTIPLE));
  }

  /** A field that is typed in may take several without saying so. */
  mayBeMultiple(): boolean {
    return this.#searchField() !== undefined && !matches(this.#list, ".selection.dropdown");
  }

  isThere(): boolean {
    return isConnected(this.#list);
  }

  displays({ label }: Choice): boolean {
    return this.displayed().join("\n").toLowerCase().includes(label.trim().toLowerCase());
  }

  /** Its chips and, in a list of several, its marked options. */
  shownChoices(isMultiple: boolean): Choice[] {
    const shown = this.#shown();
    const chips = this.#isStanding ? [] : chipsOf(this.#list, shown).filter(({ remover }) => isMultiple || remover);
    const marked = isMultiple ? shown.filter((option) => matches(option, MARKED) && this.isChosen(option)) : [];
    return [
      ...chips,
      ...marked.map(choiceOf).filter(({ label }) => !chips.some((chip) => isSameText(chip.label, label))),
    ];
  }

  async open(): Promise<void> {
    if (!this.#isCollapsed() && this.#shown().length > 0) return;
    if (this.#isOpenedHere && attribute(this.#list, "aria-expanded") === "true") return;
    if (this.#isCollapsed()) this.#others = new Set(everyShownOption());
    this.#isOpenedHere = true;
    clickOn(reach(this.#list), this.#list);
    await settle({ withinMs: EFFECT_WAIT_MS });
    // Where the click lands on a chip, or only gives the search field the focus.
    if (this.#isDrawn && !this.#shown()[0]) {
      const field = findAll(this.#list, "input").find(isRendered) ?? this.#list;
      (field as HTMLElement).focus({ preventScroll: true });
      pressKey(field, "ArrowDown");
      await settle({ withinMs: EFFECT_WAIT_MS });
    }
    if (!this.#searchField()) await until(OPEN_WAIT_MS, () => this.#shown()[0]);
  }

  async close(): Promise<void> {
    const isOpen = (): boolean =>
      !this.#isCollapsed() && (this.#shown().length > 0 || matches(this.#list, '[aria-expanded="true"]'));
    // With the list closed, Escape would close the dialog around it.
    if (!this.#isOpenedHere || !isOpen()) return;
    pressKey(focusedElement() ?? this.#list, "Escape");
    await settle({ withinMs: EFFECT_WAIT_MS });
    // Some lists leave Escape to the browser, which heeds only a real key.
    const isButtonLike = !isTextControl(this.#list) || this.#list.readOnly;
    const { hit } = isOpen() && isButtonLike ? hitTest(this.#list, isTarget) : {};
    if (hit && !this.#isDrawn) clickOn(hit, this.#list);
    // Some save their choices only as they close. A click any further away might close a dialog too.
    if (this.#isDrawn && isOpen()) {
      (focusedElement() as HTMLElement | undefined)?.blur();
      const around = parentOf(this.#list);
      if (around && !closest(around, "a,button,label")) fire(around, "click", { x: 0, y: 0 });
      await until(EFFECT_WAIT_MS, () => !isOpen() || undefined);
    }
  }

  #match({ label, value }: Choice): Element | undefined {
    const shown = this.#shown();
    const byValue = shown.filter((option) => optionValue(option) === value);
    const found = matchOption(byValue, value ?? "") ?? matchOption(shown, label);
    if (found || label === value) return found;
    // The label is that of a hidden field's option, which the list may draw with more around it.
    const [longer, another] = shown.filter((option) => textPieces([option]).includes(label));
    return another ? undefined : longer;
  }

  /** Undefined for a choice that `isHeld`, and that the list therefore no longer offers. */
  async find(choice: Choice, isHeld = false): Promise<Element | undefined> {
    const wanted = choice.label;
    await this.open();
    const labels = this.#shown().map(labelOf);
    let option = this.#match(choice);
    if (!option && isHeld) return;
    const search = option ? undefined : this.#searchField();
    if (search) {
      const before = search.value;
      selectContent(search);
      insertAtOnce(search, wanted);
      option = await until(OPEN_WAIT_MS, () => this.#match(choice));
      if (!option) {
        if (labels.length === 0) labels.push(...this.#shown().map(labelOf));
        selectContent(search);
        insertAtOnce(search, before);
      }
    }
    if (!option && !search) option = await scrollToOption(() => this.#shown(), wanted, labels);
    if (!option) throw noSuchOption(this.#list, wanted, labels);
    if (isDisabled(option) || matches(option, ".disabled"))
      throw new Refusal(`The option ${quote(labelOf(option))} is disabled.`);
    return option;
  }

  /** Clicks an option, and fails if the page shows no sign of having noticed. */
  async pick(option: Element): Promise<void> {
    const hit = reach(option);
    const isSilent = !matches(option, "[aria-selected],[aria-checked]");
    const look = (): string =>
      JSON.stringify([
        isRendered(option),
        isSilent ? [option.outerHTML, findAll(option, ":checked").length] : matches(option, MARKED),
        this.displayed(),
        this.#searchField()?.value,
        this.#isCollapsed(),
      ]);
    const before = look();
    // A standing menu's command need not show, but a drop-down closes or marks what was picked.
    const isUnmarked = isSilent
      ? !this.#isStanding && !this.isChosen(option)
      : matches(option, '[aria-selected="false"],[aria-checked="false"]');
    const stopWatching = watchChanges();
    clickOn(hit, option);
    await nextPaint();
    await settle({ withinMs: EFFECT_WAIT_MS });
    const isIgnored = isUnmarked && !(await until(EFFECT_WAIT_MS, () => look() !== before || undefined));
    if (!stopWatching() && isIgnored)
      throw new Refusal(`The ${describe(this.#list)} did not take the option ${quote(labelOf(option))}.`);
  }

  /** By its option where that is on show, by its chip's own button, or else by Backspace. */
  async remove(choice: Choice): Promise<void> {
    const chip = (): Chip | undefined =>
      chipsOf(this.#list, this.#shown()).find(
        (each) => isSameChoice(each, choice) || isSameText(each.label, choice.label),
      );
    if (!chip()) {
      const option = await this.find(choice, true);
      return option && this.pick(option);
    }
    const { element, remover } = chip() as Chip;
    const pressed = remover ?? element;
    // A chip that is a link would be followed. The open list may lie over the others.
    const { left, top, width, height } = rectOf(pressed);
    if (remover || !closest(element, "a[href]"))
      clickOn({ element: pressed, x: left + width / 2, y: top + height / 2 });
    this.#isOpenedHere = true;
    // Backspace takes out the chip that was just pressed, or else the last one.
    const field = remover
      ? undefined
      : (this.#searchField() ?? findAll(this.#list, "input").find(isRendered) ?? this.#list);
    if (field) pressKey(field, "Backspace");
    await settle({ withinMs: EFFECT_WAIT_MS });
  }
}
