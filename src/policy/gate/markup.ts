// What a control does when its label does not say: from its address, its attributes and its icon.
import type { ControlFacts } from "../../protocol/control-facts.ts";
import type { GateRisk } from "../../protocol/session.ts";
import { fold, mentionedRisk } from "./wording.ts";

const READING_PATH =
  /\/(help|docs?|blog|wiki|articles?|guides?|faq|kb|support|news|questions|careers|about|legal|policies)\//i;
const ACTION_PARAMETERS = ["action", "op", "do", "cmd", "_method"];
const ACTION_WORDS: [GateRisk, RegExp][] = [
  ["account", /\b(delete|close|deactivate) account$|\baccount (delete|close|deactivate)$|\bsubscription cancel$/],
  ["delete", /\b(delete|del|destroy|purge)( \d+| all)?$/],
];
const SUBMISSION_WORDS: [GateRisk, RegExp][] = [
  ["transfer", /\b(transfers?|withdraw|payouts?)$/],
  ["purchase", /\b(pay|purchase|buy|charge|place order)$/],
];

/** "deleteButton" and "/posts/3/delete.php" as words. */
export function codeWords(code: string): string {
  const spaced = code
    .slice(-500)
    .replace(/\.(php|aspx?|html?)$/, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

function hint({ hints }: ControlFacts, name: string): string {
  return hints[`data-${name}`] ?? hints[`data-turbo-${name}`] ?? hints[`hx-${name}`] ?? "";
}

export function leadsToReading({ destination = "", form }: ControlFacts): boolean {
  const { pathname = "", search } = URL.parse(destination) ?? {};
  // "/articles/5/delete" does something to an article.
  return !form && !search && READING_PATH.test(pathname) && !/\d.*\/[a-z]+\/?$/.test(pathname.slice(-200));
}

/** The address or the framework's attributes say what the request will do. */
export function requestRisk(facts: ControlFacts): GateRisk | undefined {
  const url = leadsToReading(facts) ? null : URL.parse(facts.destination ?? "");
  // As a path, "trash" is a folder.
  if ("hx-delete" in facts.hints || url?.searchParams.get("action") === "trash") return "delete";
  const codes = [url?.pathname, ...ACTION_PARAMETERS.map((name) => url?.searchParams.get(name)), hint(facts, "method")];
  const override = facts.form?.fields.find(({ name }) => name === "_method")?.value;
  const words = [...codes, override].map((code) => codeWords(code ?? ""));
  const known = facts.form?.method.toLowerCase() === "post" ? [...ACTION_WORDS, ...SUBMISSION_WORDS] : ACTION_WORDS;
  return known.find(([, ending]) => words.some((text) => ending.test(text)))?.[0];
}

export function confirmationRisk(facts: ControlFacts): GateRisk | undefined {
  return mentionedRisk(fold(hint(facts, "confirm")));
}

/** For a control with no words, or only a price: its icon, class or id. */
export function iconRisk({ name, text, hints }: ControlFacts): GateRisk | undefined {
  const words = Object.values(hints).map(codeWords).join(" ");
  if (/\b(filter|chip|search|cart)\b/.test(words)) return undefined;
  if (/🗑/u.test(name + text) || /\b(delete|trash|trashcan|bin|destroy|remove|del)\d*\b/.test(words)) return "delete";
  if (/\bban\b/.test(words) && !/\bfa ban\b/.test(words)) return "account";
  if (/\b(refund|withdraw|payout|donate)\b/.test(words)) return "transfer";
  return /\b(buy|pay|purchase)\b/.test(words) ? "purchase" : undefined;
}
