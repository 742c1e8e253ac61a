// Where each value of a model's answer stands on the page, and whether that is the wrong place for it.
import { namesField } from "../../../extractors/learn/strength.ts";
import { labelOf } from "../../../extractors/page/labels.ts";
import { firstWhere, type Page } from "../../../extractors/page/page.ts";
import { sourceAt } from "../../../extractors/page/source.ts";
import type { ExtractSource, ExtractWarning } from "../../../protocol/extract.ts";
import { pointerTo } from "../../../text/json-pointer.ts";
import { isObject } from "../json.ts";
import { factOf, PRICE } from "./claims.ts";
import { Doubts } from "./doubts.ts";
import { Finder, isMoney, type Leaf, type Spot } from "./finder.ts";

/** On either side of the place where a value is expected. */
const SPOTS_COMPARED = 15;
/** Such a property takes its meaning from the object around it, as in {price: {amount}}. */
const BARE_NAME = /^(amount|value)$/;

export class Standing {
  readonly sources: Record<string, ExtractSource> = {};
  readonly warnings: ExtractWarning[] = [];
  readonly #page: Page;
  readonly #finder: Finder;
  readonly #doubts: Doubts;

  constructor(page: Page, data: unknown) {
    this.#page = page;
    this.#finder = new Finder(page);
    this.#doubts = new Doubts(page, this.#finder);
    this.#visit(data, "", "");
  }

  #leaf(path: string, name: string, value: unknown): Leaf[] {
    if (typeof value !== "number" && (typeof value !== "string" || !value.trim())) return [];
    const spots = this.#finder.spotsOf(value);
    const visible = spots.filter(({ place }) => !place.node.isData);
    // A price's digits also turn up as sizes and counts, which say nothing about it.
    const amounts = factOf(name) === PRICE ? visible.filter((spot) => isMoney(this.#page, spot)) : [];
    return [{ path, name, value, spots, shown: amounts.length > 0 ? amounts : visible }];
  }

  /** `after` is where the item before stood, inside a list. Gives where this stands. */
  #visit(value: unknown, path: string, name: string, after?: number): number | undefined {
    if (Array.isArray(value)) {
      let position = after ?? -1;
      for (const [index, item] of value.entries())
        position = this.#visit(item, pointerTo(path, index), name, position) ?? position;
      return after;
    }
    const children = isObject(value) ? Object.entries(value) : [];
    const leaves = [
      ...this.#leaf(path, name, value),
      ...children.flatMap(([key, child]) =>
        this.#leaf(pointerTo(path, key), BARE_NAME.test(key) ? name || key : key, child),
      ),
    ];
    const position = this.#judge(leaves, after);
    for (const [key, child] of children)
      if (typeof child === "object")
        this.#visit(child, pointerTo(path, key), key, after === undefined ? after : (position ?? after));
    return position;
  }

  #judge(leaves: Leaf[], after: number | undefined): number | undefined {
    const rarestFirst = leaves.filter(({ shown }) => shown.length > 0).sort((a, b) => a.shown.length - b.shown.length);
    const name = rarestFirst.find(
      (leaf) => typeof leaf.value === "string" && /^(product|item)?_?(name|title)$/i.test(leaf.name),
    );
    const spots = (name ?? rarestFirst[0])?.shown ?? [];
    const from = after ?? (this.#doubts.cards.mainHeading?.start ?? 0) - 1;
    const position = (spots[firstWhere(spots, ({ start }) => start > from)] ?? spots[0])?.start;
    for (const leaf of leaves) {
      const source = this.#sourceOf(leaf, position ?? from, after === undefined);
      if (source) this.sources[leaf.path] = source;
      const reason = this.#doubts.about(leaf, { leaves, name, isListItem: after !== undefined });
      if (reason) this.warnings.push({ path: leaf.path, value: leaf.value, reason });
    }
    return position;
  }

  /** The spot nearest to the rest of its object, unless a label says better. */
  #sourceOf(leaf: Leaf, near: number, heedsLabels: boolean): ExtractSource | undefined {
    const page = this.#page;
    const spots = leaf.shown.length > 0 ? leaf.shown : leaf.spots;
    const next = firstWhere(spots, ({ start }) => start >= near);
    const cost = (spot: Spot): number => {
      const distance = Math.abs(spot.start - near) * (spot.start < near ? 3 : 1);
      const isLabelled = heedsLabels && namesField(labelOf(page, spot) ?? "", leaf.name);
      return (distance + 1) * (spot.place.node.isStruck ? 10 : 1) + (isLabelled ? 0 : 3 * page.text.length);
    };
    const compared = spots.slice(Math.max(0, next - SPOTS_COMPARED), next + SPOTS_COMPARED);
    const costs = compared.map(cost);
    const best = compared[costs.indexOf(Math.min(...costs))];
    if (!best) return undefined;
    const { place, start, end } = best;
    if (place.attribute) return sourceAt(page, place, page.textOf(place));
    return sourceAt(page, { ...place, end: Math.max(place.end, end) }, page.text.slice(start, end));
  }
}
