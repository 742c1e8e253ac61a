// What a run makes of a step's report, beyond whether it failed.
import { pageKey } from "../../element/controls.ts";
import { cutText, quote } from "../../protocol/tree.ts";
import { digest } from "../../text/words.ts";
import type { StepReport } from "../steps/report.ts";

/** For a goal's model, whose next observation will not have them. */
export function happeningsIn({ consequences: { outcome, dialogs = [], messages = [] } = {} }: StepReport): string[] {
  return [
    ...dialogs.slice(0, 3).map(({ type, message, handled }) => `${type} ${quote(cutText(message, 200))}: ${handled}ed`),
    ...messages.slice(-3).map(({ role, text }) => `${role} ${quote(cutText(text, 200))}`),
    ...(outcome ? [`outcome ${outcome.verdict}: ${cutText(outcome.reason, 300)}`] : []),
  ];
}

export function challengeIn(observation: StepReport["observation"]): string | undefined {
  return observation?.challenge ? digest(pageKey(observation.url)) : undefined;
}

export function hasErrorPage(observation: StepReport["observation"]): boolean {
  return observation?.errors.some(({ kind }) => kind === "http_status") ?? false;
}

export function doubtAbout(
  { warnings = [], truncated, observation, isLastPage, healed, consequences: { outcome } = {} }: StepReport,
  index: number,
): string | undefined {
  if (outcome?.verdict === "unknown" && !isLastPage) return `Step ${index} has an unknown outcome. ${outcome.reason}`;
  const doubts = [
    healed && `took the ${healed.to} for the ${healed.from}, which is no longer there`,
    !outcome && hasErrorPage(observation) && "met an HTTP error",
    isLastPage && "changed nothing on the page, so its loop ended there",
    !outcome &&
      observation?.dialogs.some(({ type, handled }) => type !== "alert" && handled === "dismiss") &&
      "met a dialog that was dismissed, so it may have had no effect; see the dialog_policy action",
    warnings.length > 0 && "extracted values that the page does not bear out; see its warnings",
    truncated && "left part of the page unread",
  ].filter(Boolean);
  return doubts.length > 0 ? `Step ${index} ${doubts.join(", and ")}.` : undefined;
}
