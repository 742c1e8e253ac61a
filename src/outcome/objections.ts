// What the page itself holds against a step: its messages and the marks on its fields.
import type { Evidence, FormState, InvalidField, Notice, Tone } from "./evidence.ts";
import { isOnlyBadNews, toneOfWords } from "./wording.ts";
import { hasFailed, isRedirect, type Writes } from "./writes.ts";

/** A firm objection turns the step down. A doubtful one leaves it unknown. */
export interface Objection {
  isFirm: boolean;
  /** The page's own words, if it has any. */
  text: string;
  /** The field that is marked as invalid. */
  field?: string;
}

type Weight = "firm" | "doubtful" | undefined;

/** The facts that decide how much a message or a mark weighs. */
export interface Situation {
  /** The step tried to send a form: "surely", or "perhaps" with a plain button beside its fields. */
  attempt: "surely" | "perhaps" | undefined;
  /** That form, if it still stands filled in or has come back. */
  form: FormState | undefined;
  /** Something was sent that may have been the change itself. */
  hasSent: boolean;
  isAccepted: boolean;
  /** Whatever error shows after a file was handed over is about that file. */
  isUpload: boolean;
  /** A new page came by way of a redirect or a script, which is how sites go on after a success. */
  isSentOn: boolean;
  isOnNewPage: boolean;
  isOnOtherPage: boolean;
}

export function situationOf({ aimed, forms, landing, requests, intent }: Evidence, writes: Writes): Situation {
  const pages = requests.filter(({ isDocument }) => isDocument);
  const isSubmitted = aimed?.by === "submit" || (aimed && landing && intent === "activate");
  const attempt = isSubmitted ? "surely" : aimed?.by === "button" && intent === "activate" ? "perhaps" : undefined;
  const form = attempt && forms.find(({ key, isKept }) => key === aimed?.key && isKept);
  const isAccepted = writes.accepted.length > 0;
  return {
    attempt,
    form,
    hasSent: isAccepted || writes.unanswered.length > 0 || writes.others.some((request) => !hasFailed(request)),
    isAccepted,
    isUpload: intent === "send",
    isSentOn: landing !== undefined && (pages.some(isRedirect) || writes.accepted.some((write) => !write.isDocument)),
    isOnNewPage: landing !== undefined,
    isOnOtherPage: landing === "elsewhere" && !form,
  };
}

export function toneOf({ tone, text }: Notice): Tone | undefined {
  return tone ?? toneOfWords(text);
}

function weighError(notice: Notice, situation: Situation): Weight {
  const { attempt, form, hasSent, isAccepted, isOnNewPage, isOnOtherPage, isSentOn } = situation;
  const { kind, isToneGuessed, isPartOfMore } = notice;
  const words = toneOfWords(notice.text);
  const wasAsked = attempt !== undefined || hasSent;
  // Sites also confirm a deletion in red.
  if (words === "success") return !isAccepted && wasAsked && kind !== "stray" ? "doubtful" : undefined;
  if (situation.isUpload) return isAccepted || (isToneGuessed && !words) ? "doubtful" : "firm";
  if (kind === "stray") {
    if (form && attempt === "surely") return words || !(hasSent && (isSentOn || !isOnNewPage)) ? "firm" : "doubtful";
    return wasAsked && (words || form) ? "doubtful" : undefined;
  }
  if (!wasAsked) {
    if (isOnNewPage) return isSentOn && kind === "flash" ? "doubtful" : undefined;
    // Leaving a field shows its error, and opening a panel shows whatever it holds.
    return kind === "inline" || isPartOfMore ? undefined : words || kind === "flash" ? "firm" : "doubtful";
  }
  if (kind === "inline" && !form) return "doubtful";
  if (isPartOfMore || (isOnOtherPage && isSentOn && kind !== "flash")) return "doubtful";
  // With a good status against it, a colour needs words behind it, and so does a toast that stands by no form.
  const isWeak = isToneGuessed || (!form && !isOnNewPage);
  return isAccepted && isWeak && !words && !(isOnNewPage && !isSentOn) ? "doubtful" : "firm";
}

/** Pages announce good news as an alert too, so what became of the form decides. */
function weighUntoned({ role, kind, text, isPartOfMore }: Notice, situation: Situation): Weight {
  const { attempt, form, hasSent, isOnNewPage, isOnOtherPage } = situation;
  const words = toneOfWords(text);
  const wasAsked = attempt !== undefined || hasSent;
  if (words === "success" || (!wasAsked && (isOnNewPage || isPartOfMore))) return;
  const isUrgent = role === "alert" && !isPartOfMore;
  if (words === "error")
    return (isUrgent || kind === "flash") && !isOnOtherPage && (form || !hasSent) ? "firm" : "doubtful";
  if (!isUrgent || !form || kind === "spoken") return;
  return attempt === "surely" && !hasSent && !isOnNewPage ? "firm" : "doubtful";
}

function weighNotice(notice: Notice, situation: Situation, { complaints, aimed }: Evidence): Weight {
  const { attempt, form, hasSent, isOnNewPage, isSentOn } = situation;
  if (notice.tone === "success") return;
  if (notice.isRepeat && !complaints.has(notice.text)) {
    const isFormBack = form && isOnNewPage && (!isSentOn || aimed?.asksPassword);
    return isFormBack && toneOf(notice) === "error" ? "doubtful" : undefined;
  }
  // A page that is drawn again may carry an old complaint along.
  if (notice.isRepeat && !isOnNewPage && (hasSent || !attempt)) return attempt || hasSent ? "doubtful" : undefined;
  if (notice.tone === "error") return weighError(notice, situation);
  if (notice.tone !== "warning") return weighUntoned(notice, situation);
  // Some sites style a refusal as a warning.
  const isFormBack = form && attempt === "surely" && !isSentOn && (isOnNewPage || !hasSent);
  if (isFormBack && !notice.isPartOfMore && isOnlyBadNews(notice.text)) return "firm";
  return hasSent || attempt === "surely" || (notice.kind === "flash" && !isOnNewPage) ? "doubtful" : undefined;
}

function weighField({ isOld, isEmpty }: InvalidField, situation: Situation, { hasChanged }: Evidence): Weight {
  const { attempt, hasSent, isSentOn, isOnNewPage } = situation;
  // A fresh form may mark the fields that it requires.
  if (isSentOn) return isEmpty ? undefined : "firm";
  if (!isOld || isOnNewPage) return "firm";
  if (hasSent || attempt !== "surely") return;
  return hasChanged ? "doubtful" : "firm";
}

/** An error that typing brought up still stands, and the button beside it sent nothing. */
function weighStandingError({ attempt, hasSent, isOnNewPage }: Situation, { requests }: Evidence): Weight {
  if (hasSent || isOnNewPage) return;
  return attempt === "surely" && requests.length === 0 ? "firm" : "doubtful";
}

/** A plain click may have been meant to show an error, as in a log. */
function weighAnnouncement(text: string, { hasSent, isAccepted, isUpload }: Situation, { aimed }: Evidence): Weight {
  if (!isOnlyBadNews(text)) return;
  return !isAccepted && (aimed || hasSent || isUpload) ? "firm" : "doubtful";
}

export function objectionsIn(evidence: Evidence, situation: Situation): Objection[] {
  const { notices, remarks, dialogs, announcement: told } = evidence;
  const alerts = dialogs
    .filter(({ type }) => type === "alert")
    .map(({ message }): Notice => ({ role: "alert", kind: "banner", text: message }));
  const isUnsent = situation.form && !situation.isOnNewPage;
  const weighed = [
    ...[...notices, ...alerts].map((notice) => ({
      weight: weighNotice(notice, situation, evidence),
      text: notice.text,
    })),
    ...(situation.form?.invalid ?? []).map((invalid) => ({
      ...invalid,
      weight: weighField(invalid, situation, evidence),
    })),
    ...(situation.form?.errors ?? [])
      .filter((text) => !notices.some((notice) => text.includes(notice.text)))
      .map((text) => ({ weight: weighStandingError(situation, evidence), text })),
    ...(told ? [{ weight: weighAnnouncement(told, situation, evidence), text: told }] : []),
    ...remarks.map((text) => ({ weight: isUnsent && toneOfWords(text) === "error" ? "doubtful" : undefined, text })),
  ];
  return weighed.flatMap(({ weight, ...objection }) => (weight ? { ...objection, isFirm: weight === "firm" } : []));
}
