// What a control does when its label does not say: from its address, its attributes and its icon.
import type { ControlFacts } from "../../protocol/control-facts.ts";
import type { GateRisk } from "../../protocol/session.ts";
import { codeWords, fold } from "./fold.ts";
import { glossLabel } from "./glossary.ts";
import { askedRisk, commandedRisks, mentionedRisk, says } from "./wording.ts";

const READING_PATH =
  /\/(help|docs?|blog|wiki|articles?|guides?|faq|kb|support|news|questions|careers|about|legal|policies)\//i;
const ACTION_NAMES = /^(_?action\d?|op|operation|do|cmd|task|intent|_method)$/;
const TARGET_HINTS = /^(hx-(post|put|patch)|data-(url|href))$/;
const NAMING_HINTS = /^(id|name|class|value|data-(test-?id|test|cy|qa|action|icon))$/;
const ACTION_WORDS: [GateRisk, RegExp][] = [
  ["account", /\b(delete|close|deactivate) account$|\baccount (delete|close|deactivate)$|\bsubscription cancel$/],
  ["delete", /\b(delete|del|destroy|purge)( \d+| all| selected| confirm)?$/],
];
const SUBMISSION_WORDS: [GateRisk, RegExp][] = [
  ["transfer", /\b(transfers?|withdraw|payouts?|refund)$/],
  ["purchase", /\b(pay|purchase|buy|charge|place order|checkout (confirm|complete))$/],
  ["delete", /\b(remove|revoke|erase|wipe)$/],
];
/** What a request may delete with nothing lost: signing out is often sent as DELETE. */
const PASSING_THINGS =
  /\b(sign ?out|log ?out|session$|cart|basket|wishlist|filters?|favou?rites?|likes?|stars?|follows?|watch)\b/;

function hint({ hints }: ControlFacts, name: string): string {
  return hints[`data-${name}`] ?? hints[`data-turbo-${name}`] ?? hints[`hx-${name}`] ?? "";
}

function hintsNamed({ hints }: ControlFacts, names: RegExp): string[] {
  return Object.entries(hints).flatMap(([name, value]) => (names.test(name) ? value : []));
}

export function leadsToReading({ destination = "", form }: ControlFacts): boolean {
  const { pathname = "", search } = URL.parse(destination) ?? {};
  // "/articles/5/delete" does something to an article.
  return !form && !search && READING_PATH.test(pathname) && !/\d.*\/[a-z]+\/?$/.test(pathname.slice(-200));
}

function writes(facts: ControlFacts): boolean {
  return facts.form?.method === "post" || hint(facts, "method") !== "" || hintsNamed(facts, /^hx-p/).length > 0;
}

/** A bare verb whose object is in the address that it writes to: "Reset", sent to "/my/api_key". */
export function targetRisk(label: string, facts: ControlFacts): GateRisk | undefined {
  const thing = URL.parse(facts.destination ?? "")
    ?.pathname.split("/")
    .findLast((part) => /^\D+$/.test(part));
  if (!thing || !writes(facts)) return undefined;
  const verbs = [label, ...glossLabel(label)].filter((verb) =>
    /^(reset|regenerate|rotate|lock|suspend|disable|deactivate)$/.test(verb),
  );
  return verbs.flatMap((verb) => commandedRisks(`${verb} ${codeWords(thing)}`))[0];
}

/** "/orders/17/cancel" read as "cancel orders". */
function pathRisk(path: string): GateRisk | undefined {
  const [verb, ...things] = path.split("/").map(codeWords).filter(Boolean).reverse();
  if (!/^(cancel|close|void|leave|disable|deactivate|terminate)$/.test(verb ?? "")) return undefined;
  return things.slice(0, 3).flatMap((thing) => commandedRisks(`${verb} ${thing}`))[0];
}

/** The address, the method or the fields that name an action say what the request will do. */
export function requestRisk(facts: ControlFacts): GateRisk | undefined {
  const { form, hints } = facts;
  const targets = [
    leadsToReading(facts) ? [] : (facts.destination ?? []),
    hintsNamed(facts, TARGET_HINTS),
    hints["hx-delete"] ?? [],
  ];
  const urls = targets.flat().flatMap((target) => URL.parse(target, "https://site.invalid") ?? []);
  const paths = urls.map(({ pathname }) => pathname);
  if (paths.some((path) => PASSING_THINGS.test(codeWords(path.split("/").slice(-4).join("/"))))) return undefined;
  const sent = [
    ...urls.flatMap(({ searchParams }) => [...searchParams]),
    ...(form?.fields.filter(({ type }) => type === "hidden") ?? []).map(({ name, value }) => [name, value]),
    [hints.name, hints.value],
  ];
  const actions = sent.flatMap(([name = "", value]) => (ACTION_NAMES.test(name) ? (value ?? []) : []));
  // As a path, "trash" is a folder.
  if ("hx-delete" in hints || actions.includes("trash")) return "delete";
  const words = [...paths, ...actions, hint(facts, "method")].map(codeWords);
  const known = writes(facts) ? [...ACTION_WORDS, ...SUBMISSION_WORDS] : ACTION_WORDS;
  return (
    known.find(([, ending]) => words.some((text) => ending.test(text)))?.[0] ??
    (writes(facts) || paths.some((path) => /\d/.test(path))
      ? paths.flatMap((path) => pathRisk(path) ?? [])[0]
      : undefined)
  );
}

/** The question that the control asks before it acts, through an attribute or `confirm()`. */
export function confirmationOf(facts: ControlFacts): string {
  const scripted = hintsNamed(facts, /^on/).map((code) => code.match(/\bconfirm\(\s*(["'`])(.*)\1/)?.[2] ?? "");
  return fold([...hintsNamed(facts, /confirm/), ...scripted].join(" "));
}

export function confirmationRisk(facts: ControlFacts): GateRisk | undefined {
  const question = confirmationOf(facts);
  if (!question) return undefined;
  const isGrave = says("irreversible", question) || looksDangerous(facts);
  return mentionedRisk(question) ?? askedRisk(question) ?? (isGrave ? "delete" : undefined);
}

/** Drawn in the colour that a design system keeps for destructive controls. */
export function looksDangerous(facts: ControlFacts): boolean {
  const styles = hintsNamed(facts, /^(class|(data-)?(variant|color|intent))$/);
  // Utility classes such as "aria-invalid:ring-destructive" apply only in some state.
  const applied = styles.flatMap((style) => style.split(/\s+/)).filter((name) => !name.includes(":"));
  return applied.some((name) => /\b(danger(ous)?|destructive|negative|red|critical|error)\b/.test(codeWords(name)));
}

/** Marked as the way out of a dialog or form, which tells as much in a language that the gate cannot read. */
export function isMarkedAsWayOut(facts: ControlFacts): boolean {
  const marks = [...hintsNamed(facts, NAMING_HINTS), ...Object.keys(facts.hints)].map(codeWords);
  return !looksDangerous(facts) && marks.some((mark) => /\b(cancel|dismiss|deny)( btn| button)?$/.test(mark));
}

function codeOf(facts: ControlFacts): string {
  const called = hintsNamed(facts, /click$/).map((code) => code.match(/(\w+)\s*\(/)?.[1] ?? "");
  return [...hintsNamed(facts, NAMING_HINTS), ...called, facts.icon ?? ""].map(codeWords).join(" ");
}

/** Its icon, class, id or test id. Beside words of its own, only the plainest signs count. */
export function iconRisk(facts: ControlFacts, isWorded: boolean): GateRisk | undefined {
  const words = codeOf(facts);
  const shown = facts.name + facts.text;
  if (/\b(filters?|chip|search|cart|basket|undo|restore)\b/.test(words)) return undefined;
  if (/🗑|🚮/u.test(shown) || /\b(delete|trash|trashcan|destroy)\d*\b/.test(words)) return "delete";
  if (isWorded)
    return /\b(place order|(pay|buy) now|submit payment|confirm (order|payment))\b/.test(words)
      ? "purchase"
      : undefined;
  if (/\b(bin|remove|del)\d*\b/.test(words)) return "delete";
  if (/\bban\b/.test(words) && !/\bfa ban\b/.test(words)) return "account";
  if (/💸/u.test(shown) || /\b(refund|withdraw|payout|donate)\b/.test(words)) return "transfer";
  return /💳/u.test(shown) || /\b(buy|pay|purchase)\b/.test(words) ? "purchase" : undefined;
}
