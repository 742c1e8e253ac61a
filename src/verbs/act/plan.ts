// What is remembered of an instruction that succeeded, and the checks on using it again.
import { z } from "zod";
import { substitute, VARIABLE, variableNames } from "../../agent/variables.ts";
import { STEP_ACTIONS } from "../../protocol/verbs.ts";
import { wordsOf } from "../../text/words.ts";
import { type Control, FACETS, hasState, type PageControls, withoutAges } from "../controls.ts";
import { decodeId, digest, encodeId, fingerprintOf, hasSameName } from "../fingerprint.ts";
import { shareWord, subjectWords } from "../renames.ts";
import type { Found } from "./finder.ts";
import type { Instruction } from "./instruction.ts";
import type { Step } from "./step.ts";

const SWITCHING_STATES = ["checked", "expanded", "pressed"];
/** How far a card is taken to reach on either side of its control. */
const CARD_LINES = 4;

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
  /** The same for the text before a control that had no row and no look-alike, as on a page with one card. */
  nearby: z.array(z.string()).optional(),
  /** And for the text after one that the instruction does not name, as in "open the urgent ticket". */
  following: z.array(z.string()).optional(),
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

/** All that a comparison may have read. Without rows, the prices and dates are in the lines between the controls. */
function listDigest(page: PageControls, { line, row }: Control): string {
  if (line.options) return digest(line.options.join("\n"));
  const peers = page.withRole(line.role);
  const [first = 0, last = 0] = [peers[0], peers.at(-1)].map((peer) => page.lines.indexOf(peer?.line ?? line));
  const between =
    row === "" && peers.length > 1 ? page.lines.slice(Math.max(0, first - CARD_LINES), last + 1 + CARD_LINES) : [];
  const texts = between.filter(({ role }) => role === "text").map(({ name }) => withoutAges(name));
  return digest([...peers.map((peer) => `${FACETS.name(peer)}\t${FACETS.row(peer)}`), ...texts].join("\n"));
}

/** The control's surroundings, as far as they identify it. */
function identifyingText(page: PageControls, control: Control): string {
  return `${control.row} ${page.context(control)}`;
}

function wordDigests(text: string): Set<string> {
  return new Set(wordsOf(text).map(digest));
}

function digestsAround(page: PageControls, control: Control): Set<string> {
  const identifying = identifyingText(page, control).trim() || `${control.section} ${control.textBefore}`;
  return wordDigests(`${control.line.name} ${identifying}`);
}

function anchorsOf(page: PageControls, control: Control, instruction: Instruction): string[] {
  const { name, role } = control.line;
  const hasSiblings = page.withRole(role).some((peer) => peer !== control && shareWord(peer.line.name, name));
  const words = new Set([...wordsOf(identifyingText(page, control)), ...(hasSiblings ? subjectWords(name) : [])]);
  return [...words.intersection(new Set(wordsOf(instruction.text)))].map(digest);
}

/** Undefined if part of the text is the model's own: it may be today's date, or something read from the page. */
function valuePieces({ action, value = "" }: Step, { template }: Instruction): SavedStep["value"] {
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

  add(step: Step, found: Found | undefined): void {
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
    { action, checked }: Step,
    { page, control }: Found,
    used: string[],
    isModelsOption: boolean,
  ): Partial<SavedStep> {
    const { template, values, compares } = this.#instruction;
    const {
      line: { name },
      section,
      textBefore,
      textAfter,
    } = control;
    const isMentioned = mentions(this.#instruction.text, name);
    const identity = `${name} ${identifyingText(page, control)}`;
    for (const [variable, value] of Object.entries(values)) {
      const isOnlyEntered =
        used.includes(variable) && template.split(VARIABLE).filter((piece) => piece === variable).length === 1;
      if (!isOnlyEntered && mentions(identity, value)) this.#chooseElements.add(variable);
    }
    const hasRivals = control.row !== "" || page.lookAlikes(control).length > 1;
    const isCompared = compares && (hasRivals || isModelsOption || (action === "click" && !this.#isNamed(name)));
    return {
      // "Add to cart" serves every product. Words of the instruction that did name a subject are in `nearby`.
      encodedId: encodeId({ ...fingerprintOf(page, control), subject: undefined }),
      name: Object.values(values).some((value) => mentions(name, value)) ? undefined : name,
      state: action === "click" && checked === undefined ? switchingState(control) : undefined,
      among: isCompared ? listDigest(page, control) : undefined,
      anchors: anchorsOf(page, control, this.#instruction),
      nearby: hasRivals ? undefined : this.#namedIn(action === "click" ? `${section} ${textBefore}` : section),
      following: action === "click" && !hasRivals && !isMentioned ? this.#namedIn(textAfter) : undefined,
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

export function toStep({ action, encodedId, name, value, checked }: SavedStep, { template }: Instruction): Step {
  const pieces = value?.map((piece) => (typeof piece === "string" ? piece : template.slice(...piece)));
  return { action, encodedId, name, checked, role: decodeId(encodedId ?? "")?.role, value: pieces?.join("") };
}

/** The element is there, but the reason for choosing it may not be. */
export function isOutdated(
  { state, among, nearby = [], following = [] }: SavedStep,
  { page, control }: Found,
): boolean {
  const around = digestsAround(page, control).union(wordDigests(control.section));
  const after = wordDigests(control.textAfter);
  return (
    (state !== undefined && state !== switchingState(control)) ||
    (among !== undefined && among !== listDigest(page, control)) ||
    nearby.some((word) => !around.has(word)) ||
    following.some((word) => !after.has(word))
  );
}

/** Whether a model, asked to replace a lost control, has picked the like control of another row. */
export function isNeighbour(lost: SavedStep, { page, control }: Found): boolean {
  const { name, role } = control.line;
  const fingerprint = decodeId(lost.encodedId ?? "");
  const isAlike =
    (fingerprint !== undefined && hasSameName(fingerprint, control)) ||
    (fingerprint?.role === role && (control.row !== "" || lost.name === undefined || shareWord(lost.name, name)));
  const present = digestsAround(page, control);
  return isAlike && (lost.anchors ?? []).some((anchor) => !present.has(anchor));
}
