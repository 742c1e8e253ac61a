// What a model reads back. Whatever a page had a hand in goes inside the fence; Tiller's advice stays outside it.
import type { ErrorCode, Failure } from "../../protocol/errors.ts";
import type { ExtractAnswer } from "../../protocol/extract.ts";
import { fence } from "../../protocol/fence.ts";
import type { FindResult, Observation, TextResult } from "../../protocol/observation.ts";
import type { Outcome } from "../../protocol/outcome.ts";
import { cutText, quote, renderLine } from "../../protocol/tree.ts";
import type { ActAnswer, ObserveAnswer, StepResult } from "../../protocol/verbs.ts";

const LONGEST_URL = 500;
const LONGEST_ERROR = 200;
const ERRORS_SHOWN = 3;
const DOWNLOADS_SHOWN = 5;
const MESSAGES_SHOWN = 5;

const VERDICT_ADVICE: Record<Outcome["verdict"], string> = {
  rejected: "The action did not get through.",
  unknown: "Whether the action had its effect is unknown. Check the page before you repeat it.",
};

/** Their messages may quote the page. */
const QUOTES_PAGE: readonly ErrorCode[] = [
  "withheld",
  "not_actionable",
  "element_not_found",
  "destination_refused",
  "navigation_failed",
  "inference_failed",
];

export const joinLines = (...lines: (string | false | undefined | null)[]): string => lines.filter(Boolean).join("\n");

function place({ url, title }: { url: string; title: string }): string {
  return `${quote(title)} ${cutText(url, LONGEST_URL)}${url.length > LONGEST_URL ? "…" : ""}`;
}

function happenings({ tabs, dialogs, downloads, errors, messages, outcome, tree, tree_diff }: Observation): string[] {
  const refusalsFirst = errors.toSorted(
    (a, b) => Number(b.kind === "destination_refused") - Number(a.kind === "destination_refused"),
  );
  // What still stands on the page is in the tree.
  const isInTree = (text: string): boolean => (tree ?? tree_diff ?? "").includes(quote(text));
  return [
    ...(outcome ? [`outcome ${outcome.verdict} ${quote(outcome.reason)}`] : []),
    ...messages
      .filter(({ text }) => !isInTree(text))
      .slice(-MESSAGES_SHOWN)
      .map(({ role, text }) => `message ${role} ${quote(text)}`),
    ...(tabs.length > 1 ? tabs : []).map(
      (tab) => `tab ${tab.id}${tab.new ? " [new]" : ""} ${tab.active ? "[active]" : place(tab)}`,
    ),
    ...dialogs.map(({ type, message, handled }) => `dialog ${type} ${quote(message)} [${handled}ed]`),
    ...downloads
      .slice(-DOWNLOADS_SHOWN)
      .map(({ id, filename, state }) => `download ${id} ${quote(filename)} [${state}]`),
    ...refusalsFirst
      .filter(({ message }) => !outcome?.reason.includes(message))
      .slice(0, ERRORS_SHOWN)
      .map(({ kind, message }) => `error ${kind} ${quote(cutText(message, LONGEST_ERROR))}`),
  ];
}

export function pageText(observation: Observation): string {
  const { tree, tree_diff: diff, truncated, scroll, navigation, challenge, dialogs, outcome } = observation;
  return joinLines(
    outcome && VERDICT_ADVICE[outcome.verdict],
    diff !== undefined && (diff ? "Changed lines:" : "The tree did not change."),
    fence(joinLines(place(observation), ...happenings(observation), tree ?? diff)),
    truncated &&
      tree !== undefined &&
      `Part of the page only (${Math.round(scroll.above)} px above, ${Math.round(scroll.below)} px below). Use scroll, find or text for the rest.`,
    navigation.load_state === "loading" && "The page is still loading.",
    dialogs.some(({ type, handled }) => type !== "alert" && handled === "dismiss") &&
      "To accept such a dialog, set dialog_policy and repeat the action.",
    challenge && "The page shows a bot challenge, which a person can answer in Tiller's console.",
  );
}

export function matchesText({ matches, total }: FindResult): string {
  if (total === 0) return "Nothing matches.";
  const lines = matches.map((match) => renderLine({ ...match, depth: 0 }));
  return joinLines(fence(lines.join("\n")), total > matches.length && `${matches.length} of ${total} matches.`);
}

export function readingText({ text, truncated, total }: TextResult, offset: number): string {
  return joinLines(
    fence(text),
    truncated && `${total} characters in all. Read on with offset ${offset + text.length}.`,
  );
}

function stepLine({
  action,
  description,
  ok,
  withheld,
  code,
  failure,
  outcome,
  message = outcome?.reason,
}: StepResult): string {
  const result = ok
    ? (outcome?.verdict ?? "done")
    : withheld
      ? `withheld (${withheld.risk})`
      : `failed (${code ?? failure})`;
  return `${result}: ${action} ${quote(description)}${message ? ` ${quote(message)}` : ""}`;
}

export function actText({ ok, steps, observation }: ActAnswer & { observation?: Observation }): string {
  return joinLines(
    !ok && "The act did not finish.",
    steps.some(({ outcome }) => outcome?.verdict === "unknown") && VERDICT_ADVICE.unknown,
    fence(steps.map(stepLine).join("\n"), "steps"),
    observation ? pageText(observation) : "The page could not be read afterwards. Call observe.",
  );
}

export function candidatesText({ candidates, tree, stats }: ObserveAnswer): string {
  const lines = candidates.map(({ name: _name, ...step }) => JSON.stringify(step));
  return joinLines(
    candidates.length > 0 ? fence(lines.join("\n"), "steps") : "No step was found.",
    tree && fence(tree),
    stats.consent.outcome !== "none" && `Cookie banner: ${stats.consent.outcome}.`,
    stats.truncated && "Some of the page was left out. Narrow it with scope.",
  );
}

export function extractionText({ data, warnings, truncated }: ExtractAnswer): string {
  return joinLines(
    fence(JSON.stringify(data), "data"),
    warnings &&
      `These values are not on the page, or not in their place; do not rely on them:\n${fence(JSON.stringify(warnings), "warnings")}`,
    truncated && "Part of the page went unread.",
  );
}

export function failureText({ code, message, details }: Failure, requestId: string): string {
  return joinLines(
    `${code}: ${QUOTES_PAGE.includes(code) ? fence(message, "error") : message}`,
    details?.effect === "done" && "The step was done, so do not repeat it.",
    details?.effect === "unknown" && "The step may have taken effect. Check the page before you repeat it.",
    details?.retry_after !== undefined &&
      (details.effect ?? "none") === "none" &&
      `Try again in ${Math.ceil(details.retry_after)} s.`,
    code === "internal" && `Request ${requestId}.`,
  );
}
