// Turns what was seen during a step into the one outcome that every face reports. The rules are tried in order.
import type { DialogInfo, Outcome, PageError } from "../protocol/outcome.ts";
import { cutText, quote } from "../protocol/tree.ts";
import type { Evidence } from "./evidence.ts";
import { type Objection, objectionsIn, type Situation, situationOf, toneOf } from "./objections.ts";
import { describeAnswer, hasFailed, isWrite, onlyAsks, type Writes, writesAmong } from "./writes.ts";

const MOST_QUOTES = 5;
const LONGEST_QUOTE = 300;

export interface Judgement {
  /** Absent when nothing speaks against the step. */
  outcome?: Outcome;
  /** For the step's and the observation's `errors`. */
  error?: PageError;
  /** The texts with which the site turned the step down. */
  complaints?: string[];
  /** The step was turned down in a way that leaves open whether the site made the change. */
  mayHaveHappened?: boolean;
  /** It is unknown, and the site has said or answered something against it. */
  isDoubted?: boolean;
  /** It was the browser that turned it down, and not the site. */
  isUnsent?: boolean;
}

interface Case {
  evidence: Evidence;
  writes: Writes;
  situation: Situation;
  objections: Objection[];
}

type Rule = (facts: Case) => Judgement | undefined;

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" ");
const rejected = (reason: string): Judgement => ({ outcome: { verdict: "rejected", reason } });
const unknown = (reason: string): Judgement => ({ outcome: { verdict: "unknown", reason } });
const textsOf = (items: readonly { text: string }[]): string[] => items.map(({ text }) => text);

function says(texts: readonly string[]): string | undefined {
  const distinct = [...new Set(texts)].filter(
    (text, _, all) => text && !all.some((other) => other !== text && other.includes(text)),
  );
  const quotes = distinct.slice(0, MOST_QUOTES).map((text) => quote(cutText(text, LONGEST_QUOTE)));
  return quotes.length > 0 ? `The page says ${quotes.join(", ")}.` : undefined;
}

function held(objections: readonly Objection[]): string {
  const fields = objections.flatMap(({ field }) => field ?? []).slice(0, MOST_QUOTES);
  return sentences(says(textsOf(objections)), fields.length > 0 && `Marked as invalid: ${fields.join(", ")}.`);
}

/** The most telling words that the page has offered. */
function siteWords({ objections, evidence }: Case): string | undefined {
  const fresh = evidence.notices.filter(({ isRepeat, kind }) => !isRepeat && kind !== "stray");
  return held(objections) || (says(textsOf(fresh)) ?? says(evidence.remarks));
}

const unsentForm: Rule = ({ evidence: { unsent } }) =>
  unsent === undefined ? undefined : { ...rejected(`The browser did not send the form. ${unsent}`), isUnsent: true };

const dismissedIn = ({ dialogs }: Evidence): DialogInfo | undefined =>
  dialogs.find(({ type, handled }) => type !== "alert" && handled === "dismiss");

const dismissedDialog: Rule = ({ evidence, situation }) => {
  const dialog = dismissedIn(evidence);
  if (!dialog || evidence.isPolicyChosen) return;
  const question =
    dialog.type === "beforeunload" ? "whether to leave it" : quote(cutText(dialog.message, LONGEST_QUOTE));
  const asked = `The page asked ${question}, and the dialog was dismissed.`;
  if (situation.isAccepted || situation.isOnNewPage) return unknown(`${asked} The page went on regardless.`);
  return rejected(`${asked} To accept it, first do the action dialog_policy with policy "accept".`);
};

const failedWrite: Rule = (facts) => {
  const { evidence, writes, objections } = facts;
  const [failed] = writes.failed;
  if (!failed) return;
  const reason = sentences(describeAnswer(failed), siteWords(facts));
  const hasAccepted = writes.accepted.some((write) => onlyAsks(failed) || !onlyAsks(write));
  const isSure = !hasAccepted || failed.isDocument || objections.some(({ isFirm }) => isFirm);
  if (!isSure)
    return {
      ...unknown(`${reason} Another request of the same step was accepted.`),
      isDoubted: evidence.intent !== "edit",
    };
  // While text is being typed, pages check it and save drafts.
  if (evidence.intent === "edit") return unknown(reason);
  const mayHaveHappened = (failed.status ?? 500) >= 500 || hasAccepted;
  return { ...rejected(`The site turned the step down. ${reason}`), complaints: textsOf(objections), mayHaveHappened };
};

const unmovedControl: Rule = (facts) => {
  const { unmoved, expectsChange, isSynthetic } = facts.evidence;
  if (!unmoved || !expectsChange || dismissedIn(facts.evidence) || (unmoved.isGuessed && facts.evidence.hasChanged))
    return;
  const stayed = `The ${unmoved.control} stayed ${unmoved.isOn ? "on" : "off"}.`;
  const isObjected = facts.objections.some(({ isFirm }) => isFirm);
  if (!isObjected && (unmoved.mayFollow || facts.situation.hasSent))
    return unknown(`${stayed} The page may be waiting for a confirmation or an answer.`);
  const message = sentences(stayed, siteWords(facts) ?? (isSynthetic && TRUSTED_ADVICE));
  return { ...rejected(message), error: { kind: "no_effect", message } };
};

const objectingPage: Rule = ({ evidence, objections, situation }) => {
  if (evidence.intent === "edit" || objections.length === 0) return;
  const praise = evidence.notices.filter(
    (notice) => toneOf(notice) === "success" && notice.kind !== "spoken" && !(notice.isRepeat && !notice.isOnLoad),
  );
  const firm = objections.filter(({ isFirm }) => isFirm);
  const isPraised = praise.some(({ isRepeat }) => !isRepeat) || (praise.length > 0 && situation.isSentOn);
  if (firm.length > 0 && !isPraised)
    return { ...rejected(sentences("The site turned the step down.", held(firm))), complaints: textsOf(firm) };
  const said = held([...objections, ...praise.map(({ text }) => ({ text, isFirm: false }))]);
  const isDoubted = !isPraised && !situation.isSentOn;
  return { ...unknown(sentences("The site may not have accepted the step.", said)), isDoubted };
};

const unansweredWrite: Rule = ({
  evidence,
  writes: {
    unanswered: [write],
  },
}) => (write && evidence.intent !== "edit" ? unknown(describeAnswer(write)) : undefined);

const failedRead: Rule = (facts) => {
  const { requests, intent } = facts.evidence;
  const { attempt, isAccepted } = facts.situation;
  const reads = requests.filter((request) => !isWrite(request) && !request.isOfNextPage && !request.failsAnyway);
  const page = reads.findLast(({ isDocument }) => isDocument);
  if (page?.status && hasFailed(page)) {
    const reason = sentences(describeAnswer(page), siteWords(facts));
    const isRefusal = attempt === "surely" && !isAccepted && page.status !== 404;
    return isRefusal
      ? rejected(`The site turned the step down. ${reason}`)
      : unknown(`It led to an HTTP error: ${reason}`);
  }
  const broken =
    intent !== "edit" && !isAccepted && reads.find(({ isOwnSite, status = 0 }) => isOwnSite && status >= 500);
  return broken ? unknown(sentences(describeAnswer(broken), siteWords(facts))) : undefined;
};

/** A form may post to another site's API, which cannot be told from a third party's beacon. */
const failedElsewhere: Rule = (facts) => {
  const { writes, situation, evidence } = facts;
  const failed = writes.others.find(hasFailed);
  const isPraised = evidence.notices.some((notice) => toneOf(notice) === "success");
  if (failed && situation.form && !situation.hasSent && !isPraised)
    return unknown(sentences(describeAnswer(failed), siteWords(facts)));
};

const returnedSignIn: Rule = ({ evidence, situation }) => {
  const isPraised = evidence.notices.some((notice) => toneOf(notice) === "success");
  if (evidence.aimed?.asksPassword && situation.form && situation.isOnNewPage && !isPraised)
    return unknown("The same form came back, and asks for a password again.");
};

/** Typing and choosing read their own results back, and say so where they could not be sure. */
const unconfirmedResult: Rule = ({ evidence }) => {
  const doubt = evidence.errors.find(({ kind }) => /^(no_effect|unconfirmed|kept_choices)$/.test(kind));
  return doubt && unknown(doubt.message);
};

const TRUSTED_ADVICE = 'If the page heeds only real input, use input: "trusted".';

const nothingHappened: Rule = ({ evidence }) => {
  const { expectsChange, hasChanged, requests, dialogs, isSynthetic, errors } = evidence;
  if (!expectsChange || hasChanged || requests.length > 0 || dialogs.length > 0) return;
  const nothing = "Nothing changed on the page, and nothing was sent.";
  // The page did heed the step, and an error says already what stopped it.
  const cause = errors.find(({ kind }) => kind === "page_error" || kind === "too_many_tabs");
  if (cause) return unknown(sentences(nothing, cutText(cause.message, LONGEST_QUOTE)));
  const message = sentences(nothing, isSynthetic && TRUSTED_ADVICE);
  return { ...unknown(message), error: { kind: "no_effect", message } };
};

const RULES = [
  unsentForm,
  failedWrite,
  dismissedDialog,
  unmovedControl,
  objectingPage,
  unansweredWrite,
  failedRead,
  failedElsewhere,
  returnedSignIn,
  unconfirmedResult,
  nothingHappened,
];

export function judge(evidence: Evidence): Judgement {
  const writes = writesAmong(evidence.requests);
  const situation = situationOf(evidence, writes);
  const facts = { evidence, writes, situation, objections: objectionsIn(evidence, situation) };
  // Opening a page or waiting asks nothing of the site that it could turn down.
  const rules = evidence.intent === "other" ? [] : RULES;
  return (
    rules
      .values()
      .map((rule) => rule(facts))
      .find(Boolean) ?? {}
  );
}
