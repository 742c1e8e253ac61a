// What has been done towards an instruction, and what speaks against a model's word that it is finished.

import { type Control, isUsable, type PageControls } from "../element/controls.ts";
import { AGREES } from "../element/questions.ts";
import type { RunError } from "../protocol/runs.ts";
import { quote } from "../protocol/tree.ts";
import { fold, shareWord, wordList, wordsOf } from "../text/words.ts";
import { type Clause, tellingWords } from "./clauses.ts";
import {
  fieldsFor,
  holdsAlready,
  isField,
  isOn,
  overlap,
  ownWords,
  statesValue,
  toggleFor,
  within,
} from "./demands.ts";
import type { Instruction } from "./instruction.ts";

const CHANGES =
  wordList(`add create make delete remove cancel save send submit post publish order place buy pay book join
  change set update rename move turn enable disable register subscribe unsubscribe upload archive approve reject assign
  invite mark enter type fill transfer reply`);
const TRAVELS = wordList("go open show view see continue next proceed review preview edit start begin find");
const NAMES_AN_ENTRY = wordList("set change select choose");
const ENTERING = ["type", "select", "upload"];
const LOOKING = ["scroll", "wait", "find", "hover"];

/** It is plain data, since a goal's Workflow carries it from turn to turn. It holds no typed text. */
export interface ProgressRecord {
  hasActed: boolean;
  hasEntered: boolean;
  /** The last step that counts put something in a field. */
  endsOnEntry: boolean;
  /** The model entered something that may be a value in another form. */
  hasReworded: boolean;
  /** A field into which it typed nothing but that field's own label. */
  parroted?: string;
  /** The first word of each control that was clicked, in order. */
  clicked: string[];
  /** The buttons that asked for a confirmation before the last click. */
  askedBefore: string[];
  /** Variables whose values have been entered or shown. */
  met: string[];
  /** Clauses, by number, whose fields have been seen to. */
  settled: number[];
  /** Clauses whose fields were last seen otherwise than they ask. */
  owed: Record<number, string>;
}

/** A step that took effect. `text` is what it entered, its key or its URL. */
export interface Deed {
  type: string;
  control?: Control;
  text?: string;
  submits?: boolean;
  /** The state that it brought a box to. */
  checked?: boolean;
}

const NOTHING_YET: ProgressRecord = {
  ...{ hasActed: false, hasEntered: false, endsOnEntry: false, hasReworded: false },
  ...{ clicked: [], askedBefore: [], met: [], settled: [], owed: {} },
};

const label = ({ role, name }: Control): string => `${role} ${quote(name)}`;
const valueWordsOf = ({ topic, words }: Clause): string[] => topic.filter((word) => !words.includes(word));
const firstWord = ({ name }: Control): string => tellingWords(name)[0] ?? "";
const buttonsOf = (page: PageControls): Control[] =>
  page.all.filter((each) => each.role === "button" && isUsable(each));

export function unfinished(objection: string): RunError {
  return { code: "unfinished", message: `The page does not show the job as finished. ${objection}` };
}

export class Progress {
  readonly record: ProgressRecord;
  readonly #instruction: Instruction;

  constructor(instruction: Instruction, record = NOTHING_YET) {
    this.#instruction = instruction;
    this.record = structuredClone(record);
  }

  notePage(page: PageControls): void {
    const { owed, settled } = this.record;
    const texts = page.lines.flatMap(({ name, value = "", cells = [] }) => [name, value, ...cells]);
    this.#noteValuesIn([page.url, ...texts].join("\n"));
    const pageWords = tellingWords(texts.join(" "));
    for (const [index, clause] of this.#instruction.clauses.entries()) {
      if (settled.includes(index)) continue;
      const toggle = toggleFor(clause, page);
      const fields = toggle ? [] : fieldsFor(clause, page);
      // "Open order {{id}}" needs no filter named "Order" where the order is on show.
      const isOnShow = clause.givesValue && !clause.enters && within(valueWordsOf(clause), pageWords);
      if (toggle && isOn(toggle) !== clause.turnsOn)
        owed[index] = `The ${label(toggle)} is ${isOn(toggle) ? "on" : "off"}.`;
      else if (fields[0] && !isOnShow && !fields.some((field) => this.#mayHold(clause, field)))
        owed[index] = `The ${label(fields[0])} was not set.`;
      else if (toggle || fields[0] || isOnShow) delete owed[index];
    }
  }

  noteDeed({ type, control, text = "", submits, checked }: Deed, page?: PageControls): void {
    const { record } = this;
    if (LOOKING.includes(type)) return;
    const enters = ENTERING.includes(type);
    record.hasActed = true;
    record.hasEntered ||= enters;
    record.endsOnEntry = (enters || type === "check") && !submits;
    const isOwnWording = enters && !fold(this.#instruction.text).includes(fold(text));
    record.hasReworded ||= isOwnWording && (type !== "type" || this.#resemblesValue(text));
    if (type === "type" && control && record.parroted === label(control)) record.parroted = undefined;
    if (type === "type" && control && isOwnWording && fold(text) === fold(control.name))
      record.parroted = label(control);
    this.#noteValuesIn(text);
    if (type === "click" && control) {
      record.clicked.push(firstWord(control));
      record.askedBefore = page ? this.#confirmations(page).map(label) : [];
    }
    for (const [index, clause] of this.#instruction.clauses.entries()) {
      const { topic, verb } = clause;
      if (checked !== undefined && clause.turnsOn === !checked && page && toggleFor(clause, page)?.ref === control?.ref)
        continue;
      const worked = control ? ownWords(control) : [];
      // A click may set a value too, as on a suggestion or a day. One on the clause's own button only sends the form.
      const telling = enters || clause.turnsOn !== undefined || worked[0] !== verb ? topic : valueWordsOf(clause);
      if (!overlap(telling, [...worked, ...(enters ? tellingWords(text) : [])])) continue;
      record.settled = [...new Set([...record.settled, index])];
      delete record.owed[index];
    }
  }

  /** A field that the instruction gives a value for, and that these further steps would leave as it is. */
  leftOutBy(deeds: readonly Deed[]): string | undefined {
    const after = new Progress(this.#instruction, this.record);
    for (const deed of deeds) after.noteDeed(deed);
    return after.#owedField();
  }

  /** What on this page, or in the steps that led to it, says that the job is not finished. */
  objection(page: PageControls): string | undefined {
    this.notePage(page);
    const [pending] = this.#awaitsResult() ? this.#confirmations(page) : [];
    if (pending && !this.record.askedBefore.includes(label(pending)))
      return `It is waiting for a confirmation: ${label(pending)}.`;
    if (this.record.parroted) return `The ${this.record.parroted} was given its own label, and no value.`;
    if (this.#instruction.isConditional) return undefined;
    return this.#owedField() ?? this.#unclickedButton(page) ?? this.#nothingDone(page) ?? this.#unusedValue(page);
  }

  /** A date or a number may be held in another form than the instruction's. */
  #mayHold(clause: Clause, field: Control): boolean {
    const { value = "", details } = field.line;
    const isFormatted = /^(date|time|month|week)/.test(details?.hints.type ?? "");
    const isWordedOtherwise = field.line.options !== undefined && overlap(tellingWords(value), clause.topic);
    return (isFormatted && value !== "") || isWordedOtherwise || statesValue(clause, field, this.#instruction);
  }

  /** "2027-03-04" may be "4 March" or "tomorrow", and "Ada" a part of "Ada Lovelace". "Pears" is not "88213". */
  #resemblesValue(text: string): boolean {
    const hasDigit = /\d/.test(text);
    const isDate = /\d+\W\d+\W\d+|\d:\d\d/.test(text);
    return Object.values(this.#instruction.values).some(
      (value) => isDate || shareWord(text, value) || (hasDigit && /\d/.test(value)),
    );
  }

  #noteValuesIn(text: string): void {
    const folded = fold(text);
    for (const [name, value] of Object.entries(this.#instruction.values))
      if (!this.record.met.includes(name) && folded.includes(fold(value))) this.record.met.push(name);
  }

  #owedField(): string | undefined {
    const { clauses, isConditional } = this.#instruction;
    // A question may name a field without asking for anything to be put in it.
    const isChanging = this.record.hasEntered || this.#asksForChange;
    const index = clauses.findIndex(
      (each, at) => at in this.record.owed && (isChanging || each.enters || each.turnsOn !== undefined),
    );
    return isConditional ? undefined : this.record.owed[index];
  }

  /** "Click Delete" and "go to the checkout" end where a confirmation begins. "Delete it" does not. */
  #awaitsResult(): boolean {
    const { clauses } = this.#instruction;
    const { verb = "", clicks } = clauses.at(-1) ?? {};
    const isChange = CHANGES.has(verb) || this.record.clicked.at(-1) === verb;
    return (
      this.record.clicked.length > 0 &&
      isChange &&
      !clicks &&
      !TRAVELS.has(verb) &&
      !clauses.some((each) => each.isNegated)
    );
  }

  #confirmations(page: PageControls): Control[] {
    const stems = (words: string[]): string[] => words.map((word) => word.slice(0, 4));
    const asked = stems(tellingWords(this.#instruction.text));
    const buttons = buttonsOf(page).filter(({ isItem }) => !isItem);
    const isQuestion = buttons.some(({ inDialog, name }) => inDialog && /^cancel$/i.test(name));
    return buttons.filter((button) => {
      const [first = "", ...rest] = wordsOf(button.name);
      if (!button.inDialog)
        return AGREES.has(first) && (first === "confirm" ? within(stems(rest), asked) : rest.length > 0);
      return AGREES.has(first) || first === this.record.clicked.at(-1) || (first === "ok" && isQuestion);
    });
  }

  #unclickedButton(page: PageControls): string | undefined {
    const { clicked, endsOnEntry } = this.record;
    for (const { words, clicks, isNegated } of this.#instruction.clauses) {
      const asked = clicks ? words.slice(1) : words;
      const [verb = ""] = asked;
      if (isNegated || clicked.includes(verb) || (!clicks && NAMES_AN_ENTRY.has(verb))) continue;
      const button = buttonsOf(page).find((each) => {
        const name = tellingWords(each.name);
        return name[0] === verb && within(name, asked);
      });
      // Enter in a field, or another button, may have done its job.
      const isSkipped = endsOnEntry || (button && clicks && within(asked, tellingWords(button.name)));
      if (button && isSkipped) return `The ${label(button)} was not clicked.`;
    }
    return undefined;
  }

  get #asksForChange(): boolean {
    return this.#instruction.clauses.some(({ verb, isNegated }) => CHANGES.has(verb) && !isNegated);
  }

  #nothingDone(page: PageControls): string | undefined {
    const isOwed = !this.record.hasActed && this.#asksForChange && !holdsAlready(this.#instruction, page);
    return isOwed ? "Nothing has been done." : undefined;
  }

  #unusedValue(page: PageControls): string | undefined {
    const { met, hasReworded, hasEntered } = this.record;
    const name = Object.keys(this.#instruction.values).find((each) => !met.includes(each));
    const hasRoom = page.all.some((each) => isField(each) && each.role !== "searchbox" && !each.line.value);
    const isOwed =
      !hasReworded &&
      !this.#instruction.compares &&
      (hasEntered || this.#asksForChange) &&
      (hasRoom || met.length === 0);
    return name && isOwed ? `The value of {{${name}}} was neither entered nor shown.` : undefined;
  }
}
