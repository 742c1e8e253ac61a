// What a page's structured data says of the thing that the page is about.
import { numberReadings, squash } from "../../../extractors/notation.ts";
import type { Page } from "../../../extractors/page/page.ts";
import { isDataItem, typeOf } from "../../../extractors/page/structured-data.ts";

export interface Fact {
  /** Tests a field's name, in lower case without separators. */
  field: RegExp;
  /** Tests a schema.org property or a meta tag's name. */
  property: RegExp;
  /** True also where the two cannot be compared. */
  agrees(value: string | number, claim: string): boolean;
}

/** The page may round what its data states in full, to this many places or more. */
const sameNumber =
  (fewestPlaces: number): Fact["agrees"] =>
  (value, claim) => {
    const numbersOf = (text: string): number[] => numberReadings(text, false).map((reading) => Number(reading.value));
    const given = typeof value === "number" ? [value] : numbersOf(value);
    const claimed = numbersOf(claim).flatMap((exact) => [
      exact,
      Number(exact.toFixed(fewestPlaces)),
      Number(exact.toFixed(2)),
    ]);
    return given.length === 0 || given.some((number) => claimed.includes(number));
  };

const sameCode: Fact["agrees"] = (value, claim) => {
  const [given = "", claimed = ""] = [String(value), claim].map((text) => squash(text).replace(/^0+/, ""));
  return given.includes(claimed) || claimed.includes(given);
};

const stockOf = (text: unknown): string | undefined =>
  /^(?:https?schemaorg)?(instock|outofstock)$/.exec(squash(String(text)).replace("soldout", "outofstock"))?.[1];

export const PRICE: Fact = {
  field:
    /^(product|item|current|sale|offer|selling|final)?(price|preis|prix|precio|prezzo)(amount|value|text|usd|eur|gbp)?$/,
  property: /^(price|lowPrice|highPrice|(og|product):(sale_)?price(:amount)?)$/i,
  agrees: sameNumber(2),
};

export const SKU: Fact = {
  field: /^(product|item)?sku$/,
  property: /^(sku|mpn|productID|gtin\d*|product:retailer_item_id)$/,
  agrees: sameCode,
};

const FACTS: Fact[] = [
  PRICE,
  SKU,
  {
    field: /^(price)?currency(code)?$/,
    property: /^(priceCurrency|(og|product):price:currency)$/,
    agrees: (value, claim) => !/^[A-Z]{3}$/.test(String(value)) || sameCode(value, claim),
  },
  { field: /^(gtin|ean|upc)\d*$/, property: /^gtin\d*$/, agrees: sameCode },
  { field: /^(average|star)?rating(value)?$/, property: /^ratingValue$/, agrees: sameNumber(1) },
  { field: /^(review|rating)s?count$/, property: /^(review|rating)Count$/, agrees: sameNumber(0) },
  {
    field: /^availability$/,
    property: /^((og|product):)?availability$/,
    agrees: (value, claim) => !stockOf(value) || !stockOf(claim) || stockOf(value) === stockOf(claim),
  },
];

/** These lead to other things than the page's own. */
const ASIDES =
  /^(isRelatedTo|isSimilarTo|isAccessoryOrSparePartFor|itemListElement|reviews?|shippingDetails|shippingRate)$/;

export function factOf(fieldName: string): Fact | undefined {
  return FACTS.find(({ field }) => field.test(squash(fieldName)));
}

function valuesOf(data: unknown, property: RegExp, key = ""): string[] {
  if (Array.isArray(data)) return data.flatMap((item) => valuesOf(item, property, key));
  if (!isDataItem(data)) return property.test(key) ? [String(data)] : [];
  if (/strikethrough|listprice|msrp/i.test(String(data.priceType ?? ""))) return [];
  return Object.entries(data).flatMap(([name, child]) => (ASIDES.test(name) ? [] : valuesOf(child, property, name)));
}

/** A page may describe its related products too, and then only the one that its title names is its own. */
function ownItems({ items, outline }: Page, heading: string): unknown[] {
  const { products = [], others = [] } = Object.groupBy(items, (item) =>
    /product/i.test(typeOf(item)) ? "products" : "others",
  );
  if (products.length < 2) return items;
  const title = squash(`${outline.title} ${heading}`);
  const named = products.filter(({ name }) => typeof name === "string" && title.includes(squash(name)));
  return named.length > 0 ? named : others;
}

export function claimsOf(page: Page, heading: string, fact: Fact): string[] {
  const tags = page.outline.meta.flatMap(([name, content]) => (fact.property.test(name) ? content : []));
  const claims = [...valuesOf(ownItems(page, heading), fact.property), ...tags];
  // Shops write 0 for a price that they do not publish.
  return [...new Set(claims)].filter((claim) => /[\p{L}1-9]/u.test(claim));
}
