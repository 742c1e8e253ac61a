// Reads every frame of a tab at once and merges them into one tree.
import type { PageLine, PageReading, Projection, ReadRequest, SettleRequest } from "../page/contract.ts";
import { TillerError } from "../protocol/errors.ts";
import type { Box } from "../protocol/observation.ts";
import { DocumentGone, type PageDocument } from "./page-document.ts";
import type { PageFrame } from "./page-frame.ts";
import type { TabAccess } from "./tab-access.ts";

/** A page cuts a text only this far past the bound. The excess is dropped after redaction, with any split secret. */
export const CUT_MARGIN = 65_536;
const MOST_SHADOW_ROUNDS = 4;

export interface TabReadOptions
  extends Pick<ReadRequest, "maxChars" | "boxes" | "attributes" | "details" | "takeErrors" | "watch"> {
  /** A ref, a landmark role or a CSS selector. */
  scope?: string;
}

/** Not yet redacted. */
export interface TabReading extends Omit<PageReading, "found" | "hasShadowSuspects" | "rootId"> {
  url: string;
  navigationCount: number;
  neededProtocol: boolean;
}

interface FrameReading {
  document: PageDocument;
  reading: PageReading;
}

/** Where a frame stands in the merged tree. */
interface Placement {
  depth: number;
  /** Out through each frame around it, the innermost first. */
  projections: Projection[];
  distance: number;
  isOccluded: boolean;
  isInViewport: boolean;
}

async function readDocument(access: TabAccess, document: PageDocument, request: ReadRequest): Promise<FrameReading> {
  let reading = await access.ask(document, "read", request);
  const readAgain = async (): Promise<void> => {
    const { errors, errorCount } = reading;
    reading = {
      ...(await access.ask(document, "read", { ...request, settle: undefined, takeErrors: false })),
      errors,
      errorCount,
    };
  };
  for (let round = 0; reading.hasShadowSuspects && round < MOST_SHADOW_ROUNDS; round++) {
    if (!(await access.deadline.race(document.openSuspectedShadowRoots()))) break;
    await readAgain();
  }
  const frame = access.tab.frames.get(document.frameId);
  // A frame that was added while the page settled.
  if (
    frame &&
    reading.lines.some((line) => line.frame && !line.frame.id) &&
    access.tab.childrenOf(frame).some(({ id }) => !document.hasBound(id))
  ) {
    await access.bindChildren(frame);
    await readAgain();
  }
  return { document, reading };
}

/** The upright box around what a frame's transform makes of this one. */
function projectBox({ x, y, width, height }: Box, [a, b, c, d, e, f]: Projection): Box {
  return {
    x: a * x + c * y + e + Math.min(0, a * width) + Math.min(0, c * height),
    y: b * x + d * y + f + Math.min(0, b * width) + Math.min(0, d * height),
    width: Math.abs(a * width) + Math.abs(c * height),
    height: Math.abs(b * width) + Math.abs(d * height),
  };
}

function place(line: PageLine, { depth, projections, distance, isOccluded, isInViewport }: Placement): void {
  line.depth += depth;
  if (distance > 0) line.distance = (line.distance ?? 0) + distance;
  if (isOccluded && line.target) line.occluded = true;
  if (!isInViewport) line.inViewport = undefined;
  if (!line.box) return;
  const { x, y, width, height } = projections.reduce(projectBox, line.box);
  line.box = {
    x: Math.round(x),
    y: Math.round(y),
    width: Math.round(width),
    height: Math.round(height),
  };
}

export async function readTab(
  access: TabAccess,
  { scope, ...options }: TabReadOptions,
  settle: SettleRequest | undefined,
): Promise<TabReading> {
  const { tab, refs, browser } = access;
  const scoped = scope !== undefined && /^e\d+$/i.test(scope) ? await access.locate(scope.toLowerCase()) : undefined;
  const root = scoped?.frame ?? tab.top;
  const topOrigin = URL.parse(tab.url)?.origin ?? "null";
  const request = { ...options, topOrigin, settle, longestText: options.maxChars + CUT_MARGIN };
  const requestFor = (frame: PageFrame): ReadRequest =>
    frame === root ? { ...request, scope: scoped?.id ?? scope } : request;
  const started = new Map([...tab.frames.values()].map((frame) => [frame.id, frame.document]));
  const readings = access.inEveryFrame((document, frame) => readDocument(access, document, requestFor(frame)));
  const top = (await readings.get(tab.top.id)) as FrameReading;
  const first = await readings.get(root.id);
  if (!first)
    throw scoped
      ? new TillerError("element_not_found", `The element ${scope} is gone from the page. Observe again.`)
      : new DocumentGone();
  if (!first.reading.found && scope !== undefined)
    throw new TillerError("element_not_found", `Nothing on the page matches the scope ${JSON.stringify(scope)}.`);

  const { found: _found, hasShadowSuspects: _suspects, rootId: _rootId, ...page } = top.reading;
  const total = { chars: 0, targets: 0, estimated: false };
  const merged: TabReading = {
    ...page,
    lines: [],
    errors: [],
    errorCount: 0,
    truncated: false,
    total,
    url: tab.url,
    navigationCount: browser.navigationCount,
    neededProtocol: false,
  };

  const readChild = async (frame: PageFrame): Promise<FrameReading | undefined> => {
    const early = await readings.get(frame.id);
    if (started.get(frame.id) === frame.document) return early;
    // It appeared or navigated in the meantime.
    return access.inFrame(frame, (document) => readDocument(access, document, request));
  };
  const merge = async ({ document, reading }: FrameReading, placement: Placement): Promise<void> => {
    const refOf = refs.namerFor(document);
    merged.errors.push(...reading.errors);
    merged.errorCount += reading.errorCount;
    merged.truncated ||= reading.truncated;
    merged.challenge ??= reading.challenge;
    merged.neededProtocol ||= document.neededProtocol;
    if (reading.occlusionCheck !== "full") merged.occlusionCheck = "partial";
    total.chars += reading.total.chars;
    total.targets += reading.total.targets;
    total.estimated ||= reading.total.estimated;
    const frames = reading.lines
      .filter((line) => line.frame)
      .flatMap((line) => tab.frames.get(line.frame?.id ?? "") ?? []);
    const children = new Map(frames.map((frame) => [frame.id, { frame, pending: readChild(frame) }]));
    for (const line of reading.lines) {
      if (line.id) line.ref = refOf(line.id);
      place(line, placement);
      merged.lines.push(line);
      if (!line.frame) continue;
      const entry = children.get(line.frame.id ?? "");
      const child =
        entry && !(line.frame.hasSource && entry.frame.isBlank) && !entry.frame.hasFailed
          ? await entry.pending
          : undefined;
      const isOccluded = placement.isOccluded || line.occluded === true;
      line.occluded = undefined;
      if (!child) {
        line.states = ["unread"];
        continue;
      }
      if (child.reading.scroll.above + child.reading.scroll.below > 0 && child.reading.rootId) {
        Object.assign(line, {
          ref: refs.namerFor(child.document)(child.reading.rootId),
          scroll: { left: 0, right: 0, ...child.reading.scroll },
          states: ["scrollable"],
        });
      }
      await merge(child, {
        depth: line.depth + 1,
        projections: [line.frame.projection, ...placement.projections],
        distance: line.distance ?? 0,
        isOccluded,
        isInViewport: line.inViewport === true,
      });
    }
  };
  const projectionsOf = async (frame: PageFrame): Promise<Projection[]> => {
    const parent = tab.frames.get(frame.parentId ?? "");
    if (!parent) return [];
    const [outer, own] = await Promise.all([projectionsOf(parent), readings.get(parent.id)]);
    const projection = own?.reading.lines.find((line) => line.frame?.id === frame.id)?.frame?.projection;
    return projection ? [projection, ...outer] : outer;
  };
  await merge(first, {
    depth: 0,
    projections: await projectionsOf(root),
    distance: 0,
    isOccluded: false,
    isInViewport: true,
  });
  return merged;
}
