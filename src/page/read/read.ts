import { fitLines, lineChars } from "../../protocol/fit.ts";
import { quote } from "../../protocol/tree.ts";
import type { PageReading, ReadRequest } from "../contract.ts";
import { findAll, isElement, isRendered, tagOf, tidy } from "../dom.ts";
import { assignIds, elementWithId, isTarget } from "../elements.ts";
import { Refusal, takeErrors } from "../errors.ts";
import { boxOf, distanceFromViewport, pageScroller, scrollRoom } from "../geometry.ts";
import { hitTest, inertCause, scrollsClearOf, surfacesOf, topModal } from "../hit-test.ts";
import { knownRoots } from "../settle.ts";
import { partsOfName, partsOfSubject, surroundingsOf } from "../subject.ts";
import { whileUnchanged } from "../subject-text.ts";
import { findChallenge } from "./challenge.ts";
import { markPagination } from "./pagination.ts";
import { LANDMARK_ROLES, roleOf } from "./roles.ts";
import { hasShadowSuspects } from "./shadow-suspects.ts";
import { attributesOf } from "./states.ts";
import { HINTS, hintsOf, landmarkOf, rowText } from "./surroundings.ts";
import { beginWatch, endWatch, isUntouchedSince } from "./untouched.ts";
import { type Entry, Walk } from "./walk.ts";
import { ReadingWindow } from "./window.ts";

/** Below this, reading everything is cheaper than working out what to skip. */
const LARGE_PAGE_ELEMENTS = 3000;
/** A first guess at how far from the viewport the bound is reached. */
const PIXELS_PER_CHAR = 0.25;
const REF_CHARS = "[ref=e100] ".length;
const MOST_HIT_TESTS = 500;

function scopeElement(scope: ReadRequest["scope"]): Element | undefined {
  const root = document.documentElement ?? undefined;
  if (scope === undefined || !root) return root;
  if (typeof scope === "number") return elementWithId(scope);
  const role = scope.toLowerCase();
  try {
    const found = LANDMARK_ROLES.has(role)
      ? findAll(root, "*").filter((element) => roleOf(element, tagOf(element)) === role)
      : [...document.querySelectorAll(scope), ...findAll(root, scope)];
    return found.find((element) => isRendered(element) || boxOf(element).height > 0);
  } catch {
    throw new Refusal(
      `scope: ${quote(scope)} is not a ref, a landmark role or a valid CSS selector.`,
      "invalid_request",
    );
  }
}

function charsOf(entries: readonly Entry[]): number {
  return entries.reduce((sum, { line, needsId }) => sum + lineChars(line) + (needsId ? REF_CHARS : 0), 0);
}

/** Reads a large page in a widening band around the viewport, until the bound is reached or nothing is left out. */
function walkEnough(root: Element, request: ReadRequest): { entries: Entry[]; chars: number; share: number } {
  const elementCount = Element.prototype.getElementsByTagName.call(root, "*").length;
  const pageHeight = pageScroller().scrollHeight;
  const firstReach = request.maxChars * PIXELS_PER_CHAR + 200;
  for (let reach = firstReach; ; ) {
    const isWorthIt =
      elementCount > LARGE_PAGE_ELEMENTS &&
      request.maxChars < elementCount * 50 &&
      reach < Math.max(pageHeight, 50_000);
    const readingWindow = isWorthIt ? new ReadingWindow(reach) : undefined;
    const walk = new Walk(root, request.topOrigin, readingWindow);
    const chars = charsOf(walk.entries);
    if (!readingWindow?.skippedAnything) return { entries: walk.entries, chars, share: 1 };
    if (chars > request.maxChars)
      return { entries: walk.entries, chars, share: Math.min(0.99, walk.elementCount / elementCount) };
    // The second guess is that the page goes on as densely as it began.
    reach *= reach === firstReach ? Math.min(3, (1.3 * request.maxChars) / chars) : 3;
  }
}

function boxOfEntry({ line, node }: Entry): DOMRect {
  return boxOf(line.role !== "link" && line.target ? (surfacesOf(node as Element)[0] ?? node) : node);
}

/** A group is as near as the nearest of its lines, which brings it along; its own box may span the whole page. */
function measureDistances(entries: readonly Entry[]): void {
  entries.forEach((entry, index) => {
    const isGroup = !entry.needsId && (entries[index + 1]?.line.depth ?? 0) > entry.line.depth;
    const box = boxOfEntry(entry);
    const isUnplaced = box.width === 0 && box.height === 0 && box.x === 0 && box.y === 0;
    if (isGroup && !entry.line.name) entry.line.distance = Number.MAX_SAFE_INTEGER;
    else entry.line.distance = isUnplaced ? (entries[index - 1]?.line.distance ?? 0) : distanceFromViewport(box);
  });
}

function checkOcclusion(entries: readonly Entry[], request: ReadRequest): PageReading["occlusionCheck"] {
  const roots = [document, ...knownRoots];
  const modal = topModal(roots);
  const mayBeInert = modal !== undefined || roots.some((root) => root.querySelector("[inert]"));
  const viewportHeight = innerHeight;
  let hitTests = 0;
  for (const entry of entries) {
    const { line, node } = entry;
    if (!isElement(node) || !(line.target || line.frame)) continue;
    const box = request.boxes || !line.distance ? boxOfEntry(entry) : undefined;
    if (box && request.boxes) line.box = { x: box.x, y: box.y, width: box.width, height: box.height };
    if (box && box.top < viewportHeight && distanceFromViewport(box) === 0) line.inViewport = true;
    if (mayBeInert && inertCause(node, modal)) line.occluded = true;
    else if (line.inViewport && ++hitTests <= MOST_HIT_TESTS) {
      const { cover } = hitTest(node, isTarget);
      if (cover && !scrollsClearOf(cover, node)) line.occluded = true;
    }
  }
  return hitTests > MOST_HIT_TESTS ? "partial" : "full";
}

function describeFurther({ line, node, row, card, item }: Entry, request: ReadRequest): void {
  if (line.name.length > request.longestText) line.name = line.name.slice(0, request.longestText);
  if (line.value && line.value.length > request.longestText) line.value = line.value.slice(0, request.longestText);
  if (request.details && line.role === "heading" && isElement(node))
    line.level = Number(node.ariaLevel) || Number(tagOf(node)[1]) || undefined;
  if (!line.target || !isElement(node)) return;
  if (request.attributes) line.attributes = attributesOf(node);
  if (request.details) {
    const surroundings = surroundingsOf(node, line.name, item);
    line.details = {
      surroundings,
      parts: partsOfSubject(node, surroundings.subject, item),
      nameParts: partsOfName(node, line.name),
      row: rowText(node, card ?? row, false),
      landmark: landmarkOf(node),
      tag: tagOf(node),
      hints: hintsOf(node, HINTS),
    };
    const withValues = rowText(node, card ?? row);
    if (withValues !== line.details.row) line.details.rowWithValues = withValues;
  }
}

export function read(request: ReadRequest): PageReading {
  const since = request.watch?.since;
  const isUntouched = since !== undefined && isUntouchedSince(since);
  if (!isUntouched) endWatch();
  const root = isUntouched ? undefined : scopeElement(request.scope);
  if (request.scope === undefined && !isUntouched) knownRoots.clear();
  const { entries, chars, share } = root ? walkEnough(root, request) : { entries: [], chars: 0, share: 1 };
  let kept = entries;
  let isCut = false;
  if (chars > request.maxChars || entries.some(({ line }) => line.frame)) measureDistances(entries);
  if (chars > request.maxChars) {
    // Refs are not in the lines yet, so this keeps a little more than the session object will.
    const lines = entries.map(({ line }) => line);
    kept = fitLines(lines, request.maxChars, () => true).map((index) => entries[index] as Entry);
    isCut = kept.length < entries.length;
  }
  const scroll = document.documentElement ? scrollRoom(pageScroller()) : undefined;
  const frameRoot: Entry | undefined =
    scroll && window !== window.top
      ? { line: { depth: 0, role: "iframe", name: "" }, node: document.documentElement, needsId: true }
      : undefined;
  whileUnchanged(() => {
    if (!isUntouched) assignIds(entries, frameRoot ? [frameRoot, ...kept] : kept, request.details);
    for (const entry of kept) describeFurther(entry, request);
  });
  const occlusionCheck = checkOcclusion(kept, request);
  markPagination(kept);

  const targets = entries.reduce((count, { line }) => count + (line.target ? 1 : 0), 0);
  return {
    title: tidy(document.title).slice(0, request.longestText),
    lines: kept.map(({ line }) => line),
    found: root !== undefined,
    truncated: isCut || share < 1,
    total: { chars: Math.round(chars / share), targets: Math.round(targets / share), estimated: share < 1 },
    scroll: scroll ?? { above: 0, below: 0 },
    rootId: frameRoot?.line.id,
    loadState: ({ loading: "loading", interactive: "domcontentloaded", complete: "load" } as const)[
      document.readyState
    ],
    isPdf: document.contentType === "application/pdf",
    challenge: findChallenge(),
    occlusionCheck,
    ...(request.takeErrors ? takeErrors() : { errors: [], errorCount: 0 }),
    hasShadowSuspects: hasShadowSuspects(),
    mark: isUntouched
      ? since
      : request.watch && beginWatch(kept.flatMap(({ line, node }) => (line.scroll ? (node as Element) : []))),
  };
}
