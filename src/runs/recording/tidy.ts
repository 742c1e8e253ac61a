// Drops from a journal what was no part of the job: failures, corrections, detours and mere looking.
import { targetsOf } from "../../actions/step.ts";
import type { ChosenElement, JournalEntry } from "../../protocol/journal.ts";

const LOOKS = ["hover", "scroll"];
const SETS_FIELD = ["type", "select", "check"];

export const elementsOf = ({ step }: JournalEntry): (ChosenElement | null)[] => targetsOf<ChosenElement>(step);

export function isSameElement(one: JournalEntry, other: JournalEntry): boolean {
  const marks = ({ step: { target } }: JournalEntry): string =>
    JSON.stringify([
      target?.role,
      target?.name,
      target?.keys,
      target?.isItem && target.cells[0],
      target?.rivals.map(({ before }) => before),
    ]);
  return Boolean(one.step.target) && marks(one) === marks(other);
}

/** The later entry's result, as part of the earlier one. */
function joined(earlier: JournalEntry, later: JournalEntry, step: JournalEntry["step"]): JournalEntry {
  const credentialIds = [...earlier.credentialIds, ...later.credentialIds];
  return {
    ...later,
    seq: earlier.seq,
    url: earlier.url,
    step,
    credentialIds,
    hasWritten: earlier.hasWritten || later.hasWritten,
  };
}

const ANSWERS_BANNER =
  /^(i )?(accept|agree|allow|reject|decline|refuse|deny|got it|ok\b|(use )?only|necessary|essential)/i;

/** A browser that has answered a cookie banner before is not shown it. */
export function answersBanner({ step: { type, target, isConsent }, risks }: JournalEntry): boolean {
  if (type !== "click" || !target || target.isItem || risks.length > 0) return false;
  return (
    isConsent === true || (ANSWERS_BANNER.test(target.name) && /cookie/i.test([target.name, ...target.cells].join()))
  );
}

/** Tiller's own moves against a banner count as far as they pressed a button. */
function withoutBannerMoves(entries: JournalEntry[]): JournalEntry[] {
  return entries.flatMap((entry) => {
    const { type, target } = entry.step;
    if (type !== "answer_banner") return entry;
    return target ? { ...entry, step: { type: "click", target, isConsent: true } } : [];
  });
}

/** A point on a control is that control, and a click on a checkbox means the state that it led to. */
function plainly(entry: JournalEntry): JournalEntry {
  const { x: _x, y: _y, ...rest } = entry.step;
  const step = rest.type === "click_at" && rest.target ? { ...rest, type: "click" } : entry.step;
  const { type, target, ...options } = step;
  const isToggle = type === "click" && target?.checked !== undefined && Object.keys(options).length === 0;
  if (!isToggle || !/^(checkbox|switch)$/.test(target.role)) return { ...entry, step };
  return { ...entry, step: { type: "check", target, checked: !target.checked } };
}

/** Typing by hand comes a key or a few at a time, into a field that a click, a Tab or the page has focused. */
function joinTyping(entries: JournalEntry[]): JournalEntry[] {
  const result: JournalEntry[] = [];
  for (const entry of entries) {
    const last = result.at(-1);
    const { type, key, text, target, isPasswordLeftOut } = entry.step;
    const isLetter = type === "press" && !target && (isPasswordLeftOut || [...String(key)].length === 1);
    const added = type === "insert_text" ? String(text) : isLetter ? String(key) : undefined;
    const isTyping = last && (last.step.type === "insert_text" || (last.step.type === "type" && !last.step.submit));
    const isBlankField = last?.step.type === "click" && last.step.target?.field?.isBlank;
    const typed = String(last?.step.text ?? "");
    const erases =
      type === "press" &&
      !target &&
      key === "Backspace" &&
      (typed !== "" || last?.step.isPasswordLeftOut) &&
      !typed.endsWith("}}");
    if (isTyping && (added !== undefined || erases) && !entry.step.literal_ranges) {
      const now = added === undefined ? [...typed].slice(0, -1).join("") : typed + added;
      result.splice(-1, 1, joined(last, entry, { ...last.step, text: now }));
    } else if (last && isBlankField && added !== undefined && (type !== "press" || isLetter)) {
      const { key: _, ...typing } = entry.step;
      result.splice(-1, 1, joined(last, entry, { ...typing, type: "type", target: last.step.target, text: added }));
    } else if (entry.typedField && added !== undefined) {
      const { key: _, ...typing } = entry.step;
      const { replaced } = entry.typedField;
      const way = replaced?.name ? { type: "type", target: replaced } : { type: "insert_text" };
      result.push({ ...entry, step: { ...typing, ...way, text: added } });
    } else result.push(entry);
  }
  return result;
}

/** What a turned-down `type` or `fill` put in still stands, so only its submitting goes. */
function withoutFailures(entries: JournalEntry[]): JournalEntry[] {
  return entries.flatMap((entry, index) => {
    const next = entries[index + 1];
    if (entry.fate === "idle" && next && next.step.type === entry.step.type && isSameElement(entry, next)) return [];
    if (entry.fate === "broken") return [];
    if (entry.fate !== "rejected") return entry;
    const { submit, ...step } = entry.step;
    return submit ? { ...entry, step, fate: undefined, risks: [], aftermath: undefined } : [];
  });
}

/** A field that was set again, with only other fields in between, was a slip the first time. */
function withoutCorrections(entries: JournalEntry[]): JournalEntry[] {
  const onlySets = ({ step }: JournalEntry): boolean => SETS_FIELD.includes(step.type) && !step.submit;
  return entries.filter((entry, index) => {
    if (!onlySets(entry) || entry.hasWritten) return true;
    const later = entries.slice(index + 1);
    const again = later.findIndex((other) => other.step.type === entry.step.type && isSameElement(entry, other));
    // A list that takes several choices adds to them.
    return (
      again < 0 ||
      !later.slice(0, again).every(onlySets) ||
      (entry.step.type === "select" && !later[again]?.step.target?.isSingleChoice)
    );
  });
}

function withoutDetours(entries: JournalEntry[]): JournalEntry[] {
  const result: JournalEntry[] = [];
  for (const entry of entries) {
    const last = result.at(-1);
    const onlyTravelled =
      last &&
      !last.hasWritten &&
      !last.aftermath?.hasDownload &&
      last.risks.length === 0 &&
      last.aftermath?.url !== last.url;
    const isLink = last?.step.type === "navigate" || (last?.step.type === "click" && last.step.target?.role === "link");
    if (entry.step.type === "back" && onlyTravelled && isLink && entry.aftermath?.url === last.url) result.pop();
    else result.push(entry);
  }
  return result;
}

/** A hover or a scroll stays only if a later step worked what it brought up. Scrolls in a row go together. */
function withoutLooking(entries: JournalEntry[]): JournalEntry[] {
  const needed = new Set<number | undefined>();
  const kept: JournalEntry[] = [];
  for (const entry of entries.toReversed()) {
    const leadsOn = entry.step.type === "scroll" && kept.at(-1)?.step.type === "scroll";
    if (LOOKS.includes(entry.step.type) && !needed.has(entry.seq) && !leadsOn) continue;
    for (const element of elementsOf(entry)) needed.add(element?.revealedBy);
    kept.push(entry);
  }
  return kept.reverse();
}

export function tidyJournal(entries: JournalEntry[]): JournalEntry[] {
  const worked = withoutLooking(withoutBannerMoves(entries).map(plainly));
  return withoutCorrections(withoutDetours(withoutFailures(joinTyping(worked))));
}
