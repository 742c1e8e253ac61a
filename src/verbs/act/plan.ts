// What is remembered of an instruction that succeeded, and the checks on using it again.

import { z } from "zod";
import type { Instruction } from "../../agent/instruction.ts";
import { substitute, VARIABLE, variableNames } from "../../agent/variables.ts";
import type { Control, PageControls } from "../../element/controls.ts";
import { decodeId, encodeIdentity, headOf, lastingIdentity } from "../../element/encoded-id.ts";
import { marksOf } from "../../element/identity.ts";
import { subjectWords } from "../../element/renames.ts";
import { hasState } from "../../protocol/tree.ts";
import { STEP_ACTIONS } from "../../protocol/verbs.ts";
import type { Found } from "../../session/finder.ts";
import { digest, fold, shareWord, wordsOf } from "../../text/words.ts";
import type { ActStep } from "./step.ts";

const SWITCHING_STATES = ["checked", "expanded", "pressed"];

export const savedStep = z.object({
  action: z.enum(STEP_ACTIONS),
  encodedId: z.string().optional(),
  name: z.string().optional(),
  /** Pieces of a template. A pair is a span of the instruction, which is itself never stored. */
  value: z.array(z.union([z.string(), z.tuple([z.int(), z.int()])])).optional(),
  checked: z.boolean().optional(),
  /** The state that a click found its control in. From another, the same click would do the opposite. */
  state: z.string().optional(),
  /** A digest of the list that the control was picked from by comparing. */
  among: z.string().optional(),
  /** Digests of the instruction's words that singled the control out, such as the name in its row. */
  anchors: z.array(z.string()).optional(),
  /** The same for the titles that it stood under. */
  titles: z.array(z.string()).optional(),
});
export type SavedStep = z.output<typeof savedStep>;

export interface Plan {
  steps: SavedStep[];
  /** The variables whose values had a part in choosing elements. The plan holds for those values only. */
  boundTo: string[];
}

function switchingState({ line }: Control): string {
  return SWITCHING_STATES.filter((state) => hasState(line, state)).join();
}

/** All that a comparison may have read, prices included. */
function listDigest(page: PageControls, { line, role }: Control): string {
  const peers = page.all.filter((peer) => peer.role === role).map(({ name, subject }) => [name, ...subject].join("\t"));
  return digest((line.options ?? peers).map((text) => fold(text).replace(/\S+ \S+ ago\b/g, "")).join("\n"));
}

/** The words that chose a control: those around it, and those of its name that its like have others in place of. */
function identifyingText(page: PageControls, control: Control): string {
  const { name, role, subject, isItem } = control;
  const hasSiblings = page.all.some((peer) => peer !== control && peer.role === role && shareWord(peer.name, name));
  return [...subject, ...(isItem ? control.values : []), ...(hasSiblings ? subjectWords(name) : [])].join(" ");
}

/** Whether the instruction's words that stood around a control and above it still do. */
function keepsWords({ anchors = [], titles = [] }: SavedStep, { name, subject, values, outline }: Control): boolean {
  const near = new Set(wordsOf([name, ...subject, ...values].join(" ")).map(digest));
  const above = near.union(new Set(wordsOf(outline.join(" ")).map(digest)));
  return anchors.every((word) => near.has(word)) && titles.every((word) => above.has(word));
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

  constructor(instruction: Instruction) {
    this.#instruction = instruction;
  }

  add(step: ActStep, found: Found | undefined): void {
    const { action, checked } = step;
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
    this.#steps.push({ action, value, checked, ...(found && this.#elementOf(step, found, used, isModelsOption)) });
  }

  /** Undefined if the steps would not be right another time, or cannot be kept without a value. */
  finish(): Plan | undefined {
    const { values, ownWords, relativeDay, isConditional } = this.#instruction;
    if (isConditional || (relativeDay && !this.#isDayLiteral)) return undefined;
    const unused = Object.keys(values).filter((name) => !this.#usedAsValue.has(name));
    if (!this.#isRepeatable || (this.#holdsModelsOption && unused.length > 0)) return undefined;
    // Where a model wrote a value out, it may have meant another variable's, or a word of the instruction.
    const isAmbiguous = (value: string): boolean =>
      unused.some((name) => values[name] === value) || (value.trim() !== "" && ownWords.has(wordsOf(value).join(" ")));
    const bound = Object.entries(values).filter(
      ([name, value]) => unused.includes(name) || this.#chooseElements.has(name) || isAmbiguous(value),
    );
    return { steps: this.#steps, boundTo: bound.map(([name]) => name) };
  }

  #elementOf(
    { action, checked }: ActStep,
    { page, control }: Found,
    used: string[],
    isModelsOption: boolean,
  ): Partial<SavedStep> {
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
    // "Add to cart" serves every product. Words of the instruction that did name a subject are among the anchors.
    const ofAnySubject = hasRivals ? {} : { subject: [], outline: [], values: [], wholeSubject: "", exact: "" };
    return {
      encodedId: encodeIdentity({ ...lastingIdentity(page, control), ...ofAnySubject }, page.url),
      name: Object.values(values).some((value) => mentions(name, value)) ? undefined : name,
      state: action === "click" && checked === undefined ? switchingState(control) : undefined,
      among: isCompared ? listDigest(page, control) : undefined,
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

export function toActStep({ action, encodedId, name, value, checked }: SavedStep, { template }: Instruction): ActStep {
  const pieces = value?.map((piece) => (typeof piece === "string" ? piece : template.slice(...piece)));
  return { action, encodedId, name, checked, role: headOf(encodedId ?? "")?.role, value: pieces?.join("") };
}

/** The element is there, but the reason for choosing it may not be. */
export function isOutdated(saved: SavedStep, { page, control }: Found): boolean {
  const { state, among } = saved;
  return (
    (state !== undefined && state !== switchingState(control)) ||
    (among !== undefined && among !== listDigest(page, control)) ||
    !keepsWords(saved, control)
  );
}

/** Whether a model, asked to replace a lost control, has picked the like control of another row. */
export function isNeighbour(lost: SavedStep, { page, control }: Found): boolean {
  const { name, role, isItem } = control;
  const identity = decodeId(lost.encodedId ?? "", page);
  const isAlike =
    identity?.name === marksOf(control).name ||
    (identity?.role === role && (isItem || lost.name === undefined || shareWord(lost.name, name)));
  return isAlike && !keepsWords({ ...lost, titles: [] }, control);
}
