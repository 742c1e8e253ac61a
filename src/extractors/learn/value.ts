// Proposes rules from where each example's value stands, and keeps those that the other examples bear out.
import { tally } from "../apply/vote.ts";
import { cutStrength } from "../cuts.ts";
import {
  collapse,
  decimalMarkOf,
  meaningKey,
  type Notation,
  readAs,
  readingsIn,
  type Scalar,
  shapeOf,
  squash,
  type Value,
} from "../notation.ts";
import { labelKey, looksLikeLabel, runNear } from "../page/labels.ts";
import type { Place } from "../page/page.ts";
import type { Scope } from "../page/scope.ts";
import { type Hit, hitOf, type Rule, type ValueField } from "../rules.ts";
import { type Trait, traitKey, traitsOf } from "../traits.ts";
import { choiceOccurrences, cutsOf, type Occurrence, occurrencesOf } from "./occurrences.ts";
import {
  isLabelled,
  kindStrength,
  namesField,
  ofBoth,
  ofTheFirst,
  type Strength,
  TELLING,
  traitStrength,
} from "./strength.ts";

export interface Sample<Given> {
  scope: Scope;
  /** Null where the example has none. */
  value: Given | null;
}

export interface WantedValue {
  name: string;
  choices?: Scalar[];
}

type Rated = Strength & { trait: Trait };

interface Tested {
  rule: Rule;
  /** For each sample, where the rule found the right value. */
  places: (Place | undefined)[];
  /** It gives the very characters of every value that it finds. */
  isExact: boolean;
  isLabel: boolean;
}

const PROPOSING_SAMPLES = 6;
const MOST_OCCURRENCES = 24;
/** Of one rule on one example. Bounds the time that a field takes. */
const MOST_TESTS = 60_000;
const MOST_PAIRED = 14;
const MOST_RULES = 60;
const RULES_OF_A_SORT = 4;
/** Where the examples have a label, a place without it is probably the next field, moved up. */
const WITHOUT_ITS_LABEL = 0.4;

const isSame = (a: Value | undefined, b: Value, tidy: (text: string) => string): boolean =>
  typeof a === "string" && typeof b === "string" ? tidy(a) === tidy(b) : JSON.stringify(a) === JSON.stringify(b);

/** Settles what the examples show of a notation: the decimal mark, the order of a date, what each text means. */
function fit(notation: Notation, pairs: [Hit, Value][], language: string): Notation {
  const { as } = notation;
  if (as === "choice")
    return { as, meanings: [...new Map(pairs.map(([{ text }, value]) => [meaningKey(text), value as Scalar]))] };
  if (as !== "number" && as !== "digits" && as !== "date") return notation;
  const shown = pairs.flatMap(([{ text }, value]) => {
    const [reading, ...others] = readingsIn(text, as).filter((each) => each.value === value);
    return others.length === 0 ? (reading?.dialect ?? []) : [];
  });
  const isForCrawlers = pairs[0]?.[0].place.node.isData;
  return { as, dialect: shown[0] ?? (as === "date" ? undefined : decimalMarkOf(isForCrawlers ? "en" : language)) };
}

/** Paths by position are many and weak, and are needed only to tell an element's runs apart. */
function pairsOf(rated: readonly Rated[]): [Rated, Rated][] {
  const {
    names = [],
    paths = [],
    words = [],
  } = Object.groupBy(rated, ({ basis, trait }) => (basis === "name" ? "names" : "path" in trait ? "paths" : "words"));
  const paired = [...words, ...names.slice(0, MOST_PAIRED)];
  return paired.flatMap((a, at) =>
    [...paired.slice(at + 1), ...(a.trait.type === "piece" ? paths : [])]
      .filter(({ trait }) => trait.type !== a.trait.type)
      .map((b): [Rated, Rated] => [a, b]),
  );
}

class Proposals {
  readonly kept: Tested[] = [];
  readonly #samples: readonly Sample<Value>[];
  readonly #wanted: WantedValue;
  readonly #givenCount: number;
  readonly #mostTried: number;
  /** Whether each rule that was tried is right on every example. */
  readonly #tried = new Map<string, boolean>();

  constructor(samples: readonly Sample<Value>[], wanted: WantedValue) {
    this.#samples = samples;
    this.#wanted = wanted;
    this.#mostTried = MOST_TESTS / samples.length;
    this.#givenCount = samples.filter(({ value }) => value !== null).length;
  }

  #test(proposed: Rule): boolean {
    const key = `${proposed.kind} ${proposed.traits.map(traitKey)} ${proposed.takesFirst} ${JSON.stringify([proposed.cut, proposed.notation])}`;
    const known = this.#tried.get(key);
    if (known !== undefined) return known;
    const hits = this.#samples.map(({ scope }) => hitOf(proposed, scope));
    const pairs = this.#samples.flatMap(({ value }, at): [Hit, Value][] =>
      hits[at] && value !== null ? [[hits[at], value]] : [],
    );
    const notation = fit(proposed.notation, pairs, this.#samples[0]?.scope.page.outline.language ?? "");
    let [right, wrong, isExact] = [0, 0, true];
    const places = this.#samples.map(({ value }, at) => {
      const read = hits[at] && readAs(hits[at].text, notation, this.#wanted.choices);
      if (read === undefined) return undefined;
      if (value === null || !isSame(read, value, (text) => squash(text) || text)) return void wrong++;
      right++;
      isExact &&= isSame(read, value, collapse);
      return hits[at]?.place;
    });
    // Words that stay while the value changes are a label, however they are presented.
    const isProven =
      proposed.basis === "label" && right === this.#givenCount && new Set(pairs.map(([{ text }]) => text)).size > 1;
    const strength = isProven ? Math.max(proposed.weight, Math.min(TELLING, proposed.weight * 1.6)) : proposed.weight;
    const weight = strength * (right / this.#givenCount) ** 2 * (wrong > 0 ? 0.5 : 1);
    if (right > wrong)
      this.kept.push({
        rule: { ...proposed, notation, weight, ...(wrong > 0 && { isDoubted: true }) },
        places,
        isExact,
        isLabel: isLabelled(proposed),
      });
    const isRight = right === this.#givenCount && wrong === 0;
    this.#tried.set(key, isRight);
    return isRight;
  }

  /** Each trait alone, then the pairs of those that did not do alone. */
  propose(occurrence: Occurrence, scope: Scope): void {
    const { place, span, notation } = occurrence;
    const { name } = this.#wanted;
    if (this.#tried.size > this.#mostTried) return;
    const isOutsideValue = ({ type }: Trait): boolean =>
      type === "closes"
        ? span.end < place.end - place.start
        : (type !== "opens" && type !== "starts") || span.start > 0;
    const rated = traitsOf(place, scope)
      .filter(isOutsideValue)
      .map((trait) => ({ trait, ...traitStrength(trait, place, scope, name) }))
      .sort((a, b) => b.weight - a.weight);
    for (const cut of cutsOf(occurrence, scope.page)) {
      const test = (traits: Trait[], { basis, weight }: Strength, takesFirst?: true): boolean =>
        this.#test({ kind: place.kind, traits, takesFirst, cut, notation, basis, weight: weight * cutStrength(cut) });
      const testOrFirst = (traits: Trait[], strength: Strength): boolean => {
        if (test(traits, strength)) return true;
        if (traits.length < 2 || strength.basis !== "position") test(traits, ofTheFirst(strength), true);
        return false;
      };
      testOrFirst([], kindStrength(place, name));
      const tooWide = rated.filter((each) => !testOrFirst([each.trait], each));
      for (const [a, b] of pairsOf(tooWide)) testOrFirst([a.trait, b.trait], ofBoth(a, b));
    }
  }
}

function candidatesIn(
  { scope, value }: Sample<Value>,
  samples: readonly Sample<Value>[],
  { name, choices }: WantedValue,
): Occurrence[] {
  if (value === null) return [];
  if (Array.isArray(value) || (typeof value !== "boolean" && !choices)) return occurrencesOf(value, scope);
  const { page } = scope;
  // With one value alone, any fixed text would seem to mean it.
  const varies = samples.some((other) => other.value !== null && other.value !== value);
  return choiceOccurrences(value, scope, (run) => {
    const text = page.textOf(run);
    if (!varies && !(typeof value === "boolean" && (/^(yes|no)$/i.test(text) || squash(text).startsWith(squash(name)))))
      return false;
    const context = [
      text,
      labelKey(page, runNear(page, run, 1)),
      run.node.tag,
      ...run.node.marks,
      ...(run.node.parent?.marks ?? []),
    ];
    return (varies || !looksLikeLabel(page, run)) && namesField(context.join(" "), name);
  });
}

function sharePlaces(a: Tested, b: Tested): boolean {
  return a.places.every((place, at) => {
    const other = b.places[at];
    return (
      !place ||
      (other !== undefined &&
        place.attribute === other.attribute &&
        place.start <= other.end &&
        other.start <= place.end)
    );
  });
}

/** The best rules, with some of every sort, and weaker ones only for examples that the better do not reach. */
function select(tested: Tested[], samples: readonly Sample<Value>[]): Rule[] {
  const unreached = new Set([...samples.keys()].filter((at) => samples[at]?.value !== null));
  const isWhole = ({ places }: Tested): boolean => samples.every(({ value }, at) => value === null || places[at]);
  const ranks = [
    (each: Tested) => each.isExact && !each.rule.isDoubted && isWhole(each),
    (each: Tested) => !each.rule.isDoubted && isWhole(each),
    (each: Tested) => !each.rule.isDoubted,
    () => true,
  ];
  const chosen: Tested[] = [];
  for (const hasRank of ranks) {
    const needed = tested.filter(
      (each) => hasRank(each) && each.places.some((place, at) => place && unreached.has(at)),
    );
    chosen.push(...needed);
    for (const at of unreached) if (needed.some(({ places }) => places[at])) unreached.delete(at);
  }
  // A label that some examples spell differently is still the best evidence for the others.
  const variants = tested.filter((each) => each.isLabel && each.isExact && !each.rule.isDoubted && !isWhole(each));
  chosen.push(...variants.filter((each) => !chosen.includes(each) && chosen.some((other) => sharePlaces(each, other))));

  const labelled = chosen.filter(({ rule }) => isLabelled(rule));
  for (const each of chosen) {
    const isOutranked = each.rule.basis !== "label" && each.rule.weight < TELLING;
    if (isOutranked && labelled.some((other) => sharePlaces(each, other))) each.rule.weight *= WITHOUT_ITS_LABEL;
  }
  const sorts = Map.groupBy(
    chosen.sort((a, b) => b.rule.weight - a.rule.weight),
    ({ rule, places }) => `${rule.basis} ${rule.kind} ${places.map((place) => place?.start)}`,
  );
  return [...sorts.values()]
    .flatMap((sort) =>
      sort.slice(0, RULES_OF_A_SORT).map(({ rule }) => ({ ...rule, weight: Number(rule.weight.toFixed(3)) })),
    )
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_RULES);
}

export function learnValue(samples: readonly Sample<Value>[], wanted: WantedValue): ValueField {
  const given = samples.filter(({ value }) => value !== null);
  const proposals = new Proposals(samples, wanted);
  let proposing = 0;
  for (const sample of given) {
    const at = samples.indexOf(sample);
    const isReached = proposals.kept.some(({ places, rule }) => places[at] && !rule.isDoubted);
    if (proposing >= (isReached ? PROPOSING_SAMPLES / 2 : PROPOSING_SAMPLES * 2)) continue;
    proposing++;
    for (const occurrence of candidatesIn(sample, samples, wanted).slice(0, MOST_OCCURRENCES))
      proposals.propose(occurrence, sample.scope);
  }
  const field: ValueField = {
    type: "value",
    rules: select(proposals.kept, samples),
    choices: wanted.choices,
    seen: [...new Set(given.map(({ value }) => String(value).slice(0, 2000)))].slice(0, 12),
    shapesAfter: [],
    support: 0,
    isOptional: given.length < samples.length,
  };
  const found = given.flatMap(({ scope }) => {
    const [best] = tally(field, scope);
    const next = best && !best.place.node.isData ? runNear(scope.page, best.place, -1) : undefined;
    return best ? [{ support: best.support, after: next ? shapeOf(scope.page.textOf(next)) : "" }] : [];
  });
  return {
    ...field,
    shapesAfter: [...new Set(found.map(({ after }) => after))]
      .filter((shape) => /9/.test(shape) && shape.length < 40)
      .slice(0, 12),
    support: found.length > 0 ? Math.min(...found.map(({ support }) => support)) : 0,
  };
}
