import type { Example } from "../../extractors/extractor.ts";
import type { ExtractAnswer, ExtractRequest } from "../../protocol/extract.ts";
import type { ExtractorExample } from "../../protocol/extractors.ts";
import { type AnyOperation, defineOperation } from "../../session/operation.ts";
import { succeeded } from "../../session/perform.ts";
import { readOperation } from "../read/read.ts";
import { withOwnSource } from "../read/source.ts";
import { extractFrom } from "./extract.ts";
import type { JsonObject } from "./json.ts";
import { extractAndRecord } from "./recorded.ts";

/** A page to load, and a model to read it. */
export const EXAMPLE_MS = 60_000;

export const extractOperation = defineOperation<ExtractRequest, ExtractAnswer>({
  name: "extract",
  changesPage: () => false,
  timeoutMs: ({ timeoutMs }) => timeoutMs,
  run: (context, request) => extractAndRecord(context, request, { extract: request }),
});

/** This and the next are for a browser that was opened for them. */
export const extractOnceOperation = defineOperation<{ request: ExtractRequest; fileId?: string }, ExtractAnswer>({
  name: "extract.once",
  changesPage: () => true,
  timeoutMs: ({ request }) => request.timeoutMs,
  run: (context, { request, fileId }) =>
    withOwnSource(context, fileId, (source) => extractFrom(context, source, request)),
});

export const exampleOperation = defineOperation<ExtractorExample & { schema: JsonObject }, Example>({
  name: "extractor.example",
  changesPage: () => true,
  isRedacted: true,
  timeoutMs: ({ data }) => (data === undefined ? EXAMPLE_MS : undefined),
  async run(context, { url, file_id, data, schema }) {
    if (url) succeeded(await context.driver.perform({ type: "navigate", url }, { kind: "caller" }));
    return withOwnSource(context, file_id, async (source) => ({
      data:
        data === undefined
          ? (await extractFrom(context, source, { schema, includeLinks: true })).data
          : context.redact(data),
      outline: await source.outline(),
    }));
  },
});

export const extractOperations: AnyOperation[] = [
  extractOperation,
  extractOnceOperation,
  exampleOperation,
  readOperation,
];
