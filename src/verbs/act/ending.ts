// What the page showed when a plan first succeeded, such as its confirmation. A replay has to end on the same.
import { z } from "zod";

import { isField, isToggle } from "../../agent/demands.ts";
import type { Instruction } from "../../agent/instruction.ts";
import type { Control, PageControls } from "../../element/controls.ts";
import { type Line, parentIndexes } from "../../protocol/tree.ts";
import { digest, fold, shareWord, wordList, wordsOf } from "../../text/words.ts";
import { pagePattern } from "./page-pattern.ts";

/** What these lead to is whatever the site has to show, and no sign that a job was done. */
const LOOKS_UP = wordList(`go open show view see search find look filter sort browse next previous back continue refresh
  reload suche suchen offne cherche rechercher ouvre busca buscar abre`);
const STEPS_ON = /^(next|previous|back|continue|(load|show) more|weiter|zuruck|suivant|siguiente)\b/;
const LISTS = ["list", "listitem", "table", "grid", "row", "article", "feed"];
const SMALL_CHANGE_LINES = 4;
const MOST_WORDS = 40;

export const ending = z.object({
  /** A digest of the kind of page that the last step led to, if it led to another. */
  page: z.string().optional(),
  /** Lines that appeared, each as digests of those words that are the same for every record and value. */
  marks: z.array(z.array(z.string())),
  /** Nothing appeared, but the control went, as with a dialog that closes. */
  isControlGone: z.boolean().optional(),
});
export type Ending = z.output<typeof ending>;

interface Shown {
  text: string;
  kind: "notice" | "heading" | "text" | "listed" | "control";
}

/** The last step of an act, with what the page said while it ran. */
export interface LastStep {
  page: PageControls;
  control?: Control;
  messages: string[];
  /** The page of the plan's own last step, if further steps had to follow. */
  planned?: PageControls;
}

function shownOn({ lines }: PageControls): Shown[] {
  const parents = parentIndexes(lines);
  const isInside = (at: number, roles: string[]): boolean =>
    at >= 0 && (roles.includes(lines[at]?.role ?? "") || isInside(parents[at] ?? -1, roles));
  const kindOf = (line: Line, at: number): Shown["kind"] => {
    if (line.target) return "control";
    if (isInside(at, ["alert", "status"])) return "notice";
    if (isInside(at, LISTS)) return "listed";
    return line.role === "heading" ? "heading" : "text";
  };
  return lines.flatMap((line, at) => {
    const text = [line.name, ...(line.cells ?? [])].join(" ").trim();
    return text && !isField(line) && !isToggle(line) ? { text, kind: kindOf(line, at) } : [];
  });
}

/** The page after an act's last step, beside the page before it. */
export class Aftermath {
  readonly #instruction: Instruction;
  readonly #before: LastStep;
  readonly #page: PageControls;
  readonly #shown: Shown[];
  readonly #appeared: Shown[];
  /** The values, and the names that the page showed before: a confirmation echoes them. */
  readonly #recordWords: Set<string>;

  constructor(instruction: Instruction, before: LastStep, page: PageControls) {
    this.#instruction = instruction;
    this.#before = before;
    this.#page = page;
    const earlier = shownOn(before.page);
    const left = Map.groupBy(earlier, ({ text }) => text);
    this.#shown = shownOn(page);
    const toasts = before.messages.map((text): Shown => ({ text, kind: "notice" }));
    this.#appeared = [...toasts, ...this.#shown.filter(({ text }) => !left.get(text)?.pop())];
    const names = [...earlier, ...(before.planned ? shownOn(before.planned) : [])].flatMap(({ text, kind }) =>
      kind === "control" ? [] : (text.match(/\p{Lu}\S*/gu) ?? []),
    );
    const held = before.page.lines.map(({ value = "" }) => value);
    this.#recordWords = new Set([...Object.values(instruction.values), ...names, ...held].flatMap(wordsOf));
  }

  /** Undefined if the step left nothing that another run should show too. */
  toEnding(): Ending | undefined {
    const { verb = "", clicks, topic = [] } = this.#instruction.clauses.at(-1) ?? {};
    const { control, page: before } = this.#before;
    const isLookUp = LOOKS_UP.has(clicks ? (topic[0] ?? "") : verb) || control?.role === "searchbox";
    if (isLookUp || (clicks && STEPS_ON.test(fold(control?.name ?? "")))) return undefined;
    const telling = this.#appeared.filter(({ text }) => this.#markOf(text).length > 0 && !/(…|\.\.\.)$/.test(text));
    const first = (...kinds: Shown["kind"][]): Shown[] =>
      kinds.flatMap((kind) => telling.find((each) => each.kind === kind) ?? []);
    const isSmall = this.#appeared.length <= SMALL_CHANGE_LINES;
    const plain = first("text", ...(isSmall ? (["listed", "control"] as const) : [])).slice(0, 1);
    const prominent = first("notice", "heading");
    const marks = (prominent.length > 0 ? prominent : plain).map(({ text }) => this.#markOf(text));
    const page = this.#kindOf(this.#page) === this.#kindOf(before) ? undefined : this.#kindOf(this.#page);
    if (marks.length > 0 || page) return { page, marks };
    return this.#isControlGone ? { marks, isControlGone: true } : undefined;
  }

  meets({ page, marks, isControlGone }: Ending): boolean {
    const hasMoved = this.#kindOf(this.#page) !== this.#kindOf(this.#before.page);
    // A sign-in ends wherever its address says.
    if (page && hasMoved && /[?&](next|redirect|return)\w*=/i.test(this.#before.page.url)) return true;
    // "Saved" may be showing still from the last time. Another row's "Approved" says nothing.
    const standing = this.#shown.filter(({ kind }) => kind === "notice" || kind === "text" || hasMoved);
    const candidates = [
      ...this.#appeared,
      ...(this.#appeared.some(({ kind }) => kind !== "listed") && !hasMoved ? [] : standing),
    ];
    return (
      (page === undefined || page === this.#kindOf(this.#page)) &&
      (!isControlGone || this.#isControlGone) &&
      marks.every((mark) => candidates.some(({ text }) => this.#fits(text, mark)))
    );
  }

  /** Whether these words came with the step, and not as a control's label. */
  hasBrought(quotation: string): boolean {
    const words = fold(quotation);
    return (
      words.length > 3 && this.#appeared.some(({ text, kind }) => kind !== "control" && fold(text).includes(words))
    );
  }

  /** What the page shows in place of the ending. */
  get gist(): string | undefined {
    return (this.#appeared.find(({ kind }) => kind === "notice" || kind === "heading") ?? this.#appeared[0])?.text;
  }

  get #isControlGone(): boolean {
    const { control } = this.#before;
    return control !== undefined && this.#page.withRef(control.ref) === undefined;
  }

  #kindOf({ url }: PageControls): string {
    const values = Object.values(this.#instruction.values).join(" ");
    return digest(pagePattern(url, (segment) => shareWord(segment, values)));
  }

  /** "1 item" and "2 items" say the same. */
  #wordsOf(text: string): { word: string; isOfRecord: boolean }[] {
    return wordsOf(text)
      .filter((word) => !/\d/.test(word))
      .map((word) => ({ word: digest(word.replace(/s$/, "")), isOfRecord: this.#recordWords.has(word) }));
  }

  #markOf(text: string): string[] {
    const mark = this.#wordsOf(text).flatMap(({ word, isOfRecord }) => (isOfRecord ? [] : word));
    return mark.length > MOST_WORDS ? [] : mark;
  }

  #fits(text: string, mark: string[]): boolean {
    const words = this.#wordsOf(text);
    const hasAll = mark.every((marked) => words.some(({ word }) => word === marked));
    return hasAll && words.every(({ word, isOfRecord }) => isOfRecord || mark.includes(word));
  }
}
