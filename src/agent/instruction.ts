// An instruction as a template with values, and the way back from a value to the template that gives it.

import type { Variables } from "../protocol/verbs.ts";
import { wordsOf } from "../text/words.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { substitute, usedVariables, VARIABLE } from "./variables.ts";

/** Choices that are made by comparing, so that they hold only while the list stays as it was. */
const COMPARING =
  /\b(first|second|third|fourth|fifth|last|next|previous|top|bottom|most|least|best|worst|recent|above|below|after|before|each|every|all|any|except|\d+(st|nd|rd|th)|(?!(?:requ|sugg|inter|cont|inv|manif|harv|for|dig)est\b)\p{L}{3,}est|(erst|zweit|dritt|letzt|nachst)e\w?|\p{L}{3,}ste[nrs]?|premiere?|derniere?|deuxieme|plus|moins|primer[oa]?|segund[oa]|ultim[oa]|prim[oa]|mas|piu)\b|最|第|一番/u;

/** Words that mean another day, or another record, tomorrow. */
const RELATIVE_DAY =
  /\b(current|upcoming|overdue|aktuell\p{L}*|actuel\p{L}*|today|tonight|tomorrow|yesterday|(this|next|last|coming) (week|weekend|month|year|\p{L}{3,6}day)|in \w+ (day|week|month)s?|heute|morgen|gestern|aujourd hui|demain|hoy|manana|ayer|oggi|domani)\b/u;

export class Instruction {
  readonly template: string;
  /** Only those that the template names. */
  readonly values: Record<string, string>;
  readonly text: string;
  readonly clauses: readonly Clause[];
  readonly compares: boolean;
  readonly isConditional: boolean;
  /** Such as "tomorrow". */
  readonly relativeDay: string | undefined;
  /** The words that the caller wrote out. */
  readonly ownWords: ReadonlySet<string>;

  /** Throws `invalid_request` for a missing variable. */
  constructor(template: string, variables: Variables) {
    this.template = template;
    this.values = usedVariables(template, variables);
    this.text = substitute(template, variables).text;
    this.ownWords = new Set(wordsOf(template.replace(VARIABLE, " ")));
    const words = wordsOf(this.text).join(" ");
    this.compares = COMPARING.test(words);
    this.clauses = clausesOf(template, this.values);
    this.isConditional = this.clauses.some(({ isConditional }) => isConditional);
    this.relativeDay = RELATIVE_DAY.exec(words)?.[0];
  }

  /** The value as whole words, or beside the letters that the template joins to it, as in "INV{{n}}" or Japanese. */
  #patternOf(name: string, value: string): string {
    const uses = [...this.template.matchAll(VARIABLE)].filter(([, used]) => used === name);
    const letters = (places: number[]): string =>
      places.map((at) => /[\p{L}\p{N}]/u.exec(this.template.charAt(at))?.[0] ?? "").join("");
    const before = letters(uses.map(({ index }) => index - 1));
    const after = letters(uses.map(({ index, 0: written }) => index + written.length));
    const literal = value.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return `(?:(?<![\\p{L}\\p{N}])|(?<=[${before}]))${literal}(?:(?![\\p{L}\\p{N}])|(?=[${after}]))`;
  }

  /** Puts {{name}} back where a model wrote a variable's value, which keeps that value plain text and out of plans. */
  toTemplate(text: string): string {
    const longestFirst = Object.entries(this.values)
      .filter(([, value]) => value.trim())
      .sort(([, a], [, b]) => b.length - a.length);
    if (longestFirst.length === 0) return text;
    const values = longestFirst.map(([name, value]) => this.#patternOf(name, value)).join("|");
    const valueOrBraces = new RegExp(`${values}|\\{\\{[^{}]*\\}\\}`, "gu");
    return text.replace(valueOrBraces, (written) => {
      const name = longestFirst.find(([, value]) => value === written)?.[0];
      return name === undefined ? written : `{{${name}}}`;
    });
  }
}
