// Tells a link that only navigates from one that acts. Any sign that it acts decides.
import type { ControlFacts } from "../../protocol/control-facts.ts";
import type { GateRisk } from "../../protocol/session.ts";
import { english } from "./english.ts";
import { glossLabel } from "./glossary.ts";
import { confirmationOf, leadsToReading, looksDangerous, requestRisk } from "./markup.ts";
import { isLoss } from "./wording.ts";

const HEADLINE_WORDS = 6;
export const ONE_WORD = /^([\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]+|\S{1,5})$/u;

const ACTING_SEGMENT = /\/(delete|destroy|remove|erase|purge|wipe|confirm\w*|buy|pay|charge)([-_]\w+){0,2}(\/|$)/;
const ACTING_PARAMETER = /token|nonce|csrf|confirm|sesskey|^sig|^(amount|qty)$/i;
const PAGE_NAMES = /^(trash|transfers?|sell( on .*)?|donate)( \(?\d+\)?)?$|^(change|update) /;
const ARTICLE_SLUG = /\/[^/]*(-[^/-]+){3}\/?$/;
/** "Delete this workspace and all of its projects" is an order, however long. */
const ORDERS_A_LOSS = /^\S+ (the|this|that|my|your|our)\b|\b(all|everything|permanently|forever|for good)\b/;

function showsThatItActs(facts: ControlFacts, url: URL): boolean {
  return (
    requestRisk(facts) !== undefined ||
    confirmationOf(facts) !== "" ||
    looksDangerous(facts) ||
    Object.keys(facts.hints).some((name) => /^(onclick|hx-(post|put|patch)|data-(turbo-)?method)$/.test(name)) ||
    [...url.searchParams.keys()].some((name) => ACTING_PARAMETER.test(name)) ||
    (!leadsToReading(facts) && ACTING_SEGMENT.test(url.pathname))
  );
}

/** An address to go to, with no sign that going there does anything. */
export function onlyNavigates(facts: ControlFacts): boolean {
  const url = URL.parse(facts.destination ?? "");
  return (
    facts.role === "link" &&
    !!url?.protocol.startsWith("http") &&
    !url.href.endsWith("#") &&
    !showsThatItActs(facts, url)
  );
}

/** Its label would be a command on a button, but here names a page to read, a folder, or the page for doing it. */
export function namesAPage(facts: ControlFacts, label: string, risks: GateRisk[]): boolean {
  if (!onlyNavigates(facts)) return false;
  if ([label, ...glossLabel(label)].some((text) => PAGE_NAMES.test(text))) return true;
  const { pathname, search, hash } = new URL(facts.destination ?? "");
  const isAboutOneRecord = search !== "" || hash !== "" || /\d/.test(pathname) || label.includes("¤");
  const isLossy = risks.some(isLoss);
  if (!isLossy && !isAboutOneRecord) return true;
  // One word alone, such as "Delete", is a command wherever it leads.
  if (ONE_WORD.test(label)) return false;
  if (leadsToReading(facts) || ARTICLE_SLUG.test(pathname)) return true;
  if (facts.landmark === "navigation" && !isAboutOneRecord) return true;
  // In other languages, only its punctuation tells a headline from an order.
  const mayBeHeadline = /[:?]/.test(label) || Object.values(english.commands).some((command) => command.test(label));
  const opening = label.split(" ", 4).join(" ");
  const isAboutItsRecord = pathname
    .split("/")
    .some((part) => part.length > 3 && opening.includes(part.replace(/s$/, "")));
  return (
    label.split(" ").length >= HEADLINE_WORDS &&
    !(isLossy && (!mayBeHeadline || ORDERS_A_LOSS.test(label) || isAboutItsRecord))
  );
}
