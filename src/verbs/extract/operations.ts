import type { Example } from "../../extractors/extractor.ts";
import type { ExtractAnswer, ExtractRequest } from "../../protocol/extract.ts";
import type { ExtractorExample } from "../../protocol/extractors.ts";
import { type AnyOperation, defineOperation } from "../../session/operation.ts";
import { succeeded } from "../../session/perform.ts";
import { readOperation } from "../read/read.ts";
import { type Source, sessionSource, withOwnSource } from "../read/source.ts";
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

/** For a browser that was opened for it. */
export const extractOnceOperation = defineOperation<{ request: ExtractRequest; fileId?: string }, ExtractAnswer>({
  name: "extract.once",
  changesPage: () => true,
  timeoutMs: ({ request }) => request.timeoutMs,
  run: (context, { request, fileId }) =>
    withOwnSource(context, fileId, (source) => extractFrom(context, source, request)),
});

export const exampleOperation = defineOperation<ExtractorExample & { schema: JsonObject }, Example>({
  name: "extractor.example",
  changesPage: ({ session_id }) => session_id === undefined,
  isRedacted: true,
  timeoutMs: ({ data }) => (data === undefined ? EXAMPLE_MS : undefined),
  async run(context, { url, file_id, session_id, data, schema }) {
    if (url) succeeded(await context.driver.perform({ type: "navigate", url }, { kind: "caller" }));
    const read = async (source: Source): Promise<Example> => ({
      data:
        data === undefined
          ? (await extractFrom(context, source, { schema, includeLinks: true })).data
          : context.redact(data),
      outline: await source.outline(),
    });
    return session_id ? read(await sessionSource(context)) : withOwnSource(context, file_id, read);
  },
});

export const extractOperations: AnyOperation[] = [
  extractOperation,
  extractOnceOperation,
  exampleOperation,
  readOperation,
];
