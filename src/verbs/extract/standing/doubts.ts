// A value may be on the page and still be the wrong one: an old price, or another item's.
import { numberReadings, squash } from "../../../extractors/notation.ts";
import type { Page, PageNode, Span } from "../../../extractors/page/page.ts";
import { cutText, quote } from "../../../protocol/tree.ts";
import { Cards } from "./cards.ts";
import { claimsOf, type Fact, factOf, PRICE, SKU } from "./claims.ts";
import { type Finder, isMoney, type Leaf, type Spot } from "./finder.ts";

/** A field of such a name is meant for what is struck out. */
const FORMER =
  /\b(old|was|former|previous|before|list|rrp|msrp|uvp|original|regular|compare|strike\w*|struck|crossed)\b/i;
const IN_ANOTHER_CARD = "The page has this value only in another item's card.";
/** With tax and without, and for members. */
const LEADING_PRICES = 3;
/** A box to buy from may come before the heading. */
const LEAD_IN_CHARS = 1500;
const SENTENCE_LETTERS = 30;
const MOST_SPOTS = 60;

/** The values of one object, and the one of them that says which thing it is. */
export interface Thing {
  leaves: Leaf[];
  name: Leaf | undefined;
  isListItem: boolean;
}

export class Doubts {
  readonly cards: Cards;
  readonly #page: Page;
  readonly #finder: Finder;
  readonly #heading: string;

  constructor(page: Page, finder: Finder) {
    this.cards = new Cards(page);
    this.#page = page;
    this.#finder = finder;
    const { start = 0, end = 0 } = this.cards.mainHeading ?? {};
    this.#heading = page.text.slice(start, end);
  }

  #cardOf = ({ place }: Spot): PageNode | undefined => this.cards.around(place.node)[0];

  about(leaf: Leaf, { leaves, name, isListItem }: Thing): string | undefined {
    const fact = factOf(leaf.name);
    const isBesidePrice =
      fact !== PRICE && /price/i.test(leaf.name) && leaves.some((other) => factOf(other.name) === PRICE);
    const wantsFormer = isBesidePrice || FORMER.test(leaf.name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " "));
    if (!wantsFormer && isOnly(leaf, ({ place }) => place.node.isStruck))
      return "The page has this value only in struck-out text.";
    const title = squash(`${this.#page.outline.title} ${this.#heading}`);
    const isOfThePage = !isListItem && (!name || title.includes(squash(String(name.value)).slice(0, 25)));
    if (isOfThePage)
      return fact ? this.#aboutFact(leaf, fact) : name && this.#isInCardsOnly(leaf) ? IN_ANOTHER_CARD : undefined;
    return name && this.#isApart(leaf, name) ? IN_ANOTHER_CARD : undefined;
  }

  #isInCardsOnly(leaf: Leaf): boolean {
    const isInData = leaf.spots.some(({ place }) => place.node.tag === "$url" || place.node.tag === "$title");
    return !isInData && /\d/.test(String(leaf.value)) && isOnly(leaf, this.#cardOf);
  }

  /** Every card that has the value is a sibling of one that has the name, and none has both. */
  #isApart(leaf: Leaf, name: Leaf): boolean {
    if (name.shown.length > MOST_SPOTS) return false;
    const own = name.shown.flatMap(({ place }) => this.cards.around(place.node));
    return isOnly(leaf, ({ place }) => {
      const card = this.cards.around(place.node).find(({ parent }) => own.some((other) => other.parent === parent));
      return card && !own.includes(card);
    });
  }

  #aboutFact(leaf: Leaf, fact: Fact): string | undefined {
    const claims = claimsOf(this.#page, this.#heading, fact);
    if (claims.some((claim) => fact.agrees(leaf.value, claim))) return undefined;
    // A shop may show one article number and give crawlers another.
    const telling = claims.filter(
      (claim) => fact !== SKU || this.#finder.spotsOf(claim).some(({ place }) => !place.node.isData),
    );
    const said = telling.slice(0, 3).map((claim) => quote(cutText(claim, 60)));
    const prices = fact === PRICE ? this.#leadingPrices() : [];
    // On a page of nothing but cards, the caller can only have meant one of them.
    if (this.#isInCardsOnly(leaf) && said.length + prices.length > 0) return IN_ANOTHER_CARD;
    if (said.length > 0) return `The page's own structured data says ${said.join(" or ")}.`;
    const [first] = prices;
    if (!first) return undefined;
    const isAside = (spot: Spot): boolean =>
      spot.place.node.isStruck ||
      this.#cardOf(spot) !== undefined ||
      spot.start < (this.cards.mainHeading?.start ?? 0) - LEAD_IN_CHARS ||
      (prices.length === LEADING_PRICES && spot.start > (prices.at(-1)?.start ?? 0)) ||
      this.#isInSentence(spot);
    const stated = quote(this.#page.text.slice(first.start, first.end));
    return isOnly(leaf, isAside) ? `The price that the page gives under its heading is ${stated}.` : undefined;
  }

  #isInSentence({ start }: Span): boolean {
    const line = this.#page.lineAt(start);
    return this.#page.text.slice(line?.start ?? 0, line?.end ?? 0).replace(/\P{L}/gu, "").length > SENTENCE_LETTERS;
  }

  /** The first few different amounts that stand by themselves after the main heading. */
  #leadingPrices(): Span[] {
    const page = this.#page;
    const prices = new Map<string, Span>();
    for (const amount of numberReadings(page.outline.text, false)) {
      const place = page.runAt(amount.start);
      if (!place || !amount.value || amount.start < (this.cards.mainHeading?.end ?? 0) || !isMoney(page, amount))
        continue;
      if (place.node.isStruck || this.#cardOf({ ...amount, place }) || this.#isInSentence(amount)) continue;
      const digits = page.text.slice(amount.start, amount.end).replace(/\D/g, "");
      if (!prices.has(digits)) prices.set(digits, amount);
      if (prices.size === LEADING_PRICES) break;
    }
    return [...prices.values()];
  }
}

function isOnly({ shown }: Leaf, test: (spot: Spot) => unknown): boolean {
  return shown.length > 0 && shown.length <= MOST_SPOTS && shown.every(test);
}
