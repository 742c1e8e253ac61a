// Finds the example's values in the texts of a recording, and puts their variables in.
import { LITERAL_BRACES } from "../../agent/variables.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { Variables } from "../../protocol/verbs.ts";
import { findPlaceholders } from "../../secrets/placeholders.ts";
import { fold, isWholeAt, shareWord } from "../../text/words.ts";

const MOST_INPUTS = 500;
const NAME = /^[\p{L}\p{N}_$](?:[\p{L}\p{N}_$.[\]-]| (?=[\p{L}\p{N}]))*$/u;

export interface Input {
  name: string;
  value: string;
}

/** A text cut at the values in it. */
export type Part = string | Input;

export const variableOf = ({ name }: Input): string => `{{${name}}}`;

/** Objects and lists are reached into, as `order.id` and `lines[0]`. */
export function flattenInputs(inputs: Variables): Input[] {
  const flatten = (name: string, value: unknown): Input[] => {
    if (Array.isArray(value)) return value.flatMap((entry, index) => flatten(`${name}[${index}]`, entry));
    if (typeof value === "object" && value !== null)
      return Object.entries(value).flatMap(([key, inner]) => flatten(`${name}.${key}`, inner));
    if (NAME.test(name)) return [{ name, value: String(value ?? "").trim() }];
    throw new TillerError("invalid_request", `inputs: ${JSON.stringify(name)} cannot be a variable's name.`);
  };
  const all = Object.entries(inputs).flatMap(([name, value]) => flatten(name.trim(), value));
  if (all.length > MOST_INPUTS) throw new TillerError("invalid_request", `inputs: give ${MOST_INPUTS} values at most.`);
  return all;
}

/** So that text which only looks like a variable or a placeholder stays text. */
export const escapeBraces = (text: string): string => text.replaceAll("{{", `{{${LITERAL_BRACES}}}`);

/** A "2" or an "on" turns up by chance. */
const isDistinctive = ({ value }: Input): boolean => value.length > 2;

export class Inputs {
  readonly all: readonly Input[];
  readonly used = new Set<Input>();
  /** Inputs with one value, of which one had to be picked. */
  readonly confused = new Set<string>();
  /** Those that a first pass found nowhere. They are looked for less strictly. */
  readonly #unplaced: ReadonlySet<Input>;
  /** Those whose value was typed into a field that is named like them. */
  readonly #atHome: ReadonlySet<Input>;

  constructor(all: Input[], typed: { field: string; text: string }[], unplaced: Input[] = []) {
    this.all = all.filter(({ value }) => value);
    this.#unplaced = new Set(unplaced);
    const isHome = ({ name, value }: Input): boolean =>
      typed.some(({ field, text }) => fold(text) === fold(value) && shareWord(name, field));
    this.#atHome = new Set(this.all.filter(isHome));
  }

  /** The input whose value is the whole text. `field` is the name of the field that the text was put in. */
  whole(text: string, field?: string): Input | undefined {
    const equal = this.all.filter(({ value }) => fold(value) === fold(text));
    const named = equal.filter(({ name }) => field !== undefined && shareWord(name, field));
    const isFree = (input: Input): boolean =>
      field === undefined ? isDistinctive(input) || this.#unplaced.has(input) : !this.#atHome.has(input);
    const free = equal.filter(isFree);
    const rivals = [named, free, equal.filter(isDistinctive)].find(({ length }) => length > 0) ?? [];
    const lists = new Set(rivals.map(({ name }) => name.replace(/\[\d+\]/g, "")));
    if (lists.size > 1) this.confused.add(rivals.map(variableOf).join(" and "));
    return rivals.find((input) => !this.used.has(input)) ?? rivals[0];
  }

  /** Values count only as whole words, the longest first. `mayBe` can rule an input out. */
  split(text: string, field?: string, mayBe: (input: Input) => boolean = () => true): Part[] {
    const whole = this.whole(text, field);
    if (whole) return [whole];
    const sought = this.all
      .filter((input) => this.#unplaced.has(input) || (isDistinctive(input) && mayBe(input)))
      .toSorted((one, other) => other.value.length - one.value.length);
    const spans: { start: number; end: number; input: Input }[] = [];
    for (const input of sought) {
      const isLoose = this.#unplaced.has(input) && text.toLowerCase().length === text.length;
      const [within, value] = isLoose ? [text.toLowerCase(), input.value.toLowerCase()] : [text, input.value];
      for (let start = within.indexOf(value); start >= 0; start = within.indexOf(value, start + 1)) {
        const end = start + value.length;
        const isTaken = spans.some((span) => span.start < end && start < span.end);
        if (!isTaken && isWholeAt(within, start, end)) spans.push({ start, end, input });
      }
    }
    spans.sort((one, other) => one.start - other.start);
    const parts = spans.flatMap(({ start, input }, index) => [text.slice(spans[index - 1]?.end ?? 0, start), input]);
    return [...parts, text.slice(spans.at(-1)?.end ?? 0)].filter((part) => part !== "");
  }

  /** The template. Its inputs count as used from here on. */
  write(parts: readonly Part[], writeText: (text: string) => string = escapeBraces): string {
    for (const part of parts) if (typeof part !== "string") this.used.add(part);
    return parts.map((part) => (typeof part === "string" ? writeText(part) : variableOf(part))).join("");
  }

  /** Text that was typed. Its placeholders stay. */
  typed(text: string, field: string, literalRanges?: number[][]): string {
    const placeholders = findPlaceholders(text, literalRanges);
    const between = (from: number, to?: number): string => this.write(this.split(text.slice(from, to), field));
    const head = placeholders.map(
      ({ start, end }, index) => between(placeholders[index - 1]?.end ?? 0, start) + text.slice(start, end),
    );
    return head.join("") + between(placeholders.at(-1)?.end ?? 0);
  }

  /** The origin and the query's names stay as they are. */
  address(url: string): string {
    const [origin = ""] = /^([a-z][a-z\d+.-]*:\/\/)?[^/?#]*/i.exec(url) ?? [];
    const rest = url
      .slice(origin.length)
      .replace(/([^/?#&=]+)(=?)/g, (component: string, written: string, isName: string, at: number, whole: string) => {
        const spaced = whole.slice(0, at).includes("?") ? written : written.replaceAll("+", "%2B");
        const parts = isName ? [] : this.split(new URLSearchParams(`u=${spaced}`).get("u") ?? "");
        return parts.some((part) => typeof part !== "string")
          ? this.write(parts, encodeURIComponent)
          : escapeBraces(component);
      });
    return origin + rest;
  }
}

export const inputsIn = (parts: readonly Part[]): Input[] => parts.filter((part) => typeof part !== "string");
export const textIn = (parts: readonly Part[]): string => parts.filter((part) => typeof part === "string").join(" ");
