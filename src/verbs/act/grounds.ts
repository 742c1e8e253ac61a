// Why a control was chosen: because the instruction's words single it out, or because of what else the page said.
import { tellingWords } from "../../agent/clauses.ts";
import { isField, isNamedIn, ownWords, within } from "../../agent/demands.ts";
import type { Instruction } from "../../agent/instruction.ts";
import { type Control, isUsable, type PageControls } from "../../element/controls.ts";
import { digest, fold } from "../../text/words.ts";

const SITE_FRAME = ["navigation", "banner", "contentinfo"];

const withoutAges = (text: string): string => fold(text).replace(/\S+ \S+ ago\b/g, "");

/** All that a comparison may have read, prices included. */
export function listDigest(page: PageControls, { line, role }: Control): string {
  const peers = page.all.filter((peer) => peer.role === role).map(({ name, subject }) => [name, ...subject].join("\t"));
  return digest((line.options ?? peers).map(withoutAges).join("\n"));
}

/** All that a model may have read. What fields hold is left out, unless the page alone sets it. */
export function pageTextDigest({ lines }: PageControls): string {
  const texts = lines.map(({ name, cells = [], options = [], states = [], value = "" }) => {
    const shownState = states.filter((state) => state === "current" || state === "disabled");
    return [name, ...cells, ...options, ...shownState, states.includes("readonly") ? value : ""].join("\t");
  });
  return digest(texts.map(withoutAges).join("\n"));
}

/** The controls that might have been chosen in its place. A form's own button and the site's menu have only look-alikes. */
export function rivalsOf(page: PageControls, control: Control, isAfterEntry: boolean): Control[] {
  const { role, isItem, outline, leadsTo, line } = control;
  const isFixed =
    isField(control) ||
    SITE_FRAME.includes(line.details?.landmark ?? "") ||
    (isAfterEntry && role === "button" && !isItem);
  const isPeer = (other: Control): boolean =>
    other.role === role &&
    (isItem ? other.isItem : other.outline[0] === outline[0]) &&
    other.line.details?.landmark === line.details?.landmark;
  const peers = new Set([...page.lookAlikes(control), ...(isFixed ? [] : page.all.filter(isPeer))]);
  return [...peers].filter((other) => other !== control && isUsable(other) && (!leadsTo || other.leadsTo !== leadsTo));
}

function wordsAgainst(control: Control, other: Control): string[] {
  const around = control.name === other.name ? [...control.subject, ...control.outline, ...control.values] : [];
  return [...ownWords(control), ...tellingWords(around.join(" "))];
}

/** Against each rival, it has a word of the instruction that the rival lacks. */
export function isSingledOut(control: Control, rivals: readonly Control[], { text }: Instruction): boolean {
  const asked = new Set(tellingWords(text));
  return rivals.every((rival) => {
    const named = wordsAgainst(control, rival).filter((word) => asked.has(word));
    return !within(named, wordsAgainst(rival, control));
  });
}

/** Rivals that the instruction names as well, as in "express for heavy parcels, standard for light ones". */
export function namedAlternatives(control: Control, rivals: readonly Control[], { clauses }: Instruction): string[] {
  const own = tellingWords(control.name);
  const others = rivals.filter(({ name }) => !within(tellingWords(name), own));
  return others.filter((rival) => clauses.some((clause) => isNamedIn(clause, rival))).map(({ name }) => name);
}
