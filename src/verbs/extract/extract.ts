import { unescape as percentDecode } from "node:querystring";
import { Inference, requireModel } from "../../agent/models/inference.ts";
import { Page } from "../../extractors/page/page.ts";
import { requireScope } from "../../protocol/caller.ts";
import type { ExtractAnswer, ExtractRequest } from "../../protocol/extract.ts";
import { cutText } from "../../protocol/tree.ts";
import type { OperationContext } from "../../session/operation.ts";
import { type Source, sessionSource } from "../read/source.ts";
import { Extraction, evidenceOf } from "./extraction.ts";
import { Evidence } from "./grounding/evidence.ts";
import { RowCheck } from "./grounding/rows.ts";
import { isAbsence, ungrounded } from "./grounding.ts";
import { extractByRules } from "./learned/apply.ts";
import { Links } from "./links.ts";
import { textsOf } from "./parts.ts";
import { forPart } from "./schema/variants.ts";
import { compileSchema } from "./schema.ts";
import { Standing } from "./standing/standing.ts";
import { dataLines, withImages } from "./unseen.ts";

const TITLE_CHARS = 300;
const URL_CHARS = 500;
const METADATA_CHARS = 5000;
/** The evidence takes some ten bytes a character, and sessions share an isolate's memory. */
export const PAGE_CHARS = 2_000_000;
/** Anything shorter is in most addresses. */
const SHORTEST_IN_URL = 3;

async function extractByModel(
  context: OperationContext,
  source: Source,
  request: ExtractRequest,
  isPart: boolean,
): Promise<ExtractAnswer> {
  const inference = new Inference(context);
  const whole = compileSchema(request.schema ?? {});
  const schema = isPart ? whole.variant(forPart) : whole;
  requireScope(context.caller, "inference");
  requireModel(context.env, context.options.tier);

  const { url, title, truncated, world, ...reading } = await source.read(PAGE_CHARS);
  const outline = new Page(await source.outline());
  const { includeLinks = false } = request;
  const shown = includeLinks ? withImages(reading.lines, outline) : reading.lines;
  const lines = [...dataLines(outline, Math.min(METADATA_CHARS, inference.budgetChars / 4), includeLinks), ...shown];
  const links = new Links(url, [title, url, ...lines.flatMap(textsOf)]);
  const page = { title: cutText(title, TITLE_CHARS), url: cutText(url, URL_CHARS), lines, links };
  const extraction = new Extraction(inference, request, schema, page);
  const { data: answered, disputes } = await extraction.run();
  // A model can put together a secret that the page shows in pieces.
  const data = context.redact(answered);

  const rows = new RowCheck(shown, (some) => evidenceOf(some, page));
  const address = new Evidence([percentDecode(url.replace(/^\w+:\/\/[^/]*/, ""))]);
  const doubted = ungrounded(data, schema.shape, evidenceOf(lines, page), rows).filter(
    ({ value, reason }) =>
      !isAbsence(reason) || String(value).length < SHORTEST_IN_URL || !address.hasText(String(value)),
  );
  const { sources, warnings: misplaced } = new Standing(outline, data);
  for (const { path, reason } of doubted) if (isAbsence(reason)) delete sources[path];
  const warned = new Set([...doubted, ...disputes].map(({ path }) => path));
  const warnings = [...doubted, ...disputes, ...misplaced.filter(({ path }) => !warned.has(path))];
  const hasUnreadFrame = lines.some(({ states }) => states?.includes("unread"));
  return {
    data,
    url,
    sources,
    ...(warnings.length > 0 && { warnings: context.redact(warnings) }),
    ...((truncated || hasUnreadFrame || extraction.truncated) && { truncated: true }),
    provenance: inference.provenance({ planCacheHit: false, healApplied: false, world }),
  };
}

/** With `isPart` the page is one of several, so that anything may be missing from it. */
export async function extractFrom(
  context: OperationContext,
  source: Source,
  request: ExtractRequest,
  { isPart = false } = {},
): Promise<ExtractAnswer> {
  if (!request.extractor) return extractByModel(context, source, request, isPart);
  const inference = new Inference(context);
  const answer = await extractByRules(context, source, request.extractor);
  return {
    ...answer,
    provenance: inference.provenance({ planCacheHit: false, healApplied: false, world: "extension" }),
  };
}

export async function runExtract(context: OperationContext, request: ExtractRequest): Promise<ExtractAnswer> {
  return extractFrom(context, await sessionSource(context, request.source), request);
}
