// What can be said of a place, by which a rule finds it again on another page.
import { patternOf, shapeOf } from "./notation.ts";
import { columnHeader, headingAbove, labelKey, rowHeader, runNear, toLabelKey } from "./page/labels.ts";
import { lineage, type PageNode, type Place } from "./page/page.ts";
import type { Scope } from "./page/scope.ts";

const FARTHEST_ANCESTOR = 9;
const WORD = String.raw`\p{L}+|\p{Sc}|%`;
const OPENING = new RegExp(`^(?:${WORD})`, "u");
const CLOSING = new RegExp(`(?:${WORD})$`, "u");

/** The run, row header or column header that a trait of these types names. */
export const LABELS = {
  before: (place, scope) => nearby(place, scope, 1),
  before2: (place, scope) => nearby(place, scope, 2),
  before3: (place, scope) => nearby(place, scope, 3),
  after: (place, scope) => nearby(place, scope, -1),
  heading: (place, { page, head }) => (head ? undefined : headingAbove(page, place)),
  row: ({ node }, { head }) => (head?.tag === "tr" ? undefined : rowHeader(node)),
  column: ({ node }, { page }) => columnHeader(page, node),
} satisfies Record<string, (place: Place, scope: Scope) => Place | PageNode | undefined>;

const isShortWithDigits = (text: string): boolean => text.length <= 80 && /\d/.test(text);

/** Words of the place's own text. */
const OWN_WORDS = {
  /** As in "Phone: 123". */
  starts: (text) => toLabelKey(/^([^:：\n]{1,40})[:：]/.exec(text.slice(0, 42))?.[1] ?? ""),
  opens: (text) => OPENING.exec(text.slice(0, 30))?.[0].toLowerCase(),
  closes: (text) => CLOSING.exec(text.slice(-30))?.[0].toLowerCase(),
  pattern: (text) => (isShortWithDigits(text) ? patternOf(text) : undefined),
  shape: (text) => (isShortWithDigits(text) ? shapeOf(text) : undefined),
} satisfies Record<string, (text: string) => string | undefined>;

/** How each type of path names a step. */
const STEPS = {
  under: ({ tag }) => tag,
  at: ({ tag, nth }) => `${tag} ${nth}`,
  /** Holds only while nothing has been added to the siblings or left out. */
  among: ({ tag, position, parent }) => `${tag} ${position}/${parent?.children.length}`,
} satisfies Record<string, (node: PageNode) => string>;

type LabelType = keyof typeof LABELS;
type PathType = keyof typeof STEPS;
type TextType = LabelType | keyof typeof OWN_WORDS | "piece" | "says";

export type Trait =
  | { type: TextType; value: string }
  /** A mark of its own element, or of any around it. */
  | { type: "is" | "in"; value: string }
  /** The steps up to an element with the mark, or to the top of the scope if that is empty. */
  | { type: PathType; value: string; path: string[] };

const TEXT_TYPES = [...Object.keys(LABELS), ...Object.keys(OWN_WORDS), "piece", "says"] as TextType[];

export const isLabelType = (type: string): type is LabelType => type in LABELS;

function nearby(place: Place, scope: Scope, distance: number): Place | undefined {
  const run = runNear(scope.page, place, distance);
  return run && scope.contains(run) ? run : undefined;
}

function textTrait(type: TextType, place: Place, scope: Scope): string | undefined {
  const { page } = scope;
  if (place.node.isData) return undefined;
  if (type === "piece") return place.piece?.toString();
  if (type === "says") return place.attribute && labelKey(page, place.node);
  if (isLabelType(type)) return labelKey(page, LABELS[type](place, scope));
  return place.attribute ? undefined : OWN_WORDS[type](page.text.slice(place.start, place.end));
}

/** A row's own elements are counted from its first, wherever that stands in the list. */
function stepOf(type: PathType, node: PageNode, { head }: Scope): string {
  return head && node.parent === head.parent ? `${node.tag} +${node.position - head.position}` : STEPS[type](node);
}

/** The element and those around it, as far as they are in the scope. */
function ancestry(node: PageNode, { head }: Scope): PageNode[] {
  const all = [...lineage(node)];
  return head?.parent ? all.slice(0, Math.max(0, all.indexOf(head.parent))) : all;
}

function hasTrait(place: Place, trait: Trait, scope: Scope): boolean {
  const top = scope.head?.parent;
  let node: PageNode | undefined = place.node;
  if ("path" in trait) {
    for (const step of trait.path) {
      if (!node || !step.startsWith(node.tag) || stepOf(trait.type, node, scope) !== step) return false;
      node = node.parent;
    }
    return trait.value ? node?.marks.includes(trait.value) === true : node === top;
  }
  if (trait.type === "is") return node.marks.includes(trait.value);
  if (trait.type !== "in") return textTrait(trait.type, place, scope) === trait.value;
  for (; node && node !== top; node = node.parent) if (node.marks.includes(trait.value)) return true;
  return false;
}

export function traitsOf(place: Place, scope: Scope): Trait[] {
  const traits: Trait[] = TEXT_TYPES.flatMap((type) => {
    const value = textTrait(type, place, scope);
    return value ? [{ type, value }] : [];
  });
  const nodes = ancestry(place.node, scope);
  const addPaths = (value: string, steps: PageNode[]): void => {
    for (const type of Object.keys(STEPS) as PathType[])
      traits.push({ type, value, path: steps.map((node) => stepOf(type, node, scope)) });
  };
  for (const [distance, { marks }] of nodes.slice(0, FARTHEST_ANCESTOR).entries()) {
    for (const value of marks) {
      traits.push({ type: distance === 0 ? "is" : "in", value });
      if (distance > 0) addPaths(value, nodes.slice(0, distance));
    }
  }
  addPaths("", nodes);
  return traits;
}

/** Which places a rule means. */
export interface Locator {
  kind: string;
  traits: Trait[];
}

export const traitKey = (trait: Trait): string => `${trait.type}:${trait.value}:${"path" in trait ? trait.path : ""}`;

export function locate({ kind, traits: [first, ...others] }: Locator, scope: Scope): Place[] {
  const key = `${kind} ${first ? traitKey(first) : ""}`;
  const places =
    scope.selected.get(key) ??
    scope.within(scope.page.placesOf(kind)).filter((place) => !first || hasTrait(place, first, scope));
  scope.selected.set(key, places);
  return others.length > 0 ? places.filter((place) => others.every((trait) => hasTrait(place, trait, scope))) : places;
}
