// Sent to a document only for `main_only`. It hides the rest, so that every format then reads the same content.
import { isProbablyReaderable, Readability } from "@mozilla/readability";

const LANDMARKS = "nav, search, dialog, [role=navigation], [role=search], [role=dialog], [role=alertdialog]";
/** Inside the content these are part of it: an article's byline, a note. */
const PAGE_LANDMARKS = "header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]";
const CONTENT = "main, article, [role=main]";
const NAMED_AS_BOILERPLATE =
  /(^|[^a-z])(nav|navbar|navbox|navigation|menu|sidebar|footer|masthead|breadcrumbs?|share|sharing|social|related|ads?|advert\w*|toc|editsection)([^a-z]|$)/i;
const NAMED_AS_BANNER = /cookie|consent|gdpr|newsletter/i;
const INDEX = "data-tiller-index";

const all = (selector: string, root: ParentNode = document): HTMLElement[] => [
  ...root.querySelectorAll<HTMLElement>(selector),
];
const sizeOf = (element: Element): number => element.textContent.replace(/\s+/g, "").length;
const isShown = (element: Element): boolean => element.checkVisibility() && sizeOf(element) > 0;
const isMostlyLinks = (element: Element): boolean =>
  all("a", element).reduce((sum, link) => sum + sizeOf(link), 0) * 2.5 >= sizeOf(element);

function hide(element: Element): void {
  (element as HTMLElement).style?.setProperty("display", "none", "important");
}

function commonAncestor(elements: readonly Element[]): Element | undefined {
  let ancestor: Element | null | undefined = elements[0];
  while (ancestor && !elements.every((element) => ancestor?.contains(element))) ancestor = ancestor.parentElement;
  return ancestor ?? undefined;
}

/** The page's own elements that Readability would keep. It would rewrite them, and drop a price or a form between. */
function articleParts(): Element[] {
  if (!isProbablyReaderable(document)) return [];
  const copy = document.cloneNode(true) as Document;
  const originals = all("*");
  for (const [index, element] of all("*", copy).entries()) element.setAttribute(INDEX, String(index));
  try {
    const article = new Readability(copy, { serializer: (node) => node as Element }).parse()?.content;
    return all(`p[${INDEX}]`, article ?? new DocumentFragment()).flatMap(
      (kept) => originals[Number(kept.getAttribute(INDEX))] ?? [],
    );
  } catch {
    // Its second try sets innerHTML, which a page's Trusted Types forbid.
    return [];
  }
}

function hideTheRest(): void {
  const { body } = document;
  if (!body) return;
  const headings = all("h1").filter(isShown);
  const main = commonAncestor(all("main, [role=main]").filter(isShown));
  const heading =
    headings.find((each) => main?.contains(each)) ??
    headings.findLast((each) => document.title.includes(each.textContent.trim())) ??
    headings[0];
  const parts = main ? [] : articleParts();
  const root = main ?? (parts.length > 0 ? commonAncestor(heading ? [heading, ...parts] : parts) : undefined) ?? body;
  const half = sizeOf(root) / 2;
  const hideUnlessNeeded = (element: Element): void => {
    if (!element.contains(root) && !element.contains(heading ?? null)) hide(element);
  };

  for (const kept of [root, heading]) {
    for (
      let element = kept;
      element && element !== body && !root.contains(element.parentElement);
      element = element.parentElement ?? undefined
    )
      for (const sibling of element.parentElement?.children ?? []) hideUnlessNeeded(sibling);
  }
  for (const element of all("*", root)) {
    const name = `${element.getAttribute("id")} ${element.getAttribute("class")}`.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
    const isBoilerplate =
      element.matches(LANDMARKS) ||
      (element.matches(PAGE_LANDMARKS) && (!element.parentElement?.closest(CONTENT) || isMostlyLinks(element))) ||
      (NAMED_AS_BOILERPLATE.test(name) && isMostlyLinks(element) && sizeOf(element) < half) ||
      (NAMED_AS_BANNER.test(name) && /fixed|sticky/.test(getComputedStyle(element).position));
    if (isBoilerplate) hideUnlessNeeded(element);
  }
}

(globalThis as unknown as Record<symbol, unknown>)[Symbol.for("tiller.main-content")] = { hideTheRest };
