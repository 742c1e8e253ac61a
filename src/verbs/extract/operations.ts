import type { ExtractAnswer, ExtractRequest } from "../../protocol/extract.ts";
import { type AnyOperation, defineOperation } from "../../session/operation.ts";
import { runExtract } from "./extract.ts";

export const extractOperation = defineOperation<ExtractRequest, ExtractAnswer>({
  name: "extract",
  changesPage: () => false,
  timeoutMs: ({ timeoutMs }) => timeoutMs,
  run: runExtract,
});

export const extractOperations: AnyOperation[] = [extractOperation];
