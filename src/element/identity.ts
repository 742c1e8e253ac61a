// What an element is: its role, its name, and the words that say which thing it acts on.
import type { Surroundings } from "../protocol/tree.ts";
import { steady } from "../text/ticking.ts";
import { digest, fold } from "../text/words.ts";

/** An element as one reading of the page shows it. */
export interface Sighting extends Surroundings {
  role: string;
  name: string;
  /** What its markup calls it, such as "id=save". These break ties and back up a rename, and prove nothing alone. */
  keys?: string[];
}

/** How closely a later sighting must agree. It rises with how much the element's look-alikes resembled it. */
export const STRICTNESS = { textMayComeAndGo: 0, textMayTick: 1, sameText: 2, sameTextAndKeys: 3 } as const;

/** What is remembered of an element. Its texts are digests, so it holds nothing of the page. */
export interface Identity extends Sighting {
  keys: string[];
  /** Of the whole subject, without what ticks. */
  wholeSubject: string;
  /** Of the name, subject and outline to the letter. */
  exact: string;
  strictness: number;
  /** Among look-alikes that nothing tells apart. */
  position?: { index: number; count: number };
}

export const markOf = (text: string): string => digest(steady(text));

const marked = new WeakMap<Sighting, Identity>();

/** The sighting's identity, taking no account of its look-alikes. */
export function marksOf(sighting: Sighting): Identity {
  const known = marked.get(sighting);
  if (known) return known;
  const { role, name, isItem, inDialog, leadsTo, keys = [] } = sighting;
  const subject = sighting.subject.map(markOf);
  const identity: Identity = {
    role,
    name: markOf(name),
    subject,
    outline: sighting.outline.map(markOf),
    values: sighting.values.map((value) => digest(fold(value))),
    isItem,
    inDialog,
    leadsTo: leadsTo && digest(leadsTo),
    keys: keys.map(digest),
    wholeSubject: digest(subject.join()),
    exact: digest(JSON.stringify([name, sighting.subject, sighting.outline]).toLowerCase()),
    strictness: STRICTNESS.textMayComeAndGo,
  };
  marked.set(sighting, identity);
  return identity;
}

/** Ever finer ways of sorting sightings. Those in one group can be told apart only by the next. */
const SORTINGS = {
  name: ({ role, name }: Identity): string => `${role} ${name}`,
  firstWords: ({ subject, inDialog }: Identity): string => `${subject[0]} ${inDialog}`,
  steadyText: ({ wholeSubject, outline }: Identity): string => `${wholeSubject} ${outline}`,
  values: ({ values }: Identity): string => values.join(),
  exactText: ({ exact }: Identity): string => exact,
  keys: ({ keys }: Identity): string => keys.join(),
};
type Sorting = keyof typeof SORTINGS;

const sorted = new WeakMap<readonly Sighting[], Partial<Record<Sorting, Map<string, readonly Sighting[]>>>>();

/** Those of the pool that agree in these ways. Each pool is sorted once, as it may hold 20,000 like buttons. */
export function alikeIn<Seen extends Sighting>(
  pool: readonly Seen[],
  identity: Identity,
  ...sortings: Sorting[]
): readonly Seen[] {
  return sortings.reduce((left, sorting) => {
    const groups = sorted.get(left) ?? {};
    sorted.set(left, groups);
    groups[sorting] ??= Map.groupBy(left, (sighting) => SORTINGS[sorting](marksOf(sighting)));
    return (groups[sorting].get(SORTINGS[sorting](identity)) ?? []) as readonly Seen[];
  }, pool);
}

/** Links to one place are interchangeable. */
export function leadToOnePlace(pool: readonly Sighting[]): boolean {
  return pool.every(({ leadsTo }) => leadsTo !== undefined && leadsTo === pool[0]?.leadsTo);
}

/** `page` is the reading that the sighting is part of. */
export function identityOf(sighting: Sighting, page: readonly Sighting[]): Identity {
  const identity = marksOf(sighting);
  const similar = alikeIn(page, identity, "name", "firstWords");
  if (similar.length < 2 || leadToOnePlace(similar)) return identity;
  const twins = alikeIn(similar, identity, "steadyText", "values");
  if (twins.length < 2) return { ...identity, strictness: STRICTNESS.textMayTick };
  const identical = alikeIn(twins, identity, "exactText");
  if (identical.length < 2) return { ...identity, strictness: STRICTNESS.sameText };
  const sameKeys = alikeIn(identical, identity, "keys");
  const needsPosition = sameKeys.length > 1 && !leadToOnePlace(sameKeys);
  const position = needsPosition ? { index: sameKeys.indexOf(sighting), count: sameKeys.length } : undefined;
  return { ...identity, strictness: STRICTNESS.sameTextAndKeys, position };
}
