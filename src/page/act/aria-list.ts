// Choosing from a list that a script draws, whose options may exist only while it is open or match what was typed.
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
import { Refusal, reportError } from "../errors.ts";
import { isTextControl, type TextControl } from "../fields.ts";
import { hitTest } from "../hit-test.ts";
import { isDisabled } from "../read/states.ts";
import { textPieces } from "../read/surroundings.ts";
import { nextPaint, settle, until, watchChanges } from "../settle.ts";
import { outlineOf } from "../widgets.ts";
import { insertAtOnce, pressKey, selectContent } from "./keystrokes.ts";
import { labelOf, matchOption, noSuchOption, OPTION, ownedOptions, writtenLabel } from "./options.ts";
import { clickOn } from "./pointer.ts";
import { describe, reach } from "./reach.ts";
import { scrollToOption } from "./virtual-list.ts";

const OPEN_WAIT_MS = 1500;
const EFFECT_WAIT_MS = 600;
const MARKED = '[aria-selected="true"],[aria-checked="true"]';

const everyShownOption = (): Element[] => findAll(document.documentElement, OPTION).filter(isRendered);
const isSameText = (one: string, other: string): boolean => one.toLowerCase() === other.trim().toLowerCase();

export class AriaList {
  readonly #list: Element;
  /** Its options are always on show, so there is nothing to open. */
  readonly #isStanding: boolean;
  /** Options that showed while it was closed: those of other lists, and its own display of what is chosen. */
  #others = new Set<Element>();
  #isOpenedHere = false;
  #saysMultiple = false;
  readonly #focusedBefore = focusedElement();

  constructor(list: Element) {
    this.#list = list;
    this.#isStanding =
      matches(list, '[role="listbox"],[role="radiogroup"],[role="menu"]') && !matches(list, '[aria-expanded="false"]');
    if (!matches(list, '[aria-expanded="true"]')) this.#others = new Set(everyShownOption());
  }

  #shown(): Element[] {
    const owned = this.#withoutChips(ownedOptions(this.#list).filter(isRendered));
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
  #displayed(): string[] {
    if (this.#isStanding) return [];
    const outline = outlineOf(this.#list);
    const pieces = textPieces([outline], { visibleOnly: true, chars: 5000 });
    const offered = this.#shown().filter((option) => contains(outline, option));
    for (const piece of textPieces(offered, { visibleOnly: true, chars: 5000 })) {
      if (pieces.includes(piece)) pieces.splice(pieces.indexOf(piece), 1);
    }
    return pieces;
  }

  #isChosen(option: Element): boolean {
    if (this.#displayed().includes(writtenLabel(option))) return true;
    // Where a text field keeps the focus, many lists call the highlighted option selected.
    const isHighlighted =
      this.#searchField() && option.id && document.querySelector(`[aria-activedescendant="${CSS.escape(option.id)}"]`);
    return matches(option, MARKED) && !isHighlighted;
  }

  #isMultiple(): boolean {
    const isMarked = (part: Element): boolean =>
      closest(part, '[aria-multiselectable="true"],[role="menuitemcheckbox"]') !== undefined;
    return [this.#list, ...this.#shown().slice(0, 1)].some(isMarked);
  }

  async #open(): Promise<void> {
    if (!this.#isCollapsed() && this.#shown().length > 0) return;
    if (this.#isOpenedHere && attribute(this.#list, "aria-expanded") === "true") return;
    if (this.#isCollapsed()) this.#others = new Set(everyShownOption());
    this.#isOpenedHere = true;
    clickOn(reach(this.#list), this.#list);
    await settle({ withinMs: EFFECT_WAIT_MS });
    if (!this.#searchField()) await until(OPEN_WAIT_MS, () => this.#shown()[0]);
  }

  async #close(): Promise<void> {
    const isOpen = (): boolean =>
      !this.#isCollapsed() && (this.#shown().length > 0 || matches(this.#list, '[aria-expanded="true"]'));
    // With the list closed, Escape would close the dialog around it.
    if (!this.#isOpenedHere || !isOpen()) return;
    pressKey(focusedElement() ?? this.#list, "Escape");
    await settle({ withinMs: EFFECT_WAIT_MS });
    // Some lists leave Escape to the browser, which heeds only a real key.
    const isButtonLike = !isTextControl(this.#list) || this.#list.readOnly;
    const { hit } = isOpen() && isButtonLike ? hitTest(this.#list, isTarget) : {};
    if (hit) clickOn(hit, this.#list);
  }

  /** Undefined for a value that is chosen already, and that the list therefore no longer offers. */
  async #find(wanted: string): Promise<Element | undefined> {
    await this.#open();
    const labels = this.#shown().map(labelOf);
    let option = matchOption(this.#shown(), wanted);
    if (!option && this.#displayed().some((piece) => isSameText(piece, wanted))) return;
    const search = option ? undefined : this.#searchField();
    if (search) {
      const before = search.value;
      selectContent(search);
      insertAtOnce(search, wanted);
      option = await until(OPEN_WAIT_MS, () => matchOption(this.#shown(), wanted));
      if (!option) {
        if (labels.length === 0) labels.push(...this.#shown().map(labelOf));
        selectContent(search);
        insertAtOnce(search, before);
      }
    }
    if (!option && !search) option = await scrollToOption(() => this.#shown(), wanted, labels);
    if (!option) throw noSuchOption(this.#list, wanted, labels);
    if (isDisabled(option)) throw new Refusal(`The option ${quote(labelOf(option))} is disabled.`);
    return option;
  }

  /** Clicks an option, and fails if the page shows no sign of having noticed. */
  async #pick(option: Element): Promise<void> {
    const hit = reach(option);
    const isSilent = !matches(option, "[aria-selected],[aria-checked]");
    const look = (): string =>
      JSON.stringify([
        isRendered(option),
        isSilent ? [option.outerHTML, findAll(option, ":checked").length] : matches(option, MARKED),
        this.#displayed(),
        this.#searchField()?.value,
        this.#isCollapsed(),
      ]);
    const before = look();
    // A standing menu's command need not show, but a drop-down closes or marks what was picked.
    const isUnmarked = isSilent
      ? !this.#isStanding && !this.#isChosen(option)
      : matches(option, '[aria-selected="false"],[aria-checked="false"]');
    const stopWatching = watchChanges();
    clickOn(hit, option);
    await nextPaint();
    await settle({ withinMs: EFFECT_WAIT_MS });
    const isIgnored = isUnmarked && !(await until(EFFECT_WAIT_MS, () => look() !== before || undefined));
    if (!stopWatching() && isIgnored)
      throw new Refusal(`The ${describe(this.#list)} did not take the option ${quote(labelOf(option))}.`);
  }

  async #chooseSeveral(values: readonly string[]): Promise<void> {
    const displayedBefore = this.#displayed();
    const labels: string[] = [];
    // Nothing is chosen unless everything can be.
    for (const wanted of values) {
      const option = await this.#find(wanted);
      labels.push(option ? writtenLabel(option) : wanted);
    }
    const isWanted = (label: string): boolean => labels.some((wanted) => isSameText(label, wanted));
    for (const wanted of values) {
      const option = await this.#find(wanted);
      if (option && !this.#isChosen(option)) await this.#pick(option);
    }
    const unwanted = this.#shown().filter(
      (option) => !isWanted(writtenLabel(option)) && matches(option, MARKED) && this.#isChosen(option),
    );
    for (const label of this.#isMultiple() ? unwanted.map(labelOf) : []) {
      const option = await this.#find(label);
      if (option) await this.#pick(option);
    }

    const displayed = this.#displayed();
    const holds = (label: string): boolean => {
      const option = matchOption(this.#shown(), label);
      if (option && attribute(option, "aria-selected") === "false" && this.#isStanding) return false;
      const text = displayed.join("\n").toLowerCase();
      return (
        this.#isStanding ||
        text.includes(label.trim().toLowerCase()) ||
        (option !== undefined && this.#isChosen(option))
      );
    };
    const lost = this.#saysMultiple && !this.#isStanding ? undefined : labels.find((label) => !holds(label));
    if (lost) throw new Refusal(`The ${describe(this.#list)} keeps only one choice, so ${quote(lost)} is not chosen.`);
    const kept = displayed.filter(
      (piece) =>
        displayedBefore.includes(piece) && /\p{L}/u.test(piece) && !isWanted(piece) && !/^remove\b/i.test(piece),
    );
    if (kept.length > 0)
      reportError(
        "kept_choices",
        `The ${describe(this.#list)} still shows ${kept.map(quote).join(", ")}. Remove what is not wanted with its own button.`,
      );
  }

  async choose(values: readonly string[]): Promise<void> {
    try {
      await this.#open();
      this.#saysMultiple = this.#isMultiple();
      // A field that is typed in may take several without saying so.
      if (this.#saysMultiple || (values.length > 1 && this.#searchField())) return await this.#chooseSeveral(values);
      const [wanted, another] = values;
      if (wanted === undefined || another !== undefined)
        throw new Refusal(`The ${describe(this.#list)} takes exactly one value.`);
      const option = await this.#find(wanted);
      if (option) await this.#pick(option);
    } finally {
      if (isConnected(this.#list)) await this.#close();
    }
  }
}
