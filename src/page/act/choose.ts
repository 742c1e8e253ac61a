// Brings a drawn list to hold exactly the choices asked for, and reads it back.
import { quote } from "../../protocol/tree.ts";
import { isConnected } from "../dom.ts";
import { Refusal, reportError } from "../errors.ts";
import { until } from "../settle.ts";
import { AriaList } from "./aria-list.ts";
import { BackingField, type Choice, choiceOf, isSameChoice, isSameText } from "./held-choices.ts";
import { matchOption } from "./options.ts";
import { describe } from "./reach.ts";

const MODEL_WAIT_MS = 600;

const lacking = (choices: readonly Choice[], others: readonly Choice[]): Choice[] =>
  choices.filter((choice) => !others.some((other) => isSameChoice(choice, other)));
const listed = (choices: readonly Choice[]): string => choices.map(({ label }) => quote(label)).join(", ") || "nothing";

class Chooser {
  readonly #list: AriaList;
  readonly #backing: BackingField;
  /** Taken at the start, since a list without a label is named by what it holds. */
  readonly #name: string;
  #isMultiple = false;
  isAtLastPick = false;

  constructor(element: Element) {
    this.#list = new AriaList(element);
    this.#backing = new BackingField(element);
    this.#name = describe(element);
  }

  #held(): Choice[] {
    return this.#backing.held() ?? this.#list.shownChoices(this.#isMultiple);
  }

  #holds(choice: Choice): boolean {
    return lacking([choice], this.#held()).length === 0;
  }

  #seemsHeld(label: string): boolean {
    return !this.#backing.held() && this.#list.displayed().some((piece) => isSameText(piece, label));
  }

  async #resolve(wanted: string): Promise<Choice> {
    const known = matchOption([...(this.#backing.select?.options ?? [])], wanted);
    if (known) return choiceOf(known);
    const held = this.#held();
    // A list may stop offering what is chosen.
    const chosen = held.find(({ value }) => value === wanted) ?? held.find(({ label }) => isSameText(label, wanted));
    const option = await this.#list.find(
      { label: wanted, value: wanted },
      chosen !== undefined || this.#seemsHeld(wanted),
    );
    return option ? choiceOf(option) : (chosen ?? { label: wanted });
  }

  /** Gives the choice as the list has come to know it, since an option may be drawn with more than its label. */
  async #add(choice: Choice, isLast: boolean): Promise<Choice> {
    const before = this.#held();
    const option = await this.#list.find(choice, this.#holds(choice) || this.#seemsHeld(choice.label));
    if (!option || (this.#isMultiple && !this.#backing.held() && this.#list.isChosen(option))) return choice;
    this.isAtLastPick = isLast;
    await this.#list.pick(option);
    const gained = (): Choice | undefined => lacking(this.#held(), before)[0];
    const isRead = this.#backing.held() !== undefined && lacking([choice], before).length > 0;
    const added = await until(isRead ? MODEL_WAIT_MS : 0, gained);
    const isKnown = this.#backing.select && choice.value !== undefined;
    return added && !isKnown ? added : choice;
  }

  async #removeAllBut(wanted: readonly Choice[]): Promise<void> {
    for (let tries = this.#held().length; tries > 0; tries--) {
      const before = this.#held();
      const unwanted = lacking(before, wanted).at(-1);
      if (!unwanted) return;
      await this.#list.remove(unwanted);
      if (!(await until(MODEL_WAIT_MS, () => lacking(before, this.#held())[0]))) return;
    }
  }

  /** Returns the choices as the list knows them. */
  async #bringTo(choices: readonly Choice[]): Promise<Choice[]> {
    // First, since a list that is full offers nothing more.
    if (this.#isMultiple) await this.#removeAllBut(choices);
    const wanted: Choice[] = [];
    // Only where a second click cannot take it out again is a choice made anew.
    const isSingle = this.#backing.select?.multiple === false;
    for (const choice of choices)
      wanted.push(this.#holds(choice) && !isSingle ? choice : await this.#add(choice, choice === choices.at(-1)));
    // A list may take several without saying so.
    if (!this.#isMultiple && this.#held().length > 1) await this.#removeAllBut(wanted);
    return wanted;
  }

  #isExactly(wanted: readonly Choice[]): boolean {
    const held = this.#held();
    const missing = lacking(wanted, held);
    const isSure = this.#backing.held() !== undefined;
    // A single choice may be a command, which the list does not go on to show.
    const mayNotShow = !isSure && (wanted.length === 1 || this.#isMultiple);
    return (
      lacking(held, wanted).length === 0 &&
      (mayNotShow || missing.every((choice) => !isSure && this.#list.displays(choice)))
    );
  }

  async choose(values: readonly string[]): Promise<void> {
    const { select } = this.#backing;
    if (!select) await this.#list.open();
    this.#isMultiple = select?.multiple ?? (this.#list.saysMultiple() || (this.#backing.held()?.length ?? 0) > 1);
    if (!this.#isMultiple && values.length !== 1 && (select || !this.#list.mayBeMultiple()))
      throw new Refusal(`The ${this.#name} takes exactly one value.`);
    // Nothing is changed unless everything can be.
    const choices: Choice[] = [];
    for (const value of values) choices.push(await this.#resolve(value));
    const [before, textBefore] = [this.#held(), this.#list.displayed()];
    if (values.length === 0) this.#isMultiple = true;
    try {
      const wanted = await this.#bringTo(choices);
      this.isAtLastPick = true;
      if (!this.#list.isThere()) return;
      if (!this.#isExactly(wanted))
        throw new Refusal(`The ${this.#name} came to hold ${listed(this.#held())}, and not ${listed(wanted)}.`);
      if (this.#isMultiple && !this.#backing.held()) this.#doubtLeftovers(textBefore, wanted);
    } catch (error) {
      throw error instanceof Refusal ? await this.#putBack(before, error) : error;
    }
  }

  #doubtLeftovers(textBefore: readonly string[], wanted: readonly Choice[]): void {
    const isWanted = (piece: string): boolean =>
      wanted.some(({ label }) => label.toLowerCase().includes(piece.toLowerCase()));
    const kept = this.#list
      .displayed()
      .filter(
        (piece) =>
          textBefore.includes(piece) &&
          /\p{L}/u.test(piece) &&
          !isWanted(piece) &&
          !this.#name.includes(piece) &&
          !/^remove\b/i.test(piece),
      );
    if (kept.length > 0)
      reportError(
        "kept_choices",
        `The ${this.#name} still shows ${kept.map(quote).join(", ")}, which may be earlier choices.`,
      );
  }

  async #putBack(before: readonly Choice[], refusal: Refusal): Promise<Refusal> {
    const isAsBefore = (): boolean => lacking(before, this.#held()).length + lacking(this.#held(), before).length === 0;
    this.isAtLastPick = false;
    if (isAsBefore()) return refusal;
    await this.#bringTo(before).catch(() => {});
    this.isAtLastPick = false;
    return new Refusal(`${refusal.message} ${isAsBefore() ? "It was put back." : `It holds ${listed(this.#held())}.`}`);
  }

  close(): Promise<void> {
    return this.#list.close();
  }
}

/** A choice may send the page elsewhere, and an answer that waited for the list to close would then never arrive. */
export async function chooseFrom(list: Element, values: readonly string[]): Promise<void> {
  const chooser = new Chooser(list);
  const watch = new AbortController();
  const leaving = new Promise<void>((resolve, reject) => {
    const leave = ({ destination, downloadRequest }: NavigateEvent): void => {
      if (destination.sameDocument || downloadRequest !== null) return;
      if (chooser.isAtLastPick) resolve();
      else reject(new Refusal("The page moved on before every value was chosen. Observe again."));
    };
    navigation.addEventListener("navigate", leave, { signal: watch.signal });
  });
  const choosing = chooser.choose(values).finally(() => isConnected(list) && chooser.close());
  await Promise.race([choosing, leaving]).finally(() => watch.abort());
}
