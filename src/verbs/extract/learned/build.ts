// Makes an extractor from pages that have been read, or refines one.
import { describeFields } from "../../../extractors/describe.ts";
import { type Example, learn } from "../../../extractors/extractor.ts";
import type { Difference } from "../../../extractors/learn/compare.ts";
import type { ExtractorParts } from "../../../extractors/store.ts";
import type { ExampleWarning, ExtractorInfo } from "../../../protocol/extractors.ts";
import { cutText } from "../../../protocol/tree.ts";
import { compileSchema } from "../schema.ts";
import { wantedBy } from "./wanted.ts";

const MOST_WARNINGS = 100;

type Settled = Pick<ExtractorInfo, "id" | "name" | "created_at" | "credential_ids" | "schema">;

function toWarning({ path, given, read }: Difference, example: number): ExampleWarning {
  if (Array.isArray(given) && Array.isArray(read)) {
    const reason = `The page has ${read.length} such rows and the example lists ${given.length}. All of them will be read.`;
    return { example, path, value: null, reason };
  }
  const reason =
    read === null
      ? "No rule finds this value. Check that the page shows it, written like this."
      : `The rules read ${cutText(JSON.stringify(read), 200)} here.`;
  return { example, path, value: given, reason };
}

export function buildExtractor(
  { id, name, created_at, credential_ids, schema }: Settled,
  examples: Example[],
): ExtractorParts {
  const { learned, differences } = learn(wantedBy(compileSchema(schema)), examples);
  const info: ExtractorInfo = {
    id,
    name,
    created_at,
    updated_at: new Date().toISOString(),
    credential_ids: credential_ids?.length ? credential_ids : undefined,
    schema,
    examples: examples.map(({ outline, data }) => ({ url: outline.url, data })),
    fields: describeFields(learned.root),
    warnings: differences
      .flatMap((found, example) => found.map((each) => toWarning(each, example)))
      .slice(0, MOST_WARNINGS),
  };
  return { info, rules: { learned, schema }, examples };
}
