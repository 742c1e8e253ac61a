import { firstWhere, type Page, type PageNode, type Place, type Span } from "./page.ts";

const isPiece = ({ piece }: Place): boolean => piece !== undefined;

/** What a rule searches: a whole page, or one row of a list, which is an element or several siblings. */
export class Scope implements Span {
  readonly page: Page;
  /** A row's first element. */
  readonly head: PageNode | undefined;
  readonly start: number;
  readonly end: number;
  /** Selections by their first trait, which many rules share. */
  readonly selected = new Map<string, Place[]>();
  readonly #last: number;

  constructor(
    page: Page,
    head?: PageNode,
    last = head?.last ?? page.nodes.length,
    end = head?.end ?? page.text.length,
  ) {
    this.page = page;
    this.head = head;
    this.start = head?.start ?? 0;
    this.end = end;
    this.#last = last;
  }

  /** Negative for a place before the scope, positive for one after it. */
  #compare(place: Place): number {
    if (isPiece(place)) return place.start < this.start ? -1 : Number(place.end > this.end);
    return place.node.index < (this.head?.index ?? 0) ? -1 : Number(place.node.index > this.#last);
  }

  contains(place: Place): boolean {
    return this.#compare(place) === 0;
  }

  /** Of places that are in document order, those inside. */
  within(places: Place[]): Place[] {
    if (!this.head) return places;
    const firstFrom = (side: number): number => firstWhere(places, (place) => this.#compare(place) >= side);
    return places.slice(firstFrom(0), firstFrom(1));
  }
}
