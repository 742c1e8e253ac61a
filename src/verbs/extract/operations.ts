import type { ExtractAnswer, ExtractRequest } from "../../protocol/extract.ts";
import { type AnyOperation, defineOperation } from "../../session/operation.ts";
import { runExtract } from "./extract.ts";

export const extractOperation = defineOperation<ExtractRequest, ExtractAnswer>({
  name: "extract",
  changesPage: () => false,
  timeoutMs: ({ timeoutMs }) => timeoutMs,
  async run(context, request) {
    const answer = await runExtract(context, request);
    const { state } = context.driver;
    state.journal.addReading({ item: context.redact({ extract: request }) }, context.driver.position().url, undefined);
    return answer;
  },
});

export const extractOperations: AnyOperation[] = [extractOperation];
