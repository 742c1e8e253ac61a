// Turns a tidied journal into script items, each with the condition that proves it.

import { mapTargets } from "../../actions/step.ts";
import { withoutTokens } from "../../outcome/consequences.ts";
import type { ChosenElement, JournalEntry } from "../../protocol/journal.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Condition, RunTarget, ScriptItem } from "../../protocol/script.ts";
import { quote } from "../../protocol/tree.ts";
import { fold, wordsOf } from "../../text/words.ts";
import { type Input, type Inputs, inputsIn, variableOf } from "./inputs.ts";
import { leastTarget } from "./least-target.ts";
import { generalText, proofOf } from "./proof.ts";
import { answersBanner, elementsOf } from "./tidy.ts";

const USUAL_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 120_000;

type Fields = Record<string, unknown>;

/** One entry as items, with what is particular to the example in it. */
export interface Recorded {
  entry: JournalEntry;
  item: ScriptItem;
  proof?: ScriptItem;
  /** What the example waited for before it went on. */
  waits?: ScriptItem[];
  doubts: string[];
  /** Texts that it types, or chooses a record by, and that no input accounts for. */
  fixedTexts: string[];
}

/** What the entries put into fields, with each field's name. */
export function textsPutIn(entries: JournalEntry[]): { field: string; text: string }[] {
  return entries.flatMap(({ step }) =>
    [step, ...((step.fields as Fields[] | undefined) ?? [])].flatMap(({ target, text, value, values }) =>
      [text, value, values]
        .flat()
        .filter((given) => typeof given === "string" || typeof given === "number")
        .map((given) => ({ field: (target as ChosenElement | null)?.name ?? "", text: String(given) })),
    ),
  );
}

const patience = (entry: JournalEntry | undefined): Pick<ScriptItem, "timeout_ms"> => {
  const waitedMs = entry?.aftermath?.waitedMs ?? 0;
  const timeout_ms = Math.min(Math.ceil((USUAL_WAIT_MS + 2 * waitedMs) / 1000) * 1000, LONGEST_WAIT_MS);
  return waitedMs > USUAL_WAIT_MS / 4 ? { timeout_ms } : {};
};

class ItemWriter {
  readonly #entries: JournalEntry[];
  readonly #inputs: Inputs;
  readonly #rowTargets = new Map<string, RunTarget>();

  constructor(entries: JournalEntry[], inputs: Inputs) {
    this.#entries = entries;
    this.#inputs = inputs;
  }

  write(entry: JournalEntry, index: number): Recorded {
    const notes: Pick<Recorded, "doubts" | "fixedTexts"> = { doubts: [], fixedTexts: [] };
    if (entry.reading) return { entry, item: this.#reading(entry.reading.item, notes.doubts), ...notes };
    const { fields, isConsent: _, ...own } = entry.step;
    const filled = {
      ...this.#values(own, index, notes),
      ...(Array.isArray(fields) && { fields: fields.map((field) => this.#values(field, index, notes)) }),
    };
    const later = textsPutIn(this.#entries.slice(index));
    const isGiven = ({ value }: Input): boolean => later.some(({ text }) => fold(text) === fold(value));
    const { target, ...action } = mapTargets<ChosenElement | null>(filled, (element, field) => {
      if (!element) notes.doubts.push("worked an element that could not be described. Give it a target");
      if (!element) return [field, { name: "?" }];
      const { target, fixedOn, doubt } = leastTarget(element, this.#inputs, isGiven, entry.risks.length > 0);
      if (fixedOn !== undefined) notes.fixedTexts.push(fixedOn);
      if (fixedOn && this.#inputs.all.length > 0)
        notes.doubts.push(`chooses its row by ${quote(fixedOn)}, which is no input`);
      if (doubt) notes.doubts.push(doubt);
      if (element.isItem && target.row && !target.nth) this.#rowTargets.set(element.cells[0] ?? "", target);
      return [field, target];
    });
    if (/_at$/.test(action.type) || (action.type === "drag" && !action.to_target))
      notes.doubts.push("goes by coordinates, since no control stands there");
    const element = entry.step.target;
    const isLandmark = element && !element.isItem && (target as RunTarget | undefined)?.name === element.name;
    const keys = isLandmark ? element.keys.filter((key) => !/\d|\{\{/.test(key) && key.length <= 100) : [];
    const item: ScriptItem = {
      action,
      target,
      known_by: keys.length > 0 ? keys : undefined,
      allow_risks: entry.risks.length > 0 ? entry.risks : undefined,
      ...(element && patience(this.#entries[index - 1])),
    };
    if (answersBanner(entry)) return { entry, item: { ...item, optional: true }, ...notes };
    const expect = this.#proof(entry, index);
    const waits = index < this.#entries.length - 1 ? this.#waits(entry, index, expect, notes.doubts) : [];
    return { entry, item, proof: expect && { expect, ...patience(entry) }, waits, ...notes };
  }

  /** A `wait` takes any part of a text, but has no star for what may differ next time. */
  #waits(entry: JournalEntry, index: number, proof: Condition | undefined, doubts: string[]): ScriptItem[] {
    const context = { inputs: this.#inputs, recordTexts: this.#recordTexts(index) };
    const ms = Math.min(USUAL_WAIT_MS + (patience(entry).timeout_ms ?? USUAL_WAIT_MS), LIMITS.callMs);
    const template = (text: string): string => this.#inputs.write(this.#inputs.split(text));
    return (entry.aftermath?.awaited ?? []).flatMap(({ text, text_gone }) => {
      const general = text && generalText(text, context);
      const items: ScriptItem[] = text_gone ? [{ action: { type: "wait", text_gone: template(text_gone), ms } }] : [];
      if (text && !general)
        doubts.push(
          `was followed by a wait for ${quote(text)}, which may differ next time and was left out. Add an "expect"`,
        );
      if (!text || !general || general === proof?.text) return items;
      const wait = { action: { type: "wait", text: general, ms } };
      return [...items, general.includes("*") ? { expect: { text: general }, timeout_ms: ms } : wait];
    });
  }

  #recordTexts(index: number): string[] {
    return this.#entries
      .slice(0, index + 1)
      .flatMap(elementsOf)
      .flatMap((element) =>
        element?.isItem ? [...element.cells, ...(element.isNamedForRow ? [element.name] : [])] : [],
      )
      .toSorted((one, other) => other.length - one.length);
  }

  #proof(entry: JournalEntry, index: number): Condition | undefined {
    const setsOff = ({ step }: JournalEntry): boolean =>
      step.submit === true || !/^(type|fill|insert_text|read|navigate|dialog_policy)$/.test(step.type);
    const isWrite = (each: JournalEntry): boolean => each.hasWritten && setsOff(each);
    const later = this.#entries.slice(index + 1);
    const isLast = isWrite(entry) ? !later.some(isWrite) : later.every(({ reading }) => reading);
    if (!isWrite(entry) && !entry.aftermath?.hasDownload && !(isLast && (setsOff(entry) || entry.hasWritten)))
      return undefined;
    const recordTexts = this.#recordTexts(index);
    return proofOf(entry, { inputs: this.#inputs, recordTexts, rowTargets: this.#rowTargets, isLast });
  }

  #reading(item: ScriptItem, doubts: string[]): ScriptItem {
    if (item.extract && !("extractor" in item.extract && item.extract.extractor))
      doubts.push("extracts with a model on every run. An extractor needs none");
    const general = (field: string, value: unknown): unknown =>
      typeof value === "string" && /^(name|row|instruction|\d+)$/.test(field)
        ? this.#inputs.write(this.#inputs.split(value))
        : value;
    const { schema, ...extract } = item.extract ?? {};
    const written: ScriptItem = JSON.parse(JSON.stringify({ ...item, extract: item.extract && extract }, general));
    return schema ? { ...written, extract: { ...written.extract, schema } } : written;
  }

  /** "Ald", typed only to bring up the "Alder Ltd" that the next step picks, stands for that whole value. */
  #soughtBy(text: string, index: number): Input | undefined {
    const next = this.#entries.slice(index + 1, index + 3).flatMap(elementsOf);
    const picked = next.flatMap((element) => [element?.name ?? "", ...(element?.isItem ? element.cells : [])]);
    const begins = ({ value }: Input): boolean =>
      text.trim().length > 1 && ` ${fold(value)}`.includes(` ${fold(text)}`);
    return picked.flatMap((each) => inputsIn(this.#inputs.split(each))).find(begins);
  }

  #values(holder: Fields, index: number, notes: Pick<Recorded, "doubts" | "fixedTexts">): Fields {
    const { literal_ranges, isPasswordLeftOut, ...fields } = holder;
    const inputs = this.#inputs;
    const field = (holder.target as ChosenElement | null)?.name ?? "";
    const general = (given: unknown): unknown => {
      if (Array.isArray(given)) return given.map(general);
      if (typeof given !== "string" && typeof given !== "number") return given;
      const text = String(given);
      const template = inputs.typed(text, field, literal_ranges as number[][] | undefined);
      const sought = template === text ? this.#soughtBy(text, index) : undefined;
      if (template === text && !sought && !text.includes("{{")) notes.fixedTexts.push(text);
      return sought ? inputs.write([sought]) : template === text ? given : template;
    };
    for (const name of ["text", "value", "values", "file_ids", "prompt_text"])
      if (name in fields) fields[name] = general(fields[name]);
    if (typeof fields.url === "string") fields.url = this.#address(fields.url, notes.doubts);
    if (isPasswordLeftOut) {
      const input = inputs.all.find(({ name }) => /pass(w|code|phrase|$)|pwd|(?<![a-z])pin$/i.test(name)) ?? {
        name: "password",
        value: "",
      };
      Object.assign(fields, "value" in fields ? { value: inputs.write([input]) } : { text: inputs.write([input]) });
      if (fields.type === "press") Object.assign(fields, { type: "insert_text", key: undefined });
      notes.doubts.push(
        `types a password that was not from the vault, so it is the variable ${variableOf(input)}. Use a credential`,
      );
    }
    return fields;
  }

  #address(url: string, doubts: string[]): string {
    const template = this.#inputs.address(url);
    const slugs = wordsOf(template.replace(/\{\{.*?\}\}/g, "")).join("-");
    const hidden = this.#inputs.all.find(
      ({ value }) => wordsOf(value).length > 1 && slugs.includes(wordsOf(value).join("-")),
    );
    if (hidden) doubts.push(`has ${variableOf(hidden)} in its URL in another spelling, which stays as it is`);
    const fixedPart = template.replace(/\{\{.*?\}\}/g, "");
    if (withoutTokens(fixedPart) !== fixedPart) doubts.push("has what looks like a token or a password in its URL");
    return template;
  }
}

export function toItems(entries: JournalEntry[], inputs: Inputs): Recorded[] {
  const writer = new ItemWriter(entries, inputs);
  return entries.map((entry, index) => writer.write(entry, index));
}
