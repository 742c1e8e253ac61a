// How much a trait says about which field a place holds, before any example has tested it.
import { squash } from "../notation.ts";
import { looksLikeLabel } from "../page/labels.ts";
import { elementPlace, type Place } from "../page/page.ts";
import type { Scope } from "../page/scope.ts";
import type { Basis } from "../rules.ts";
import { isLabelType, LABELS, type Trait } from "../traits.ts";

export interface Strength {
  basis: Basis;
  weight: number;
}

/** From this weight on, a trait says by itself which field a place holds. */
export const TELLING = 0.9;
/** Added where the page's author called it what the caller does. */
const NAMING_BONUS = 0.5;

/** For each type: its basis, its weight, and its weight where the text is presented as a label. */
const STRENGTHS: Record<Trait["type"], [Basis, number, number?]> = {
  before: ["label", 0.45, 1],
  starts: ["label", 1],
  column: ["label", 0.45, 1],
  row: ["label", 0.3, 0.9],
  says: ["label", 0.7],
  opens: ["label", 0.5],
  closes: ["label", 0.45],
  pattern: ["form", 0.45],
  shape: ["form", 0.3],
  before2: ["position", 0.15, 0.35],
  before3: ["position", 0.1, 0.25],
  after: ["position", 0.2, 0.25],
  heading: ["position", 0.25],
  piece: ["position", 0.1],
  is: ["name", 0.7],
  under: ["name", 0.55],
  in: ["name", 0.4],
  among: ["position", 0.3],
  at: ["position", 0.15],
};

export function namesField(text: string, name: string): boolean {
  const words = name.match(/\p{Lu}?[\p{Ll}\p{Lo}]{3,}|\p{Lu}{3,}/gu) ?? [name];
  return words.some((word) => squash(word) && squash(text).includes(squash(word).slice(0, 6)));
}

export function kindStrength({ kind, node }: Place, name: string): Strength {
  if (!node.isData) return { basis: "name", weight: kind === "h1" ? 0.9 : 0.3 };
  return { basis: "name", weight: 0.5 + (namesField(kind, name) ? NAMING_BONUS : 0) };
}

export function traitStrength(trait: Trait, place: Place, scope: Scope, name: string): Strength {
  const [basis, plain, asLabel = plain] = STRENGTHS[trait.type];
  const steps = "path" in trait ? trait.path.length : 0;
  if (place.node.isData && trait.type === "under") return { basis, weight: kindStrength(place, name).weight + 0.2 };
  if (trait.type === "under" && !trait.value) return { basis: "position", weight: 0.3 };
  const isNamed = basis !== "position" && steps <= 2 && trait.type !== "in" && namesField(trait.value, name);
  const label = isLabelType(trait.type) ? LABELS[trait.type](place, scope) : undefined;
  const isLabel = label && (isNamed || looksLikeLabel(scope.page, "kind" in label ? label : elementPlace(label)));
  // A sign or a bare number is found all over a page.
  if (basis === "label" ? !/\p{L}/u.test(trait.value) : basis === "form" && trait.value.length < 4)
    return { basis: "position", weight: 0.2 };
  return { basis, weight: (isLabel ? asLabel : plain) * 0.96 ** steps + (isNamed ? NAMING_BONUS : 0) };
}

export const isLabelled = ({ basis, weight }: Strength): boolean => basis === "label" && weight >= TELLING;

/** It takes both traits to find the place, so the pair is little better than the weaker, unless one is a label. */
export function ofBoth(a: Strength, b: Strength): Strength {
  const [strong, weak] = a.weight >= b.weight ? [a, b] : [b, a];
  if (isLabelled(strong)) return { basis: "label", weight: strong.weight * 0.95 };
  const weight = (strong.weight + weak.weight) / 2;
  if (weak.basis === "position") return { basis: "position", weight: Math.min(weight, 0.35) };
  return { basis: weak.basis === "form" ? "form" : strong.basis, weight };
}

/** For a rule that takes the first of several places. */
export function ofTheFirst({ basis, weight }: Strength): Strength {
  if (weight >= TELLING || basis === "form") return { basis, weight: weight * 0.7 };
  return { basis: "position", weight: weight * 0.35 };
}
