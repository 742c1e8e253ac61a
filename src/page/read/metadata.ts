// What a page tells crawlers.
import type { Outline } from "../../protocol/outline.ts";
import { attribute, closest, findInLightDom, parentOf, tagOf, textContent, tidy } from "../dom.ts";
import { isInTaintedField } from "../fields.ts";

type Item = Record<string, unknown>;

const MOST_CHARS = 500_000;
const MOST_PROPERTIES = 5000;
/** These describe the page. Other meta tags hold settings, and tokens that a model must not see. */
const DESCRIPTIVE =
  /^(description|keywords|author|date|sku|price|(og|product|article|book|music|video|twitter|dc|dcterms|citation)[:._].+)$/i;

function propertyValue(element: Element): string {
  const { href, src } = element as HTMLAnchorElement & HTMLImageElement;
  const written = attribute(element, "content") ?? attribute(element, "datetime") ?? attribute(element, "value");
  const address = [href, src].find((url) => typeof url === "string" && url.startsWith("http"));
  return tidy(written ?? address ?? textContent(element) ?? "");
}

function microdata(root: Element): Item[] {
  const items = new Map<Element | undefined, Item>();
  const tops: Item[] = [];
  const itemOf = (scope: Element | undefined): Item => {
    const type = scope && attribute(scope, "itemtype")?.split("/").at(-1);
    const item = items.get(scope) ?? Object.assign(Object.create(null), type && { "@type": type });
    if (!items.has(scope) && !(scope && attribute(scope, "itemprop"))) tops.push(item);
    items.set(scope, item);
    return item;
  };
  for (const element of findInLightDom(root, "[itemprop]").slice(0, MOST_PROPERTIES)) {
    if (isInTaintedField(element) || (tagOf(element) === "input" && attribute(element, "type") === "password"))
      continue;
    const owner = itemOf(closest(parentOf(element), "[itemscope]"));
    const value = attribute(element, "itemscope") === null ? propertyValue(element) : itemOf(element);
    for (const name of (value && attribute(element, "itemprop")?.match(/\S+/g)) || [])
      owner[name] = name in owner ? [owner[name], value].flat() : value;
  }
  return tops;
}

export function metadata(root: Element): Pick<Outline, "data" | "meta"> {
  let charsLeft = MOST_CHARS;
  const fits = (text: string): boolean => {
    if (text.length > charsLeft) return false;
    charsLeft -= text.length;
    return true;
  };
  const scripts = findInLightDom(root, 'script[type^="application/ld+json" i]').map(
    (script) => textContent(script) ?? "",
  );
  const meta = findInLightDom(root, "meta[content]").flatMap((tag): Outline["meta"] => {
    const name = attribute(tag, "property") ?? attribute(tag, "name") ?? "";
    const content = tidy(attribute(tag, "content") ?? "");
    return content && DESCRIPTIVE.test(name) && fits(content) ? [[name.toLowerCase(), content]] : [];
  });
  return { meta, data: [...scripts, ...microdata(root).map((item) => JSON.stringify(item))].filter(fits) };
}
