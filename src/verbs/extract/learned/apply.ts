import { applyExtractor } from "../../../extractors/extractor.ts";
import { loadExtractor } from "../../../extractors/store.ts";
import { TillerError } from "../../../protocol/errors.ts";
import type { ExtractAnswer, ExtractWarning } from "../../../protocol/extract.ts";
import type { OperationContext } from "../../../session/operation.ts";
import { pointerTo } from "../../../text/json-pointer.ts";
import type { Source } from "../../read/source.ts";
import { isObject, mapValues } from "../json.ts";
import { withGaps } from "../schema/variants.ts";
import { type CompiledSchema, compileSchema } from "../schema.ts";

/** Puts null in place of each value that breaks the schema, such as a fraction for an integer. */
function withoutMisfits(data: unknown, schema: CompiledSchema, warnings: ExtractWarning[]): unknown {
  /** `alone` gives the data with nothing in it but this value. */
  const visit = (value: unknown, path: string, alone: (value: unknown) => unknown): unknown => {
    const [problem] = schema.problems(alone(value));
    if (!problem) return value;
    if (Array.isArray(value))
      return value.map((item, index) => visit(item, pointerTo(path, index), (only) => alone([only])));
    if (isObject(value))
      return mapValues(value, (child, key) => visit(child, pointerTo(path, key), (only) => alone({ [key]: only })));
    warnings.push({ path, value: null, reason: `The page has ${JSON.stringify(value)}, which breaks the schema.` });
    return null;
  };
  return visit(data, "", (value) => value);
}

export async function extractByRules(
  context: OperationContext,
  source: Source,
  id: string,
): Promise<Omit<ExtractAnswer, "provenance">> {
  const [{ learned, schema }, outline] = await Promise.all([
    loadExtractor(context.env, context.caller, id, "rules"),
    source.outline(),
  ]);
  const result = applyExtractor(learned, outline);
  if (!result) {
    throw new TillerError(
      "extractor_mismatch",
      "This page is not of the template that the extractor learned. Check the address, or add the page as an example.",
    );
  }
  const misfits: ExtractWarning[] = [];
  const data = withoutMisfits(result.data, compileSchema(schema).variant(withGaps), misfits);
  const dropped = new Set(misfits.map(({ path }) => path));
  const warnings = [...result.warnings.filter(({ path }) => !dropped.has(path)), ...misfits];
  return {
    data,
    url: outline.url,
    sources: Object.fromEntries(result.sources.filter(([path]) => !dropped.has(path))),
    ...(warnings.length > 0 && { warnings }),
    ...(outline.truncated && { truncated: true }),
  };
}
