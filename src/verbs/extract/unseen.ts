// What a page holds beside its visible text, as lines for the model: what it tells crawlers, and its images' addresses.
import { lineage, type Page, type PageNode } from "../../extractors/page/page.ts";
import { cutText, type Line } from "../../protocol/tree.ts";
import { textsOf } from "./parts.ts";

const LONGEST_VALUE = 300;
/** Of each list, such as a product's variants or reviews. */
const MOST_ITEMS = 12;
/** They describe the site's furniture. */
const FURNITURE = /^@(WebSite|SiteNavigationElement|SearchAction|WP\w+)$/;
const IDENTIFYING = /sku|mpn|gtin|isbn|id$|price|availab|^\$name$/i;
/** An image that a page repeats more often is an icon. */
const MOST_REPEATS = 3;
/** How far on an image's neighbour is sought, since the tree and the outline word some things differently. */
const LOOKAHEAD = 300;

/** Within `maxChars`. What identifies and prices a thing is kept first, and long texts last. */
export function dataLines(page: Page, maxChars: number, includeLinks: boolean): Line[] {
  const seen = new Set<string>();
  const facts = page.nodes
    .filter((node) => node.isData && node.children.length === 0 && !/^\$(title|url)$/.test(node.tag))
    .flatMap((node) => {
      const path = [...lineage(node)].reverse();
      const value = page.text.slice(node.start, node.end).replace(/^https?:\/\/schema\.org\//, "");
      const isLink = /^https?:\/\/\S+$/.test(value);
      if (
        !value ||
        (isLink && !includeLinks) ||
        path.some(({ nth, marks }) => nth > MOST_ITEMS || FURNITURE.test(marks[0] ?? ""))
      )
        return [];
      const step = ({ tag, marks, nth }: PageNode): string =>
        tag === "$item" ? marks[0]?.slice(1) || "item" : tag.slice(1) + (nth > 1 ? `[${nth}]` : "");
      const key = path.map(step).join(".");
      if (seen.has(`${key} ${value}`)) return [];
      seen.add(`${key} ${value}`);
      const line: Line = isLink
        ? { depth: 1, role: "link", name: key, href: value }
        : { depth: 1, role: "text", name: `${key}: ${cutText(value, LONGEST_VALUE)}` };
      const chars = line.name.length + (isLink ? 30 : 4);
      return [{ line, chars, rank: path.length + (IDENTIFYING.test(node.tag) ? 0 : 3) + chars / 100 }];
    });
  let charsLeft = maxChars;
  const kept = new Set(
    facts
      .toSorted((a, b) => a.rank - b.rank)
      .filter(({ chars }) => {
        charsLeft -= chars;
        return charsLeft >= 0;
      }),
  );
  const lines = facts.filter((fact) => kept.has(fact)).map(({ line }) => line);
  return lines.length > 0 ? [{ depth: 0, role: "metadata", name: "" }, ...lines] : [];
}

/** Gives each image's line its address. An image without a line gets one, before the text that follows it. */
export function withImages(lines: readonly Line[], page: Page): Line[] {
  const all = page.nodes.filter(({ attributes }) => attributes?.src && !/\.svg(\?|$)/.test(attributes.src));
  const repeats = Map.groupBy(all, ({ attributes }) => attributes?.src);
  const before = new Map<number, Line[]>();
  const addresses = new Map<number, string>();
  let position = 0;
  for (const { attributes: { src = "", alt = "" } = {}, start } of all) {
    if ((repeats.get(src)?.length ?? 0) > MOST_REPEATS) continue;
    const find = (test: (line: Line, index: number) => boolean): number => {
      const found = lines.slice(position, position + LOOKAHEAD).findIndex((line, at) => test(line, position + at));
      return found < 0 ? found : position + found;
    };
    const own = alt ? find((line, index) => line.role === "img" && line.name === alt && !addresses.has(index)) : -1;
    const next = page.runAt(start);
    const words = [alt, next && !next.node.isData ? page.textOf(next).slice(0, 40) : ""].filter(Boolean);
    const neighbour =
      own >= 0 ? own : find((line) => textsOf(line).some((text) => words.some((word) => text.includes(word))));
    const index = neighbour < 0 ? lines.length : neighbour;
    if (own >= 0) addresses.set(own, src);
    else
      before.set(index, [
        ...(before.get(index) ?? []),
        { depth: lines[index]?.depth ?? 0, role: "img", name: alt, href: src },
      ]);
    position = Math.max(position, neighbour);
  }
  const placed = lines.flatMap((line, index) => [
    ...(before.get(index) ?? []),
    addresses.has(index) ? { ...line, href: addresses.get(index) } : line,
  ]);
  return [...placed, ...(before.get(lines.length) ?? [])];
}
