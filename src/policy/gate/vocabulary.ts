import type { GateRisk } from "../../protocol/session.ts";

/**
 * One language's words. Every expression is matched against folded text: lower case, without Latin accents, with
 * "¤" for an amount of money.
 */
export interface Vocabulary {
  /** A clause of a label that orders the risky thing. */
  commands: Record<GateRisk, RegExp>;
  /** Commands that are a purchase only where a price is shown, as "Subscribe" is. */
  paidIfPriced: RegExp;
  /** A clause that has a command's verb but undoes nothing that matters, or only talks about it. */
  harmless: RegExp;
  /** A bare "Remove", which is harmless in a cart. */
  takesOut: RegExp;
  cart: RegExp;
  /** A label that backs out of a dialog or form, or does something on the side. */
  declines: RegExp;
  /** A label that only agrees, and so means whatever its dialog or form says. */
  affirms: RegExp;
  /** What turns a command into a question: "Are you sure you want to". */
  asks: RegExp;
  /** Prose that tells of what has already happened. */
  reports: RegExp;
  /** Prose that says that there is no way back. */
  irreversible: RegExp;
  /** Prose that asks for consent or warns of what is to come. */
  warns: RegExp;
  /** Prose that names the risky thing. */
  mentions: Record<GateRisk, RegExp>;
}

/** Joins alternatives, so that each can have a line of its own. */
export function anyOf(...alternatives: RegExp[]): RegExp {
  return new RegExp(alternatives.map(({ source }) => source).join("|"));
}

/** Any of the verbs with any of the objects, in a language's own word order. */
export type Phrasing = (verbs: string, objects: string) => RegExp;
