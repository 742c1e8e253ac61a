// The one matcher: which element of a reading, if any, is the remembered one. When unsure, it names none.
import { shareWord } from "../text/words.ts";
import { alikeIn, type Identity, leadToOnePlace, marksOf, type Sighting, STRICTNESS } from "./identity.ts";
import { keepsMeaning, relatedRoles } from "./renames.ts";

export type Match<Seen> =
  | { verdict: "same" | "renamed"; element: Seen }
  /** `nearest` holds the rivals, or else what comes closest. */
  | { verdict: "ambiguous" | "gone"; nearest: readonly Seen[] };

export interface Clues<Seen> {
  /** Without it no rename is recognised, since an identity holds only a digest of its name. */
  oldName?: string;
  /** What the remembered DOM node shows now. No other element will do. */
  sameNode?: Seen;
}

const LIKENESS = { different: 0, textCameOrWent: 1, ticked: 2, identical: 3 } as const;

const without = (texts: readonly string[], ...others: (readonly string[])[]): string[] =>
  texts.filter((text) => !others.some((other) => other.includes(text)));

/** Text may come, such as an error, and some may go. Text that takes the place of other text is another subject. */
function keeps(part: "subject" | "outline", known: Identity, now: Identity): boolean {
  const lost = without(known[part], now.subject, now.outline);
  if (lost.length === 0) return true;
  if (without(now[part], known.subject, known.outline).length > 0 || lost[0] === known[part][0]) return false;
  return lost.length * 2 <= known[part].length || known.isItem !== now.isItem;
}

export const keepsOutline = (known: Identity, now: Sighting): boolean => keeps("outline", known, marksOf(now));

function keepsValues(known: Identity, now: Identity, isSameNode: boolean): boolean {
  const lost = without(known.values, now.values).length;
  if (known.isItem && now.isItem && !isSameNode) return lost === 0;
  // One field of a form may be filled in by the page. When most are, the form shows another record.
  return without(now.values, known.values).length === 0 || lost <= (known.isItem ? 0 : known.values.length / 2);
}

/** Whether the control has come to stand nearer to other words, as the button of a recommended product does. */
function hasNewSubject(known: Identity, now: Identity): boolean {
  const [first = ""] = now.subject;
  if (known.isItem && now.isItem) return first !== known.subject[0];
  if (now.isItem) return !known.subject.includes(first);
  return known.subject.length > 0 && without(now.subject, known.subject).length === now.subject.length;
}

/** Leaves the role and the name aside. */
function likeness(known: Identity, now: Identity, isSameNode: boolean): number {
  const { strictness } = known;
  if (known.inDialog !== now.inDialog || !keepsValues(known, now, isSameNode)) return LIKENESS.different;
  if (strictness === STRICTNESS.sameTextAndKeys && known.keys.join() !== now.keys.join()) return LIKENESS.different;
  if (known.exact === now.exact) return LIKENESS.identical;
  if (strictness >= STRICTNESS.sameText) return LIKENESS.different;
  const isSameLink = known.leadsTo !== undefined && known.leadsTo === now.leadsTo;
  if (isSameLink && !known.isItem) return LIKENESS.ticked;
  if (!isSameLink && !keeps("outline", known, now)) return LIKENESS.different;
  if (known.wholeSubject === now.wholeSubject) {
    const isUnderMore = without(now.outline, known.outline).length > 0;
    return isUnderMore ? LIKENESS.textCameOrWent : LIKENESS.ticked;
  }
  // In a list, a row that says more or less may well be another row.
  const mayDiffer = strictness === STRICTNESS.textMayComeAndGo && (isSameNode || !(known.isItem && now.isItem));
  const isKept = mayDiffer && keeps("subject", known, now) && !hasNewSubject(known, now);
  return isKept ? LIKENESS.textCameOrWent : LIKENESS.different;
}

function mostAlike<Seen extends Sighting>(known: Identity, pool: readonly Seen[], sameNode?: Seen): readonly Seen[] {
  const scores = pool.map((seen) => likeness(known, marksOf(seen), seen === sameNode));
  const best = scores.reduce((a, b) => Math.max(a, b), LIKENESS.textCameOrWent);
  return pool.filter((_, index) => scores[index] === best);
}

const sharedKeys = (known: Identity, seen: Sighting): number =>
  marksOf(seen).keys.filter((key) => known.keys.includes(key)).length;

function chooseAmong<Seen extends Sighting>(known: Identity, best: readonly Seen[]): Seen | undefined {
  if (known.position) return best.length === known.position.count ? best[known.position.index] : undefined;
  if (best.length === 1 || leadToOnePlace(best)) return best[0];
  // Look-alikes have appeared since.
  const [keeper, rival] = best.filter((seen) => known.keys.length > 0 && sharedKeys(known, seen) === known.keys.length);
  return rival ? undefined : keeper;
}

/** The same name under a related role, or else a name with the same meaning on an element that has kept a key. */
function changedForms<Seen extends Sighting>(known: Identity, page: readonly Seen[], oldName?: string): Seen[] {
  const roles = relatedRoles(known.role);
  const related = page.filter(({ role }) => roles.includes(role));
  const sameName = related.filter((seen) => marksOf(seen).name === known.name);
  if (sameName.length > 0 || oldName === undefined) return sameName;
  return related.filter((seen) => {
    const kept = seen.keys?.filter((_, index) => known.keys.includes(marksOf(seen).keys[index] ?? "")) ?? [];
    return keepsMeaning(oldName, seen, kept);
  });
}

export function match<Seen extends Sighting>(
  known: Identity,
  page: readonly Seen[],
  { oldName, sameNode }: Clues<Seen> = {},
): Match<Seen> {
  const lookAlikes = alikeIn(page, known, "name");
  const unchanged = alikeIn(lookAlikes, known, "firstWords", "steadyText", "values");
  const best = mostAlike(known, unchanged.length > 0 ? unchanged : lookAlikes, sameNode);
  if (sameNode)
    return best.includes(sameNode) ? { verdict: "same", element: sameNode } : { verdict: "gone", nearest: best };
  const rivals = best.length > 0 ? best : mostAlike(known, changedForms(known, page, oldName));
  const element = chooseAmong(known, rivals);
  if (element) return { verdict: best.length > 0 ? "same" : "renamed", element };
  if (rivals.length > 0) return { verdict: "ambiguous", nearest: rivals };
  const isNear = (seen: Seen): boolean =>
    seen.role === known.role && (sharedKeys(known, seen) > 1 || shareWord(seen.name, oldName ?? ""));
  return { verdict: "gone", nearest: lookAlikes.length > 0 ? lookAlikes : page.filter(isNear) };
}
