// A card is one of several like blocks that each lead to a page of their own: a related product, a search result.
import { firstWhere, lineage, type Page, type PageNode } from "../../../extractors/page/page.ts";

const LONGEST_CARD = 1200;

export class Cards {
  /** The heading that says what the page is about. */
  readonly mainHeading: PageNode | undefined;
  readonly #page: Page;
  readonly #links: PageNode[];
  readonly #pictures: PageNode[];
  readonly #cardsByParent = new Map<PageNode, Set<PageNode>>();

  constructor(page: Page) {
    const here = page.outline.url.split(/[?#]/)[0];
    const leadsAway = (href = ""): boolean =>
      href.startsWith("http") &&
      href.split("#")[0] !== page.outline.url.split("#")[0] &&
      href !== here &&
      !/\.(jpe?g|png|webp|gif)(\?|$)/i.test(href);
    const headings = page.nodes.filter(({ tag, start, end }) => tag === "h1" && end > start);
    const title = page.outline.title.toLowerCase();
    const titled = headings.filter(({ start, end }) =>
      title.includes(page.text.slice(start, Math.min(end, start + 20)).toLowerCase()),
    );
    this.mainHeading = (titled.length > 0 ? titled : headings).toSorted(
      (a, b) => b.end - b.start - (a.end - a.start),
    )[0];
    this.#page = page;
    this.#links = page.nodes.filter(({ attributes }) => leadsAway(attributes?.href));
    this.#pictures = page.nodes.filter(({ tag }) => /^(img|h[2-6])$/.test(tag));
  }

  #couldBeCard(node: PageNode): boolean {
    const holds = (others: readonly PageNode[]): boolean =>
      (others[firstWhere(others, ({ index }) => index >= node.index)]?.index ?? Number.POSITIVE_INFINITY) <= node.last;
    const length = node.end - node.start;
    if (length === 0 || length > LONGEST_CARD || !holds(this.#links)) return false;
    const isTitled =
      holds(this.#pictures) ||
      /^(li|article)$/.test(node.tag) ||
      node.marks.some((mark) => /product|card|item/i.test(mark));
    return isTitled && !(this.mainHeading && holds([this.mainHeading]));
  }

  #partsOf({ index, last }: PageNode): Set<string> {
    const nodes = this.#page.nodes.slice(index, last + 1);
    return new Set(
      nodes.map(({ tag, marks }) => tag + (marks.find((mark) => mark[0] === ".")?.replace(/\d+/g, "") ?? "")),
    );
  }

  #cardsIn(parent: PageNode): Set<PageNode> {
    let cards = this.#cardsByParent.get(parent);
    if (cards) return cards;
    const candidates = parent.children.filter((child) => this.#couldBeCard(child));
    const parts = candidates.map((node) => this.#partsOf(node));
    const areAlike = (a?: Set<string>, b?: Set<string>): boolean =>
      a !== undefined && b !== undefined && a.intersection(b).size >= 0.6 * a.union(b).size;
    cards = new Set(candidates.filter((_, at) => [-2, -1, 1, 2].some((step) => areAlike(parts[at], parts[at + step]))));
    this.#cardsByParent.set(parent, cards);
    return cards;
  }

  /** From the innermost out. */
  around(node: PageNode): PageNode[] {
    return [...lineage(node).filter((each) => each.parent !== undefined && this.#cardsIn(each.parent).has(each))];
  }
}
