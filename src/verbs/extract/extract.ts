import { Inference, requireModel } from "../../agent/models/inference.ts";
import { requireScope } from "../../protocol/caller.ts";
import type { ExtractAnswer, ExtractRequest } from "../../protocol/extract.ts";
import { cutText } from "../../protocol/tree.ts";
import type { OperationContext } from "../../session/operation.ts";
import { Extraction, evidenceOf } from "./extraction.ts";
import { RowCheck } from "./grounding/rows.ts";
import { ungrounded } from "./grounding.ts";
import { Links } from "./links.ts";
import { textsOf } from "./parts.ts";
import { compileSchema } from "./schema.ts";

const TITLE_CHARS = 300;
/** The evidence takes some ten bytes a character, and sessions share an isolate's memory. */
const PAGE_CHARS = 2_000_000;

export async function runExtract(context: OperationContext, request: ExtractRequest): Promise<ExtractAnswer> {
  const inference = new Inference(context);
  const schema = compileSchema(request.schema ?? {});
  requireScope(context.caller, "inference");
  requireModel(context.env, context.options.tier);

  const { url, title, lines, truncated, world } = await context.driver.read({ maxChars: PAGE_CHARS });
  const page = { title: cutText(title, TITLE_CHARS), lines, links: new Links(url, [title, ...lines.flatMap(textsOf)]) };
  const extraction = new Extraction(inference, request, schema, page);
  const { data, disputes } = await extraction.run();
  const rows = new RowCheck(lines, (some) => evidenceOf(some, page));
  const warnings = [...ungrounded(data, schema.shape, evidenceOf(lines, page), rows), ...disputes];
  const hasUnreadFrame = lines.some(({ states }) => states?.includes("unread"));
  return {
    // A model can put together a secret that the page shows in pieces.
    data: context.redact(data),
    url,
    ...(warnings.length > 0 && { warnings: context.redact(warnings) }),
    ...((truncated || hasUnreadFrame || extraction.truncated) && { truncated: true }),
    provenance: inference.provenance({ planCacheHit: false, healApplied: false, world }),
  };
}
