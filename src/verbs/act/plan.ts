// What is remembered of an instruction that succeeded.
import { z } from "zod";
import type { Instruction } from "../../agent/instruction.ts";
import { substitute, VARIABLE, variableNames } from "../../agent/variables.ts";
import { pageKey } from "../../element/controls.ts";
import { encodeIdentity, headOf, lastingIdentity } from "../../element/encoded-id.ts";
import { STEP_ACTIONS, stepOptions } from "../../protocol/verbs.ts";
import type { Found } from "../../session/finder.ts";
import { digest, shareWord, wordsOf } from "../../text/words.ts";
import { type Ending, ending } from "./ending.ts";
import { isSingledOut, listDigest, namedAlternatives, pageTextDigest, rivalsOf } from "./grounds.ts";
import { aboutOf, identifyingText, type SavedElement, savedElement, switchingState } from "./saved-element.ts";
import { type ActStep, optionsOf } from "./step.ts";

const savedStep = savedElement.extend({
  action: z.enum(STEP_ACTIONS),
  /** Pieces of a template. A pair is a span of the instruction, which is itself never stored. */
  value: z.array(z.union([z.string(), z.tuple([z.int(), z.int()])])).optional(),
  ...stepOptions.shape,
  to: savedElement.optional(),
  ensures: z.boolean().optional(),
  /** The page that the act began on. The next page may well have a "Save" of its own. */
  isOnFirstPage: z.boolean().optional(),
  /** In place of an action: digests of fields that the model left alone, and that must be as they were. */
  given: z.array(z.string()).optional(),
});
export type SavedStep = z.output<typeof savedStep>;

export const savedPlan = z.object({ steps: z.array(savedStep).min(1), ending: ending.optional() });
export type SavedPlan = z.output<typeof savedPlan>;

export interface Plan extends SavedPlan {
  /** The variables whose values had a part in choosing elements. The plan holds for those values only. */
  boundTo: string[];
}

/** Undefined if part of the text is the model's own: it may be today's date, or something read from the page. */
function valuePieces({ action, value = "" }: ActStep, { template }: Instruction): SavedStep["value"] {
  const isFreeText = action === "type" || action === "navigate" || action === "upload";
  const pieces: SavedStep["value"] = [];
  for (const [index, piece] of value.split(VARIABLE).entries()) {
    const start = template.indexOf(piece);
    if (index % 2 === 1) pieces.push(`{{${piece}}}`);
    else if (!/[\p{L}\p{N}]/u.test(piece)) pieces.push(piece);
    else if (start >= 0) pieces.push([start, start + piece.length]);
    else if (isFreeText) return undefined;
    else pieces.push(piece);
  }
  return pieces.filter((piece) => piece !== "");
}

/** Builds a plan from the steps of an act as they succeed. */
export class PlanRecorder {
  readonly #instruction: Instruction;
  readonly #steps: SavedStep[] = [];
  readonly #usedAsValue = new Set<string>();
  readonly #chooseElements = new Set<string>();
  #isRepeatable = true;
  #holdsModelsOption = false;
  /** The instruction's "tomorrow" was a control's name or a text to enter, and so no date that the model worked out. */
  #isDayLiteral = false;
  /** The words that the steps entered, or that stood by their controls. */
  readonly #wordsMet = new Set<string>();
  readonly #namesUsed = new Set<string>();
  /** A choice rested on the page after all, unless later steps take its alternatives too. */
  readonly #branches: { step: SavedStep; alternatives: string[]; basis: string }[] = [];
  readonly #firstPage: string;

  constructor(instruction: Instruction, startUrl = "") {
    this.#instruction = instruction;
    this.#firstPage = pageKey(startUrl);
  }

  addGiven(given: string[]): void {
    if (given.length > 0) this.#steps.push({ action: "wait", given });
  }

  /** `destination` is where a drag ended. */
  add(step: ActStep, found: Found | undefined, destination?: Found): void {
    const { action, ensures } = step;
    const value = step.value === undefined ? undefined : valuePieces(step, this.#instruction);
    if (step.value !== undefined && !value) this.#isRepeatable = false;
    const used = variableNames(step.value ?? "");
    for (const name of used) this.#usedAsValue.add(name);
    const isModelsOption =
      action === "select" && used.length === 0 && Boolean(value?.some((piece) => typeof piece === "string"));
    this.#holdsModelsOption ||= isModelsOption;
    const { relativeDay, values } = this.#instruction;
    const literal = `${found?.control.line.name ?? ""} ${substitute(step.value ?? "", values).text}`;
    this.#isDayLiteral ||= relativeDay !== undefined && wordsOf(literal).join(" ").includes(relativeDay);
    for (const word of wordsOf(literal)) this.#wordsMet.add(word);
    const [element, to] = [found, destination].map((each) => each && this.#elementOf(step, each, used, isModelsOption));
    const isOnFirstPage = found && pageKey(found.page.url) === this.#firstPage;
    const saved = { action, value, ensures, ...optionsOf(step), ...element, to, isOnFirstPage };
    this.#steps.push(saved);
    if (action !== "click" || !found) return;
    const { page, control } = found;
    const alternatives = namedAlternatives(control, rivalsOf(page, control, false), this.#instruction);
    if (alternatives.length > 0) this.#branches.push({ step: saved, alternatives, basis: pageTextDigest(page) });
  }

  /** Undefined if the steps would not be right another time, or cannot be kept without a value. */
  finish(ending?: Ending): Plan | undefined {
    const { text, values, ownWords, relativeDay, isConditional } = this.#instruction;
    if (isConditional || (relativeDay && !this.#isDayLiteral) || this.#steps.every(({ given }) => given))
      return undefined;
    // In any language, a number that was neither entered nor names a control is a limit to compare the page with.
    if (wordsOf(text).some((word) => /^\d+$/.test(word) && !this.#wordsMet.has(word))) return undefined;
    for (const { step, alternatives, basis } of this.#branches)
      if (!alternatives.every((name) => this.#namesUsed.has(name))) step.basis = basis;
    const unused = Object.keys(values).filter((name) => !this.#usedAsValue.has(name));
    if (!this.#isRepeatable || (this.#holdsModelsOption && unused.length > 0)) return undefined;
    // Where a model wrote a value out, it may have meant another variable's, or a word of the instruction.
    const isAmbiguous = (value: string): boolean =>
      unused.some((name) => values[name] === value) || (value.trim() !== "" && ownWords.has(wordsOf(value).join(" ")));
    const bound = Object.entries(values).filter(
      ([name, value]) => unused.includes(name) || this.#chooseElements.has(name) || isAmbiguous(value),
    );
    return { steps: this.#steps, ending, boundTo: bound.map(([name]) => name) };
  }

  #elementOf(
    { action, checked, value = "" }: ActStep,
    { page, control }: Found,
    used: string[],
    isModelsOption: boolean,
  ): SavedElement {
    const { template, values, compares } = this.#instruction;
    const { name, isItem, outline } = control;
    const hasRivals = isItem || page.lookAlikes(control).length > 1;
    const around = identifyingText(page, control);
    const chosenBy = `${name} ${hasRivals ? `${around} ${page.context(control)}` : ""}`;
    for (const [variable, value] of Object.entries(values)) {
      const isOnlyEntered =
        used.includes(variable) && template.split(VARIABLE).filter((piece) => piece === variable).length === 1;
      if (!isOnlyEntered && mentions(chosenBy, value)) this.#chooseElements.add(variable);
    }
    const isCompared = compares && (hasRivals || isModelsOption || (action === "click" && !this.#isNamed(name)));
    const isAfterEntry = this.#steps.some(
      (step) => step.action === "type" || step.action === "select" || step.checked !== undefined,
    );
    const isNamedOption = !isModelsOption || shareWord(value, this.#instruction.text);
    const isExplained =
      isNamedOption && isSingledOut(control, rivalsOf(page, control, isAfterEntry), this.#instruction);
    for (const word of wordsOf(`${name} ${around} ${outline.join(" ")}`)) this.#wordsMet.add(word);
    this.#namesUsed.add(name);
    // "Add to cart" serves every product. Words of the instruction that did name a subject are among the anchors.
    const ofAnySubject = hasRivals ? {} : { subject: [], outline: [], values: [], wholeSubject: "", exact: "" };
    return {
      encodedId: encodeIdentity({ ...lastingIdentity(page, control), ...ofAnySubject }, page.url),
      name: Object.values(values).some((value) => mentions(name, value)) ? undefined : name,
      state: action === "click" && checked === undefined ? switchingState(control) : undefined,
      among: isCompared ? listDigest(page, control) : undefined,
      basis: isCompared || isExplained ? undefined : pageTextDigest(page),
      isAfterEntry,
      about:
        action === "click" && checked === undefined && !hasRivals
          ? aboutOf(page, control, this.#instruction)
          : undefined,
      anchors: this.#namedIn(around),
      titles: this.#namedIn(outline.join(" ")),
    };
  }

  /** Values that were typed are left out: a page echoes them, and they change from call to call. */
  #namedIn(text: string): string[] {
    const { ownWords, values } = this.#instruction;
    const untyped = Object.entries(values).flatMap(([name, value]) =>
      this.#usedAsValue.has(name) ? [] : wordsOf(value),
    );
    return [...new Set(wordsOf(text)).intersection(ownWords.union(new Set(untyped)))].map(digest);
  }

  /** The instruction gives the control's whole name, so no comparing chose it. */
  #isNamed(name: string): boolean {
    return wordsOf(name).every((word) => this.#instruction.ownWords.has(word));
  }
}

/** A telling word of the value, or the whole value as the starts of words, as a suggestion completes what was typed. */
function mentions(text: string, value: string): boolean {
  const [words, parts] = [wordsOf(text), wordsOf(value)];
  const isBegun = (part: string): boolean =>
    words.some((word) => (part.length > 2 ? word.startsWith(part) : word === part));
  const isTelling = (part: string): boolean => !/^[a-z]{1,2}$/.test(part) && words.includes(part);
  return parts.some(isTelling) || (parts.length > 0 && parts.every(isBegun));
}

export function toActStep(saved: SavedStep, { template }: Instruction): ActStep {
  const { action, encodedId, name, value, to, ensures } = saved;
  const pieces = value?.map((piece) => (typeof piece === "string" ? piece : template.slice(...piece)));
  return {
    ...{ action, encodedId, name, ensures, role: headOf(encodedId ?? "")?.role, value: pieces?.join("") },
    ...optionsOf(saved),
    to: to && { encodedId: to.encodedId, name: to.name },
  };
}
