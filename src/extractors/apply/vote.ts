// Many rules look for one field, each on its own evidence. A value is given only where they clearly agree.
import { readAs, shapeOf, squash, type Value } from "../notation.ts";
import type { Place } from "../page/page.ts";
import type { Scope } from "../page/scope.ts";
import { type Basis, type Hit, hitOf, type Rule, type ValueField } from "../rules.ts";

/** What a label or a telling class gives by itself, and a position does not. */
const ENOUGH_SUPPORT = 0.55;
/** Where the examples had little more than a position, this share of their support has to do. */
const ENOUGH_SHARE = 0.7;
const CLEAR_LEAD = 1.6;

interface Ballot extends Hit {
  rule: Rule;
  value: Value;
}

export interface Tally extends Ballot {
  support: number;
  /** A label, or a mark that names the field, vouches for it. */
  isVouched: boolean;
  /** Nothing but its position does, and that would be the same had an earlier sibling been left out. */
  isByPosition: boolean;
}

export type Verdict = { found: Tally; doubt?: string } | { found?: undefined; doubt: string; isAbsent?: true };

const keyOf = (value: Value): string => (typeof value === "string" ? squash(value) || value : JSON.stringify(value));

const isUncut = ({ cut }: Rule): boolean => cut.before === undefined;

const countsSiblings = ({ traits }: Rule): boolean => traits.some(({ type }) => type === "among");

const overlap = (a: Place, b: Place): boolean => a.attribute === b.attribute && a.start < b.end && b.start < a.end;

/** The best of each basis adds up at one place, and further places with the same value add half. */
function supportOf(ballots: Ballot[]): number {
  const places: { place: Place; best: Partial<Record<Basis, number>> }[] = [];
  for (const { place, rule } of ballots) {
    const known = places.find((other) => overlap(other.place, place) || other.place === place);
    const best = known?.best ?? {};
    if (!known) places.push({ place, best });
    best[rule.basis] = Math.max(best[rule.basis] ?? 0, rule.weight);
  }
  const sums = places.map(({ best }) => Object.values(best).reduce((sum, weight) => sum + weight, 0));
  const [first = 0, second = 0, third = 0] = sums.sort((a, b) => b - a);
  return first + second / 2 + third / 4;
}

/** A value that is written like the examples' is likelier to be the same kind of thing. */
function likeness(value: Value, { seen, shapesAfter }: ValueField): number {
  if (typeof value !== "string" || seen.length === 0) return 1;
  const lacks = (pattern: RegExp): boolean => seen.every((text) => pattern.test(text)) && !pattern.test(value);
  const isFarLonger = seen.every((text) => value.length > 4 * text.length + 40);
  if ([/\d/, /\p{L}/u, /@/, /[\p{L}\d]/u].some(lacks) || isFarLonger) return 0.5;
  const shapes = new Set(seen.map(shapeOf));
  if (shapes.has(shapeOf(value))) return /\d/.test(value) ? 1.2 : 1;
  if (shapesAfter.includes(shapeOf(value))) return 0.5;
  const isMostlyDigits = (text: string): boolean => text.replace(/\D/g, "").length > text.replace(/\P{L}/gu, "").length;
  return seen.every(isMostlyDigits) && !isMostlyDigits(value) ? 0.5 : 1;
}

/** The values that the rules find, the best supported first. */
export function tally(field: ValueField, scope: Scope): Tally[] {
  const { rules, choices, seen } = field;
  const ballots = rules.flatMap((rule): Ballot[] => {
    const hit = hitOf(rule, scope);
    const value = hit && readAs(hit.text, rule.notation, choices);
    return hit && value !== undefined ? [{ ...hit, rule, value }] : [];
  });
  // A delimiter may turn up inside a value, and then the cut falls short of what an uncut place shows.
  const uncut = ballots.filter(({ rule }) => isUncut(rule) && rule.weight >= 0.5);
  const isCutShort = ({ rule, text }: Ballot): boolean =>
    !isUncut(rule) && uncut.some((whole) => whole.text.startsWith(text + rule.cut.before));
  const counted = ballots.filter((ballot) => !isCutShort(ballot));
  const tallies = [...Map.groupBy(counted, ({ value }) => keyOf(value)).values()].map((group): Tally => {
    const best = group.find(({ place }) => !place.node.isData && !place.attribute) ?? (group[0] as Ballot);
    const isVouched = group.some(({ rule }) => rule.weight >= 1);
    const factor = likeness(best.value, field);
    const isByPosition = group.every(({ rule }) => rule.basis === "position" && !countsSiblings(rule));
    return {
      ...best,
      support: supportOf(group) * (isVouched ? Math.max(factor, 0.6) : factor),
      isVouched,
      isByPosition,
    };
  });
  // Examples that all had one value cannot tell the field from fixed text, such as a menu, that says the same.
  const [constant] = new Set(seen).size === 1 && tallies.length > 1 ? seen : [];
  for (const each of tallies) if (String(each.value) === constant && !each.isVouched) each.support /= 2;
  return tallies.sort((a, b) => b.support - a.support);
}

const quoted = ({ value }: Tally): string =>
  JSON.stringify(typeof value === "string" ? value.slice(0, 80).toWellFormed() : value);

export function decide(field: ValueField, scope: Scope): Verdict {
  if (field.rules.length === 0) return { doubt: "No rule was learned for this field. Add an example that has it." };
  const [best, ...others] = tally(field, scope);
  if (!best) return { doubt: "The field's rule finds nothing on this page.", isAbsent: true };
  if (best.support < Math.min(ENOUGH_SUPPORT, ENOUGH_SHARE * field.support)) {
    const doubt = `The page has ${quoted(best)} about where the field was, but too little says that it is this field.`;
    return { doubt, isAbsent: true };
  }
  const close = others.filter(({ support }) => support * CLEAR_LEAD > best.support);
  const rival = close.find(({ place }) => !overlap(place, best.place));
  if (rival) return { doubt: `The field's rules disagree: ${quoted(best)} or ${quoted(rival)}.` };
  // The examples' value filled its element, and here that holds several. The first is the most like them.
  const part = others.find(
    ({ place, rule, support }) =>
      overlap(place, best.place) &&
      place.node.index > best.place.node.index &&
      isUncut(rule) &&
      support * 3 > best.support,
  );
  if (part) return { found: part, doubt: `The page has more here: ${quoted(best)}.` };
  const longer = close.find(({ text }) => text.length >= best.text.length);
  if (longer) return { found: best, doubt: `The value may instead be ${quoted(longer)}.` };
  if (best.isByPosition && field.rules.some(countsSiblings))
    return { found: best, doubt: "The value was found by its position alone, and the layout there has changed." };
  return { found: best, doubt: best.rule.isDoubted && "The rule for this value does not fit every example." };
}
